"""A course as plane geometry: where the car's trail cannot go, and what it must reach.

The trail of a race is the line through its positions; under `rounded`, through the cells that it
visits. It is continuous, stays in the arena, and has no point in a solid. Solids may fall short of
the obstacles, and targets may exceed the goal, without harm to a proof.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from itertools import pairwise

from vectorrally._game.geometry.partition import convex_parts
from vectorrally._game.geometry.pieces import Circle, Convex, Seam
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import Cells, Disc, Polygon, Rectangle, Shape, Wall, members
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.layout import Split, pieces_of
from vectorrally._game.rules.reach import top_speed
from vectorrally._verifier.rooms.braking import can_stop, sweep
from vectorrally._verifier.rooms.half_planes import (
    Budget,
    ExactExtent,
    HalfPlane,
    Patch,
    Spot,
    clip,
    corners_of,
    extent_of,
    grown,
    left_of,
    overlapping,
    ratio,
    rectangle,
    segment,
)

FINISH, LAP = "finish", "lap"
_QUARTER = [(1, 0, 1), (12, 5, 13), (21, 20, 29), (5, 12, 13)]
# Sixteen directions (a, b), anticlockwise, each with its whole length.
_COMPASS = [
    (cos * a - sin * b, sin * a + cos * b, length)
    for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))
    for a, b, length in _QUARTER
]


def goals_of(course: Course) -> dict[str, Sequence[Shape]]:
    """Every race reaches one shape of each."""
    goals: dict[str, Sequence[Shape]] = {LAP: [Wall(course.lap.gate)]} if course.lap else {}
    if course.finish:
        goals[FINISH] = course.finish
    return goals | {f"checkpoints[{n}]": members(c) for n, c in enumerate(course.checkpoints)}


class Terrain:
    """A trail that reaches the goal touches a target, has a move end in a landing but in no hole,
    or brings the lap sum to `laps`. Constraints are left out, which only allows more trails.
    """

    def __init__(
        self,
        course: Course,
        goal: str,
        obstacles: Sequence[Shape],
        budget: Budget,
        doom: tuple[Point, int] | None = None,
        split: Split = convex_parts,
    ) -> None:
        """With `doom`, it holds only so many moves from that start, and to survive them is a goal.

        Raises GaveUpError once the budget is spent.
        """
        rules, self.course, self.budget, self.split = course.rules, course, budget, split
        # The move through a grid's `cross` finish may use the outer half of the border cells.
        bounds = _doubled(course.bounds, margin=int(course.on_grid and rules.finish == "cross"))
        cone, horizon = sweep(course, *doom) if doom else ((), None)
        self.arena = rectangle(bounds) + (grown(cone, 1, 1) if rules.contact == "rounded" else cone)
        self.outline = clip(corners_of(bounds), self.arena)

        self.discs = [shape for shape in obstacles if isinstance(shape, Disc)]
        inner = [patch for shape in obstacles for patch in self._within(shape)]
        self.holes = inner if rules.contact == "land" else []
        if rules.contact == "land":
            self.solids = [self._too_thick_to_jump(patch, bounds) for patch in inner]
        else:
            self.solids = [*inner, *self._spokes(inner)]

        shapes = goals_of(course)[goal]
        self.targets: list[Patch] = []
        self.landings: list[Patch] = [horizon] if horizon else []
        self.gate: Patch = ()
        self.laps: int | None = None
        if goal == LAP and course.lap and rules.contact != "rounded":
            (x1, y1), (x2, y2) = course.lap.gate
            self.gate, self.laps = segment((2 * x1, 2 * y1), (2 * x2, 2 * y2)), course.lap.count
        elif goal == LAP:
            # The move itself touches the gate, and may be half a cell from its trail.
            self.targets += [grown(p, 1, 1) for p in self._around(shapes, centres=False)]
        elif goal != FINISH or rules.finish in ("pass", "cross"):
            self.targets += self._touchable(shapes, obstacles)
        elif rules.finish == "land" or doom is None or can_stop(course, doom[1]):
            self.landings += self._uncovered(self._around(shapes, centres=True))

    def transposed(self) -> "Terrain":
        """The same terrain, with x and y exchanged."""

        def exchanged(patch: Patch) -> Patch:
            return tuple(side.transposed() for side in patch)

        other = copy(self)
        other.arena, other.gate = exchanged(self.arena), exchanged(self.gate)
        other.outline = [(y, x) for x, y in self.outline]
        other.solids, other.targets, other.landings, other.holes = (
            list(map(exchanged, patches))
            for patches in (self.solids, self.targets, self.landings, self.holes)
        )
        return other

    def _within(self, shape: Shape) -> Iterator[Patch]:
        contact = self.course.rules.contact
        self.budget.spend(4 * len(shape.points) if isinstance(shape, Polygon | Wall) else 4)
        if isinstance(shape, Cells) and contact in ("enter", "rounded"):
            # A trail joins whole points, so it can graze a cell only at a corner.
            yield rectangle(_doubled(shape, margin=1), open_x=True)
            yield rectangle(_doubled(shape, margin=1), open_y=True)
            return
        for piece in pieces_of(shape, contact, split=self.split):
            if isinstance(piece, Seam):
                x1, y1, x2, y2 = (ratio(2 * n, piece.scale) for n in (*piece.a, *piece.b))
                yield segment((x1, y1), (x2, y2), open_ends=True)
            elif isinstance(piece, Circle):
                x, y, radius = (ratio(2 * n, piece.scale) for n in piece.scaled)
                rim = [(x + ratio(radius * a, n), y + ratio(radius * b, n)) for a, b, n in _COMPASS]
                edges = pairwise([*rim, rim[0]])
                yield tuple(left_of(p, q, strict=not piece.closed) for p, q in edges)
            else:
                assert isinstance(piece, Convex)
                yield tuple(
                    HalfPlane(a // 2, b // 2, c, not piece.closed) for a, b, c in piece.sides
                )

    def _too_thick_to_jump(self, patch: Patch, bounds: ExactExtent) -> Patch:
        """The points so deep in the patch that a move through one has its nearer end in it.

        No move ends beyond a side that has all the bounds behind it.
        """
        corners = corners_of(bounds)
        sides = tuple(s for s in patch if any(s.a * x + s.b * y > s.c for x, y in corners))
        return grown(sides, -top_speed(self.course, 0), -top_speed(self.course, 1))

    def _spokes(self, patches: Sequence[Patch]) -> Iterator[Patch]:
        """Lines from the centres of discs, which close the gaps that their polygons leave."""
        if not self.discs:
            return
        outlines = [outline for patch in patches if (outline := clip(self.outline, patch))]
        extents = [*map(shape_extent, self.discs), *map(extent_of, outlines)]
        for first, second in map(sorted, overlapping(extents, self.budget)):
            if first >= len(self.discs):
                continue
            disc = self.discs[first]
            centre = 2 * disc.x, 2 * disc.y
            if second < len(self.discs):
                other = self.discs[second]
                tip: Spot = 2 * other.x, 2 * other.y
                disc = Disc(disc.x, disc.y, disc.radius + other.radius)
            else:
                outline = outlines[second - len(self.discs)]
                self.budget.spend(8 * len(outline))
                tip = _nearest(outline, centre)
            if tip != centre and self._in_disc(tip, disc):
                yield segment(centre, tip)

    def _touchable(self, shapes: Sequence[Shape], obstacles: Sequence[Shape]) -> list[Patch]:
        rules = self.course.rules
        patches = list(self._around(shapes, centres=rules.contact == "rounded"))
        if rules.contact == "land":
            # The move through a `cross` finish is not tested, so it is enough to be in its range.
            x, y = (2 * top_speed(self.course, i) * (rules.finish == "cross") for i in (0, 1))
            return [grown(patch, x, y) for patch in patches]
        on_cells = any(isinstance(shape, Cells) for shape in obstacles)
        if (rules.contact, rules.finish) == ("enter", "cross") and on_cells:
            # That move counts only up to the finish, which it may meet on the edge of a cell.
            return [grown(patch, 1, 1) for patch in patches]
        return list(self._uncovered(patches))

    def _around(self, shapes: Sequence[Shape], *, centres: bool) -> Iterator[Patch]:
        for shape in shapes:
            self.budget.spend(4 * len(shape.points) if isinstance(shape, Polygon | Wall) else 4)
            if isinstance(shape, Disc):
                x, y, radius = 2 * shape.x, 2 * shape.y, 2 * shape.radius
                yield tuple(HalfPlane(a, b, a * x + b * y + n * radius) for a, b, n in _COMPASS)
            elif isinstance(shape, Cells) and centres:
                yield rectangle(_doubled(shape))
            else:
                for piece in pieces_of(shape, "touch", split=self.split):
                    yield tuple(HalfPlane(a // 2, b // 2, c) for a, b, c in piece.sides)

    def _uncovered(self, patches: Iterable[Patch]) -> Iterator[Patch]:
        """Leaves out those that lie in a disc, even if they stick out of its polygon."""
        for patch in patches:
            self.budget.spend(len(self.discs))
            corners = clip(self.outline, patch)
            if not any(all(self._in_disc(p, disc) for p in corners) for disc in self.discs):
                yield patch

    def _in_disc(self, spot: Spot, disc: Disc) -> bool:
        spare = 4 * disc.radius**2 - (spot[0] - 2 * disc.x) ** 2 - (spot[1] - 2 * disc.y) ** 2
        return spare > 0 or (spare == 0 and self.course.rules.contact != "enter")


def shape_extent(shape: Shape) -> ExactExtent:
    if isinstance(shape, Disc):
        x, y, radius = 2 * shape.x, 2 * shape.y, 2 * shape.radius
        return x - radius, y - radius, x + radius, y + radius
    if isinstance(shape, Polygon | Wall):
        return extent_of((2 * x, 2 * y) for x, y in shape.points)
    return _doubled(shape, margin=int(isinstance(shape, Cells)))


def _doubled(block: Rectangle | Cells, margin: int = 0) -> ExactExtent:
    x1, y1, x2, y2 = 2 * block.x1, 2 * block.y1, 2 * block.x2, 2 * block.y2
    return x1 - margin, y1 - margin, x2 + margin, y2 + margin


def _nearest(outline: Sequence[Spot], spot: Spot) -> Spot:
    x, y = spot
    feet = []
    for (x1, y1), (x2, y2) in pairwise([*outline, outline[0]]):
        dx, dy = x2 - x1, y2 - y1
        along = Fraction((x - x1) * dx + (y - y1) * dy, dx * dx + dy * dy or 1)
        along = min(max(along, Fraction(0)), Fraction(1))
        feet.append((x1 + along * dx, y1 + along * dy))
    return min(feet, key=lambda foot: (foot[0] - x) ** 2 + (foot[1] - y) ** 2)
