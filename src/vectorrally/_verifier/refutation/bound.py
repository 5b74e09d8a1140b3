"""Checking the LRAT proof of a lower bound: its cuts, its formula and the refutation."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from vectorrally._errors import InputError
from vectorrally._fields import at, items, table
from vectorrally._game.rules.referee import Referee
from vectorrally._verifier import folder
from vectorrally._verifier.refutation.cuts import BoxCut, CutChecker
from vectorrally._verifier.refutation.formula import BoundFormula, Clause
from vectorrally._verifier.refutation.lrat import check_refutation

MAX_MOVES, MAX_CUTS, MAX_CLAUSES = 20_000, 200_000, 40_000_000


def check_bound(directory: Path, referee: Referee, k: int, say: folder.Say) -> None:
    """Raises InputError unless the files prove that no race has 1 to k moves."""
    checker, cuts = CutChecker(referee), []
    with at(folder.CUTS):
        stored = table(folder.read_json(directory / folder.CUTS), ("format", "cuts"))
        for index, entry in enumerate(entries := items(stored.get("cuts"), MAX_CUTS)):
            say(f"{folder.CUTS}: {index / len(entries):.0%}")
            with at(f"cuts[{index}]"):
                cuts.append(checker.read(entry))
    with at(folder.FORMULA):
        lines = folder.read_lines(directory / folder.FORMULA, say)
        clauses = _matching_clauses(lines, sized_formula(checker, k, cuts), cuts)
    with at(folder.PROOF):
        check_refutation(clauses, folder.read_lines(directory / folder.PROOF, say))


def sized_formula(checker: CutChecker, k: int, cuts: list[BoxCut]) -> BoundFormula:
    """Raises InputError, before any clause is made, if the formula is over the limits."""
    if k > MAX_MOVES or len(cuts) > MAX_CUTS:
        raise InputError(f"too large: the limits are {MAX_MOVES:,} moves and {MAX_CUTS:,} cuts")
    formula = BoundFormula(checker, k)
    if (size := formula.size(len(cuts))) > MAX_CLAUSES:
        raise InputError(f"about {size:,} clauses are over the limit of {MAX_CLAUSES:,}")
    return formula


def _matching_clauses(
    file: Iterator[bytes], formula: BoundFormula, cuts: list[BoxCut]
) -> list[Clause]:
    """The rebuilt formula. The stored one is only compared, for those who take it elsewhere."""
    lines = (line for line in file if not line.startswith(b"c") and line.strip())
    header = next(lines, b"")
    clauses: list[Clause] = []
    for clause, line in zip_longest(formula.clauses(cuts), lines):
        if clause is None:
            raise InputError(f"has an extra clause, after the {len(clauses):,} of the course")
        clauses.append(clause)
        if line is None or line.split() != [b"%d" % n for n in (*clause, 0)]:
            raise InputError(
                f"is not the formula of this course, its rules and {len(formula.moments) - 1} "
                f"moves: clause {len(clauses):,} is {'extra or altered' if line else 'missing'}"
            )
    if header.split() != (expected := f"p cnf {formula.variables} {len(clauses)}").encode().split():
        raise InputError(f"its header is not '{expected}'")
    return clauses
