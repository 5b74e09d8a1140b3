"""Linear integer arithmetic, in which a product is written by cases on one of its factors.

This is linearisation by case splitting (Borralleras et al., 2009). It is exact, because the range
of every factor is known, and the cases cover it.
"""

from pysmt.shortcuts import LE, Int, Ite, Plus, Times

from vectorrally._core.system import Term
from vectorrally._engines.encodings.symbolic import Monomial, Theory, digits, term_of
from vectorrally._game.geometry.moves import Span

_MAX_CASES = 256  # a factor with more values is split by its binary digits


class Linear(Theory):
    def constant(self, value: int) -> Term:
        return Int(value)

    def product(self, factors: Monomial) -> Term:
        known = min(factors, key=lambda atom: atom.span[1] - atom.span[0])
        place, (low, high) = factors.index(known), known.span
        rest = self.term(self.monomial(factors[:place] + factors[place + 1 :]))
        if high - low < _MAX_CASES:
            return _cases(known.term, low, high, rest)
        powers = digits(self.monomial((known,)) - low, 1, high - low)
        shares = (Ite(term_of(fits), _times(power, rest), Int(0)) for power, fits in powers)
        return Plus(_times(low, rest), *shares)

    def total(self, terms: list[tuple[Term, int]], span: Span) -> Term:
        return Plus(_times(times, term) for term, times in terms)

    def choice(self, condition: Term, then: Term, otherwise: Term, span: Span) -> Term:
        return Ite(condition, then, otherwise)

    def at_most(self, term: Term, limit: int) -> Term:
        return LE(term, Int(limit))


def _cases(factor: Term, low: int, high: int, rest: Term) -> Term:
    """factor · rest, as a balanced tree of cases on a factor that lies from low to high."""
    if low == high:
        return _times(low, rest)
    middle = (low + high) // 2
    halves = _cases(factor, low, middle, rest), _cases(factor, middle + 1, high, rest)
    return Ite(LE(factor, Int(middle)), *halves)


def _times(coefficient: int, term: Term) -> Term:
    if coefficient == 0:
        return Int(0)
    if term.is_constant():
        return Int(coefficient * term.constant_value())
    return term if coefficient == 1 else Times(Int(coefficient), term)
