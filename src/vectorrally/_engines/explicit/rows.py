"""The explicit engines, as rows of the table of engines."""

from vectorrally._core.checker import Checker, Effort, Refuted
from vectorrally._core.driver import Bounds, Report, Tell
from vectorrally._engines.choice import AUTO
from vectorrally._engines.row import HEAD_START, Engine, Task, Turn
from vectorrally._game.rules.replay import Path
from vectorrally._process.race import Work, driving


def _strategy(task: Task) -> str:
    return "deepen" if task.choice.solver == AUTO else task.choice.strategy


def _search(task: Task) -> Work[Path]:
    def make(tell: Tell[Path]) -> Checker[Path]:
        from vectorrally._engines.explicit.search import Search

        return Search(task.course, task.limits.memory)

    return driving(make, _strategy(task), task.limits.max_steps)


def _sweep(task: Task) -> Work[Path]:
    from vectorrally._engines.explicit.sweep import Sweep

    return driving(
        lambda tell: Sweep(task.course, task.limits.memory), _strategy(task), task.limits.max_steps
    )


def _beyond_sweep(task: Task) -> str | None:
    from vectorrally._engines.explicit.sweep import beyond_sweep

    return beyond_sweep(task.course)


def _beam_search(task: Task) -> Work[Path]:
    def work(bounds: Bounds, tell: Tell[Path]) -> None:
        from vectorrally._engines.explicit.beam import scout
        from vectorrally._engines.explicit.lemmas import flat_out

        def longest() -> int | None:
            return task.limits.max_steps if bounds.upper is None else bounds.upper - 1

        for run in scout(task.course, longest):
            if not bounds.lower and (least := flat_out(task.referee)):  # so that there is a gap
                tell(Report(least - 1, Refuted(least), 0.0, Effort()))
            tell(Report(run.steps, run, 0.0, Effort()))

    return work


def _leading(task: Task, max_moves: int | None = None) -> Turn:
    if task.limits.jobs == 1:  # it would hold up the quick engines, so they go first
        return Turn(35, max_moves=max_moves)
    return Turn(10, HEAD_START, max_moves=max_moves)


def _turn_of_search(task: Task) -> Turn:
    if _beyond_sweep(task):
        return _leading(task)
    return Turn(45 if task.limits.jobs == 1 else 60)


ROWS = (
    Engine(
        "search",
        "explicit search, pruned by distance bounds",
        _search,
        in_auto=_turn_of_search,
        can_be_named=True,
    ),
    Engine(
        "sweep",
        "explicit search in bit matrices, for rectangles and cells",
        _sweep,
        cannot_take=_beyond_sweep,
        # It cannot exhaust a course, so in the end it makes way for the search.
        in_auto=lambda task: _leading(task, max_moves=task.suspiciously_long),
        can_be_named=True,
    ),
    Engine(
        "scout",
        "beam search, for a good path early",
        _beam_search,
        in_auto=lambda task: Turn(30) if task.limits.jobs > 1 or task.limits.timeout else None,
    ),
)
