"""Starting from an earlier result or a known path."""

from vectorrally._core.checker import Run
from vectorrally._core.outcome import Outcome
from vectorrally._errors import InputError
from vectorrally._game.rules.constraints import read_constraints
from vectorrally._game.rules.course import is_hash_of
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path, replay
from vectorrally._results.stored import Resumable, opened

RESUMED = "resume"


def resumed(
    referee: Referee, source: Resumable, max_moves: int | None
) -> tuple[Outcome[Path], list[str]]:
    """What is already known, and warnings. The path is replayed; the bound is taken on trust.

    A bound that was proved under some of the course's constraints holds under all of them.
    """
    outcome, warnings = Outcome[Path](), []
    course = referee.course
    with opened(source) as stored:
        if stored.data.get("flying"):
            raise InputError("cannot resume from a flying lap, which ignores the starts")
        assumed = read_constraints(stored.data.get("constraints", ()))
        is_weaker = set(assumed) <= set(course.constraints)
        if is_weaker and is_hash_of(course, stored.course_hash, assumed):
            outcome.lower_bound = stored.lower_bound
            outcome.bound_by = RESUMED if stored.lower_bound else None
        elif stored.lower_bound:
            warnings.append("the resumed bound is for another course or rules, and is not used")
        if stored.path:
            judged = replay(referee, stored.path)
            if judged.breaks_constraint:
                warnings.append(f"the resumed path is not used: {judged.fault}")
            elif judged.moves is None:
                raise InputError(f"cannot resume: {judged.fault}")
            elif judged.moves < outcome.lower_bound:
                raise InputError("cannot resume: the path is shorter than its own lower bound")
            elif max_moves is None or judged.moves <= max_moves:
                outcome.run = Run(judged.moves, stored.path[: judged.moves + 1])
                outcome.run_by = RESUMED
    return outcome, warnings
