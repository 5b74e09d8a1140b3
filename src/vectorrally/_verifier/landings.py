"""A lower bound that needs no file: where checkpoints are landed on, a move reaches one point."""

from vectorrally._game.geometry.shapes import Cells, Rectangle
from vectorrally._game.rules.course import Course


def landings_needed(course: Course) -> int:
    """No race has fewer moves: one for each point that is a checkpoint, but for its start."""
    if course.rules.collect != "land":
        return 0
    blocks = [shape for shape in course.checkpoints if isinstance(shape, Rectangle | Cells)]
    points = {(b.x1, b.y1) for b in blocks if (b.x1, b.y1) == (b.x2, b.y2)}
    return len(points) if points.isdisjoint(course.start) else len(points) - 1
