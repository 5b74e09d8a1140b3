"""The race as one axis sees it, solved exactly: an admissible bound for the race itself.

A *departure* is a lane and the speed of the move that leaves it. Breadth-first search gives each
the fewest moves before it, and the fewest from it to the finish. A real race casts a shadow that
is a race here, so it can use a departure only at times that both numbers allow.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vectorrally._engines.explicit.arrays import Bools, Ints, distinct, spans
from vectorrally._engines.explicit.lanes import Lanes
from vectorrally._engines.explicit.sheets import Sheets
from vectorrally._game.geometry.moves import Move, Whole
from vectorrally._game.rules.reach import bounds_of, top_speed
from vectorrally._game.rules.referee import Referee

Times = NDArray[np.int32]
NEVER = 2**29
MAX_ENTRIES = 24_000_000  # of departures times accelerations, and of moves between lanes
MAX_SOLIDS = 20_000


class TooLargeError(Exception):
    pass


class Shadow:
    """Departure number `lane * speeds + speed + top` indexes `before` and `left`."""

    def __init__(self, referee: Referee, lanes: Lanes | Sheets) -> None:
        course, axis = referee.course, lanes.axis
        self.lanes, self.step = lanes, course.rules.max_acceleration
        self.top = top_speed(course, axis)
        self.speeds = 2 * self.top + 1
        whole = lanes.line % lanes.scale == 0
        self._number = np.cumsum(whole) - 1  # the car is only ever in lanes on whole lines
        self.position = lanes.line[whole] // lanes.scale
        size = len(self.position) * self.speeds
        if size * (2 * self.step + 1) > MAX_ENTRIES:
            raise TooLargeError
        winning = self._connect(whole, course.rules.finish)

        x, y = np.array(course.start).T
        starts = self._number[lanes.at(x, y, laps=0)]
        given = course.start_speed[axis]
        speeds = np.arange(max(given - self.step, -self.top), min(given + self.step, self.top) + 1)
        opening = (starts[:, None] * self.speeds + speeds + self.top).ravel()
        self.before, _ = self._flood(opening, departing=True)
        # Run backwards, a move is a move at the opposite speed, and a departure is an arrival.
        _, backwards = self._flood(self._reversed(winning), departing=False)
        self.left = backwards.reshape(-1, self.speeds)[:, ::-1].ravel() + 1
        self.total = self.before + self.left
        self.least = int(self.total.min(initial=NEVER))  # no race of one move or more is shorter

    def moves_left(self, move: Move, laps: Whole) -> Times:
        """At least this many moves are needed, counting this one."""
        lane = self._number[self.lanes.at(move.x, move.y, laps)]
        left: Times = self.left[lane * self.speeds + move[2 + self.lanes.axis] + self.top]
        return left

    def freedom(self, furthest: int) -> list[int]:
        """For each horizon up to the furthest, the departures open at each move, summed."""
        opened = np.bincount(self.total[self.total <= furthest], minlength=furthest + 1)
        sums: list[int] = opened.cumsum().cumsum().tolist()
        return sums

    def departures(self, horizon: int) -> Iterator[tuple[Ints, Ints]]:
        """For each move in turn, where it can start and at what speed, within the horizon."""
        useful = np.flatnonzero(self.total <= horizon)
        useful = useful[np.argsort(self.before[useful].astype(_narrowest(horizon)), kind="stable")]
        lane, speed = np.divmod(useful, self.speeds)
        table = np.stack([self.position[lane], speed - self.top, horizon - self.left[useful]])
        arrived = np.searchsorted(self.before[useful], np.arange(horizon + 1))
        live = table[:, :0]
        for time in range(horizon):
            kept = live.compress(live[2] >= time, axis=1)
            live = np.concatenate([kept, table[:, arrived[time] : arrived[time + 1]]], axis=1)
            yield live[0], live[1]

    def _connect(self, whole: Bools, finish: str | None) -> Ints:
        """Tabulate where each departure can arrive. Gives the departures that may win."""
        lanes, count = self.lanes, len(whole)
        links = lanes.links()
        counts = np.bincount(links[0], minlength=count)
        firsts, above = np.cumsum(counts) - counts, links[1][np.argsort(links[0], kind="stable")]
        lower = upper = np.flatnonzero(whole)
        # The lanes from which a move up, or down, of the present length can touch the finish.
        rising, falling = lanes.is_goal.copy(), lanes.is_goal.copy()
        sources, targets, winning, entries = [], [], [], 0
        for speed in range(self.top + 1):
            entries += 2 * len(lower)
            if entries + (self.top - speed) * len(lower) > MAX_ENTRIES:  # by a modest forecast
                raise TooLargeError
            for signed, start, end, touching in (
                (speed, lower, upper, rising),
                (-speed, upper, lower, falling),
            )[: 1 + bool(speed)]:
                sources.append(self._number[start] * self.speeds + signed + self.top)
                targets.append(self._number[end] * self.speeds + signed + self.top)
                if finish not in ("stop", "land"):
                    winning.append(
                        np.flatnonzero(touching[whole]) * self.speeds + signed + self.top
                    )
                elif finish == "land" or speed == 0:
                    winning.append(sources[-1][lanes.is_goal[end]])
            for _ in range(lanes.scale):
                ways = counts[upper]
                lower, upper = np.repeat(lower, ways), above[spans(firsts[upper], ways)]
                rising[links[0][rising[links[1]]]] = True
                falling[links[1][falling[links[0]]]] = True
            lower, upper = np.divmod(distinct(lower * count + upper), count)
        source, size = np.concatenate(sources), len(self.position) * self.speeds
        self._arrivals = np.sort(source * size + np.concatenate(targets)) % max(size, 1)
        self._ways = np.bincount(source, minlength=size)
        self._first = np.cumsum(self._ways) - self._ways
        return np.concatenate(winning)

    def _flood(self, seeds: Ints, *, departing: bool) -> tuple[Times, Times]:
        """The time at which each departure, and each arrival, is first possible."""
        departed, arrived = np.full((2, len(self._ways)), NEVER, dtype=np.int32)
        changes = np.arange(-self.step, self.step + 1)[:, None]
        front, time = seeds, 0
        while len(front):
            times = departed if departing else arrived
            front = distinct(front[times[front] == NEVER])
            times[front] = time
            if departing:
                front, time = self._arrivals[spans(self._first[front], self._ways[front])], time + 1
            else:
                speed = front % self.speeds + changes
                front = (front + changes)[(speed >= 0) & (speed < self.speeds)]
            departing = not departing
        return departed, arrived

    def _reversed(self, departures: Ints) -> Ints:
        return departures + 2 * (self.top - departures % self.speeds)


def shadows(referee: Referee) -> tuple[Shadow, Shadow] | None:
    """Both shadows, blind to the obstacles if need be; None for a course too large for that."""
    x = _shadow(referee, 0)
    y = x and _shadow(referee, 1)
    return (x, y) if x and y else None


def _shadow(referee: Referee, axis: int) -> Shadow | None:
    course, (low, high) = referee.course, bounds_of(referee.course, axis)
    choices = (2 * top_speed(course, axis) + 1) * (2 * course.rules.max_acceleration + 1)
    if (high - low + 1) * choices > MAX_ENTRIES:
        return None
    try:
        if len(referee.obstacles.pieces) <= MAX_SOLIDS:
            lanes, lap = Lanes(referee, axis), course.lap
            upright = lap and any(a == b for a, b in zip(*lap.gate, strict=True))
            return Shadow(referee, Sheets(lanes, lap) if lap and upright else lanes)
    except TooLargeError:
        pass
    return Shadow(referee, Lanes(referee, axis, blind=True))


def _narrowest(most: int) -> type:
    """NumPy sorts 16-bit keys by radix, in linear time."""
    return np.uint16 if most < 2**16 else np.int32
