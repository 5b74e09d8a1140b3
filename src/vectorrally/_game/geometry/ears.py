"""Splitting a polygon into convex parts by clipping ears (Meisters, 1975).

Each ear is glued back to its neighbour where that stays convex (Hertel and Mehlhorn, 1983). It
takes quadratic time or worse, so it serves small polygons. Certificates of format 1 name cuts that
hold of these very parts, for polygons of any size, so what it gives may never change.
"""

from vectorrally._game.geometry.polygons import Partition, Point, corners_of, edges, turn


def by_ears(outline: list[Point]) -> Partition:
    """The parts of a simple polygon, given as `outline_of` gives it."""
    rest = list(outline)
    ears = []
    index = 0
    while dents := [b for a, b, c in corners_of(rest) if turn(a, b, c) <= 0]:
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
    return Partition(parts, seams)


def _is_ear(ear: list[Point], dents: list[Point]) -> bool:
    a, b, c = ear
    return turn(a, b, c) > 0 and not any(
        turn(c, a, dent) >= 0 and turn(a, b, dent) >= 0 and turn(b, c, dent) >= 0
        for dent in dents
        if dent not in ear
    )
