"""Starting from an earlier result or a known path."""

from vectorrally._bmc.checker import Run
from vectorrally._bmc.outcome import Outcome
from vectorrally._errors import InputError
from vectorrally._rally.referee import Referee
from vectorrally._rally.replay import replay
from vectorrally._solve.stored import Resumable, opened

RESUMED = "resume"


def resumed(
    referee: Referee, source: Resumable, max_moves: int | None
) -> tuple[Outcome, list[str]]:
    """What is already known, and warnings. The path is replayed; the bound is taken on trust."""
    outcome, warnings = Outcome(), []
    with opened(source) as stored:
        if stored.path:
            judged = replay(referee, stored.path)
            if judged.moves is None:
                raise InputError(f"cannot resume: {judged.fault}")
            if judged.moves < stored.lower_bound and stored.course_hash == referee.course.hash:
                raise InputError("cannot resume: the path is shorter than its own lower bound")
            if max_moves is None or judged.moves <= max_moves:
                outcome.run = Run(judged.moves, stored.path[: judged.moves + 1])
                outcome.run_by = RESUMED
        if stored.course_hash == referee.course.hash and not stored.data.get("constraints"):
            outcome.lower_bound = stored.lower_bound
            outcome.bound_by = RESUMED if stored.lower_bound else None
        elif stored.lower_bound:
            warnings.append(
                "the resumed bound is for another course or other rules, and is not used"
            )
    return outcome, warnings
