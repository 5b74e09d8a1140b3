"""Convex sets as lists of half-planes, open or closed. Coordinates are in half units, and exact."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple

from vectorrally._failures import GaveUpError

MAX_WORK = 50_000_000  # the most that finding or checking a proof may spend of a `Budget`

Rational = int | Fraction
Spot = tuple[Rational, Rational]
ExactExtent = tuple[Rational, Rational, Rational, Rational]


class HalfPlane(NamedTuple):
    """a·x + b·y ≤ c, or < c if it is strict."""

    a: int
    b: int
    c: Rational
    strict: bool = False

    def opposite(self) -> "HalfPlane":
        return HalfPlane(-self.a, -self.b, -self.c, not self.strict)

    def transposed(self) -> "HalfPlane":
        return HalfPlane(self.b, self.a, self.c, self.strict)

    def height(self, x: Rational) -> Rational:
        """The y of its line, which must not be upright."""
        rest = self.c - self.a * x if self.a else self.c
        return rest * self.b if abs(self.b) == 1 else ratio(rest, self.b)

    def in_whole_units(self) -> tuple[int, int, str, int]:
        a, b, c = _primitive(2 * self.a, 2 * self.b, self.c)
        return a, b, "<" if self.strict else "<=", c


Patch = tuple[HalfPlane, ...]  # the points that are on all these sides


class Budget:
    """Work is counted in half-planes handled, so that giving up does not depend on the clock."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise GaveUpError("the course has too many shapes for an invariant")


def ratio(top: Rational, bottom: Rational) -> Rational:
    """An int where it can be, since those are much faster than fractions."""
    whole, rest = divmod(top, bottom)
    return Fraction(top, bottom) if rest else whole


def rectangle(extent: ExactExtent, *, open_x: bool = False, open_y: bool = False) -> Patch:
    x1, y1, x2, y2 = extent
    upright = HalfPlane(-1, 0, -x1, open_x), HalfPlane(1, 0, x2, open_x)
    return *upright, HalfPlane(0, -1, -y1, open_y), HalfPlane(0, 1, y2, open_y)


def left_of(p: Spot, q: Spot, *, strict: bool = False) -> HalfPlane:
    a, b = _primitive(q[1] - p[1], p[0] - q[0])
    return HalfPlane(a, b, a * p[0] + b * p[1], strict)


def segment(p: Spot, q: Spot, *, open_ends: bool = False) -> Patch:
    """The last two sides are its ends."""
    a, b = _primitive(q[0] - p[0], q[1] - p[1])
    ends = (
        HalfPlane(-a, -b, -a * p[0] - b * p[1], open_ends),
        HalfPlane(a, b, a * q[0] + b * q[1], open_ends),
    )
    return left_of(p, q), left_of(q, p), *ends


def grown(patch: Patch, x: int, y: int) -> Patch:
    """Each side moved out by what a shift of up to (x, y) can add. Negative amounts shrink it."""
    return tuple(HalfPlane(a, b, c + abs(a) * x + abs(b) * y, strict) for a, b, c, strict in patch)


def clip(corners: Sequence[Spot], patch: Iterable[HalfPlane]) -> list[Spot]:
    """The corners of what a convex outline shares with the patch, edges included."""
    kept = list(corners)
    for a, b, c, _ in patch:
        beyond = [(p, a * p[0] + b * p[1] - c) for p in kept]
        kept = []
        for (p, here), (q, there) in pairwise([*beyond, *beyond[:1]]):
            if here <= 0:
                kept.append(p)
            if here < 0 < there or there < 0 < here:
                x, y = q[0] * here - p[0] * there, q[1] * here - p[1] * there
                kept.append((ratio(x, here - there), ratio(y, here - there)))
    return kept


def corners_of(extent: ExactExtent) -> list[Spot]:
    x1, y1, x2, y2 = extent
    return [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]


def extent_of(corners: Iterable[Spot]) -> ExactExtent:
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def overlapping(extents: Sequence[ExactExtent], budget: Budget) -> Iterator[tuple[int, int]]:
    """The pairs of extents that share a point, by a sweep from the left."""
    active: list[int] = []
    for index in sorted(range(len(extents)), key=extents.__getitem__):
        x1, y1, _, y2 = extents[index]
        active = [other for other in active if extents[other][2] >= x1]
        met = [other for other in active if extents[other][1] <= y2 and y1 <= extents[other][3]]
        budget.spend(len(met) + len(active) // 16)
        yield from ((other, index) for other in met)
        active.append(index)


def _primitive(*numbers: Rational) -> list[int]:
    """The smallest whole numbers in the same proportion."""
    scale = lcm(*(number.denominator for number in numbers))
    wholes = [int(number * scale) for number in numbers]
    common = gcd(*wholes)
    return [whole // common for whole in wholes]
