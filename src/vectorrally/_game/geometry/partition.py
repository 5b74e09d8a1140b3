"""Splitting a simple polygon into convex parts, in n log n time.

A line sweeps from left to right, tilted a little so that it meets one corner at a time. Behind it
the polygon falls into monotone pieces, which are triangulated as they grow (Garey, Johnson,
Preparata and Tarjan, 1978). Diagonals are then removed wherever the parts stay convex (Hertel and
Mehlhorn, 1983). All corners of the parts are corners of the polygon.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from vectorrally._game.geometry.ears import by_ears
from vectorrally._game.geometry.polygons import Edge, Partition, Point, corners_of, turn

MAX_FOR_EARS = 64  # corners, up to which ears are as quick, and certificates of any format agree
LOWER, UPPER = 1, -1  # the two chains of a monotone piece, as the sign of a convex turn on each

Triangle = tuple[Point, Point, Point]  # anticlockwise


def convex_parts(outline: list[Point]) -> Partition:
    """The parts of a simple polygon, given as `outline_of` gives it."""
    return by_ears(outline) if len(outline) <= MAX_FOR_EARS else by_sweep(outline)


def by_sweep(outline: list[Point]) -> Partition:
    sweep = _Sweep()
    for point, before, after in sorted((b, a, c) for a, b, c in corners_of(outline)):
        sweep.visit(before, point, after)
    return _merged(sweep.triangles)


@dataclass
class _Funnel:
    """What is not yet triangulated of a monotone piece: a reflex chain along one of its sides."""

    chain: list[Point]
    side: int = LOWER


@dataclass
class _Strip:
    """A stretch of the sweep line inside the polygon, below the edge `top`.

    It has two funnels, the lower one first, from where two strips joined to its next corner.
    """

    top: Edge
    funnels: list[_Funnel]


class _Sweep:
    def __init__(self) -> None:
        self.strips: list[_Strip] = []  # from the bottom
        self.triangles: list[Triangle] = []

    def visit(self, before: Point, point: Point, after: Point) -> None:
        """Pass a corner. The outline runs rightwards below the inside, and leftwards above it."""
        strips, is_convex = self.strips, turn(before, point, after) > 0
        place = bisect_left(strips, 0, key=lambda strip: -turn(strip.top[0], strip.top[1], point))
        if before < point < after:
            self._extend(strips[place], point, LOWER)
        elif after < point < before:
            self._extend(strips[place], point, UPPER)
            strips[place].top = point, before
        elif point < after and is_convex:  # a strip begins
            strips.insert(place, _Strip((point, before), [_Funnel([point])]))
        elif point < after:  # a strip forks
            lower, upper = self._fork(strips[place].funnels, point)
            strips[place].funnels = [upper]
            strips.insert(place, _Strip((point, before), [lower]))
        elif is_convex:  # a strip ends
            for funnel in strips.pop(place).funnels:
                self._add(funnel, point, -funnel.side)
        else:  # two strips join
            below, above = strips.pop(place), strips[place]
            self._extend(below, point, UPPER)
            self._extend(above, point, LOWER)
            above.funnels = below.funnels + above.funnels

    def _extend(self, strip: _Strip, point: Point, side: int) -> None:
        if len(strip.funnels) == 2:
            closed = strip.funnels.pop(0 if side == LOWER else 1)
            self._add(closed, point, -closed.side)
        self._add(strip.funnels[0], point, side)

    def _fork(self, funnels: list[_Funnel], point: Point) -> tuple[_Funnel, _Funnel]:
        """The funnels below and above the diagonal from the strip's last corner to this one."""
        lower, upper = funnels[0], funnels[-1]
        if lower is upper and lower.side == LOWER:
            lower = _Funnel([upper.chain[-1]])
        elif lower is upper:
            upper = _Funnel([lower.chain[-1]])
        self._add(lower, point, UPPER)
        self._add(upper, point, LOWER)
        return lower, upper

    def _add(self, funnel: _Funnel, point: Point, side: int) -> None:
        """Cut off every triangle of the funnel that the new corner can see."""
        chain = funnel.chain
        if side == funnel.side:
            while len(chain) > 1 and side * turn(chain[-2], chain[-1], point) > 0:
                self._cut(chain[-2], chain.pop(), point, side)
        else:
            for a, b in pairwise(chain):
                self._cut(a, b, point, funnel.side)
            del chain[:-1]
        chain.append(point)
        funnel.side = side

    def _cut(self, a: Point, b: Point, c: Point, side: int) -> None:
        self.triangles.append((a, b, c) if side == LOWER else (b, a, c))


def _merged(triangles: list[Triangle]) -> Partition:
    # For each directed edge, the corners that come before and after it in its own part.
    earlier: dict[Edge, Point] = {}
    later: dict[Edge, Point] = {}
    for a, b, c in triangles:
        for edge, third in ((a, b), c), ((b, c), a), ((c, a), b):
            earlier[edge] = later[edge] = third
    seams = []
    for a, b in [(a, b) for a, b in later if a < b and (b, a) in later]:
        joints = (earlier[a, b], a, later[b, a]), (earlier[b, a], b, later[a, b])
        if all(turn(*joint) >= 0 for joint in joints):
            for before, point, after in joints:
                later[before, point], earlier[point, after] = after, before
            del later[a, b], later[b, a]
        else:
            seams.append((a, b))
    parts = []
    for a, b in list(later):
        part = []
        while (a, b) in later:
            part.append(a)
            a, b = b, later.pop((a, b))
        if part:
            parts.append(part)
    return Partition(parts, seams)
