"""Time `verify` beside `solve --certificate`, as whole processes, and print a Markdown table.

The target is that verifying takes at most 5 times as long. Exits 1 if a certificate is not written
or not accepted, and 0 otherwise, whether or not the target is met.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from vectorrally._bench.run.machine import describe, hardware
from vectorrally._process.measuring import Measured, measure

TARGET = 5
HEADINGS = [
    *("course", "moves", "solve --certificate (s)", "MB", "verify (s)", "MB"),
    *("certificate (MB)", "verify / solve", f"at most {TARGET}"),
]


def run(timeout: float, *arguments: str) -> Measured:
    done = measure([sys.executable, "-m", "vectorrally", *arguments, "--json"], timeout=timeout)
    if done.limit or not done.output:
        sys.exit(f"error: {' '.join(arguments)}: {done.limit or done.complaint}")
    return done


def row(course: str, runs: int, timeout: float) -> list[str]:
    solving, verifying = [], []
    for _ in range(runs):
        with TemporaryDirectory() as folder:
            solving.append(run(timeout, "solve", course, "--certificate", folder))
            verifying.append(run(timeout, "verify", folder, "--course", course))
            size = sum(file.stat().st_size for file in Path(folder).iterdir())
        verdict = json.loads(verifying[-1].output)
        if not verdict["accepted"]:
            sys.exit(f"error: {course}: {verdict['reason']}")
    cells, seconds = [course, str(verdict["moves"] or verdict["status"])], []
    for timings in (solving, verifying):
        seconds.append(median(timing.wall_seconds for timing in timings))
        cells += [f"{seconds[-1]:.2f}", f"{max(timing.peak_mb for timing in timings):.0f}"]
    ratio = seconds[1] / seconds[0]
    return [*cells, f"{size / 2**20:.2f}", f"{ratio:.2f}", "yes" if ratio <= TARGET else "**no**"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("courses", nargs="*", metavar="COURSE", default=["paper-x10", "slalom-8"])
    add("--runs", type=int, default=3, help="take the median of so many (default: 3)")
    add("--timeout", type=float, default=600, help="seconds for each run (default: 600)")
    arguments = parser.parse_args()
    if min(arguments.runs, arguments.timeout) <= 0:
        parser.error("--runs and --timeout must be above 0")
    table = [row(course, arguments.runs, arguments.timeout) for course in arguments.courses]
    for cells in (HEADINGS, ["---"] * len(HEADINGS), *table):
        print("| " + " | ".join(cells) + " |")
    print(f"\nWhole processes, median of {arguments.runs}, on {describe(hardware())}.")


if __name__ == "__main__":
    main()
