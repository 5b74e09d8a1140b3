"""The pedestrian in a 20 × 20 city, corner to corner, beside route enumeration.

Both sides run as whole processes on the same files, and must give the same answer. The peer is
tests/support/city_reference.py: breadth-first in Python integers, with duplicate states merged.

    python benchmarks/city.py [--solver cvc5] [--seeds 3] [--repeats 3]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter, sleep

import psutil

from vectorrally.city import City

PEER = Path(__file__).parents[1] / "tests" / "support" / "city_reference.py"
SIDE, MAX_MOVES = 20, 120
LATE_RATES = {"on_time": "1/16", "late": "1/4"}
CASES = {
    "ample w_dist": {"weights": {"dist": 20}},
    "scarce w_dist": {"weights": {"dist": 7}},
    "late rates": {"weights": {"dist": 4}, "dist_rate": LATE_RATES},
    "late rates, cap": {"weights": {"dist": 4}, "dist_rate": LATE_RATES, "max_weight": 9},
}


def random_city(seed: int, keys: dict) -> City:
    """Each direction of each street has a whole attractiveness from -8 to 8."""
    draw, corners = random.Random(seed), list(product(range(SIDE), repeat=2))
    streets = {
        ((i, j), end): draw.randint(-8, 8)
        for i, j in corners
        for end in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1))
        if min(end) >= 0 and max(end) < SIDE
    }
    return City(
        size=[SIDE, SIDE],
        delta=1,
        velocity=1,
        start=corners[0],
        goal=corners[-1],
        deadline=2 * SIDE,
        lateness_factor="1/2",
        streets=streets,
        **keys,
    )


def timed(command: list[str]) -> tuple[float, object]:
    began = perf_counter()
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    return perf_counter() - began, json.loads(finished.stdout)


def peak_megabytes(command: list[str]) -> float:
    """The most memory that the process and its children held together, sampled in a run of its own.

    Pages that a forked child shares with its parent count once, where the system can tell.
    """
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        try:
            family = [p.memory_full_info() for p in (process, *process.children(recursive=True))]
            peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in family))
        except psutil.Error:
            continue  # one of them has just ended
        sleep(0.005)
    return peak / 2**20


def measure(command: list[str], repeats: int) -> tuple[float, float, object]:
    runs = [timed(command) for _ in range(repeats)]
    return median(seconds for seconds, _ in runs), peak_megabytes(command), runs[0][1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--solver", default="z3")
    parser.add_argument("--seeds", type=int, default=3, help="cities for each case")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs; the median counts")
    parser.add_argument("--timeout", default="120", help="seconds for each of our runs")
    arguments = parser.parse_args()
    print(
        "| case | seed | streets | ours, s | enumeration, s | ratio | ours, MB | enumeration, MB |"
    )
    print("|---" * 8 + "|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        file = os.path.join(folder, "city.json")
        ours = [sys.executable, "-m", "vectorrally", "city", file, "--json"]
        ours += ["--solver", arguments.solver, "--timeout", arguments.timeout]
        ours += ["--max-moves", str(MAX_MOVES)]
        peer = [sys.executable, str(PEER), file, "arrive", str(MAX_MOVES)]
        for (case, keys), seed in product(CASES.items(), range(arguments.seeds)):
            Path(file).write_text(json.dumps(random_city(seed, keys).to_data()))
            seconds, memory, result = measure(ours, arguments.repeats)
            peer_seconds, peer_memory, expected = measure(peer, arguments.repeats)
            answer = {"optimal": result["moves"], "unreachable": "never"}.get(result["status"])
            if None not in (answer, expected) and answer != expected:
                sys.exit(f"{case}, seed {seed}: we answer {answer}, and enumeration {expected}")
            ratios.append(seconds / peer_seconds)
            print(
                f"| {case} | {seed} | {answer or result['status']} | {seconds:.2f} "
                f"| {peer_seconds:.2f} | {ratios[-1]:.2f} | {memory:.0f} | {peer_memory:.0f} |",
                flush=True,
            )
    print(f"\nOur time over enumeration's, geometric mean: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
