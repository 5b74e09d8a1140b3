"""Ways to win on a map of cells that the rules allow, but that its author hardly meant.

Each function is a `Doubt`, once given what it needs of the map, such as its rows from the bottom.
None changes an answer.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any

from vectorrally._errors import InputError
from vectorrally._game.formats.legend import FINISH, WALL
from vectorrally._game.geometry.polygons import Point, turn
from vectorrally._game.geometry.shapes import ARROWS
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import fault_of

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
AROUND = tuple(product((-1, 0, 1), repeat=2))
DETOUR = 4  # how many times longer the way round must be, for the short way to look like a cheat


def diagonal_slip(
    rows: Sequence[str], course: Course, path: Sequence[Point] | None
) -> Iterator[str]:
    """A move between two wall cells that meet at a corner, which look like one closed wall."""
    if not path or course.rules.contact not in ("enter", "rounded"):
        return
    for number, (a, b) in enumerate(pairwise(path), start=1):
        for x, y in _cells_along(a, b):
            for dx, dy in product((-1, 1), repeat=2):
                c, d = (x + dx, y), (x, y + dy)
                if _kind(rows, c) == _kind(rows, d) == WALL and _cross(a, b, c, d):
                    is_last = number == len(path) - 1 and course.rules.finish == "cross"
                    if is_last and _finishes_before(rows, a, b, c, d):
                        return  # what lies beyond the finish is not raced
                    yield (
                        f"move {number}, {a} to {b}, slips between the wall cells {c} and {d}, "
                        "which meet at a corner; --contact touch closes such gaps"
                    )
                    return


def reversal(rows: Sequence[str], course: Course, path: Sequence[Point] | None) -> Iterator[str]:
    """A finish line across a circuit, which the car has reached by backing over it."""
    if not path or len(path) < 2 or course.checkpoints or course.lap:
        return
    driven = sum(max(abs(b[0] - a[0]), abs(b[1] - a[1])) for a, b in pairwise(path[:-1]))
    if 2 * driven > len(rows) + len(rows[0]):
        return

    def is_finish(cell: Point) -> bool:
        return _kind(rows, cell) == FINISH

    def is_road(cell: Point) -> bool:
        return _kind(rows, cell) not in (WALL, FINISH)

    met = next(filter(is_finish, _around(_cells_along(path[-2], path[-1]))), None)
    if met is None:
        return
    line = set().union(*_flood(met, is_finish, AROUND))
    beside = set(filter(is_road, _around(line)))
    sides: list[set[Point]] = []
    while beside:
        sides.append(set().union(*_flood(min(beside), beside.__contains__, SIDES)))
        beside -= sides[-1]
    if len(sides) < 2:
        return
    distances = []
    for distance, layer in enumerate(_flood(path[0], is_road, SIDES)):
        distances += [distance for side in sides if not side.isdisjoint(layer)]
        sides = [side for side in sides if side.isdisjoint(layer)]
        if not sides:
            break
    if distances and distances[-1] >= DETOUR * (distances[0] + 1):
        yield (
            f"the finish at {met} lies across a circuit, and the path reaches it by reversing "
            "over the line; for a whole lap, mark the far side and give --legend MARK=checkpoint"
        )


def unseen_road(
    blocks: Sequence[Any], warning: str, course: Course, path: Sequence[Point] | None
) -> Iterator[str]:
    """A path through blocks of road that an editor does not show, and that may be meant as wall.

    If the path also wins with them as wall, both readings have the same minimum.
    """
    if not path:
        return
    try:
        walled = course.replace(start=path[0], obstacles=[*course.obstacles, *blocks])
        needed = fault_of(Referee.of(walled), path) is not None
    except InputError:  # the start itself is on them
        needed = True
    if needed:
        yield warning


def _finishes_before(rows: Sequence[str], a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether the move from a to b touches a finish cell on its own side of the line c to d."""
    reach = abs(b[0] - a[0]) + abs(b[1] - a[1])
    return any(
        _kind(rows, cell) in (FINISH, *ARROWS)
        and 2 * abs(turn(a, b, cell)) <= reach
        and turn(c, d, cell) * turn(c, d, a) > 0
        for cell in _around(_cells_along(a, b))
    )


def _kind(rows: Sequence[str], cell: Point) -> str:
    x, y = cell
    return rows[y][x] if 0 <= y < len(rows) and 0 <= x < len(rows[y]) else WALL


def _cells_along(a: Point, b: Point) -> Iterator[Point]:
    """The nearest cell at each step along the longer axis, in order."""
    steps = max(abs(b[0] - a[0]), abs(b[1] - a[1]), 1)
    for step in range(steps + 1):
        x, y = (p + (2 * step * (q - p) + steps) // (2 * steps) for p, q in zip(a, b, strict=True))
        yield x, y


def _cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether each of two segments has its ends strictly on opposite sides of the other."""
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def _around(cells: Iterable[Point], steps: Sequence[tuple[int, ...]] = AROUND) -> Iterator[Point]:
    return ((x + dx, y + dy) for x, y in cells for dx, dy in steps)


def _flood(
    seed: Point, is_open: Callable[[Point], bool], steps: Sequence[tuple[int, ...]]
) -> Iterator[set[Point]]:
    """The layers of a breadth-first search through open cells."""
    before: set[Point] = set()
    layer = {seed}
    while layer:
        yield layer
        before, layer = layer, set(filter(is_open, set(_around(layer, steps)) - layer - before))
