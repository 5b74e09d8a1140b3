"""A union of pieces, in a bounding volume hierarchy, so that a move is tested against few.

A branch is skipped only if its extent, which holds all its pieces, is apart from the move's own.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import isqrt
from typing import NamedTuple

from vectorrally._game.geometry.moves import Move, Truth, Whole, no, pick
from vectorrally._game.geometry.pieces import Extent, Piece

_FAN_OUT = 4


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


def _tree(nodes: list[Node]) -> Node:
    """Packs level upon level by sort-tile-recursive (Leutenegger et al., 1997), in n log n time."""
    while len(nodes) > _FAN_OUT:
        x1, y1, x2, y2 = _parent(nodes).extent
        parents = -(-len(nodes) // _FAN_OUT)
        # As many to a column as make the parents about square.
        column = _FAN_OUT * max(1, isqrt(parents * (y2 - y1 + 1) // (x2 - x1 + 1)))
        nodes.sort(key=lambda node: node.extent[0] + node.extent[2])
        packed = []
        for first in range(0, len(nodes), column):
            stack = sorted(nodes[first : first + column], key=lambda n: n.extent[1] + n.extent[3])
            packed += [_parent(stack[n : n + _FAN_OUT]) for n in range(0, len(stack), _FAN_OUT)]
        nodes = packed
    return _parent(nodes)


def _parent(nodes: list[Node]) -> Node:
    if len(nodes) == 1:
        return nodes[0]
    lefts, lows, rights, highs = zip(*[node.extent for node in nodes], strict=True)
    return Node((min(lefts), min(lows), max(rights), max(highs)), None, tuple(nodes))
