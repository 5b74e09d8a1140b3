"""Comparing solvers and encodings, a user's own among them, inside a notebook."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import product
from typing import TYPE_CHECKING, Any

from vectorrally._bench.report import plots
from vectorrally._bench.results.disagreements import disagreements
from vectorrally._bench.results.ranking import ranking_rows
from vectorrally._bench.results.records import STATISTICS, Record, grouped, unsolved_status
from vectorrally._engines.choice import read_label
from vectorrally._engines.encodings.base import Encoding
from vectorrally._engines.encodings.slips import checked_class
from vectorrally._errors import InputError, brief, unknown
from vectorrally._failures import INTERRUPTED
from vectorrally._fields import at, one_line, whole
from vectorrally._fields import table as keywords_of
from vectorrally._game.public import Course, load
from vectorrally._lab.extra import needed
from vectorrally._lab.listing import table
from vectorrally._lab.pictures import Picture
from vectorrally._results.display import block, paragraph
from vectorrally._results.result import Result
from vectorrally._solve.solve import solve

if TYPE_CHECKING:
    from pandas import DataFrame

ContestantLike = str | type[Encoding] | Mapping[str, Any]
_SETTINGS = (
    *("solver", "encoding", "strategy", "fresh", "lemmas"),
    *("jobs", "memory_limit", "solver_options", "solver_cmd"),
)
_COLUMNS = ("course", "contestant", "seed", "status", "moves", "wall_seconds", *STATISTICS)
# Every encoding can express this course, so an error on it is the contestant's own.
_WARM_UP = Course(bounds=[0, 0, 2, 2], start=[0, 0], finish=[[1, 0, 1, 0]])


@dataclass(frozen=True, repr=False)
class Comparison:
    """Shows itself as a ranking, each course's times and a cactus plot."""

    results: Mapping[tuple[str, str, int], Result]  # by course, contestant and seed
    _records: Sequence[Record] = field(compare=False)

    @property
    def disagreements(self) -> list[str]:
        """Each answer that a replayed path contradicts."""
        return list(map(str, disagreements(self._records)))

    def to_frame(self) -> "DataFrame":
        """A pandas frame with a row for each run."""
        rows = [{name: getattr(run, name) for name in _COLUMNS} for run in self._records]
        return needed("pandas").DataFrame(rows).convert_dtypes()

    def cactus(self) -> Picture:
        """How many runs each contestant solves within a given time."""
        return Picture(plots.cactus(self._records), "runs solved against time")

    def time_per_bound(self, course: str) -> Picture:
        """The time that each contestant took for each k, on the course of this name."""
        if course not in (names := dict.fromkeys(run.course for run in self._records)):
            raise unknown("course", course, names)
        return Picture(plots.time_per_k(self._records, course), "seconds for each bound")

    def __repr__(self) -> str:
        rows = ranking_rows(self._records)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, *self.disagreements])

    def _times(self) -> list[list[str]]:
        wrong = {found.record.key for found in disagreements(self._records)}

        def cell(run: Record) -> str:
            if run.key in wrong:
                return "wrong"
            solved = run.status in ("optimal", "unreachable")
            return f"{run.answer}, {run.wall_seconds:.2f} s" if solved else run.status

        rows = [["course", "seed", *grouped(self._records, lambda run: run.contestant)]]
        for (course, seed), runs in grouped(self._records, lambda r: (r.course, r.seed)).items():
            rows.append([course, str(seed), *map(cell, runs)])
        return rows

    def _repr_html_(self) -> str:
        refusals = (f"{run}: {run.reason}" for run in self._records if run.status == "unsupported")
        faults = paragraph(*(f"Wrong: {text}" for text in self.disagreements), *refusals)
        tables = table(ranking_rows(self._records)), table(self._times())
        return block(*tables, faults, self.cactus()._repr_html_())


