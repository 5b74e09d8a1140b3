"""States of the race packed into single integers, and one move of a whole array of them."""

from math import prod

import numpy as np

from vectorrally._engines.explicit.arrays import ArrayReferee, Ints, distinct
from vectorrally._failures import GaveUpError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of, top_speed
from vectorrally._game.rules.referee import Progress, Referee

CRASHED = -1


class StateSpace:
    """A key holds x, y, vx, vy, the checkpoints and the lap sum. As an *arrival* its speed is that
    of the last move; as a *departure*, that of the next. An acceleration is a constant to add.
    """

    def __init__(self, course: Course) -> None:
        self.course, self.referee = course, ArrayReferee(course)
        self.top = top_speed(course, 0), top_speed(course, 1)
        step, laps = course.rules.max_acceleration, course.lap.count + 1 if course.lap else 0
        fastest = [
            max(top, abs(v)) + step for top, v in zip(self.top, course.start_speed, strict=True)
        ]
        ranges = [bounds_of(course, 0), bounds_of(course, 1), *((-v, v) for v in fastest)]
        ranges += [(0, self.referee.referee.all_collected), (-laps, laps)]
        self.lows = [low for low, _ in ranges]
        self.sizes = [high - low + 1 for low, high in ranges]
        if prod(self.sizes) >= 2**63:
            raise GaveUpError("the course has too many states to number in 64 bits")
        self.strides = [prod(self.sizes[index + 1 :]) for index in range(len(ranges))]
        limits = course.rules.sideways_limits()
        changes = [
            np.arange(-limits[abs(ax)], limits[abs(ax)] + 1) * self.strides[3]
            + ax * self.strides[2]
            for ax in range(-step, step + 1)
        ]
        self.accelerations: Ints = np.concatenate(changes)

    def starts(self) -> Ints:
        begin, speed = Referee.of(self.course).begin, self.course.start_speed
        rows = [(*start, *speed, *begin(start)[0]) for start in self.course.start]
        return self.pack(*np.array(rows, dtype=np.int64).T)

    def pack(self, *columns: Ints) -> Ints:
        parts = zip(columns, self.lows, self.strides, strict=True)
        return np.asarray(sum((column - low) * stride for column, low, stride in parts), np.int64)

    def unpack(self, keys: Ints) -> tuple[Move, Progress]:
        columns = []
        for low, size in zip(self.lows[::-1], self.sizes[::-1], strict=True):
            rest = keys // size if size > 1 else keys
            columns.append(keys - rest * size + low if size > 1 else low)
            keys = rest
        x, y, vx, vy, collected, laps = columns[::-1]
        x, y = np.broadcast_arrays(x, y, vx)[:2]
        return Move(x, y, vx, vy), Progress(collected, laps)

    def position(self, key: int) -> Point:
        move, _ = self.unpack(np.array([key]))
        return int(move.x[0]), int(move.y[0])

    def end(self, departure: int) -> Point:
        x, y = self.unpack(np.array([departure]))[0].end
        return int(x[0]), int(y[0])

    def departures(self, arrivals: Ints) -> Ints:
        """Sorted. Some may be too fast: see `within_speed`."""
        return distinct(arrivals[arrivals != CRASHED][:, None] + self.accelerations)

    def within_speed(self, departures: Ints) -> Ints:
        move, _ = self.unpack(departures)
        kept: Ints = departures[(abs(move.vx) <= self.top[0]) & (abs(move.vy) <= self.top[1])]
        return kept

    def drive(self, departures: Ints) -> tuple[Ints, Ints]:
        """The arrival of each departure, or CRASHED, and the departures that win."""
        move, progress = self.unpack(departures)
        after, legal = self.referee.advance(progress, move)
        arrivals = np.where(legal, self.pack(*move.end, move.vx, move.vy, *after), CRASHED)
        return arrivals, departures[self.referee.winners(progress, move)]
