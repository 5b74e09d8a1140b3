"""Polygons with whole coordinates: their outlines, and the check that one is simple."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vectorrally._errors import InputError

Point = tuple[int, int]
Edge = tuple[Point, Point]


class Partition(NamedTuple):
    """Convex anticlockwise outlines that tile a polygon, and the seams between them."""

    parts: list[list[Point]]
    seams: list[Edge]


def turn(a: Point, b: Point, c: Point) -> int:
    """Positive when c is to the left of the line from a to b, and zero when it is on it."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def edges(outline: Sequence[Point]) -> list[Edge]:
    return list(zip(outline, [*outline[1:], outline[0]], strict=True))


def corners_of(outline: list[Point]) -> Iterator[tuple[Point, Point, Point]]:
    """Each point, between the one before it and the one after."""
    return zip(outline[-1:] + outline[:-1], outline, outline[1:] + outline[:1], strict=True)


def outline_of(points: Sequence[Point]) -> list[Point]:
    """The corners in anticlockwise order, without repeats or points in mid-edge."""
    outline = [a for a, b in edges(points) if a != b]
    outline = [b for a, b, c in corners_of(outline) if turn(a, b, c) or not _between(a, c, b)]
    if len(outline) < 3:
        raise InputError("needs three points that are not on one line; use a wall for a line")
    area = sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in edges(outline))
    return outline if area >= 0 else outline[::-1]


def require_simple(points: Sequence[Point], scale: int = 1) -> None:
    """Raises InputError if the polygon meets itself. Its points are in units of 1/scale."""

    def named(point: Point) -> tuple[float, ...]:
        return tuple(n / scale if n % scale else n // scale for n in point)

    corners = list(corners_of(outline_of(points)))
    for a, b, c in corners:
        if turn(a, b, c) == 0:
            raise InputError(f"is not simple: it doubles back at {named(b)}")
    if meeting := _meeting_edges(corners):
        one, other = (f"{named(a)} to {named(b)}" for a, b in meeting)
        raise InputError(f"is not simple: the edges {one} and {other} meet")


def _meeting_edges(corners: list[tuple[Point, Point, Point]]) -> tuple[Edge, Edge] | None:
    """Two edges that share a point, other than neighbours at their corner (Shamos and Hoey, 1976).

    A line sweeps from left to right, tilted a little so that it meets one corner at a time. The
    first two edges to cross are next to each other on that line before they do.
    """
    active: list[Edge] = []  # those on the line, from the bottom, each from its left end
    passed = None
    for point, before, after in sorted((b, a, c) for a, b, c in corners):
        if passed and passed[0] == point:
            return passed, (point, after)
        passed = point, after
        first = last = bisect_left(active, 0, key=lambda edge: turn(edge[1], edge[0], point))
        while last < len(active) and turn(*active[last], point) == 0:
            if active[last][1] != point:
                return active[last], passed
            last += 1
        lower, upper = (before, after) if turn(point, before, after) > 0 else (after, before)
        active[first:last] = beginning = [(point, end) for end in (lower, upper) if end > point]
        for place in {first, first + len(beginning)}:
            if 0 < place < len(active) and _cross(active[place - 1], active[place]):
                return active[place - 1], active[place]
    return None


def _cross(one: Edge, other: Edge) -> bool:
    (a, b), (c, d) = one, other
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def _between(a: Point, b: Point, point: Point) -> bool:
    """For a point on the line through a and b: whether it lies on that segment."""
    return min(a, b) <= point <= max(a, b)
