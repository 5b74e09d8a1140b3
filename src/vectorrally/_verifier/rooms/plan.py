"""The room of a start: every point that a continuous trail can reach from it.

This is the vertical cell decomposition of motion planning. Upright lines through all corners and
crossings cut the arena into columns: each line itself, and the open strip between two. No edges
cross within a column, so one x tells how its free space falls into convex cells. A trail passes
only between cells that touch, so the cells that a flood reaches are an inductive invariant. Lines
are columns of their own so that a gap of no width stays open.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from vectorrally._game.geometry.polygons import Point
from vectorrally._verifier.rooms.half_planes import (
    HalfPlane,
    Patch,
    Rational,
    clip,
    extent_of,
    overlapping,
    ratio,
)
from vectorrally._verifier.rooms.terrain import Terrain

_BEHIND, _ON_GATE = 0, 1  # the first two zones
_LAP_CHANGE = {(_BEHIND, _ON_GATE): 1, (_ON_GATE, _BEHIND): -1}


class _IntervalEnd(NamedTuple):
    """An end of an upright interval. An open end is nudged inwards: up by 1, or down by −1."""

    level: tuple[Rational, int]  # y, and the nudge
    side: HalfPlane

    def beyond(self, way: int) -> "_IntervalEnd":
        return _IntervalEnd((self.level[0], self.level[1] + way), self.side.opposite())


Interval = tuple[_IntervalEnd, _IntervalEnd]


class Cell(NamedTuple):
    low: _IntervalEnd
    high: _IntervalEnd
    zone: int
    at_goal: bool

    def whole_heights(self, x: int) -> tuple[int, int]:
        """The least and the greatest y of its whole points at this x, in the course's own units."""
        low, high = self.low.side.height(2 * x), self.high.side.height(2 * x)
        return (
            low // 2 + 1 if self.low.level[1] else -(-low // 2),
            -(-high // 2) - 1 if self.high.level[1] else high // 2,
        )


Place = tuple[int, int]  # a column, and a cell of it counted from below
Room = set[tuple[Place, int]]  # with the lap sums that the car can have there


class Plan:
    """The free space of a terrain, in cells. Even columns are lines, and odd ones are strips."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        layers = terrain.solids, terrain.targets, terrain.landings, terrain.holes
        self.xs, crossing = _columns(terrain, [*layers, *([z] for z in _zones(terrain.gate))])
        self.columns = [self._cells(index, *patches) for index, patches in enumerate(crossing)]
        self.links: dict[Place, list[Place]] = defaultdict(list)
        for one, other in self._touching():
            self.links[one].append(other)
            self.links[other].append(one)

    def flood(
        self, place: Place, laps: int, may_pass: Callable[[int, int], bool]
    ) -> Iterator[tuple[Place, int]]:
        """Each cell that a trail from this one can reach, with each lap sum that it can have there.

        `may_pass` says whether it may go from one column to another, or stay in one.
        """
        count = self.terrain.laps or 0
        seen, waiting = {(place, laps)}, [(place, laps)]
        while waiting:
            place, laps = waiting.pop()
            yield place, laps
            self.terrain.budget.spend(1)
            for other in self.links[place]:
                change = _LAP_CHANGE.get((self.cell(place).zone, self.cell(other).zone), 0)
                state = other, laps + change
                if state not in seen and state[1] >= -count - 1 and may_pass(place[0], other[0]):
                    seen.add(state)
                    waiting.append(state)

    def room(self, start: Point) -> Room | None:
        """None if the goal is within it."""
        room = set()
        for place, laps in self.flood(self.place_of(start), 0, lambda here, there: True):
            if self.cell(place).at_goal or laps == self.terrain.laps:
                return None
            room.add((place, laps))
        return room

    def column_at(self, x: int) -> int:
        """For an x in the course's own units. Outside the arena, there is no such column."""
        line = bisect_left(self.xs, 2 * x)
        return 2 * line if self.xs[line : line + 1] == [2 * x] else 2 * line - 1

    def place_of(self, start: Point) -> Place:
        x, level, column = 2 * start[0], (2 * start[1], 0), self.column_at(start[0])
        for index, (low, high, _, _) in enumerate(self.columns[column]):
            if (low.side.height(x), low.level[1]) <= level <= (high.side.height(x), high.level[1]):
                return column, index
        raise AssertionError(f"the start {start} is not in free space")

    def trapezoids(self, room: Room) -> list[tuple[int, Patch]]:
        """The room as lap sums and patches: cells between the same two sides are joined."""
        rows = defaultdict(list)
        for place, laps in sorted(room):
            cell = self.cell(place)
            rows[laps, cell.low.side, cell.high.side].append(place[0])
        joined: list[tuple[int, Patch]] = []
        for (laps, low, high), columns in rows.items():
            for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0]):
                adjacent = [column for _, column in run]
                first, last = adjacent[0], adjacent[-1]
                left = HalfPlane(-1, 0, -self.xs[first // 2], first % 2 == 1)
                right = HalfPlane(1, 0, self.xs[(last + 1) // 2], last % 2 == 1)
                joined.append((laps, (left, right, low, high)))
        return joined

    def cell(self, place: Place) -> Cell:
        return self.columns[place[0]][place[1]]

    def _cells(self, column: int, *layers: Sequence[Patch]) -> list[Cell]:
        x = ratio(self.xs[column // 2] + self.xs[(column + 1) // 2], 2)
        arena = _section(self.terrain.arena, x, None)
        solids, targets, landings, holes, *zones = (
            sorted(filter(None, (_section(patch, x, arena) for patch in layer))) for layer in layers
        )
        self.terrain.budget.spend(len(landings) * len(holes))
        goals = targets + [gap for landing in landings for gap in _gaps(landing, holes)]
        cells = []
        for zone, intervals in enumerate(zones):
            for low, high in (gap for interval in intervals for gap in _gaps(interval, solids)):
                self.terrain.budget.spend(1 + len(goals) // 4)
                met = any(a.level <= high.level and low.level <= b.level for a, b in goals)
                cells.append(Cell(low, high, zone, met))
        return sorted(cells)

    def _touching(self) -> Iterator[tuple[Place, Place]]:
        for column, cells in enumerate(self.columns):
            for index, (below, above) in enumerate(pairwise(cells)):
                if below.high.beyond(1).level == above.low.level:
                    yield (column, index), (column, index + 1)
            for line in (column - 1, column + 1) if column % 2 else ():
                x, beside = self.xs[line // 2], self.columns[line]
                for index, cell in enumerate(cells):
                    low, high = (cell.low.side.height(x), 0), (cell.high.side.height(x), 0)
                    other = bisect_left(beside, low, key=lambda cell: cell.high.level)
                    while other < len(beside) and beside[other].low.level <= high:
                        yield (column, index), (line, other)
                        other += 1


def _zones(gate: Patch) -> list[Patch]:
    """Parts of the plane, such that the lap sum changes only between the first two."""
    if not gate:
        return [()]
    ahead, not_left, *ends = gate
    beside = [(ahead, not_left, end.opposite()) for end in ends]
    return [(ahead.opposite(),), gate, (not_left.opposite(),), *beside]


def _columns(
    terrain: Terrain, layers: Sequence[Sequence[Patch]]
) -> tuple[list[Rational], list[list[list[Patch]]]]:
    """The x of each line, and for each column the patches of each layer that reach into it."""
    budget, parts = terrain.budget, []
    for layer, patches in enumerate(layers):
        for patch in patches:
            slanted = any(side.a and side.b for side in patch)
            budget.spend(len(patch) ** 2)
            if corners := clip(terrain.outline, patch):
                parts.append((layer, patch, corners, slanted))
    extents = [extent_of(corners) for _, _, corners, _ in parts]
    lines = {x for x, _ in terrain.outline} | {x for part in parts for x, _ in part[2]}
    if any(slanted for *_, slanted in parts):
        for one, other in overlapping(extents, budget):
            (_, _, corners, slanted), (_, patch, _, also_slanted) = parts[one], parts[other]
            if slanted or also_slanted:
                budget.spend(len(corners) * len(patch))
                lines.update(x for x, _ in clip(corners, patch))
    xs = sorted(lines)
    column_of = {x: 2 * index for index, x in enumerate(xs)}
    spans = [range(column_of[x1], column_of[x2] + 1) for x1, _, x2, _ in extents]
    budget.spend(sum(len(span) * len(part[1]) for span, part in zip(spans, parts, strict=True)))
    budget.spend(2 * len(xs) * len(terrain.arena))
    crossing: list[list[list[Patch]]] = [[[] for _ in layers] for _ in range(2 * len(xs) - 1)]
    for span, (layer, patch, _, _) in zip(spans, parts, strict=True):
        for column in span:
            crossing[column][layer].append(patch)
    return xs, crossing


def _section(patch: Patch, x: Rational, within: Interval | None) -> Interval | None:
    """What the upright line at x has of the patch."""
    lows, highs = ([within[0]], [within[1]]) if within else ([], [])
    for side in patch:
        if side.b > 0:
            highs.append(_IntervalEnd((side.height(x), -side.strict), side))
        elif side.b < 0:
            lows.append(_IntervalEnd((side.height(x), +side.strict), side))
        elif (side.a * x, side.strict) > (side.c, False):
            return None
    low, high = max(lows), min(highs)
    return (low, high) if low.level <= high.level else None


def _gaps(interval: Interval, blocks: Iterable[Interval]) -> Iterator[Interval]:
    """What is left of an interval without the blocks, which are sorted."""
    low, high = interval
    for bottom, top in blocks:
        end = min(high, bottom.beyond(-1))
        if low.level <= end.level:
            yield low, end
        low = max(low, top.beyond(1))
    if low.level <= high.level:
        yield low, high
