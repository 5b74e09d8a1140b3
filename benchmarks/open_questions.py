"""Settle courses with no published answer, and print Markdown.

ct-2015 is a puzzle from c't 23/2015. A351041 and A351042 are OEIS sequences by Pontus von
Brömssen: the fewest moves for a lap round a disc of radius n, on a plane with no edge.

Exits 1 at the first answer that is not settled or, with --certify, not verified.
"""

import argparse
import sys
from itertools import count
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from vectorrally import Course, Result, load, solve, verify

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


def term(sequence: str, radius: int, arguments: argparse.Namespace) -> list[object]:
    """A lap is found within modest bounds, and one move fewer is refuted without them."""
    course = load(f"circle-{radius}{SUFFIXES[sequence]}")
    found = solve(course, **options(arguments))
    if found.path is None:
        sys.exit(f"error: {course.name}: no lap was found: {found.reason}")
    wide = without_an_edge(course, radius, found.moves - 1)
    proved, certificate = settled(wide, arguments, resume=found.path)
    row = [radius, proved.moves, wide.bounds.x2]
    if sequence == "A351041":
        row.append("yes" if proved.moves == conjecture(radius) else "**no**")
    return row + [certificate] * arguments.certify


def options(arguments: argparse.Namespace) -> dict[str, object]:
    return {
        name: getattr(arguments, name) for name in ("solver", "timeout", "memory_limit", "jobs")
    }


def settled(course: Course, arguments: argparse.Namespace, **more: object) -> tuple[Result, str]:
    """The minimum, and a phrase about its certificate. Exits if either is not to be had."""
    with TemporaryDirectory() as folder:
        wanted = folder if arguments.certify else None
        result = solve(course, certificate=wanted, **options(arguments), **more)
        if result.status != "optimal":
            sys.exit(f"error: {course.name} was not settled: {result.reason}")
        if not wanted:
            return result, "none"
        if not result.certificate:
            sys.exit(f"error: {course.name}: {result.warnings[-1]}")
        limits = {"timeout": arguments.timeout, "memory_limit": arguments.memory_limit}
        verdict = verify(folder, course, **limits)
        if (verdict.status, verdict.moves) != ("optimal", result.moves):
            sys.exit(f"error: {course.name}: {verdict}")
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
    return result, f"verified, {size / 2**20:.1f} MB"


def print_puzzle(arguments: argparse.Namespace) -> None:
    result, certificate = settled(load(PUZZLE), arguments)
    print(result, f"Path: {result.path}", f"Bound by {result.bound_by}.", sep="\n")
    print(f"Certificate: {certificate}.\n", flush=True)


def print_sequence(sequence: str, arguments: argparse.Namespace) -> None:
    headings = ["n", sequence, "edge", *["fits the conjecture"] * (sequence == "A351041")]
    headings += ["certificate"] * arguments.certify
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for radius in range(arguments.radii[0], arguments.radii[1] + 1):
        print(f"| {' | '.join(map(str, term(sequence, radius, arguments)))} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("questions", nargs="+", choices=["ct-2015", *SUFFIXES])
    add("--radii", type=int, nargs=2, default=[1, 100], metavar=("FIRST", "LAST"))
    add("--solver", default="auto")
    add("--timeout", type=float, default=600, help="seconds for each step (default: 600)")
    add("--memory-limit", type=int, default=8192, help="MB for each step (default: 8192)")
    add("--jobs", type=int, help="cores to use (default: all)")
    add("--certify", action="store_true", help="also write and verify a certificate")
    arguments = parser.parse_args()
    for question in arguments.questions:
        if question in SUFFIXES:
            print_sequence(question, arguments)
        else:
            print_puzzle(arguments)


if __name__ == "__main__":
    main()
