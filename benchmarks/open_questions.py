"""Settle courses with no published answer, and print Markdown.

ct-2015 is a puzzle from c't 23/2015. A351041 and A351042 are OEIS sequences by Pontus von
Brömssen: the fewest moves for a lap round a disc of radius n, on a plane with no edge.
"""

import argparse
import sys
from itertools import count
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from vectorrally import Course, load, solve, verify

PUZZLE = Path(__file__).resolve().parents[1] / "tests" / "cases" / "ct-2015.json"
SUFFIXES = {"A351041": "", "A351042": "-diamond"}


def triangle(n: int) -> int:
    return n * (n + 1) // 2


def rest_to_rest(distance: int) -> int:
    """ceil(2·sqrt(distance))"""
    return isqrt(4 * distance - 1) + 1


def conjecture(n: int) -> int:
    """The formula conjectured for A351041."""
    t = next(t for t in count() if triangle(t) >= n)
    return rest_to_rest(n) + rest_to_rest(2 * n) + t + (triangle(t) == n)


def reach_of_a_lap(radius: int, moves: int) -> int:
    """No lap of at most this many moves has a coordinate beyond this, on a plane with no edge.

    Along one axis, j moves that begin at rest and end at a turning point have the speeds
    1, 2, ..., 2, 1 at most, and so cover at most (j + 1)² / 4. That bounds y, which starts at 0,
    turns, and ends within one move of 0. It also bounds x until its leftmost point, which is at
    least 2·radius from the start, and so takes j ≥ ceil(2·sqrt(2·radius)) − 1 moves to reach. The
    other moves - j begin as if from rest, end at or beyond x = radius, and cover at most a
    triangular number.
    """
    return max((moves + 1) ** 2 // 4, triangle(max(moves + 1 - rest_to_rest(2 * radius), 0)))


def without_an_edge(course: Course, radius: int, moves: int) -> Course:
    """The circuit with bounds, starts and gate so wide that no lap of these moves can notice."""
    edge = max(reach_of_a_lap(radius, moves), course.bounds.x2)
    return course.replace(
        bounds=[-edge, -edge, edge, edge],
        start=[[x, 0] for x in range(radius, edge + 1)],
        lap={"gate": [[radius, 0], [edge, 0]]},
    )


def term(sequence: str, radius: int, arguments: argparse.Namespace) -> list[object] | None:
    """A lap is found within modest bounds, and one move fewer is refuted without them."""
    limits = {"solver": arguments.solver, "timeout": arguments.timeout}
    limits["memory_limit"] = arguments.memory_limit
    course = load(f"circle-{radius}{SUFFIXES[sequence]}")
    found = solve(course, **limits)
    if found.path is None:
        return None
    wide = without_an_edge(course, radius, found.moves - 1)
    proved = solve(wide, resume=found.path, **limits)
    if proved.status != "optimal":
        return None
    row = [radius, proved.moves, wide.bounds.x2]
    if sequence == "A351041":
        row.append("yes" if proved.moves == conjecture(radius) else "**no**")
    return [*row, certified(wide, proved, arguments)] if arguments.certify else row


def certified(course: Course, result: object, arguments: argparse.Namespace) -> str:
    with TemporaryDirectory() as folder:
        again = solve(course, resume=result, certificate=folder, timeout=arguments.timeout)
        if again.certificate is None:
            return again.warnings[-1]
        verdict = verify(folder, course)
    return "verified" if verdict.accepted else f"**rejected: {verdict.reason}**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("question", choices=["ct-2015", *SUFFIXES])
    add("--radii", type=int, nargs=2, default=[1, 100], metavar=("FIRST", "LAST"))
    add("--solver", default="auto")
    add("--timeout", type=float, default=600, help="seconds for each solve (default: 600)")
    add("--memory-limit", type=int, default=8192, help="MB for each engine (default: 8192)")
    add("--certify", action="store_true", help="also write and verify a certificate")
    arguments = parser.parse_args()

    if arguments.question == "ct-2015":
        course = load(PUZZLE)
        result = solve(course, solver=arguments.solver, timeout=arguments.timeout)
        print(result, f"Path: {result.path}", f"Bound by {result.bound_by}.", sep="\n")
        if arguments.certify:
            print(f"Certificate: {certified(course, result, arguments)}")
        return
    headings = ["n", "a(n)", "edge", *["fits the conjecture"] * (arguments.question == "A351041")]
    headings += ["certificate"] * arguments.certify
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for radius in range(arguments.radii[0], arguments.radii[1] + 1):
        row = term(arguments.question, radius, arguments)
        if row is None:
            sys.exit(f"radius {radius} was not settled within the limits")
        print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main()
