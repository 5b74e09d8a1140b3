"""A course in characters, one lattice point each, for the terminal."""

from collections.abc import Sequence

from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import Cells, Disc, Rectangle, Shape, Wall
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.layout import pieces_of

MAX_ROWS = 40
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
        *(("+", shape) for shape in course.checkpoints),
        *((getattr(shape, "arrow", None) or "F", shape) for shape in course.finish),
    ]
    marks: dict[Point, str] = {}
    work = 0
    for mark, shape in layers:
        points = _lattice(shape, course.bounds)
        if not isinstance(shape, Rectangle | Cells):
            work += len(points) * (1 if isinstance(shape, Disc) else len(shape.points))
        if (work := work + len(points)) > MAX_WORK:
            return None
        marks |= dict.fromkeys(_covered(shape, points), mark)
    return marks


def _lattice(shape: Shape, bounds: Rectangle) -> list[Point]:
    """The points in bounds that the shape might cover."""
    if isinstance(shape, Rectangle | Cells):
        xs, ys = [shape.x1, shape.x2], [shape.y1, shape.y2]
    elif isinstance(shape, Disc):
        xs, ys = ([n - shape.radius, n + shape.radius] for n in (shape.x, shape.y))
    else:
        xs, ys = [x for x, _ in shape.points], [y for _, y in shape.points]
    columns = range(max(min(xs), bounds.x1), min(max(xs), bounds.x2) + 1)
    rows = range(max(min(ys), bounds.y1), min(max(ys), bounds.y2) + 1)
    return [(x, y) for x in columns for y in rows]


def _covered(shape: Shape, points: list[Point]) -> list[Point]:
    if isinstance(shape, Rectangle | Cells):
        return points
    if isinstance(shape, Wall):
        # A slanted wall passes between the points, so those whose cell it enters stand for it.
        ends = zip(shape.points, shape.points[1:] or shape.points, strict=False)
        strokes = [Move.between(a, b) for a, b in ends]
        cells = {(x, y): pieces_of(Cells(x, y, x, y), "enter")[0] for x, y in points}
        return [point for point, cell in cells.items() if any(map(cell.meets, strokes))]
    pieces = pieces_of(shape, "touch")
    return [(x, y) for x, y in points if any(piece.meets(Move(x, y, 0, 0)) for piece in pieces)]
