"""The referee's rules, applied to whole arrays of moves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.regions import Region
from vectorrally._game.geometry.shapes import Cells, Disc, Rectangle
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import top_speed
from vectorrally._game.rules.referee import Progress, Referee

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


class ArrayRegion(Region):
    def candidates(self, move: Move) -> Any:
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
    def __init__(self, course: Course) -> None:
        self.referee = Referee(course, ArrayRegion)
        self.goal = self.referee.forward if course.lap else self.referee.finish
        self.dtype = np.int64 if _fits_machine_integers(Referee.of(course)) else object

    def advance(self, progress: Progress, move: Move) -> tuple[Progress, Bools]:
        return self.referee.advance(progress, self._exact(move))

    def winners(self, progress: Progress, move: Move) -> Ints:
        """The indices of the moves that win."""
        move = self._exact(move)
        near = np.flatnonzero(self.goal.meets(move))
        if not len(near):
            return near
        won: Bools = self.referee.wins(Progress(*select(progress, near)), Move(*select(move, near)))
        return near[won]

    def _exact(self, move: Move) -> Move:
        return Move(*(np.asarray(column).astype(self.dtype, copy=False) for column in move[:4]))


def select(columns: tuple[Any, ...], chosen: Any) -> list[Any]:
    return [column[chosen] if np.ndim(column) else column for column in columns]


def distinct(keys: Ints) -> Ints:
    """Sorted and without repeats. For integers this is several times faster than `np.unique`."""
    keys = np.sort(keys, axis=None)
    return keys[np.concatenate(([True], keys[1:] != keys[:-1]))] if len(keys) else keys


def spans(firsts: Ints, counts: Ints) -> Ints:
    """Each first, first + 1, ... for its count, joined together."""
    joined: Ints = np.repeat(firsts - np.cumsum(counts) + counts, counts)
    return joined + np.arange(len(joined))


def _extents(move: Move) -> tuple[Ints, Ints, Ints, Ints]:
    x, y = move.end
    return (
        np.minimum(move.x, x),
        np.minimum(move.y, y),
        np.maximum(move.x, x),
        np.maximum(move.y, y),
    )


def _fits_machine_integers(referee: Referee) -> bool:
    """Whether no product in the rules can pass 64 bits. If one can, Python's integers are used."""
    course = referee.course
    regions = (referee.obstacles, referee.finish, referee.forward, *referee.checkpoints)
    extents = [course.bounds.to_data(), *(root.extent for r in regions for root in r.roots)]
    reach = max(abs(n) for extent in extents for n in extent)
    size = 8 * (reach + max(top_speed(course, 0), top_speed(course, 1)))
    kinds = {type(shape) for shape in (*course.obstacles, *course.finish, *course.checkpoints)}
    if kinds <= {Rectangle, Cells} and course.rules.contact != "rounded":
        degree = 2
    else:
        degree = 6 if Disc in kinds and referee.may_overshoot else 4
    return bool(size**degree < 2**63)
