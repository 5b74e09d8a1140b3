"""Checking a table of the moves left in a projection: a consistent heuristic.

The table has an entry for a car that has arrived in a lane at a speed. If no move of the projection
lowers the entry by more than 1, with 0 at the goal, then no race from there is shorter than it.
"""

from pathlib import Path

import numpy as np

from vectorrally._errors import InputError
from vectorrally._failures import GaveUpError
from vectorrally._fields import at, table, whole
from vectorrally._game.rules.arrays import Ints
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of
from vectorrally._verifier.folder import Say
from vectorrally._verifier.layers.archive import read_arrays
from vectorrally._verifier.layers.lanes import Projection
from vectorrally._verifier.layers.numbering import CarStates
from vectorrally._verifier.layers.runs import NEVER
from vectorrally._verifier.rooms.half_planes import MAX_WORK, Budget

AXES = "xy"
MAX_ENTRIES = NEVER // 4  # so an entry of NEVER // 2, the furthest horizon, means no race at all
_PER_LINE = 2**32  # more than any two coordinates differ by


class Heuristic:
    """`left[speed + top, node]` is the table. Raises InputError unless it is consistent."""

    def __init__(self, projection: Projection, left: Ints) -> None:
        self.projection, self.left = projection, left
        top, most = projection.top, projection.rules.max_acceleration
        if left.shape != (shape := (2 * top + 1, projection.won)):
            raise InputError(f"has the shape {left.shape}, and the course's lanes need {shape}")
        for speed, starts, ends in projection.moves():
            before = left[max(top + speed - most, 0) : top + speed + most + 1].max(axis=0)[starts]
            after = np.append(left[top + speed], 0)[ends]
            if len(too_high := starts[before > after + 1]):
                line = projection.line[too_high[0] % len(projection.line)]
                raise InputError(
                    f"is too high: a move at speed {speed} from {AXES[projection.axis]} = {line} "
                    "lowers it by more than 1"
                )
        self.lanes = np.flatnonzero(projection.low <= projection.high)
        limits = np.stack([projection.low, projection.high + 1]) + projection.line * _PER_LINE
        self.edges = limits.T[self.lanes].ravel()

    def at_least(self, states: CarStates, last_x: Ints) -> Ints:
        """Moves that are still needed from each run of states, which goes along x to `last_x`."""
        projection = self.projection
        first, last = (self._stretch(x, states.y) for x in (states.x, last_x))
        sheet = states.laps - projection.sums[0] if projection.count else 0 * states.laps
        is_known = (first == last) & (sheet < len(projection.sums))
        nodes = sheet * len(projection.line) + self.lanes.take(first // 2, mode="clip")
        speeds = states.vy if projection.axis else states.vx
        left = self.left[speeds + projection.top, np.where(is_known, nodes, 0)]
        return np.where(is_known, np.where(first % 2 == 1, left, NEVER), 0)

    def _stretch(self, x: Ints, y: Ints) -> Ints:
        """2n + 1 for a point in the nth lane with points. Even where no car can stand."""
        line, across = (y, x) if self.projection.axis else (x, y)
        return np.searchsorted(self.edges, line * _PER_LINE + across, side="right")


def read_tables(file: Path, course: Course, say: Say) -> list[Heuristic]:
    """The file may have `left_x` with `obstacles_x`, and the same for y."""
    names = [f"{kind}_{axis}" for kind in ("left", "obstacles") for axis in AXES]
    arrays, heuristics = table(read_arrays(file), names), []
    for axis, name in enumerate(AXES):
        if (left := arrays.get(f"left_{name}")) is None:
            continue
        say(f"{file.name}: the projection on {name}")
        with at(f"obstacles_{name}"):
            numbers = np.unique(arrays.get(f"obstacles_{name}", [])).tolist()
            obstacles = [course.obstacles[whole(n, 0, len(course.obstacles) - 1)] for n in numbers]
        with at(f"left_{name}"):
            first, last = bounds_of(course, axis)
            if not (course.finish or course.lap) or not last - first < left.size <= MAX_ENTRIES:
                raise InputError("is not a table for this course")
            left = np.where(left < 0, NEVER, left.astype(np.int64).clip(0, NEVER))
            try:
                projection = Projection(course, axis, obstacles, Budget(MAX_WORK))
                heuristics.append(Heuristic(projection, left))
            except GaveUpError as error:
                raise InputError(str(error)) from None
    return heuristics
