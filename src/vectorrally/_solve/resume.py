"""Starting from an earlier result or a known path."""

from collections.abc import Sequence

from vectorrally._core.checker import Run
from vectorrally._core.outcome import Outcome
from vectorrally._errors import InputError
from vectorrally._game.rules.constraints import breach, read_constraints
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path, replay
from vectorrally._results.stored import Resumable, opened

RESUMED = "resume"


def resumed(
    referee: Referee, source: Resumable, max_moves: int | None, constraints: Sequence[str]
) -> tuple[Outcome[Path], list[str]]:
    """What is already known, and warnings. The path is replayed; the bound is taken on trust."""
    outcome, warnings = Outcome[Path](), []
    with opened(source) as stored:
        assumed = read_constraints(stored.data.get("constraints", ()))
        if stored.course_hash == referee.course.hash and set(assumed) <= set(constraints):
            outcome.lower_bound = stored.lower_bound
            outcome.bound_by = RESUMED if stored.lower_bound else None
        elif stored.lower_bound:
            warnings.append("the resumed bound is for another course or rules, and is not used")
        if stored.path:
            judged = replay(referee, stored.path)
            if judged.moves is None:
                raise InputError(f"cannot resume: {judged.fault}")
            path = stored.path[: judged.moves + 1]
            if fault := breach(constraints, referee.course, path):
                warnings.append(f"the resumed path is not used: {fault}")
            elif judged.moves < outcome.lower_bound:
                raise InputError("cannot resume: the path is shorter than its own lower bound")
            elif max_moves is None or judged.moves <= max_moves:
                outcome.run, outcome.run_by = Run(judged.moves, path), RESUMED
    return outcome, warnings
