"""Differential testing: comparing answers with each other and with known values.

A replayed path has the last word, since it needs no solver to be believed. So a run is blamed only
for denying a length that a path or the known value shows to be enough.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

from vectorrally._bench.results.records import Known, Record, grouped


@dataclass(frozen=True)
class Disagreement:
    record: Record
    cause: str
    blamed: bool = True  # False when the run is right, and the known value is not
    denied: int | None = None  # a length that suffices, and that the run refuted

    def __str__(self) -> str:
        return f"{self.record}: {self.cause}"


def disagreements(records: Iterable[Record]) -> list[Disagreement]:
    courses = grouped(records, lambda record: record.course_hash).values()
    return [found for runs in courses for found in _on_one_course(runs)]


def _on_one_course(runs: Sequence[Record]) -> Iterator[Disagreement]:
    known = next((run.known for run in runs if run.known is not None), None)
    best = min(runs, key=_length)
    if known is not None and _length(best) < _optimum(known):
        cause = f"has a legal path of {best.moves} moves, but the known value is {known}"
        yield Disagreement(best, cause, blamed=False)
        known = None
    if isinstance(known, int) and known < _length(best):
        enough, witness = known, f"the known optimum is {known}"
    elif best.moves is not None:
        enough, witness = best.moves, f"{best.contestant} has a legal path of {best.moves} moves"
    else:
        enough, witness = None, ""
    for run in runs:
        if run.fault:
            yield Disagreement(run, run.fault)
        elif enough is not None and _claimed_least(run) > enough:
            never = run.status == "unreachable"
            claim = "no path exists" if never else f"{_claimed_least(run)} moves or more are needed"
            yield Disagreement(run, f"says that {claim}, but {witness}", denied=enough)
        elif run.status == "sat" and known is not None and (run.k or 0) < _optimum(known):
            yield Disagreement(run, f"says that {run.k} moves suffice, but the optimum is {known}")


def _length(run: Record) -> float:
    return inf if run.moves is None else run.moves


def _optimum(known: Known) -> float:
    return known if isinstance(known, int) else inf


def _claimed_least(run: Record) -> float:
    """The fewest moves that the run says any path needs."""
    return inf if run.status == "unreachable" else run.lower_bound or 0
