"""The referee's rules, applied to whole arrays of moves."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vectorrally._game.geometry.exact import MAX_COORDINATE
from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.pieces import Piece
from vectorrally._game.geometry.regions import Region
from vectorrally._game.geometry.shapes import Cells, Disc, Rectangle
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import top_speed
from vectorrally._game.rules.referee import Progress, Referee

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


class ArrayRegion(Region):
    def candidates(self, move: Move) -> Iterator[Piece]:
        if not len(move.x):
            return iter(())
        left, low, right, high = _extents(move)
        return self.near((left.min(), low.min(), right.max(), high.max()))

    def meets(self, move: Move) -> Bools:
        """Each branch of the tree sees only the moves whose extents reach it."""
        met = np.zeros(len(move.x), dtype=bool)
        everything = np.stack([*_extents(move), np.arange(len(met))]).astype(np.int64, copy=False)
        waiting = [(root, everything) for root in self.roots]
        while waiting:
            ((x1, y1, x2, y2), piece, branches), table = waiting.pop()
            left, low, right, high, _ = table
            near = np.flatnonzero((left <= x2) & (right >= x1) & (low <= y2) & (high >= y1))
            if len(near) and piece:
                chosen = table[4, near]
                met[chosen] |= piece.meets(Move(*select(move, chosen)))
            elif len(near):
                table = table.take(near, axis=1)
                waiting += [(branch, table) for branch in branches]
        return met


class ArrayReferee:
    """Takes columns of machine integers, and judges them in numbers that cannot overflow.

    With over 62 checkpoints, `Progress.collected` must be an array of Python's integers.
    """

    def __init__(self, course: Course) -> None:
        self.referee = Referee(course, ArrayRegion)
        self.goal = self.referee.forward if course.lap else self.referee.finish
        self.dtype = exact_dtype(course)
        self._whole_dtype = exact_dtype(course, whole_moves=True)

    def is_legal(self, move: Move) -> Bools:
        legal: Bools = self.referee.is_legal(_as(self._whole_dtype, move))
        return legal

    def advance(self, progress: Progress, move: Move) -> tuple[Progress, Bools]:
        return self.referee.advance(progress, _as(self._whole_dtype, move))

    def winners(self, progress: Progress, move: Move) -> Ints:
        """The indices of the moves that win."""
        near = np.flatnonzero(self.goal.meets(_as(self._whole_dtype, move)))
        if not len(near):
            return near
        dtype = self.dtype if self.referee.may_overshoot else self._whole_dtype
        arriving = _as(dtype, Move(*select(move, near)))
        won: Bools = self.referee.wins(Progress(*select(progress, near)), arriving)
        return near[won]

    def exact(self, move: Move) -> Move:
        return _as(self.dtype, move)


def exact_dtype(course: Course, *, whole_moves: bool = False) -> type:
    """int64 if no product in the geometry can pass 64 bits, and else Python's integers.

    Products are smaller if no move is cut short, as one is by a `cross` finish.
    """
    referee = Referee.of(course)
    regions = (referee.obstacles, referee.finish, referee.forward, *referee.checkpoints)
    extents = [course.bounds.to_data(), *(root.extent for r in regions for root in r.roots)]
    reach = max(abs(n) for extent in extents for n in extent)
    size = 4 * course.scale * (reach + max(top_speed(course, 0), top_speed(course, 1)))
    kinds = {type(shape) for shape in course.shapes}
    if whole_moves:
        return np.int64 if size ** (4 if Disc in kinds else 2) < 2**63 else object
    if kinds <= {Rectangle, Cells} and course.rules.contact != "rounded":
        degree = 2
    else:
        degree = 6 if Disc in kinds and referee.may_overshoot else 4
    # A part of a move is also tested against the outside of the bounds, which reaches far.
    outside = 16 * MAX_COORDINATE * size if referee.may_overshoot else 0
    return np.int64 if max(size**degree, outside) < 2**63 else object


def select(columns: tuple[Any, ...], chosen: Any) -> list[Any]:
    """The chosen rows of each column; one that is a single number stands for all its rows."""
    return [column[chosen] if np.ndim(column) else column for column in columns]


def _as(dtype: type, move: Move) -> Move:
    return Move(*(np.asarray(column).astype(dtype, copy=False) for column in move[:4]))


def _extents(move: Move) -> tuple[Ints, Ints, Ints, Ints]:
    x, y = move.end
    return (
        np.minimum(move.x, x),
        np.minimum(move.y, y),
        np.maximum(move.x, x),
        np.maximum(move.y, y),
    )
