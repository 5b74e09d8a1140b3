"""Lanes that know the lap sum: a copy of every lane for each sum, joined through the gate.

Going round the course then leads to the next copy, like a turn of a spiral staircase, so the
shadow of a lap has to go round as well.
"""

import numpy as np

from vectorrally._engines.explicit.arrays import Bools, Ints
from vectorrally._engines.explicit.lanes import Lanes
from vectorrally._game.geometry.moves import Whole
from vectorrally._game.geometry.polygons import turn
from vectorrally._game.rules.choices import Lap


class Sheets:
    """Stands in for `Lanes`, for a gate along an axis. A copy has the sum at its lane's low end."""

    def __init__(self, lanes: Lanes, lap: Lap) -> None:
        self.lanes, self.axis, self.scale = lanes, lanes.axis, lanes.scale
        self.gate = [(lanes.scale * x, lanes.scale * y) for x, y in lap.gate]
        self.level = sorted(end[1 - self.axis] for end in self.gate)  # its ends, across the lines
        self.lowest = -lap.count - 2
        self.copies = 1 - 2 * self.lowest
        self.line = np.repeat(lanes.line, self.copies)
        goals = np.flatnonzero(lanes.is_goal)
        on_gate = np.clip(self.level[0], lanes.low[goals], lanes.high[goals])
        self.is_goal = np.zeros(len(self.line), dtype=bool)
        self.is_goal[self._copy(goals, on_gate, lap.count)] = True

    def at(self, x: Ints, y: Ints, laps: Whole) -> Ints:
        return self._copy(self.lanes.at(x, y, 0), (x if self.axis else y) * self.scale, laps)

    def links(self) -> tuple[Ints, Ints]:
        lanes, (here, there) = self.lanes, self.lanes.links()
        low = np.maximum(lanes.low[here], lanes.low[there])
        high = np.minimum(lanes.high[here], lanes.high[there])
        # Along two touching lanes, the copy that a step leads to changes only at the gate's ends.
        steps = []
        for place in {end + beside for end in self.level for beside in (-1, 0, 1)}:
            across, line = np.clip(place, low, high), lanes.line[here]
            change = self._change((line, across), (line + 1, across))
            shift = self._within_lane(here, across) + change - self._within_lane(there, across)
            steps.append(np.stack([here, there, shift]))
        here, there, shift = np.unique(np.concatenate(steps, axis=1), axis=1)[:, :, None]
        before = np.arange(self.copies)
        exists = (before + shift >= 0) & (before + shift < self.copies)
        return (here * self.copies + before)[exists], (there * self.copies + before + shift)[exists]

    def _copy(self, lane: Ints, across: Ints, laps: Whole) -> Ints:
        copy: Ints = lane * self.copies + laps - self._within_lane(lane, across) - self.lowest
        return copy

    def _within_lane(self, lane: Ints, across: Ints) -> Ints:
        """What the sum gains on the way from a lane's low end to a point in it."""
        line, low = self.lanes.line[lane], self.lanes.low[lane]
        return self._change((line, low), (line, across))

    def _change(self, start: tuple[Ints, Ints], end: tuple[Ints, Ints]) -> Ints:
        """The change in the sum on a straight way along one axis of the lattice."""
        (a, b), flip = self.gate, slice(None, None, -1 if self.axis else 1)
        ahead = [turn(a, b, point[flip]) >= 0 for point in (start, end)]  # type: ignore[arg-type]
        runs = int(a[0] == b[0])  # the axis that the gate runs along
        place = start[flip][runs]
        level: Bools = (min(a[runs], b[runs]) <= place) & (place <= max(a[runs], b[runs]))
        change: Ints = level * (1 * ahead[1] - 1 * ahead[0])
        return change