def compare(
    courses: Course | str | Iterable[Course | str],
    contestants: Iterable[ContestantLike] | Mapping[str, ContestantLike],
    *,
    timeout: float = 10,
    seeds: int = 1,
) -> Comparison:
    """Solve each course with each contestant, one run at a time.

    A contestant is "solver", "solver/encoding", a subclass of `Encoding`, or a dict of keywords
    for `solve`. Give a dict of contestants to choose their names.
    """
    with at("seeds"):
        seeds = whole(seeds, 1, 1_000)
    given = [courses] if isinstance(courses, Course | str) else courses
    loaded = [course if isinstance(course, Course) else load(course) for course in given]
    named = _by_name("course", [(course.name, course) for course in loaded])
    line_up = _line_up(contestants)
    if timeout is None:
        raise InputError("a comparison needs a timeout, to score the runs that do not end")
    for settings in line_up.values():
        _warm_up(settings, timeout)

    results, records = {}, []
    for course, seed, (name, settings) in product(named.values(), range(seeds), line_up.items()):
        try:
            result = _solve(course, timeout=timeout, seed=seed, **settings)
        except InputError as error:
            records.append(_unsupported(course, name, seed, timeout, str(error)))
        else:
            results[course.name, name, seed] = result
            records.append(_record(result, name, timeout))
    return Comparison(results, records)


def _line_up(
    contestants: Iterable[ContestantLike] | Mapping[str, ContestantLike],
) -> dict[str, Any]:
    if isinstance(contestants, Mapping):
        pairs = [(one_line(name), _settings(entry)) for name, entry in contestants.items()]
    else:
        entries = [contestants] if isinstance(contestants, str | type) else contestants
        pairs = [(_label(settings), settings) for settings in map(_settings, entries)]
    return _by_name("contestant", pairs)


def _by_name(kind: str, pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    if not pairs:
        raise InputError(f"a comparison needs at least one {kind}")
    for name, same in Counter(name for name, _ in pairs).items():
        if same > 1:
            raise InputError(f"two {kind}s have the name {brief(name)}; rename one")
    return dict(pairs)


def _settings(entry: ContestantLike) -> dict[str, Any]:
    if isinstance(entry, str):
        return read_label(entry)
    if isinstance(entry, Mapping):
        return keywords_of(entry, _SETTINGS)
    return {"encoding": checked_class(entry)}


def _label(settings: Mapping[str, Any]) -> str:
    rest = dict(settings)
    engine = [rest.pop(key) for key in ("solver", "encoding") if key in rest]
    name = "/".join(str(getattr(part, "name", part)) for part in engine) or "auto"
    return " ".join([name, *(f"{key}={value}" for key, value in rest.items())])


def _warm_up(settings: Mapping[str, Any], timeout: float) -> None:
    """Shows a slip before any long run, and keeps the imports out of the first run's time."""
    # Otherwise each run's own process would load it.
    import_module("vectorrally._engines.unreachability.checks")
    if not isinstance(settings.get("encoding"), str | None):
        checked_class(settings["encoding"])
        settings = {**settings, "encoding": Encoding}  # a user's own may expect more of a course
    _solve(_WARM_UP, timeout=timeout, **settings)


def _solve(course: Course, **keywords: Any) -> Result:
    result = solve(course, **keywords)
    if INTERRUPTED in result._failures:
        raise KeyboardInterrupt  # meant for the whole comparison, and not for one run
    return result


def _record(result: Result, name: str, timeout: float) -> Record:
    """A user's encoding is scored on what it claimed by itself, and in its own time."""
    if "confirm_seconds" not in result.statistics:
        return Record.of(result, name, timeout)
    engine = f"{result.solver}/{result.encoding}"
    history = [asked for asked in result.history if asked["engine"] == engine]
    own: dict[str, Any] = {"history": history}
    if result.moves is None:
        return Record.of(result, name, timeout, **own)
    least = max((asked["k"] + 1 for asked in history if asked["answer"] == "unsat"), default=0)
    own["wall_seconds"] = result.seconds - result.statistics["confirm_seconds"]
    if result.path_by != engine:
        own |= {"moves": None, "path": None, "lower_bound": least}
        own["status"] = unsolved_status(result._failures)
    if least > result.moves:
        own["fault"] = f"says that {least} moves or more are needed, but {result.moves} suffice"
    return Record.of(result, name, timeout, **own)


def _unsupported(course: Course, name: str, seed: int, timeout: float, reason: str) -> Record:
    return Record(
        course=course.name,
        course_hash=course.hash,
        contestant=name,
        seed=seed,
        status="unsupported",
        reason=reason,
        wall_seconds=0.0,
        timeout=timeout,
    )
