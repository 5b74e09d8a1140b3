"""Where a car can be in its first moves, however it steers.

If one acceleration adds at most h in some direction, n moves end at most h·n(n + 1)/2 further that
way than if the car had coasted. That limit is convex in n, so on the way there it is never above
both its first value and its last.
"""

from itertools import product

from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.course import Course
from vectorrally._verifier.rooms.half_planes import HalfPlane, Patch, rectangle

_DIRECTIONS = [direction for direction in product((-1, 0, 1), repeat=2) if any(direction)]


def sweep(course: Course, start: Point, moves: int) -> tuple[Patch, Patch]:
    """A cone that holds the trail of the first moves, and a patch that holds its end."""
    (x, y), (vx, vy) = start, course.start_speed
    limits, steering = course.rules.sideways_limits(), moves * (moves + 1) // 2

    def furthest(a: int, b: int) -> int:
        return moves * (a * vx + b * vy) + steering * _most(limits, a, b)

    def side(a: int, b: int, gain: int) -> HalfPlane:
        return HalfPlane(a, b, 2 * (a * x + b * y + gain))

    # Any direction is sound. Those across the lines to the far corners make the cone narrow.
    spread = steering * course.rules.max_acceleration
    far = product(*((moves * v - spread, moves * v + spread) for v in (vx, vy)))
    across = [(sign * dy, -sign * dx) for dx, dy in far if dx or dy for sign in (1, -1)]
    cone = tuple(side(a, b, max(0, furthest(a, b))) for a, b in (*_DIRECTIONS, *across))
    end = tuple(side(a, b, furthest(a, b)) for a, b in _DIRECTIONS)
    if cap := course.rules.max_speed:
        way = moves * cap
        end += rectangle((2 * (x - way), 2 * (y - way), 2 * (x + way), 2 * (y + way)))
    return cone, end


def can_stop(course: Course, moves: int) -> bool:
    """False only if the car is still moving after each of its first moves."""
    (vx, vy), limits = course.start_speed, course.rules.sideways_limits()
    return all(a * vx + b * vy <= moves * _most(limits, a, b) for a, b in _DIRECTIONS)


def _most(limits: list[int], a: int, b: int) -> int:
    return max(abs(a) * ax + abs(b) * ay for ax, ay in enumerate(limits))
