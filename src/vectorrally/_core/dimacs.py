"""Clauses as DIMACS text."""

from collections.abc import Iterable, Iterator, Sequence
from io import StringIO


def dimacs_text(
    clauses: Iterable[Sequence[int]], comments: Iterable[str] = (), variables: int = 0
) -> str:
    """The header declares `variables`, or the highest that a clause uses if that is more."""
    body, count = StringIO(), 0
    for clause in clauses:
        body.write(f"{' '.join(map(str, (*clause, 0)))}\n")
        variables, count = max(variables, max(map(abs, clause), default=0)), count + 1
    header = [*(f"c {comment}\n" for comment in comments), f"p cnf {variables} {count}\n"]
    return "".join([*header, body.getvalue()])


def split_clauses(literals: Sequence[int]) -> Iterator[list[int]]:
    """The clauses in a flat list, where each ends with 0."""
    next_literal = iter(literals).__next__
    return (list(iter(next_literal, 0)) for _ in range(literals.count(0)))
