"""Time `vectorrally solve` beside the C++ A*, as whole processes, and print a Markdown table.

With no course, it measures the project's speed targets. Exits 1 if two answers contradict each
other, and 0 otherwise, whether or not the targets are met.
"""

import argparse
import json
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from vectorrally import Course, InputError, check, load
from vectorrally._bench import peer
from vectorrally._bench.run.machine import describe, hardware
from vectorrally._bench.suite.families import family_course
from vectorrally._game.formats.document import to_json
from vectorrally._process.measuring import Measured, measure

TRACK = "../shared/tracks/racetrackgym/barto-big_scales/barto-big_scaled_10.track"
IMPORTS = "import z3, pysmt.shortcuts"
HEADINGS = ["course", "moves", "vectorrally (s)", "MB", "{peer} (s)", "MB", "{peer} / vectorrally"]


@dataclass(frozen=True)
class Timing:
    """Repeated runs of one command. A run that reaches a limit is not repeated."""

    command: list[str]
    runs: list[Measured] = field(default_factory=list)
    answers: list[dict] = field(default_factory=list)

    @property
    def solved(self) -> bool:
        return all(answer["status"] in ("optimal", "unreachable") for answer in self.answers)

    @property
    def seconds(self) -> float:
        times = [run.wall_seconds for run in self.runs]
        return median(times) if self.solved else max(times)

    @property
    def megabytes(self) -> float:
        return max(run.peak_mb for run in self.runs)

    def cells(self) -> list[str]:
        memory = f"{self.megabytes:.0f}" if self.megabytes else "–"  # over before the first sample
        return [f"{'' if self.solved else '> '}{self.seconds:.3f}", memory]


@dataclass(frozen=True)
class Row:
    name: str
    course: Course
    ours: Timing
    theirs: Timing

    @property
    def contradiction(self) -> str | None:
        return _contradiction(self.course, self.ours.answers + self.theirs.answers)

    def cells(self) -> list[str]:
        answer = min(
            (*self.ours.answers, *self.theirs.answers),
            key=lambda answer: -(inf if answer["lower_bound"] is None else answer["lower_bound"]),
        )
        moves = {"optimal": str(answer["moves"]), "unreachable": "unreachable"}.get(
            answer["status"], f"≥ {answer['lower_bound']}"
        )
        ratio = f"{self.theirs.seconds / self.ours.seconds:.3g}"
        if not self.ours.solved:
            ratio = f"< {ratio}" if self.theirs.solved else "–"
        elif not self.theirs.solved:
            ratio = f"> {ratio}"
        moves = f"**{self.contradiction}**" if self.contradiction else moves
        return [self.name, moves, *self.ours.cells(), *self.theirs.cells(), ratio]


class Stopwatch:
    """Times its rows in rounds, so that a slow spell of the machine hits them all alike."""

    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.rows: list[Row] = []

    def enter(self, place: str, options: str = "") -> Row:
        course = load(place)
        search = peer.command(self.arguments.peer, course, Path(mkdtemp(dir=self.folder)))
        solve = [sys.executable, "-m", "vectorrally", "solve", place, "--json"]
        solve += ["--timeout", str(self.arguments.timeout)]
        solve += shlex.split(f"{self.arguments.options} {options}")
        name = f"{course.name} `{options}`" if options else course.name
        self.rows.append(Row(name, course, Timing(solve), Timing(search)))
        return self.rows[-1]

    def round(self) -> None:
        limit = self.arguments.timeout
        for row in self.rows:
            print(f"timing {row.name}", file=sys.stderr)
            self._run(row.ours, _read_result, limit + 5)
            self._run(row.theirs, lambda run: peer.read_answer(run.output), limit)
            solved = row.ours.answers[-1].get("course")
            if solved and solved["hash"] != row.course.hash:
                raise InputError("--options cannot change a rule; put it in the course file")

    def _run(self, timing: Timing, read: Callable[[Measured], dict], timeout: float) -> None:
        if timing.solved:
            run = measure(timing.command, timeout=timeout, memory_mb=self.arguments.memory_limit)
            if not run.limit and (run.code not in (0, 1, 3) or not run.output):
                raise InputError(f"{shlex.join(timing.command)}: {run.complaint}")
            timing.runs.append(run)
            timing.answers.append(read(run))


def _read_result(run: Measured) -> dict:
    stopped = {"status": "unknown", "moves": None, "lower_bound": 0, "path": None}
    return stopped if run.limit else json.loads(run.output)


