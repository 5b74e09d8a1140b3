"""Checking the proof of a lower bound: its cuts, its formula and the refutation."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from vectorrally._engines.cegar.facts import Facts
from vectorrally._errors import InputError
from vectorrally._fields import at, items, table
from vectorrally._game.rules.referee import Referee
from vectorrally._proofs.check import folder
from vectorrally._proofs.check.formula import BoundFormula, BoxCut, Clause
from vectorrally._proofs.check.lrat import check_refutation


def check_bound(directory: Path, referee: Referee, k: int) -> None:
    """Raises InputError unless the files prove that no race has 1 to k moves."""
    facts = Facts(referee)
    with at(folder.CUTS):
        cuts = list(_sound_cuts(directory / folder.CUTS, facts))
    with at(folder.FORMULA):
        clauses = _matching_clauses(directory / folder.FORMULA, sized_formula(facts, k, cuts), cuts)
    with at(folder.PROOF):
        check_refutation(clauses, folder.read_lines(directory / folder.PROOF))


def sized_formula(facts: Facts, k: int, cuts: list[BoxCut]) -> BoundFormula:
    if k > folder.MAX_MOVES or len(cuts) > folder.MAX_CUTS:
        raise InputError(f"the limits are {folder.MAX_MOVES:,} moves and {folder.MAX_CUTS:,} cuts")
    formula = BoundFormula(facts, k)
    if (size := formula.size(len(cuts))) > folder.MAX_CLAUSES:
        raise InputError(f"about {size:,} clauses are over the limit of {folder.MAX_CLAUSES:,}")
    return formula


def _sound_cuts(file: Path, facts: Facts) -> Iterator[BoxCut]:
    entries = table(folder.read_json(file), ("format", "cuts"))
    for index, entry in enumerate(items(entries.get("cuts"), folder.MAX_CUTS)):
        with at(f"cuts[{index}]"):
            box, fact, value, reason = cut = folder.read_cut(entry, facts)
            if facts.reason(box, fact, value) != reason:
                raise InputError(
                    f"unsound on this course and its rules: '{reason}' does not show that {fact} "
                    f"is {str(value).lower()} for every move from x in {list(box.x)}, y in "
                    f"{list(box.y)} to x in {list(box.end_x)}, y in {list(box.end_y)}"
                )
        yield cut


def _matching_clauses(file: Path, formula: BoundFormula, cuts: list[BoxCut]) -> list[Clause]:
    """The rebuilt formula. The stored one is only compared, for those who take it elsewhere."""
    lines = (line for line in folder.read_lines(file) if not line.startswith(b"c") and line.strip())
    header = next(lines, b"")
    clauses: list[Clause] = []
    for clause, line in zip_longest(formula.clauses(cuts), lines):
        if clause is None:
            raise InputError(f"has an extra clause, after the {len(clauses):,} of the course")
        clauses.append(clause)
        if line is None or line.split() != folder.dimacs_line(clause).split():
            raise InputError(
                f"is not the formula of this course, its rules and {len(formula.moments) - 1} "
                f"moves: clause {len(clauses):,} is {'extra or altered' if line else 'missing'}"
            )
    if header.split() != (expected := f"p cnf {formula.variables} {len(clauses)}").encode().split():
        raise InputError(f"its header is not '{expected}'")
    return clauses
