"""A flying lap: one that ends in the position and at the speed in which it began.

It ignores the course's starts. Its winning move is a legal move that adds 1 to the lap sum, so it
begins where such a move can end.
"""

from collections.abc import Sequence

from vectorrally._errors import InputError
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import fault_of


def flying_course(course: Course, path: Sequence[Point]) -> Course:
    """The course that starts where the path ends, at the speed of its last move."""
    if not course.lap:
        raise InputError("a flying lap needs a course that is raced in laps, and this has no gate")
    if len(path) < 2:
        raise InputError("a flying lap has at least one move")
    (x, y), (end_x, end_y) = path[-2:]
    return course.replace(start=[end_x, end_y], start_speed=[end_x - x, end_y - y])


def flying_fault(course: Course, path: Sequence[Point]) -> str | None:
    """Why the path is not a flying lap, if it is not."""
    if path and path[0] != path[-1]:
        return f"a flying lap must end where it began, on {path[0]}, and this ends on {path[-1]}"
    try:
        return fault_of(Referee.of(flying_course(course, path)), path)
    except InputError as error:
        return str(error)
