"""Time writing and verifying certificates, as whole processes, and print a Markdown table.

S is the time of plain `solve`, and F that of `solve paper`. The targets are 3 S + 4 F for
`solve --certificate` and 20 S + 10 F for `verify`, in under 2 GB and with a folder under 200 MB.
Exits 1 if a certificate is not written or not accepted, and 0 whether or not the targets are met.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from vectorrally import Course, load
from vectorrally._bench.run.machine import describe, hardware
from vectorrally._bench.suite.families import family_course
from vectorrally._process.measuring import Measured, measure

MAP3 = Path(__file__).resolve().parents[2] / "shared" / "tracks" / "images" / "popov" / "map3.png"
COURSES = ["paper-x100", "slalom-200", "maze-30", "stairs-12", "ring-300", "circuit-512", "map3"]
MOST_MEMORY, LARGEST_FOLDER = 2048, 200  # MB
HEADINGS = [
    *("course", "moves", "evidence", "S (s)", "solve --certificate (s)", "÷ (3 S + 4 F)"),
    *("verify (s)", "÷ (20 S + 10 F)", "peak (MB)", "folder (MB)", "targets"),
]


def course_named(name: str, arguments: argparse.Namespace) -> Course:
    if name == "map3":
        return load(arguments.map3, road="dark", contact="rounded", finish="land", max_speed=10)
    family, _, size = name.rpartition("-")
    return family_course(family, int(size), arguments.seed) if size.isdigit() else load(name)


def run(timeout: float, *words: object) -> Measured:
    command = [*map(str, words), "--json"]
    done = measure([sys.executable, "-m", "vectorrally", *command], timeout=timeout)
    if done.limit or done.code not in (0, 1) or not done.output:
        sys.exit(f"error: {' '.join(command)}: {done.limit or done.complaint}")
    return done


def seconds(timings: list[Measured]) -> float:
    return median(timing.wall_seconds for timing in timings)


def row(name: str, floor: float, place: Path, arguments: argparse.Namespace) -> list[str]:
    file, timeout = place / "course.json", arguments.timeout
    file.write_text(json.dumps(course_named(name, arguments).to_data()))
    solving, writing, verifying = [], [], []
    for repeat in range(arguments.repeats):
        folder = place / f"proof-{repeat}"
        solving.append(run(timeout, "solve", file))
        options = "--certificate", folder, "--evidence", arguments.evidence
        writing.append(run(timeout, "solve", file, *options))
        verifying.append(run(timeout, "verify", folder, "--course", file))
        verdict, result = (json.loads(runs[-1].output) for runs in (verifying, solving))
        if (verdict["status"], verdict["moves"]) != (result["status"], result["moves"]):
            sys.exit(f"error: {name}: {verdict['reason'] or verdict['theorem']}")

    plain, write, check = map(seconds, (solving, writing, verifying))
    peak = max(timing.peak_mb for timing in writing + verifying)
    size = sum(file.stat().st_size for file in folder.iterdir()) / 2**20
    shares = {
        "writing": write / (3 * plain + 4 * floor),
        "verifying": check / (20 * plain + 10 * floor),
        "memory": peak / MOST_MEMORY,
        "size": size / LARGEST_FOLDER,
    }
    missed = ", ".join(target for target, share in shares.items() if share > 1)
    evidence = json.loads((folder / "claim.json").read_text())["evidence"]
    figures = plain, write, shares["writing"], check, shares["verifying"]
    return [
        *(name, str(verdict["moves"] or verdict["status"]), evidence or "none"),
        *(f"{figure:.2f}" for figure in figures),
        *(f"{peak:.0f}", f"{size:.1f}", f"**missed: {missed}**" if missed else "met"),
    ]


def show(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", default=COURSES, metavar="COURSE", help="FAMILY-SIZE, or any course")
    add("--seed", type=int, default=4, help="of the families (default: 4)")
    add("--repeats", type=int, default=3, help="take the median of so many (default: 3)")
    add("--evidence", default="auto", choices=["auto", "layers", "lrat"])
    add("--map3", type=Path, default=MAP3, help="the picture from ilyapopov/car-race")
    add("--timeout", type=float, default=120, help="seconds for each run (default: 120)")
    arguments = parser.parse_args()
    if min(arguments.repeats, arguments.timeout) <= 0:
        parser.error("--repeats and --timeout must be above 0")
    floor = seconds([run(arguments.timeout, "solve", "paper") for _ in range(5)])
    show(HEADINGS)
    show(["---"] * len(HEADINGS))
    for name in arguments.only:
        if name == "map3" and not arguments.map3.exists():
            print(f"map3 is left out: there is no {arguments.map3}", file=sys.stderr)
            continue
        with TemporaryDirectory() as place:
            show(row(name, floor, Path(place), arguments))
    print(f"\nF is {floor:.2f} s. Whole processes, median of {arguments.repeats}, ", end="")
    print(f"seed {arguments.seed}, on {describe(hardware())}.")


if __name__ == "__main__":
    main()
