"""Incremental solving on top of a SAT solver that answers only one question."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

Clauses = list[Sequence[int]]


class OneShot:
    """Keeps the clauses, and solves them anew for each question, with assumptions as units.

    A seed other than 0 shuffles the clauses, which varies the search of any solver.
    """

    def __init__(self, solve: Callable[[Clauses], Sequence[int] | None], seed: int) -> None:
        self.solve, self.seed = solve, seed
        self.clauses: Clauses = []

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.clauses += clauses

    def check(self, assumptions: Sequence[int]) -> Sequence[int] | None:
        clauses = self.clauses + [[literal] for literal in assumptions]
        if self.seed:
            Random(self.seed).shuffle(clauses)
        return self.solve(clauses)
