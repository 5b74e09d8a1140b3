"""The race as one axis sees it: a projection, or abstraction, of the car's states.

A lane is a free stretch of a whole line across the axis: a cell of the plan of the course, cut by
that line. A move's trail passes from cell to touching cell, and never turns back along the axis.
So every move of a race is one of the moves between lanes that are listed here. The code speaks of
x; for the other axis, the terrain is transposed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from vectorrally._game.geometry.shapes import Cells, Shape
from vectorrally._game.rules.arrays import Ints
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of, top_speed
from vectorrally._verifier.layers.runs import Runs, distinct
from vectorrally._verifier.rooms.half_planes import Budget
from vectorrally._verifier.rooms.plan import Place, Plan
from vectorrally._verifier.rooms.terrain import FINISH, LAP, Terrain


class Projection:
    """The lanes, in order of `line` and `low`. Only the given obstacles count.

    Its nodes are numbered `sheet * lanes + lane`, with a sheet for each lap sum in `sums`. One more
    node, `won`, stands for the goal. Checkpoints are left out, which only shortens the race.
    """

    def __init__(
        self, course: Course, axis: int, obstacles: Sequence[Shape], budget: Budget
    ) -> None:
        self.axis, self.top, self.rules = axis, top_speed(course, axis), course.rules
        first, last = bounds_of(course, axis)
        budget.spend(last - first)
        goal = LAP if course.lap else FINISH
        terrain = Terrain(course, goal, _cut_along(course, axis, obstacles), budget)
        self.plan = Plan(terrain.transposed() if axis else terrain)
        self.count = terrain.laps
        self.sums = range(-self.count - 1, self.count) if self.count else range(1)

        self.columns = {x: self.plan.column_at(x) for x in range(first - 1, last + 2)}
        self.firsts: dict[int, int] = {}  # the first lane of each line
        lanes: list[tuple[int, int, int, bool]] = []
        for x in range(first, last + 1):
            self.firsts[x], cells = len(lanes), self.plan.columns[self.columns[x]]
            budget.spend(len(cells) * len(self.sums) // 4)
            lanes += [(x, *cell.whole_heights(x), cell.at_goal) for cell in cells]
        self.line, self.low, self.high, self.at_goal = np.array(lanes, dtype=np.int64).T
        self.won = len(self.sums) * len(lanes)

    def moves(self) -> Iterator[tuple[int, Ints, Ints]]:
        """For each speed, the nodes at which its moves start and end, pair by pair."""
        has_points = np.append(np.tile(self.low <= self.high, len(self.sums)), True)
        at_goal = np.append(np.tile(self.at_goal != 0, len(self.sums)), True)
        nodes = np.flatnonzero(has_points[:-1])
        for way, lengths in ((0, [0]), (1, range(1, self.top + 1)), (-1, range(1, self.top + 1))):
            steps, targets = self._steps(way)
            starts = ends = nodes
            for length in lengths:
                chosen, owners = steps.where(ends).numbers()
                pairs = distinct(starts[owners] * (self.won + 1) + targets[chosen])
                starts, ends = np.divmod(pairs, self.won + 1)
                lands = has_points[ends]
                may_win = length == 0 or self.rules.finish != "stop"
                outcomes = np.where(at_goal[ends], self.won, ends) if may_win else ends
                yield way * length, starts[lands], outcomes[lands]

    def _steps(self, way: int) -> tuple[Runs, Ints]:
        """Where a trail can be one line further this way: for each node, a run of the targets."""
        lanes, walk = len(self.line), cache(self._walk)
        reached: list[list[int]] = []
        for laps in self.sums:
            for x, first in self.firsts.items():
                column, beyond = self.columns[x], self.columns[x + way]
                for cell in range(len(self.plan.columns[column])):
                    ends = walk((column, cell), laps, beyond, way)
                    if ends is None:
                        reached.append([self.won])
                    else:
                        first = self.firsts.get(x + way, 0)
                        reached.append([sheet * lanes + first + end for end, sheet in ends])
        reached.append([self.won])
        edges = np.cumsum([0, *map(len, reached)])
        targets = np.array([node for nodes in reached for node in nodes])
        return Runs(edges[:-1], edges[1:]), targets

    def _walk(self, start: Place, laps: int, column: int, way: int) -> list[tuple[int, int]] | None:
        """The cells and sheets that a trail reaches in the column; None if it may win first."""
        touch_wins = self.rules.finish not in ("stop", "land")

        def may_pass(here: int, there: int) -> bool:
            return there == here or (there == here + way and here != column)

        ends = []
        for place, total in self.plan.flood(start, laps, may_pass):
            if total == self.count or (touch_wins and self.plan.cell(place).at_goal):
                return None
            if place[0] == column:
                ends.append((place[1], total - self.sums[0]))
        return ends


def _cut_along(course: Course, axis: int, obstacles: Sequence[Shape]) -> list[Shape]:
    """The same obstacles, with their cells in blocks that do not overlap: far less work."""
    first, last = bounds_of(course, axis)
    on_line = defaultdict(list)
    for block in obstacles:
        if isinstance(block, Cells):
            spans = (block.x1, block.x2), (block.y1, block.y2)
            for x in range(max(spans[axis][0], first), min(spans[axis][1], last) + 1):
                on_line[x].append(spans[1 - axis])
    lines_of = defaultdict(list)
    for x, stretches in sorted(on_line.items()):
        lows, highs = np.array(stretches).T
        for low, end in zip(*Runs(lows, highs + 1).merged(), strict=True):
            lines_of[int(low), int(end) - 1].append(x)
    shapes: list[Shape] = [shape for shape in obstacles if not isinstance(shape, Cells)]
    for (low, high), lines in lines_of.items():
        for _, adjacent in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]):
            xs = [x for _, x in adjacent]
            corners = (low, xs[0], high, xs[-1]) if axis else (xs[0], low, xs[-1], high)
            shapes.append(Cells(*corners))
    return shapes
