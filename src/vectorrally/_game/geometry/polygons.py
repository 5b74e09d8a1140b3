"""Checking that a polygon is simple, and splitting it into convex parts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from vectorrally._errors import InputError

Point = tuple[int, int]
Edge = tuple[Point, Point]


def turn(a: Point, b: Point, c: Point) -> int:
    """Positive when c is to the left of the line from a to b, and zero when it is on it."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def edges(outline: Sequence[Point]) -> list[Edge]:
    return list(zip(outline, [*outline[1:], outline[0]], strict=True))


def simple_outline(points: Sequence[Point], scale: int = 1) -> list[Point]:
    """The corners in anticlockwise order, without repeats or points in mid-edge.

    Raises InputError if the polygon is not simple, naming its points in units of `scale`.
    """
    outline = [a for a, b in edges(points) if a != b]
    outline = [b for a, b, c in _corners(outline) if turn(a, b, c) or not _between(a, c, b)]
    if len(outline) < 3:
        raise InputError("needs three points that are not on one line; use a wall for a line")
    for a, b, c in _corners(outline):
        if turn(a, b, c) == 0:
            raise InputError(f"is not simple: it doubles back at {_unscaled(b, scale)}")
    _refuse_crossings(outline, scale)
    area = sum(turn(outline[0], a, b) for a, b in edges(outline))
    return outline if area > 0 else outline[::-1]


@lru_cache(maxsize=4096)
def convex_parts(points: tuple[Point, ...]) -> tuple[list[list[Point]], list[Edge]]:
    """Convex anticlockwise outlines that tile the polygon, and the seams between them.

    Ears are clipped, and each is glued back to its neighbour where that stays convex
    (Hertel and Mehlhorn's method).
    """
    rest = simple_outline(points)
    ears = []
    index = 0
    while dents := [b for a, b, c in _corners(rest) if turn(a, b, c) <= 0]:
        while not _is_ear(ear := [rest[(index + i) % len(rest)] for i in range(3)], dents):
            index += 1
        index %= len(rest)
        rest.remove(ear[1])
        ears.append(ear)

    parts, seams = [rest], []
    owner = dict.fromkeys(edges(rest), rest)
    for a, b, c in reversed(ears):
        part = owner[a, c]
        place = part.index(c)
        if turn(part[place - 2], a, b) >= 0 and turn(b, c, part[(place + 1) % len(part)]) >= 0:
            part.insert(place, b)
        else:
            parts.append(part := [a, b, c])
            seams.append((a, c))
        owner[a, b] = owner[b, c] = part
    return parts, seams


def _is_ear(ear: list[Point], dents: list[Point]) -> bool:
    a, b, c = ear
    return turn(a, b, c) > 0 and not any(
        turn(c, a, dent) >= 0 and turn(a, b, dent) >= 0 and turn(b, c, dent) >= 0
        for dent in dents
        if dent not in ear
    )


def _corners(outline: list[Point]) -> Iterator[tuple[Point, Point, Point]]:
    for index, point in enumerate(outline):
        yield outline[index - 1], point, outline[(index + 1) % len(outline)]


def _between(a: Point, b: Point, point: Point) -> bool:
    """For a point on the line through a and b: whether it lies on that segment."""
    return min(a, b) <= point <= max(a, b)


def _unscaled(point: Point, scale: int) -> tuple[float, ...]:
    return tuple(n / scale if n % scale else n // scale for n in point)


def _refuse_crossings(outline: list[Point], scale: int) -> None:
    by_left_end = sorted((min(e), max(e), index) for index, e in enumerate(edges(outline)))
    for place, (a, b, i) in enumerate(by_left_end):
        for c, d, j in by_left_end[place + 1 :]:
            if c > b:
                break
            adjacent = abs(i - j) in (1, len(outline) - 1)
            if not adjacent and turn(a, b, c) * turn(a, b, d) <= 0 >= turn(c, d, a) * turn(c, d, b):
                ends = (_unscaled(end, scale) for end in (a, b, c, d))
                raise InputError(
                    "is not simple: the edges {} to {} and {} to {} meet".format(*ends)
                )
