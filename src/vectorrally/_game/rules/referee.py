"""The rules of a move, stated once and with no solver. Every engine answers to them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from vectorrally._errors import InputError
from vectorrally._game.geometry.conditions import Gate
from vectorrally._game.geometry.moves import Move, Truth, Whole, no, pick, within
from vectorrally._game.geometry.pieces import Convex, Piece
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.regions import Region
from vectorrally._game.geometry.shapes import Shape, extent_of
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.layout import Layout, outside_pieces

RegionKind = Callable[[Sequence[Piece]], Region]


class Progress(NamedTuple):
    collected: Whole = 0  # one bit for each checkpoint
    laps: Whole = 0


class Referee:
    """A course compiled into convex pieces. `Referee.of(course)` does that once for a course.

    `region` says how a union of pieces is tested: on one move, an array of them, or terms.
    Constraints see the acceleration and the time too, so `constraints.allows` judges them apart.
    """

    def __init__(
        self, course: Course, region: RegionKind = Region, layout: Layout | None = None
    ) -> None:
        self.course, self.rules = course, course.rules
        self.layout, self._region = layout or course._derived(Layout), region
        self.may_overshoot = course.rules.finish == "cross"
        self.all_collected = (1 << len(course.checkpoints)) - 1
        self.forward, self.backward = (
            region([Gate(*course.lap.gate, forward=way)] if course.lap else [])
            for way in (True, False)
        )

    @cached_property
    def obstacles(self) -> Region:
        return self._region(list(self.layout.sources))

    @cached_property
    def sources(self) -> dict[Piece, Shape]:
        """The shape that each piece of the obstacles came from."""
        return {piece: self.layout.solids[index] for piece, index in self.layout.sources.items()}

    @cached_property
    def finish(self) -> Region:
        return self._region(self.layout.finish)

    @cached_property
    def checkpoints(self) -> list[Region]:
        return [self._region(pieces) for pieces in self.layout.checkpoints]

    @cached_property
    def blockers(self) -> Region:
        """What can stop a move on its way to a `cross` finish."""
        solid = [] if self.rules.contact == "land" else self.obstacles.pieces
        return self._region([*solid, *outside_pieces(self.course)])

    @staticmethod
    def of(course: Course) -> "Referee":
        """The course's own referee. Raises InputError if the car cannot stand on a start."""
        return course._derived(_compiled)

    def in_bounds(self, x: Whole, y: Whole) -> Truth:
        bounds = self.course.bounds
        return within(x, (bounds.x1, bounds.x2)) & within(y, (bounds.y1, bounds.y2))

    def is_legal(self, move: Move) -> Truth:
        """Whether the move stays in bounds and clear of obstacles."""
        return self.in_bounds(*move.end) & no(self.obstacles.meets(move))

    def up_to_finish(self, move: Move) -> Move:
        """The part of the move up to where it first meets the finish; all, if it does not."""
        return move.until(*self.finish.entry(move))

    def reaches_finish(self, move: Move) -> Truth:
        """Whether the move is at the finish as its rule asks, checkpoints aside."""
        touches = self.finish.meets(move)
        if not self.may_overshoot or touches is False:
            return touches
        return touches & no(self.blockers.meets(self.up_to_finish(move)))

    def collect(self, collected: Whole, move: Move) -> Whole:
        """The checkpoints that are collected after the move, given those before it, as bits."""
        for index in self._checkpoints_near(move):
            is_due: Truth = True
            if index and self.rules.checkpoints == "ordered":
                is_due = (collected >> (index - 1)) & 1 == 1
            is_met = is_due & self.checkpoints[index].meets(move)
            collected = pick(is_met, collected | (1 << index), collected)
        return collected

    def _checkpoints_near(self, move: Move) -> Iterable[int]:
        """In order, the checkpoints that the move may meet. One move skips most of a long tour."""
        if len(self.checkpoints) < 8 or not isinstance(move.x, int):
            return range(len(self.checkpoints))
        everything, numbers = self._all_checkpoints
        return sorted({numbers[piece] for piece in everything.candidates(move)})

    @cached_property
    def _all_checkpoints(self) -> tuple[Region, dict[Piece, int]]:
        numbers = {piece: n for n, region in enumerate(self.checkpoints) for piece in region.pieces}
        return Region(list(numbers)), numbers

    def begin(self, start: Point) -> tuple[Progress, bool]:
        """The progress made by standing on a start, and whether that already wins."""
        standing = Move(*start, 0, 0)
        collected = self.collect(0, standing)
        stopped = self.rules.finish != "stop" or self.course.start_speed == (0, 0)
        won = stopped and collected == self.all_collected and self.finish.meets(standing)
        return Progress(collected), bool(won)

    def winning_starts(self) -> list[Point]:
        """The starts on which the race is won with no move."""
        return [start for start in self.course.start if self.begin(start)[1]]

    def advance(self, progress: Progress, move: Move) -> tuple[Progress, Truth]:
        """The progress after a move, and whether the car may carry on from there."""
        legal, laps = self.is_legal(move), progress.laps
        if self.course.lap:
            laps = (
                laps + pick(self.forward.meets(move), 1, 0) - pick(self.backward.meets(move), 1, 0)
            )
            legal = legal & (abs(laps) <= self.course.lap.count + 1)
        return Progress(self.collect(progress.collected, move), laps), legal

    def wins(self, progress: Progress, move: Move) -> Truth:
        """Whether this move ends the race, given the progress before it."""
        if self.may_overshoot:
            arrives, counted = self.reaches_finish(move), self.up_to_finish(move)
        elif self.course.lap:
            last_lap = progress.laps == self.course.lap.count - 1
            arrives, counted = last_lap & self.forward.meets(move) & self.is_legal(move), move
        else:
            arrives, counted = self.reaches_finish(move) & self.is_legal(move), move
        return arrives & (self.collect(progress.collected, counted) == self.all_collected)


def _compiled(course: Course) -> Referee:
    referee = Referee(course)
    for index, start in enumerate(course.start):
        if not referee.in_bounds(*start):
            raise InputError(f"start[{index}]: {start} is outside the bounds")
    # Only the solids that lie round a start are split for this.
    starts: dict[Piece, Point] = {Convex.through([start]): start for start in course.start}
    standing = Region(list(starts))
    for index, shape in enumerate(referee.layout.solids):
        if next(standing.near(extent_of(shape)), None):
            for piece in referee.layout.solid(index):
                for start in (starts[point] for point in standing.near(piece.extent)):
                    if piece.meets(Move(*start, 0, 0)):
                        place, data = course.start.index(start), shape.to_data()
                        raise InputError(
                            f"start[{place}]: {start} is in the obstacle {data!s:.100}"
                        )
    return referee
