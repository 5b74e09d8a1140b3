"""A good path on a very large course, found on a small copy of it and then refined.

Shrinking a course four times halves its speeds and its number of moves. So a path of the copy,
with each acceleration held for two moves, is nearly a path of the course, and a sweep of the few
states around it makes it exact. This proves nothing, and may find nothing.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from vectorrally._core.checker import Run
from vectorrally._engines.explicit.arrays import Ints
from vectorrally._engines.explicit.sweep import Sweep, Sweeper
from vectorrally._errors import InputError
from vectorrally._game.geometry.pieces import Extent
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of, top_speed
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path

SMALL_SIDE = 400  # a course of this size is swept whole
_POSITIONS, _SPEEDS = 48, 3  # how far from the rough path the sweep looks
_SPARE_MOVES = 12


def longest_side(course: Course) -> int:
    return max(high - low for low, high in (bounds_of(course, 0), bounds_of(course, 1)))


def zoomed_path(course: Course) -> Path | None:
    if longest_side(course) <= SMALL_SIDE:
        answer = Sweep(course).check(SMALL_SIDE)
        return answer.witness if isinstance(answer, Run) else None
    try:
        rough = zoomed_path(_shrunk(course))
    except InputError:  # an obstacle has grown over the start
        return None
    if rough is None:
        return None
    tubes = _tube(course, rough, 0), _tube(course, rough, 1)
    return next(filter(None, Sweeper(course).layers(tubes)), None)


def _shrunk(course: Course) -> Course:
    def outwards(extent: Extent) -> list[int]:
        return [extent[0] // 4, extent[1] // 4, -(-extent[2] // 4), -(-extent[3] // 4)]

    referee, cap = Referee.of(course), course.rules.max_speed
    return course.replace(
        bounds=[n // 4 for n in course.bounds.to_data()],
        start=[(x // 4, y // 4) for x, y in course.start],
        start_speed=[n // 2 for n in course.start_speed],
        obstacles=[outwards(piece.extent) for piece in referee.obstacles.pieces],
        finish=[[n // 4 for n in piece.extent] for piece in referee.finish.pieces],
        rules={"contact": "touch", "max_speed": cap and max(cap // 2, 1)},
    )


def _tube(course: Course, rough: Path, axis: int) -> Iterator[tuple[Ints, Ints]]:
    """For each move, the positions and speeds near those of the rough path, enlarged."""
    coarse = [course.start_speed[axis] // 2, *(b[axis] - a[axis] for a, b in pairwise(rough))]
    speeds = [speed for old, new in pairwise(coarse) for speed in (old + new, 2 * new)]
    (low, high), top = bounds_of(course, axis), top_speed(course, axis)
    position, leeway = 4 * rough[0][axis], _SPEEDS * course.rules.max_acceleration
    for speed in speeds + [2 * coarse[-1]] * _SPARE_MOVES:
        near = np.arange(max(position - _POSITIONS, low), min(position + _POSITIONS, high) + 1)
        alike = np.arange(max(speed - leeway, -top), min(speed + leeway, top) + 1)
        yield np.repeat(near, len(alike)), np.tile(alike, len(near))
        position += speed
