"""Ranking as the SAT and SMT competitions do: by wrong answers, problems solved, and PAR-2.

PAR-2, the penalised average runtime, charges an unsolved run twice its limit. The virtual best
solver is the contestant that would make the best run on every problem.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from vectorrally._bench.results.disagreements import disagreements
from vectorrally._bench.results.records import ANSWERS, FAILURES, Record, grouped

VIRTUAL_BEST = "virtual best"


@dataclass(frozen=True)
class Standing:
    contestant: str
    wrong: int
    solved: int
    runs: int
    par2: float  # the mean time, where an unsolved run costs twice its limit
    solved_range: tuple[int, int]  # the least and the most for one seed
    par2_range: tuple[float, float]
    failures: dict[str, int]


class Scores:
    """Which runs count, and what each of them scores."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.disagreements = disagreements(records)
        self.wrong = {found.record.key for found in self.disagreements if found.blamed}
        contestants = {record.contestant for record in records}
        rounds = grouped(records, lambda r: (r.course, r.k, r.seed)).values()
        # Only what every contestant ran is compared, if there is any such thing.
        self.rounds = [runs for runs in rounds if len(runs) == len(contestants)] or list(rounds)
        self.counted = [run for runs in self.rounds for run in runs]

    def solved(self, run: Record) -> bool:
        return run.status in ANSWERS and run.key not in self.wrong

    def par2(self, run: Record) -> float:
        return run.wall_seconds if self.solved(run) else 2 * run.timeout

    def by_contestant(self) -> dict[str, list[Record]]:
        """The runs that count, and last the best run of each round."""
        runs = grouped(self.counted, lambda run: run.contestant)
        best = [min(round_, key=self.par2) for round_ in self.rounds]
        return {**runs, VIRTUAL_BEST: best} if len(runs) > 1 else runs


def ranking(records: Sequence[Record]) -> list[Standing]:
    """The best first. Where there are several contestants, the virtual best comes last."""
    scores = Scores(records)
    wrong = Counter(contestant for _, _, contestant, _ in scores.wrong)
    standings = []
    for name, runs in scores.by_contestant().items():
        seeds = grouped(runs, lambda run: run.seed).values()
        solved = [sum(map(scores.solved, part)) for part in seeds]
        par2 = [fmean(map(scores.par2, part)) for part in seeds]
        statuses = Counter(run.status for run in runs if name != VIRTUAL_BEST)
        standings.append(
            Standing(
                contestant=name,
                wrong=wrong[name],
                solved=sum(solved),
                runs=len(runs),
                par2=fmean(map(scores.par2, runs)),
                solved_range=(min(solved), max(solved)),
                par2_range=(min(par2), max(par2)),
                failures={status: statuses[status] for status in FAILURES if statuses[status]},
            )
        )
    return sorted(
        standings, key=lambda s: (s.contestant == VIRTUAL_BEST, s.wrong, -s.solved, s.par2)
    )


def ranking_rows(records: Sequence[Record]) -> list[list[str]]:
    """The ranking as text, under a row of headings."""
    rows = [["#", "contestant", "wrong", "solved", "PAR-2", "solved by seed", "PAR-2 by seed"]]
    rows[0].append("unsolved")
    for place, s in enumerate(ranking(records), start=1):
        rows.append(
            [
                "" if s.contestant == VIRTUAL_BEST else str(place),
                s.contestant,
                str(s.wrong),
                f"{s.solved}/{s.runs}",
                f"{s.par2:.2f}",
                "–".join(dict.fromkeys(map(str, s.solved_range))),
                "–".join(dict.fromkeys(f"{seconds:.2f}" for seconds in s.par2_range)),
                ", ".join(f"{count} {status}" for status, count in s.failures.items()),
            ]
        )
    return rows


def caveats(records: Sequence[Record]) -> Iterator[str]:
    """Whatever makes the ranking less than a fair one."""
    machines = sorted({f"{record.host} ({record.hardware})" for record in records})
    if len(machines) > 1:
        alike = len({record.hardware for record in records}) == 1
        kind = "of one kind" if alike else "of different kinds, so its times do not compare"
        yield f"this ranking mixes {len(machines)} machines {kind}: {'; '.join(machines)}"
    if len({(record.timeout, record.memory_limit) for record in records}) > 1:
        yield "the runs had different limits"
    for name, runs in grouped(records, lambda run: run.contestant).items():
        versions = Counter(tool for tool, _ in {v for run in runs for v in run.versions.items()})
        if mixed := sorted(tool for tool, count in versions.items() if count > 1):
            yield f"{name} ran with several versions of {' and '.join(mixed)}"
        if len({run.jobs for run in runs}) > 1:
            yield f"{name} ran under several values of --jobs"
    scores = Scores(records)
    if left_out := len(records) - len(scores.counted):
        yield f"{left_out} of the runs are not ranked, since not every contestant has made them"
    elif any(len(runs) < len({r.contestant for r in records}) for runs in scores.rounds):
        yield "no problem was run by every contestant, so their scores do not compare"
