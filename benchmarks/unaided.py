"""Time the solvers with `--no-lemmas` beside an earlier release, and print Markdown tables.

Times are of whole processes. A run that does not settle its course counts as the limit, which
understates its ratio. Exits 1 if two answers disagree or another engine helps, and 0 whether or
not the targets are met.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import vectorrally
from vectorrally._bench.run.machine import describe, hardware
from vectorrally._bench.suite.families import family_course
from vectorrally._process.measuring import measure

SPEED_UP, SLOW_DOWN, DIAMOND_COST = 3, 1.2, 3
BUILT_IN = ["paper-x30", "slalom-8", "forest-200", "circle-20", "circle-20-diamond"]
DRAWN = {"circuit-128": ("circuit", 128), "ring-100": ("ring", 100)}
DIAMOND = " --acceleration diamond"
LAZY = ["z3/cuts", "cadical/order"]
MUST_PROVE = [*((contestant, "ring-100") for contestant in LAZY), ("z3/paper", "paper-x4")]
SQUARES = [("z3/cuts", "paper-x10"), ("z3/paper", "paper")]
ROWS = [
    *((contestant, course) for contestant in LAZY for course in [*BUILT_IN, *DRAWN]),
    *((contestant, course + rule) for contestant, course in SQUARES for rule in ("", DIAMOND)),
    *(("z3/paper", course) for course in ("paper-x2", "paper-x4")),
]
TOURS = [("cadical/order", f"spaceship{number}") for number in (2, 4)]


class Timing(NamedTuple):
    seconds: float
    lower_bound: int
    moves: int | None

    @property
    def is_proved(self) -> bool:
        return self.moves == self.lower_bound

    def __str__(self) -> str:
        return f"{self.seconds:.2f}" if self.is_proved else f"bound {self.lower_bound}"


def course_arguments(course: str, folder: Path, options: argparse.Namespace) -> list[str]:
    if course.startswith("spaceship"):
        return [str(options.spaceship / f"{course}.txt"), "--format", "points"]
    if course not in DRAWN:
        return course.split()
    file = folder / f"{course}.json"
    file.write_text(json.dumps(family_course(*DRAWN[course], options.seed + 1).to_data()))
    return [str(file)]


def timed(source: Path, contestant: str, course: list[str], options: argparse.Namespace) -> Timing:
    solver, encoding = contestant.split("/")
    command = ["env", f"PYTHONPATH={source}", sys.executable, "-m", "vectorrally", "solve", *course]
    command += ["--solver", solver, "--encoding", encoding, "--no-lemmas", "--json"]
    command += ["--seed", str(options.seed), "--timeout", str(options.timeout)]
    timings: list[Timing] = []
    while len(timings) < options.repeats and all(timing.is_proved for timing in timings):
        done = measure(command, timeout=options.timeout + 10)
        if not done.output:
            sys.exit(f"error: {' '.join(command)}: {done.limit or done.complaint}")
        result = json.loads(done.output)
        if helpers := {result["bound_by"], result["path_by"]} - {contestant, None}:
            sys.exit(f"error: {' '.join(command)}: {', '.join(helpers)} did the solver's work")
        seconds = done.cpu_seconds if options.cpu else done.wall_seconds
        timings.append(
            Timing(min(seconds, options.timeout), result["lower_bound"], result["moves"])
        )
    return timings[-1]._replace(seconds=median(timing.seconds for timing in timings))


def verdicts(
    before: dict[tuple[str, str], Timing], now: dict[tuple[str, str], Timing]
) -> list[tuple[str, str, bool]]:
    """Each target whose rows were all run: what it asks, what was found, and whether it is met."""
    ratios = {row: before[row].seconds / now[row].seconds for row in before}
    found = []
    for contestant in LAZY:
        rows = [(contestant, course) for course in [*BUILT_IN, *DRAWN]]
        if all(row in ratios for row in rows):
            mean = geometric_mean(ratios[row] for row in rows)
            target = f"{contestant} is {SPEED_UP} times faster, as a geometric mean"
            found.append((target, f"{mean:.2f}", mean >= SPEED_UP))
    if ratios:
        worst = min(ratios, key=ratios.__getitem__)
        least = f"{ratios[worst]:.2f} on {' '.join(worst)}"
        found.append(("none is slower by over a fifth", least, ratios[worst] * SLOW_DOWN >= 1))
    for row in filter(now.__contains__, [*MUST_PROVE, *TOURS]):
        found.append((" proves ".join(row), str(now[row]), now[row].is_proved))
    for contestant, course in SQUARES:
        square, diamond = now.get((contestant, course)), now.get((contestant, course + DIAMOND))
        if square and diamond:
            cost = diamond.seconds / square.seconds
            target = f"diamond costs {contestant} at most {DIAMOND_COST} times square on {course}"
            found.append((target, f"{cost:.2f}", diamond.is_proved and cost <= DIAMOND_COST))
    return found


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--release", type=Path, required=True, help="a checkout of the release to compare with")
    add("--spaceship", type=Path, help="a folder with spaceship2.txt and spaceship4.txt")
    add("--only", default="", help="run the rows whose contestant or course holds this text")
    add("--seed", type=int, default=0, help="of the solvers; ring and circuit get the next one")
    add("--repeats", type=int, default=1, help="take the median of so many (default: 1)")
    add("--timeout", type=float, default=20, help="seconds for each run (default: 20)")
    add("--cpu", action="store_true", help="give CPU time, and not wall time")
    options = parser.parse_args()
    if not (options.release / "src" / "vectorrally").is_dir():
        parser.error(f"{options.release} has no src/vectorrally")
    if min(options.repeats, options.timeout) <= 0 or options.seed < 0:
        parser.error("--repeats and --timeout must be above 0, and --seed at least 0")
    return options


def main() -> None:
    options = read_options()
    release, current = options.release.resolve() / "src", Path(vectorrally.__file__).parents[1]
    rows = [*ROWS, *TOURS] if options.spaceship else ROWS
    before: dict[tuple[str, str], Timing] = {}
    now: dict[tuple[str, str], Timing] = {}
    for source in (release, current):  # so that neither pays for compiling its bytecode
        for contestant in [*LAZY, "z3/paper"]:
            timed(source, contestant, ["paper"], options)
    print_row("contestant", "course", "moves", "release (s)", "now (s)", "release / now")
    print_row(*["---"] * 6)
    with TemporaryDirectory() as folder:
        for row in (row for row in rows if options.only in " ".join(row)):
            course = course_arguments(row[1], Path(folder), options)
            new = now[row] = timed(current, row[0], course, options)
            if row in TOURS:  # the release cannot read them
                print_row(*row, new.moves or "-", "-", new, "-")
                continue
            old = before[row] = timed(release, row[0], course, options)
            lengths = [timing.moves for timing in (old, new) if timing.moves is not None]
            if lengths and min(lengths) < max(old.lower_bound, new.lower_bound):
                sys.exit(f"error: the answers for {' '.join(row)} disagree: {old!r}, {new!r}")
            ratio = f"{'' if old.is_proved else 'over '}{old.seconds / new.seconds:.1f}"
            print_row(*row, min(lengths, default="-"), old, new, ratio if new.is_proved else "-")
    print()
    print_row("target", "found", "met")
    print_row(*["---"] * 3)
    for target, found, is_met in verdicts(before, now):
        print_row(target, found, "yes" if is_met else "**no**")
    clock = "CPU" if options.cpu else "Wall"
    print(f"\n{clock} time, seed {options.seed}, median of {options.repeats}, on ", end="")
    print(f"{describe(hardware())}.")


if __name__ == "__main__":
    main()
