"""A course in characters, one lattice point each, for the terminal."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor

from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import (
    Cells,
    Disc,
    Polygon,
    Rectangle,
    Shape,
    Wall,
    WholeRectangle,
    members,
)
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.layout import pieces_of

MAX_ROWS = 40
_NUDGE = 1e-7  # less than the last decimal place of a shape
MAX_WORK = 200_000  # points tested against pieces; a sketch must never delay an answer


def sketch(course: Course, path: Sequence[Point] | None, width: int) -> str | None:
    """Plain text at most `width` wide, or None if the course does not fit.

    `#` is an obstacle, `S` a start, `F` or an arrow the finish, `+` a checkpoint and `=` the
    gate. A number is where the car is after that move.
    """
    path = path or ()
    x1, y1, x2, y2 = course.bounds.to_data()
    xs, ys = [x1, x2, *(x for x, _ in path)], [y1, y2, *(y for _, y in path)]
    columns, rows = range(min(xs), max(xs) + 1), range(max(ys), min(ys) - 1, -1)
    digits = len(str(max(len(path) - 1, 0)))
    size = next((n for n in (digits + 1, max(digits, 2)) if n * len(columns) <= width), None)
    if size is None or len(rows) > MAX_ROWS or (marks := _marks(course)) is None:
        return None
    marks |= dict.fromkeys(course.start, "S")
    marks |= {(x, y): str(number) for number, (x, y) in enumerate(path) if number}

    def cell(x: int, y: int) -> str:
        mark = marks.get((x, y), "." if x1 <= x <= x2 and y1 <= y <= y2 else " ")
        joined = mark == "#" and (course.on_grid or marks.get((x - 1, y)) == "#")
        return mark.rjust(size, "#" if joined else " ")

    return "\n".join("".join(cell(x, y) for x in columns).rstrip() for y in rows)


def _marks(course: Course) -> dict[Point, str] | None:
    """The character for each point that a shape covers, or None if that is too much work."""
    layers = [
        *(("#", shape) for shape in course.obstacles),
        *([("=", Wall(course.lap.gate))] if course.lap else []),
        *(("+", shape) for checkpoint in course.checkpoints for shape in members(checkpoint)),
        *((getattr(shape, "arrow", None) or "F", shape) for shape in course.finish),
    ]
    marks: dict[Point, str] = {}
    work = 0
    for mark, shape in layers:
        for part in _strokes(shape) if isinstance(shape, Wall) else [shape]:
            points = _lattice(part, course.bounds)
            work += 1 + len(points) * (1 + len(part.points) if isinstance(part, Polygon) else 2)
            if work > MAX_WORK:
                return None
            marks |= dict.fromkeys(_covered(part, points), mark)
    return marks


def _strokes(wall: Wall) -> list[Wall]:
    return [Wall(ends) for ends in pairwise(wall.points)] or [wall]


def _lattice(shape: Shape, bounds: WholeRectangle) -> list[Point]:
    """The points in bounds that the shape might cover."""
    if isinstance(shape, Rectangle | Cells):
        xs, ys = [shape.x1, shape.x2], [shape.y1, shape.y2]
    elif isinstance(shape, Disc):
        xs, ys = ([n - shape.radius, n + shape.radius] for n in (shape.x, shape.y))
    else:
        xs, ys = [x for x, _ in shape.points], [y for _, y in shape.points]
    columns = range(max(floor(min(xs)), bounds.x1), min(ceil(max(xs)), bounds.x2) + 1)
    rows = range(max(floor(min(ys)), bounds.y1), min(ceil(max(ys)), bounds.y2) + 1)
    return [(x, y) for x in columns for y in rows]


def _covered(shape: Shape, points: list[Point]) -> list[Point]:
    if isinstance(shape, Wall):
        return [point for point in points if _is_nearest(shape, point)]
    if isinstance(shape, Rectangle | Cells):
        inside = [
            p for p in points if shape.x1 <= p[0] <= shape.x2 and shape.y1 <= p[1] <= shape.y2
        ]
    else:
        pieces = pieces_of(shape, "touch")
        inside = [p for p in points if any(piece.meets(Move(*p, 0, 0)) for piece in pieces)]
    if inside or isinstance(shape, Cells):
        return inside
    # A shape that lies between the points is shown by those whose cells its outline enters.
    if isinstance(shape, Polygon):
        outline = Wall((*shape.points, shape.points[0]))
    elif isinstance(shape, Disc):
        outline = Wall(((shape.x, shape.y),))
    else:
        outline = Wall(((shape.x1, shape.y1), (shape.x2, shape.y2)))
    return [p for p in points if any(_is_nearest(stroke, p) for stroke in _strokes(outline))]


def _is_nearest(stroke: Wall, point: Point) -> bool:
    """Whether a straight stroke enters the point's cell, and so is shown there.

    One that runs along the border of two cells is shown in the upper or the right one.
    """
    (ax, ay), (bx, by) = (
        (float(x) - point[0] + _NUDGE, float(y) - point[1] + _NUDGE)
        for x, y in (stroke.points[0], stroke.points[-1])
    )
    overlaps = max(min(ax, bx), min(ay, by), -max(ax, bx), -max(ay, by)) < 0.5
    half_width = (abs(bx - ax) + abs(by - ay)) / 2
    return overlaps and abs(ax * by - ay * bx) <= half_width * (1 - 1000 * _NUDGE)