def _contradiction(course: Course, answers: list[dict]) -> str | None:
    paths = [answer["path"] for answer in answers if answer["path"]]
    for path in paths:
        if fault := check(course, path).fault:
            return f"ILLEGAL PATH: {fault}"
    shortest = min((len(path) - 1 for path in paths), default=inf)
    bound = max(inf if a["lower_bound"] is None else a["lower_bound"] for a in answers)
    return f"DISAGREEMENT: {shortest} moves, but refuted" if shortest < bound else None


def targets(watch: Stopwatch) -> tuple[list[list[str]], list[str]]:
    """The rows of the table of targets, and the notes under it."""
    x30, forests = watch.enter("paper-x30"), [watch.enter("forest-1000")]
    for seed in (1, 2):
        file = watch.folder / f"forest-{seed}.json"
        file.write_text(to_json(family_course("forest", 1000, seed)))
        forests.append(watch.enter(str(file)))
    x100, paper, *narrow = map(watch.enter, ("paper-x100", "paper", "slalom-16", "forest-200"))
    track = Path(__file__).resolve().parents[2] / TRACK
    barto = watch.enter(str(track)) if track.exists() else None
    z3_alone = watch.enter("slalom-8", "--solver z3")
    import_times = []
    for _ in range(watch.arguments.runs):
        watch.round()
        import_times.append(measure([sys.executable, "-c", IMPORTS]).wall_seconds)

    table, t, imports = [], x30.theirs.seconds, median(import_times)

    def judge(row: Row, target: str, seconds: float, megabytes: float = inf) -> None:
        met = row.ours.solved and row.ours.seconds <= seconds and row.ours.megabytes < megabytes
        verdict = "yes" if met and not row.contradiction else "**no**"
        table.append([*row.cells(), f"{target} ({seconds:.2f} s)", verdict])

    judge(x30, "10 times faster, under 500 MB", t / 10, 500)
    for row in forests:
        judge(row, "5 times faster", row.theirs.seconds / 5)
    judge(x100, "3 T, under 2 GB", 3 * t, 2048)
    judge(paper, "3 times the imports", 3 * imports)
    for row in narrow:
        judge(row, "3 times the peer, plus paper", 3 * row.theirs.seconds + paper.ours.seconds)
    notes = [
        f"T, the peer's time on paper-x30, is {'' if x30.theirs.solved else 'over '}{t:.2f} s.",
        f'The imports, `python -c "{IMPORTS}"`, take {imports:.2f} s.',
    ]
    if barto:
        judge(barto, "T / 2", t / 2)
    else:
        notes.append(f"{track.stem} was skipped: it is a public track, and not at {TRACK}.")
    judge(z3_alone, "T / 4", t / 4)
    return table, notes


def print_table(arguments: argparse.Namespace, table: list[list[str]], *more: str) -> None:
    """As Markdown, with `more` headings after those of a row's own cells."""
    label = {"astar": "A\\*", "bfs": "BFS"}[arguments.peer]
    headings = [*(heading.format(peer=label) for heading in HEADINGS), *more]
    for cells in (headings, ["---"] * len(headings), *table):
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    print(f"\nWhole processes, median of {arguments.runs}, on {describe(hardware())}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("courses", nargs="*", metavar="COURSE", help="a file, or a built-in name")
    add("--options", default="", help="more options for solve, as in --options='--solver z3'")
    add("--runs", type=int, default=3, help="take the median of so many (default: 3)")
    add("--peer", choices=peer.PEERS, default="astar")
    add("--timeout", type=float, default=60, help="seconds for each run (default: 60)")
    add("--memory-limit", type=int, default=8192, help="MB for each run (default: 8192)")
    arguments = parser.parse_args()
    if min(arguments.runs, arguments.timeout, arguments.memory_limit) <= 0:
        parser.error("--runs, --timeout and --memory-limit must be above 0")

    with TemporaryDirectory() as folder:
        watch = Stopwatch(arguments, Path(folder))
        try:
            if arguments.courses:
                rows = [watch.enter(place) for place in arguments.courses]
                for _ in range(arguments.runs):
                    watch.round()
                table, notes = [row.cells() for row in rows], []
                print_table(arguments, table)
            else:
                table, notes = targets(watch)
                print_table(arguments, table, "target", "met")
        except InputError as error:
            parser.exit(2, f"error: {error}\n")
    limits = f"{arguments.timeout:g} s or {arguments.memory_limit} MB"
    print(f"A `>` marks a run that reached a limit: {limits}.")
    print(*notes, sep="\n")
    return int(any(row.contradiction for row in watch.rows))


if __name__ == "__main__":
    sys.exit(main())
