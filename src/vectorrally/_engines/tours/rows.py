"""The engines for tours, as rows of the table of engines.

`tours` proves bounds, and `tour scout` finds paths beside it. On one core, `tours` does both by
turns for as long as it has anything to prove.
"""

from vectorrally._core.driver import Bounds, Tell
from vectorrally._engines.row import Engine, Task, Turn
from vectorrally._game.rules.features import Feature
from vectorrally._game.rules.replay import Path
from vectorrally._process.race import Work

_NAME = "tours"
_LEADING = 4  # checkpoints, from which these engines go before explicit search
_MANY = 12


def _working(task: Task, *, finds: bool, proves: bool) -> Work[Path]:
    def work(bounds: Bounds, tell: Tell[Path]) -> None:
        from vectorrally._engines.tours.news import News
        from vectorrally._engines.tours.turns import run

        run(News(task, bounds, tell), finds=finds, proves=proves)

    return work


def _beyond(task: Task) -> str | None:
    course = task.course
    if course.lap:
        return "laps"
    if course.rules.checkpoints != "any" or len(course.checkpoints) < 2:
        return "a course without two or more checkpoints in any order"
    return None


def _turn_of_prover(task: Task) -> Turn:
    return Turn(5 if len(task.course.checkpoints) >= _LEADING else 42)


def _turn_of_scout(task: Task) -> Turn | None:
    """It keeps its core until the limit, so it gets the only one just where others have no hope."""
    if task.limits.jobs == 1 and len(task.course.checkpoints) < _MANY:
        return None
    return Turn(_turn_of_prover(task).rank + 1)


ROWS = (
    Engine(
        _NAME,
        "bounds and paths for checkpoints in any order",
        lambda task: _working(task, finds=task.limits.jobs == 1, proves=True),
        takes=frozenset(Feature),
        cannot_take=_beyond,
        in_auto=_turn_of_prover,
        can_be_named=True,
    ),
    Engine(
        "tour scout",
        "annealing and beam search, for a good tour early",
        lambda task: _working(task, finds=True, proves=False),
        takes=frozenset(Feature),
        cannot_take=_beyond,
        in_auto=_turn_of_scout,
        beside_named=lambda task: Turn(1) if task.choice.solver == _NAME else None,
    ),
)
