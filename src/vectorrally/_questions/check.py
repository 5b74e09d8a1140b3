"""`check`: replaying a stored result or a typed path on a course."""

from dataclasses import dataclass

from vectorrally._errors import InputError
from vectorrally._game.rules.cautions import cautions
from vectorrally._game.rules.constraints import breach, read_constraints
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import fault_of, replay
from vectorrally._results.stored import Resumable, opened


@dataclass(frozen=True)
class Checked:
    """Whether a path wins with its last move. It says nothing of shorter paths."""

    accepted: bool
    moves: int
    fault: str | None
    illegal_move: int | None  # counted from 1
    rules: dict[str, object]  # those that it was judged under
    warnings: tuple[str, ...]


def check(course: Course, path: Resumable) -> Checked:
    """Replay a list of points, a result, or a file of either. A result brings its own rules."""
    with opened(path) as stored:
        if stored.path is None:
            raise InputError("the result holds no path")
        own = vars(stored.rules(course)) | {"start_speed": stored.start_speed(course)}
        given = vars(course.rules) | {"start_speed": course.start_speed}
        judged = course.replace(rules=stored.rules(course), start_speed=own["start_speed"])
        constraints = read_constraints(stored.data.get("constraints", ()))
    warnings = [
        f"the result has {name} = {value}, and is judged so; the course has {given[name]}"
        for name, value in own.items()
        if value != given[name]
    ]
    if stored.course_hash not in (None, judged.hash):
        warnings.append("the result was made for a course with other shapes or starts")
    referee, moves = Referee.of(judged), len(stored.path) - 1
    fault = fault_of(referee, stored.path) or breach(constraints, judged, stored.path)
    if not fault and stored.data.get("moves", moves) != moves:
        fault = f"the result claims {stored.data['moves']} moves, but its path has {moves}"
    warnings += cautions(referee, None if fault else stored.path)
    illegal = replay(referee, stored.path).illegal_move
    return Checked(not fault, moves, fault, illegal, judged.rules.to_data(), tuple(warnings))
