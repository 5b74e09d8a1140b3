"""Time `values` and `review` beside `solve` on rings, as whole commands, and print a table.

The game under review is a seeded amateur's: one move in three is any that can still win. Exits 1
if the three commands disagree on the minimum.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from vectorrally import Course, values
from vectorrally._bench.run.machine import describe, hardware
from vectorrally._bench.suite.families import family_course
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._game.rules.replay import Position, judge

MOST_TIMES_SOLVE = 5
TOO_LARGE = 10_000  # the side of a ring whose table fits no machine


def amateurs_game(course: Course, chance: Random) -> list[tuple[int, int]]:
    table, referee = values(course), Referee.of(course)
    position, path = Position(course.start[0], (0, 0), Progress(), 0), [course.start[0]]
    while True:
        (x, y), (vx, vy) = position.point, position.speed
        onward = []
        for end in [(x + vx + ax, y + vy + ay) for ax in (-1, 0, 1) for ay in (-1, 0, 1)]:
            move = judge(referee, position, end)
            if move.wins:
                return [*path, end]
            after = move.position
            left = table.moves_left(*end, *after.speed, laps=after.progress.laps)
            if left and not move.fault:
                onward.append((left, after))
        _, position = chance.choice(onward) if chance.random() < 1 / 3 else min(onward)
        path.append(position.point)


def timed(*arguments: object) -> tuple[float, dict]:
    command = [sys.executable, "-m", "vectorrally", *map(str, arguments), "--json"]
    began = perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return perf_counter() - began, json.loads(done.stdout)


def compare(course: Course, seed: int, repeats: int, folder: Path) -> bool:
    """Prints a row, and says whether the commands agree."""
    file, game = folder / "course.json", folder / "game.json"
    file.write_text(json.dumps(course.to_data()))
    game.write_text(json.dumps(amateurs_game(course, Random(seed))))
    lines = [("solve", file), ("values", file, "-o", folder / "table.csv"), ("review", file, game)]
    rounds = [[timed(*line) for line in lines] for _ in range(repeats)]
    solving, *others = (median(taken for taken, _ in runs) for runs in zip(*rounds, strict=True))
    solved, table, reviewed = (answer for _, answer in rounds[0])
    verdict = "met" if max(others) <= MOST_TIMES_SOLVE * solving else "missed"
    cells = [course.name, solved["moves"], f"{table['states']:,}", len(reviewed["lost"])]
    cells += [f"{solving:.2f}", *(f"{taken:.2f} ({taken / solving:.1f}×)" for taken in others)]
    print(f"| {' | '.join(map(str, cells))} | {verdict} |", flush=True)
    return solved["moves"] == table["optimum"] == reviewed["optimum"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", type=int, nargs="+", metavar="SIDE", default=[100], help="rings (default: 100)")
    add("--seed", type=int, nargs="+", default=[11, 12, 13])
    add("--repeats", type=int, default=5, help="the median is shown (default: 5)")
    arguments = parser.parse_args()

    print("| course | moves | states | lost moves | solve (s) | values (s) | review (s) ", end="")
    print(f"| at most {MOST_TIMES_SOLVE}× |\n{'|---' * 8}|", flush=True)
    with TemporaryDirectory() as folder:
        agreed = [
            compare(family_course("ring", side, seed), seed, arguments.repeats, Path(folder))
            for side in arguments.only
            for seed in arguments.seed
        ]
        vast = family_course("ring", TOO_LARGE, arguments.seed[0])
        (file := Path(folder) / "vast.json").write_text(json.dumps(vast.to_data()))
        seconds, refused = timed("values", file, "--timeout", 60)
    print(f"\n`values` on {vast.name} ends after {seconds:.2f} s: {refused['reason']}.")
    print(f"Medians of {arguments.repeats}, on {describe(hardware())}.")
    if not all(agreed):
        print("WRONG: the commands disagree on a minimum")
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main())
