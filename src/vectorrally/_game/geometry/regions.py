"""A union of pieces, in a bounding volume hierarchy, so that a move is tested against few.

A branch is skipped only if its extent, which holds all its pieces, is apart from the move's own.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from vectorrally._game.geometry.moves import Move, Truth, Whole, no, pick
from vectorrally._game.geometry.pieces import Extent, Piece


class Node(NamedTuple):
    extent: Extent
    piece: Piece | None
    branches: tuple["Node", ...] = ()


class Region:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces

    @cached_property
    def roots(self) -> tuple[Node, ...]:
        leaves = [Node(piece.extent, piece) for piece in self.pieces]
        return (_tree(leaves),) if leaves else ()

    def near(self, extent: Extent) -> Iterator[Piece]:
        """The pieces whose extents share a point with this one."""
        left, low, right, high = extent
        waiting = list(self.roots)
        while waiting:
            (x1, y1, x2, y2), piece, branches = waiting.pop()
            if x1 <= right and left <= x2 and y1 <= high and low <= y2:
                waiting.extend(branches)
                if piece:
                    yield piece

    def candidates(self, move: Move) -> Iterator[Piece]:
        """The pieces that the move may meet."""
        x, y = move.end
        return self.near((min(move.x, x), min(move.y, y), max(move.x, x), max(move.y, y)))

    def meets(self, move: Move) -> Truth:
        met = False
        for piece in self.candidates(move):
            met = met | piece.meets(move)
        return met

    def entry(self, move: Move) -> tuple[Whole, Whole]:
        """How far along the move it first meets the region; all the way if it does not."""
        part, whole = 1, 1
        for piece in self.candidates(move):
            here, of = piece.entry(move)
            sooner = piece.meets(move) & no(part * of <= here * whole)
            part, whole = pick(sooner, here, part), pick(sooner, of, whole)
        return part, whole


def _tree(leaves: list[Node]) -> Node:
    if len(leaves) == 1:
        return leaves[0]
    lefts, lows, rights, highs = zip(*(leaf.extent for leaf in leaves), strict=True)
    x1, y1, x2, y2 = min(lefts), min(lows), max(rights), max(highs)
    if len(leaves) <= 4:
        return Node((x1, y1, x2, y2), None, tuple(leaves))
    axis = 0 if x2 - x1 >= y2 - y1 else 1
    leaves.sort(key=lambda leaf: leaf.extent[axis] + leaf.extent[axis + 2])
    half = len(leaves) // 2
    return Node((x1, y1, x2, y2), None, (_tree(leaves[:half]), _tree(leaves[half:])))
