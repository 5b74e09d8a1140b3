"""Time ABC's `bmc3` on exported circuits beside our own solvers, and print a Markdown table.

Times are of whole processes, and ABC's leaves out the export. Our solvers run with `--no-lemmas`.
Exits 1 if two answers disagree.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import vectorrally
from vectorrally._process.measuring import measure

COURSES = ["paper", "paper-x4", "paper-x10", "slalom-4", "circle-5", "forest-60"]
OURS = ["cadical/order", "z3/cuts", "bitwuzla/bits"]
Answer = tuple[float, int | None]  # seconds, and the minimum if it was found


def by_abc(program: str, circuit: Path, timeout: float) -> Answer:
    done = measure([program, "-c", f"read {circuit}; bmc3"], timeout=timeout)
    found = re.search(r"asserted in frame (\d+)", done.output)
    if not found and not done.limit:
        sys.exit(f"error: {program}: {done.complaint} {done.output}")
    return done.wall_seconds, int(found[1]) if found else None


def by_ours(contestant: str, course: str, timeout: float) -> Answer:
    solver, encoding = contestant.split("/")
    command = [sys.executable, "-m", "vectorrally", "solve", course, "--no-lemmas", "--json"]
    done = measure([*command, "--solver", solver, "--encoding", encoding, f"--timeout={timeout}"])
    if not done.output:
        sys.exit(f"error: {contestant}: {done.complaint}")
    result = json.loads(done.output)
    return done.wall_seconds, result["moves"] if result["status"] == "optimal" else None


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("courses", nargs="*", default=COURSES)
    parser.add_argument("--abc", default="berkeley-abc", help="the program")
    parser.add_argument("--timeout", type=float, default=10, help="seconds a run (default: 10)")
    options = parser.parse_args()
    print_row("course", "moves", "ABC `bmc3`", *(f"`{contestant}`" for contestant in OURS))
    print_row(*["---"] * (3 + len(OURS)))
    with TemporaryDirectory() as folder:
        for course in options.courses:
            vectorrally.export(vectorrally.load(course), circuit := Path(folder, "course.aig"))
            answers = [by_abc(options.abc, circuit, options.timeout)]
            answers += [by_ours(contestant, course, options.timeout) for contestant in OURS]
            if len(minima := {moves for _, moves in answers} - {None}) > 1:
                sys.exit(f"error: the answers for {course} disagree: {answers}")
            cells = ("–" if moves is None else f"{seconds:.2f}" for seconds, moves in answers)
            print_row(course, next(iter(minima), "–"), *cells)


if __name__ == "__main__":
    main()
