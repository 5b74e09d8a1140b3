"""Making the proof of a lower bound: learning cuts, then refuting the formula once more, afresh."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from vectorrally._backends.sat_solver import PySat
from vectorrally._core.checker import Effort
from vectorrally._core.cuts import Cut
from vectorrally._core.refinement import State
from vectorrally._engines.cegar.facts import Facts
from vectorrally._proofs.check.bound import sized_formula
from vectorrally._proofs.check.formula import TRUE, BoundFormula, BoxCut


class FrozenRelaxation:
    """The certificate's own formula for one bound, in a solver that takes cuts as they come."""

    def __init__(self, facts: Facts, k: int) -> None:
        self.facts, self.effort = facts, Effort()
        self.cuts: list[BoxCut] = []
        self.formula = sized_formula(facts, k, self.cuts)
        self.solver = PySat("cadical195", {})
        self.solver.add(self.formula.clauses(()))

    def add_cuts(self, cuts: Sequence[Cut]) -> None:
        boxed = [BoxCut(self.facts.box(cut), cut.fact, cut.value, cut.reason) for cut in cuts]
        self.cuts += boxed
        self.solver.add(self.formula.cut_clauses(boxed))

    def candidate(self, k: int) -> Sequence[State] | None:
        model = self.solver.check([])
        if model is None:
            return None
        true = {literal for literal in model if literal > 0}
        states: list[State] = []
        for numbers, flags, made in self.formula.moments:
            if made not in true:
                break
            values = {
                name: high - len(true.intersection(range(first, first + high - low)))
                for name, (low, high, first) in numbers.items()
            }
            states.append(values | {name: flag in true for name, flag in flags.items()})
        return states


def legend(formula: BoundFormula) -> Iterator[str]:
    """DIMACS comments that say what the variables mean."""
    yield f"Satisfied by any race of 1 to {len(formula.moments) - 1} moves. Format 1."
    yield f"Variables {TRUE} and {TRUE + 1} are true. From {formula.first_start}: one a start."
    yield "'x 3..9 from 50' says that variable 50 + i means x <= 3 + i."
    for time, (numbers, flags, made) in enumerate(formula.moments):
        ladders = (f"{name} {a}..{b} from {first}" for name, (a, b, first) in numbers.items())
        named = (f"{name} {flag}" for name, flag in flags.items())
        yield f"After move {time}: {', '.join([*ladders, *named])}, made {made}"


def trimmed(proof: BinaryIO) -> Iterator[bytes]:
    """The steps that the empty clause rests on, read again from the file to spare memory."""
    places, place = [], 0
    for line in proof:
        if b"d" not in line[:24]:
            places.append(place)
        place += len(line)
    needed: set[bytes] | None = None
    kept: list[int] = []
    for place in reversed(places):
        proof.seek(place)
        head, _, hints = proof.readline().partition(b" 0 ")
        number, _, literals = head.partition(b" ")
        if not literals:
            needed, kept = {number}, []
        if needed and number in needed:
            needed.update(hints.split())
            kept.append(place)
    for place in reversed(kept):
        proof.seek(place)
        yield proof.readline()
