"""`count`: how many optimal paths there are, and some of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from vectorrally._core.checker import Run
from vectorrally._core.driver import Bounds, Report, drive
from vectorrally._core.outcome import Status
from vectorrally._errors import InternalError
from vectorrally._fields import at, whole
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path, fault_of
from vectorrally._process.limits import Limits
from vectorrally._process.race import Entrant, race

MAX_LISTED = 100_000
Tally = tuple[int, Sequence[Path]]  # how many optimal paths there are, and the first of them


@dataclass(frozen=True)
class Count:
    """Its attributes are the keys of the JSON that `count --json` prints."""

    status: Status  # optimal, unreachable, or unknown after a limit
    moves: int | None
    paths: int | None
    listed: tuple[Path, ...]
    reason: str | None
    rules: dict[str, object]
    course: dict[str, str]
    format: int = 1


def count(
    course: Course,
    *,
    listing: int = 0,
    timeout: float | None = None,
    memory_limit: int | None = None,
) -> Count:
    """The exact number of optimal paths, by explicit search, with the first `listing` of them."""
    from vectorrally._engines.explicit.counting import OptimalPaths
    from vectorrally._engines.explicit.search import Search

    with at("the number of paths to list"):
        listing = whole(listing, 0, MAX_LISTED)

    def tally(search: Search) -> Tally:
        if starts := search.won_at_start:
            return len(starts), [(start,) for start in starts[:listing]]
        optimal = OptimalPaths(search.flood)
        return optimal.count, list(islice(optimal, listing))

    def work(bounds: Bounds, tell: Callable[[Report[Tally]], None]) -> None:
        search = Search(course, memory_limit)
        for report in drive(search, bounds):
            answer = report.answer
            counted = Run(answer.steps, tally(search)) if isinstance(answer, Run) else answer
            tell(Report(report.k, counted, report.seconds, report.effort))

    outcome = race([Entrant("search", work)], Limits(timeout, memory=memory_limit))
    paths, listed = outcome.run.witness if outcome.run else (0 if outcome.proof else None, [])
    referee = Referee.of(course)
    if fault := next(filter(None, (fault_of(referee, path) for path in listed)), None):
        raise InternalError(f"a listed path fails its replay: {fault}")
    moves = outcome.run.steps if outcome.run else None
    identity = {"name": course.name, "hash": course.hash}
    rules = course.rules.to_data()
    return Count(outcome.status, moves, paths, tuple(listed), outcome.reason, rules, identity)
