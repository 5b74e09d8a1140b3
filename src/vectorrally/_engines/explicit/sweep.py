"""`sweep`: breadth-first search with 64 states in a word, for courses of rectangles or cells.

The two axes move independently, and only obstacles tie them together, so a layer of states is a
bit matrix. The shadows say which of its rows and columns are worth having at each move.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from vectorrally._engines.explicit.arrays import ArrayReferee, Ints
from vectorrally._engines.explicit.bitmatrix import BitMatrix, Block
from vectorrally._engines.explicit.horizons import Layered
from vectorrally._errors import InternalError
from vectorrally._failures import GaveUpError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.pieces import Convex, Piece
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._game.rules.replay import Path

# For each move in turn, the positions and speeds that one axis may have as it begins.
Departures = Iterator[tuple[Ints, Ints]]


def beyond_sweep(course: Course) -> str | None:
    """What this course has that the sweep cannot handle, if anything."""
    if course.lap or course.checkpoints:
        return "laps or checkpoints"
    if course.rules.contact not in ("touch", "enter"):
        return f"contact = {course.rules.contact}"
    if not all(isinstance(p, Convex) and p.is_upright for p in Referee.of(course).obstacles.pieces):
        return "arrows, or slanted or round obstacles"
    return None


class Sweep(Layered):
    cheap = 40_000_000

    def layers(self, horizon: int) -> Iterator[Path | None]:
        if not self.shadows:
            raise GaveUpError("the course is too large to sweep")
        # Words are fuller on the axis that leaves the car more freedom.
        x, y = self.shadows
        sweeper = Sweeper(self.course, int(y.freedom(horizon)[-1] > x.freedom(horizon)[-1]))
        windows = x.departures(horizon), y.departures(horizon)
        for path in sweeper.layers(windows, least=self.lower):
            self.effort.states += 64 * sweeper.departures.words.size
            self.require(sweeper.kept_bytes + 4 * sweeper.departures.words.nbytes)
            yield path


class Sweeper:
    """One pass, with the positions of the `packed` axis as bits."""

    def __init__(self, course: Course, packed: int = 0) -> None:
        self.course, self.judge = course, ArrayReferee(course)
        self.packed, self.listed = packed, 1 - packed
        self.kept_bytes = 0

    def layers(
        self, windows: tuple[Departures, Departures], least: int = 1
    ) -> Iterator[Path | None]:
        """For 1, 2, ... moves, a winning path or None. No win is sought below `least` moves."""
        obstacles = self._blocks(self.judge.referee.obstacles.pieces)
        finish = self._blocks(self.judge.referee.finish.pieces)
        limits = self.course.rules.sideways_limits()
        starts = np.array([(*start, *self.course.start_speed) for start in self.course.start]).T
        arrivals = BitMatrix.of(*self._in_matrix_order(starts))
        history: list[BitMatrix] = []
        for packed, listed in zip(windows[self.packed], windows[self.listed], strict=True):
            departures = self.departures = arrivals.accelerated(limits, packed, listed)
            if len(history) + 1 >= least and (last := self._winner(departures, finish)):
                yield self._path(history, last)
            for rows, columns, bits in departures.meeting(obstacles):
                departures.words[rows, columns] &= ~bits
            history.append(departures := departures.trimmed())
            if not departures.words.size:
                return
            self.kept_bytes += departures.words.nbytes
            arrivals = departures.moved()
            yield None

    def _blocks(self, pieces: Sequence[Piece]) -> Ints:
        """Rectangles as they are, and any other finish by its extent."""
        blocks = []
        for piece in pieces:
            spans, is_open = [[2 * n for n in piece.extent[axis::2]] for axis in (0, 1)], False
            if isinstance(piece, Convex):
                spans = [[min(ns), max(ns)] for ns in zip(*piece.corners, strict=True)]
                is_open = not piece.closed
            (a, b), (c, d) = spans[self.packed], spans[self.listed]
            blocks.append(Block(a, b, c, d, is_open))
        return np.array(blocks, dtype=np.int64).reshape(-1, len(Block._fields))

    def _winner(self, departures: BitMatrix, finish: Ints) -> Move | None:
        for touching in departures.meeting(finish):
            packed, packed_speed, listed, listed_speed = departures.states(*touching)
            moves = Move(packed, listed, packed_speed, listed_speed)
            if self.packed:
                moves = Move(listed, packed, listed_speed, packed_speed)
            for index in self.judge.winners(Progress(), moves):
                return Move(*(int(column[index]) for column in moves[:4]))
        return None

    def _path(self, history: list[BitMatrix], last: Move) -> Path:
        rules, move, points = self.course.rules, last, [last.end, (last.x, last.y)]
        changes = range(-rules.max_acceleration, rules.max_acceleration + 1)
        allowed = [a for a in product(changes, changes) if rules.allows_acceleration(*a)]
        allowed.sort(key=lambda a: abs(a[0]) + abs(a[1]))  # prefer to coast
        for layer in reversed(history):
            speeds = ((move.vx - ax, move.vy - ay) for ax, ay in allowed)
            earlier = (Move(move.x - vx, move.y - vy, vx, vy) for vx, vy in speeds)
            found = next((m for m in earlier if layer.holds(*self._in_matrix_order(m))), None)
            if found is None:
                raise InternalError(f"the sweep has no move that leads to {move}")
            points.append((found.x, found.y))
            move = found
        return tuple(reversed(points))

    def _in_matrix_order(self, move: Any) -> list[Any]:
        return [move[axis + part] for axis in (self.packed, self.listed) for part in (0, 2)]
