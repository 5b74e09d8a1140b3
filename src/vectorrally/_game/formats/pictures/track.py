"""From the marks on a sheet of squared paper to a course.

Under `contact = touch` a car never leaves the part of the paper that it starts in, so the outline
of that part is all the wall there is: the far side of each stroke, and any doodle, is left out. The
outline is simplified (Douglas and Peucker) and rounded, which together move it by less than the
picture's grain. Floats end here: the course is its decimal coordinates, exactly.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from math import ceil, floor
from typing import Any

import numpy as np
import shapely

from vectorrally._errors import InputError
from vectorrally._fields import at, items
from vectorrally._game.formats.legend import FINISH, START, WALL
from vectorrally._game.formats.pictures.gaps import pale_crossing, through_gap
from vectorrally._game.formats.pictures.gate import read_gate
from vectorrally._game.formats.pictures.ruling import misfit
from vectorrally._game.formats.pictures.sheet import DARK_ROAD, Frame, Geometry, Sheet
from vectorrally._game.formats.source import Reading, Source, Squares
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import MAX_POLYGON_POINTS, MAX_SHAPES, read_point
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.provenance import Backdrop

MAX_SQUARES = 10_000  # along a side
TOLERANCE = 0.35  # of the simplified outline, in grains
DENOMINATORS = (20, 50, 100, 200, 500, 1000)  # small ones keep the engines' integers small
MAX_MARKS = 200  # of red or green; also the walls that end under one
LONGEST_START = 2.0  # squares
HIDDEN = 0.5  # squares of wall that any mark may hide; a stroke may hide its own width
LONGEST_STUB = 1.5  # squares across the end of a wall that runs under a stroke
OFF_POINT = 0.35  # squares from a red mark's centre to its point, along either axis
STRAY = 0.2  # of the largest green mark's area
JUST_PAST = 1 / 8  # of a circuit's inner wall: a start this near the finish begs a lap

Place = tuple[float, float]


def read_track(sheet: Sheet, squares: Squares, source: Source) -> Reading:
    if max(sheet.width, sheet.height) > MAX_SQUARES * squares.cell:
        raise InputError(f"cell: the picture is over the limit of {MAX_SQUARES:,} squares a side")
    if str(source.changes.get("contact", "touch")).lower() != "touch":
        raise InputError("contact: only the outline of a drawing's ink is kept, so it needs touch")
    if source.road:
        raise InputError(f"--road is for a picture with one cell a pixel; {DARK_ROAD}")
    frame = Frame.of(sheet, squares)
    marks = {kind: frame.to_course(area) for kind, area in sheet.marks.items()}
    grain = sheet.grain / squares.cell
    denominator = next((d for d in DENOMINATORS if d * grain >= 3), DENOMINATORS[-1])
    page = frame.to_course(shapely.box(0, 0, sheet.width, sheet.height))
    warnings = [*sheet.warnings, *misfit(sheet.ruling, squares)]

    if source.needs_start:
        centres = _red_centres(marks[START], frame, warnings)
    else:
        centres = _given_starts(source.changes["start"])
    starts = [(round(x), round(y)) for x, y in centres]
    ink = _mended(marks, grain)
    road = _road(page.buffer(grain / 4, join_style="mitre"), ink, starts, frame)
    road = shapely.simplify(road, TOLERANCE * grain)

    keys: dict[str, Any] = {
        "bounds": _bounds(road.intersection(page)),
        "start": starts,
        "obstacles": [
            {"wall": _rounded(ring, denominator)}
            for ring in shapely.get_rings(shapely.get_parts(road))
            if ring.intersects(page)
        ],
        "checkpoints": [],
        "rules": {"contact": "touch"},
    }
    for kind, key in source.legend.checkpoints.items():
        if not (shapes := _polygons(marks.get(kind), grain, denominator)):
            raise InputError(f"the legend makes {key!r} a checkpoint, but there is no such mark")
        keys["checkpoints"].append({"any": shapes})
    notes = [
        f"Read as a drawing of {sheet.width / squares.cell:.4g} × "
        f"{sheet.height / squares.cell:.4g} squares. The point (0, 0) is at {frame.pixel((0, 0))}.",
        *sheet.notes,
    ]
    if squares.lap:
        gate = read_gate(marks[FINISH], road, centres, squares.direction, grain, frame, warnings)
        keys["lap"] = {"gate": _rounded_gate(gate, starts, denominator)}
    elif finish := _polygons(marks[FINISH], grain, denominator):
        keys |= {"finish": finish, "rules": {"contact": "touch", "finish": "cross"}}
        warnings += _stray_finish(marks[FINISH], road, frame)
        if not road.intersects(marks[FINISH]):
            warnings.append(f"ink lies all the way between the start and the finish; {DARK_ROAD}")
        elif not keys["checkpoints"]:
            warnings += _reversal(marks[FINISH], road, starts)
    elif keys["checkpoints"]:
        notes.append("There is no finish, so the race ends with its last checkpoint.")
    else:
        raise InputError("there is no finish; draw it in green")

    doubts = (
        _only_touch,
        partial(through_gap, road, frame),
        partial(pale_crossing, frame.to_course(sheet.pale), frame),
    )
    left, bottom, right, top = page.bounds
    backdrop = Backdrop(sheet.pixels, (left, right, bottom, top))
    return Reading(keys, tuple(notes), tuple(warnings), doubts, backdrop)


def _parts(area: Geometry, what: str) -> list[Geometry]:
    parts = [part for part in shapely.get_parts(area) if not part.is_empty]
    if len(parts) > MAX_MARKS:
        raise InputError(f"has {len(parts):,} {what}, more than the limit of {MAX_MARKS}")
    return parts


def _given_starts(value: Any) -> list[Place]:
    with at("start"):
        points = items(value, MAX_SHAPES)
        is_list = points and isinstance(points[0], list | tuple)
        return [read_point(point) for point in (points if is_list else [points])]


def _red_centres(red: Geometry, frame: Frame, warnings: list[str]) -> list[Place]:
    """The centre of each red mark. Parts that nearly touch, as under the gate, are one mark."""
    parts = shapely.MultiPolygon(_parts(red, "red marks"))
    centres = []
    for blot in _parts(parts.buffer(0.12), "red marks"):
        mark = parts.intersection(blot)
        centres.append(centre := mark.centroid.coords[0])
        point = round(centre[0]), round(centre[1])
        if 2 * shapely.minimum_bounding_radius(mark) > LONGEST_START:
            warnings.append(
                f"the long red mark at {frame.pixel(centre)} was read as one start, {point}; "
                "--start X,Y gives the starts, and --legend '#RRGGBB=wall' makes a colour wall"
            )
        elif max(abs(centre[0] - point[0]), abs(centre[1] - point[1])) > OFF_POINT:
            warnings.append(
                f"the red mark at {frame.pixel(centre)} lies between points, and was read as "
                f"{point}; check --origin, or give --start X,Y"
            )
    if not centres:
        raise InputError("there is no start; mark one with a red dot, or give --start X,Y")
    return centres


def _mended(marks: dict[str, Geometry], grain: float) -> Geometry:
    """The ink, with each wall carried on under any stroke of another pen that was drawn over it."""
    ink, patches = marks[WALL], []
    for kind in sorted(marks.keys() - {WALL}):
        for mark in _parts(marks[kind].buffer(2 * grain), "marks of one colour"):
            ends = _parts(ink.intersection(mark), "walls that meet one mark")
            width = 2 * shapely.maximum_inscribed_circle(mark, grain).length
            is_stroke = mark.area > 2.5 * width**2
            for pair in combinations(ends, 2):
                # Long ends are walls that run beside the mark, and not under it.
                are_stubs = shapely.minimum_bounding_radius(pair).max() < LONGEST_STUB / 2
                bridge = shapely.shortest_line(*pair)
                if bridge.length < max(HIDDEN, 1.2 * width if is_stroke and are_stubs else 0):
                    stubs = shapely.intersection(pair, bridge.buffer(LONGEST_STUB / 2))
                    patches.append(shapely.union_all(stubs).convex_hull)
    return shapely.union_all([ink, *patches]) if patches else ink


def _road(page: Geometry, ink: Geometry, starts: Sequence[Point], frame: Frame) -> Geometry:
    """The parts of the paper that have a start in them."""
    parts = shapely.get_parts(page.difference(ink))
    found, within = shapely.STRtree(parts).query(shapely.points(starts), "within")
    if lost := set(range(len(starts))).difference(found):
        start = starts[min(lost)]
        is_inked = page.contains(shapely.Point(start))
        raise InputError(
            f"the start {start}, at {frame.pixel(start)}, is "
            f"{'on ink' if is_inked else 'off the picture'}; check --cell and --origin, or give "
            f"--start X,Y{f'; {DARK_ROAD}' if is_inked else ''}"
        )
    return shapely.MultiPolygon(list(parts[np.unique(within)]))


def _bounds(area: Geometry) -> list[int]:
    left, bottom, right, top = np.round(area.bounds, 6)
    return [ceil(left), ceil(bottom), floor(right), floor(top)]


def _rounded(line: Geometry, denominator: int) -> list[Any]:
    points: list[Any] = (
        np.round(shapely.get_coordinates(line) * denominator) / denominator
    ).tolist()
    return points


def _rounded_gate(gate: Geometry, starts: Sequence[Point], denominator: int) -> list[Any]:
    """The gate's ends. It is moved back until the starts that lie on its stroke are ahead of it."""
    ends = np.round(shapely.get_coordinates(gate) * denominator)
    along = ends[1] - ends[0]
    ahead = np.array([-along[1], along[0]])
    on_stroke = [start for start in starts if gate.distance(shapely.Point(start)) < 0.5]
    while any((np.multiply(start, denominator) - ends[0]) @ ahead < 0 for start in on_stroke):
        ends -= np.round(ahead / np.abs(ahead).max())
    return _rounded(shapely.LineString(ends / denominator), denominator)


