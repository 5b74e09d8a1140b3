"""A course as one axis sees it: on each line across that axis, the stretches that are free.

A legal move is a straight segment through free space, so it passes from lane to touching lane,
one line after the other and never turning back. Forgetting where in its lane the car is leaves a
problem in one dimension that still knows which way round the walls the car must go.

Lines and lanes live on a lattice. On a grid it is the cells, which touch at corners too. On any
other course it has half units: even numbers are whole coordinates, and odd numbers stand for the
open intervals between them. Only what is surely solid is counted, so no legal move is lost.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import isqrt

import numpy as np

from vectorrally._engines.explicit.arrays import Ints, spans
from vectorrally._game.geometry.moves import Span, Whole
from vectorrally._game.geometry.pieces import Circle, Convex, Extent, Piece
from vectorrally._game.rules.referee import Referee


class Lanes:
    """Lanes are numbered line by line. `blind` ignores the obstacles: each line is one lane."""

    def __init__(self, referee: Referee, axis: int, *, blind: bool = False) -> None:
        course = referee.course
        self.axis, self.scale = axis, 1 if course.on_grid and not course.lap else 2
        self.bounds = self._lattice(course.bounds.to_data())
        if self.scale == 1:
            solids = [self._lattice(shape.to_data()["cells"]) for shape in course.obstacles]
            # A finish cell just off the map can be touched from the nearest cell on it.
            low, high = course.bounds.to_data()[:2] * 2, course.bounds.to_data()[2:] * 2
            blocks = (np.clip(shape.to_data()["cells"], low, high) for shape in course.finish)
            goals = [self._lattice(block.tolist()) for block in blocks]
        else:
            solids = [block for piece in referee.obstacles.pieces for block in self._inside(piece)]
            goals = [
                self._lattice(p.extent) for p in (*referee.finish.pieces, *referee.forward.pieces)
            ]
        if blind or course.rules.contact == "land":
            solids = []
        # A move can touch a finish cell that lies under a wall, so on a grid those count as free.
        self.line, self.low, self.high = self._sweep(solids, goals if self.scale == 1 else [])
        self._width = self.bounds[3] - self.bounds[1] + 3
        self._keys = self._key(self.line, self.low)
        self.is_goal = np.zeros(len(self.line), dtype=bool)
        for first, low, last, high in goals:
            on = slice(*np.searchsorted(self.line, (first, last + 1)))
            self.is_goal[on] |= (self.low[on] <= high) & (self.high[on] >= low)

    def at(self, x: Ints, y: Ints, laps: Whole) -> Ints:
        """The lanes of free points. Only `Sheets` tells lap sums apart."""
        along, across = (y, x) if self.axis else (x, y)
        keys = self._key(along * self.scale, across * self.scale)
        return np.searchsorted(self._keys, keys, side="right") - 1

    def links(self) -> tuple[Ints, Ints]:
        """Each pair of a lane and a lane on the next line that it touches."""
        corner = int(self.scale == 1)
        ends = self._key(self.line, self.high)
        firsts = np.searchsorted(ends, self._key(self.line + 1, self.low - corner))
        lasts = np.searchsorted(self._keys, self._key(self.line + 1, self.high + corner), "right")
        return np.repeat(np.arange(len(firsts)), lasts - firsts), spans(firsts, lasts - firsts)

    def _key(self, line: Ints, across: Ints) -> Ints:
        return line * self._width + (across - self.bounds[1] + 1)

    def _lattice(self, extent: Extent | list[int], shrink: int = 0) -> Extent:
        """First line, low end, last line and high end."""
        x1, y1, x2, y2 = (self.scale * n for n in extent)
        x1, y1, x2, y2 = x1 + shrink, y1 + shrink, x2 - shrink, y2 - shrink
        return (y1, x1, y2, x2) if self.axis else (x1, y1, x2, y2)

    def _inside(self, piece: Piece) -> Iterator[Extent]:
        """Blocks of the lattice that lie wholly in an obstacle."""
        if isinstance(piece, Convex) and piece.is_upright:
            xs, ys = zip(*piece.corners, strict=True)
            whole = [-(-min(xs) // 2), -(-min(ys) // 2), max(xs) // 2, max(ys) // 2]
            yield self._lattice(whole, shrink=not piece.closed)
        elif isinstance(piece, Circle):
            x, y, radius, rim = piece.x, piece.y, piece.radius, not piece.closed
            for dx in {radius * eighths // 8 for eighths in range(1, 8)}:
                dy = isqrt(radius**2 - dx * dx)
                yield self._lattice([x - dx, y - dy, x + dx, y + dy], shrink=rim)
            # Its two diameters give a disc its full height and width.
            first, low, last, high = self._lattice(piece.extent, shrink=rim)
            yield first, (low + high) // 2, last, (low + high) // 2
            yield (first + last) // 2, low, (first + last) // 2, high

    def _sweep(self, solids: list[Extent], holes: list[Extent]) -> tuple[Ints, Ints, Ints]:
        first, low, last, high = self.bounds
        blocks = np.array([*solids, *holes], dtype=np.int64).reshape(-1, 4)
        is_hole = np.arange(len(blocks)) >= len(solids)
        changes = np.clip([*blocks[:, 0], *(blocks[:, 2] + 1), first, last + 1], first, last + 1)
        slabs = []  # lines with the same lanes
        for begin, end in pairwise(sorted(set(changes.tolist()))):
            here = (blocks[:, 0] <= begin) & (begin <= blocks[:, 2])
            free = _gaps(blocks[here & ~is_hole, 1::2].tolist(), low, high)
            if (here & is_hole).any():
                free = _gaps(
                    _gaps([*free, *blocks[here & is_hole, 1::2].tolist()], low, high), low, high
                )
            slabs.append((begin, end - begin, free))
        ends = np.array([lane for *_, free in slabs for lane in free], dtype=np.int64).reshape(
            -1, 2
        )
        begins, lengths, counts = np.array([(b, n, len(free)) for b, n, free in slabs]).T
        per_line = np.repeat(counts, lengths)
        chosen = spans(np.repeat(np.cumsum(counts) - counts, lengths), per_line)
        return np.repeat(spans(begins, lengths), per_line), ends[chosen, 0], ends[chosen, 1]


def _gaps(taken: list[Span], low: int, high: int) -> list[Span]:
    gaps = []
    for begin, end in [*sorted(map(tuple, taken)), (high + 1, high + 1)]:
        if begin <= end:
            if low <= min(begin - 1, high):
                gaps.append((low, min(begin - 1, high)))
            low = max(low, end + 1)
    return gaps
