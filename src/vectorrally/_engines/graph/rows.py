"""The graph's row in the table of engines."""

from vectorrally._core.driver import Bounds, KnownBounds, Tell, drive
from vectorrally._engines.row import Engine, Task, Turn
from vectorrally._game.rules.features import Feature
from vectorrally._game.rules.replay import Path
from vectorrally._process.race import Work

GRAPH = "graph"


def _work(task: Task) -> Work[Path]:
    def work(bounds: Bounds, tell: Tell[Path]) -> None:
        from vectorrally._engines.graph.breadth_first import BreadthFirst

        # It floods every layer whatever is known, so it may as well answer for each.
        checker = BreadthFirst(task.course, task.limits.memory)
        for report in drive(checker, KnownBounds(), max_steps=task.limits.max_steps):
            tell(report)

    return work


def _in_auto(task: Task) -> Turn | None:
    return Turn(15) if Feature.TIME in task.course.features else None


def _beside_named(task: Task) -> Turn | None:
    """A solver would deepen for ever on a race that timed constraints make hopeless."""
    if Feature.TIME not in task.course.features or not task.choice.encoding:
        return None
    return Turn(90, due=lambda known: not known.run and known.lower_bound > task.suspiciously_long)


ROWS = (
    Engine(
        GRAPH,
        "plain breadth-first search, for constraints that depend on time",
        _work,
        takes=frozenset(Feature),
        in_auto=_in_auto,
        beside_named=_beside_named,
    ),
)