def _polygons(area: Geometry | None, grain: float, denominator: int) -> list[dict[str, Any]]:
    """Shapes that tile an area. A part with holes, or with many corners, is cut into triangles."""
    if area is None:
        return []
    snapped = shapely.set_precision(shapely.simplify(area, TOLERANCE * grain), 1 / denominator)
    polygons = []
    for part in _parts(snapped, "marks of one colour"):
        if part.interiors or len(part.exterior.coords) > MAX_POLYGON_POINTS:
            polygons += list(shapely.constrained_delaunay_triangles(part).geoms)
        else:
            polygons.append(part)
    slivers = 1 / (4 * denominator**2)  # a triangle on the lattice has twice this area, or none
    return [
        {"polygon": _rounded(p.exterior, denominator)[:-1]} for p in polygons if p.area > slivers
    ]


def _stray_finish(finish: Geometry, road: Geometry, frame: Frame) -> Iterator[str]:
    """Marks that lie within a square of each other, as in a dashed line, count as one."""
    marks = [finish.intersection(blot) for blot in shapely.get_parts(finish.buffer(0.5))]
    largest = max(mark.area for mark in marks)
    if stray := next((m for m in marks if m.area < STRAY * largest and m.intersects(road)), None):
        yield (
            f"the small green mark at {frame.pixel(stray.centroid.coords[0])} was read as finish "
            "too; if it is a stray, paint it out"
        )


def _reversal(finish: Geometry, road: Geometry, starts: Sequence[Point]) -> Iterator[str]:
    """A finish that joins two separate walls lies across a circuit, and has road on both sides."""
    rings = shapely.get_rings(shapely.get_parts(road))
    lengths = sorted(shapely.length(rings[shapely.dwithin(rings, finish, 0.5)]))
    if len(lengths) > 1 and finish.distance(shapely.MultiPoint(starts)) < JUST_PAST * lengths[-2]:
        yield (
            "the finish lies across a circuit, and can be reached by reversing over the line; "
            "for a whole lap, give --lap"
        )


def _only_touch(course: Course, path: Sequence[Point] | None) -> Iterator[str]:
    if course.rules.contact != "touch":
        yield "only the outline of the drawing's ink is wall, which is right for contact = touch"
