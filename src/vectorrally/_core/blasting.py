"""A transition system over Booleans and bit-vectors, unrolled as CNF.

One step is turned into gates once, and then renumbered for each time. The variables are: `TRUE`;
for each time, the bits of its state and of the inputs that leave it; and then the gates.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from pysmt import operators

from vectorrally._core.circuit import TRUE, Circuit, Word
from vectorrally._core.system import Term, TransitionSystem
from vectorrally._core.terms import subterms

_CLAUSES_PER_BIT = {  # roughly
    operators.BV_ADD: 14,
    operators.BV_SUB: 14,
    operators.EQUALS: 5,
    operators.ITE: 4,
    operators.BV_SLE: 3,
}


class Blaster:
    def __init__(self, system: TransitionSystem) -> None:
        self.system = system
        self.symbols = system.states | system.inputs
        ends = list(accumulate(map(_width, self.symbols.values()), initial=TRUE + 1))
        self._bits = dict(zip(self.symbols, map(range, ends, ends[1:]), strict=False))
        self._done = ends[-1]  # the goal has been reached by this time
        self._stride = self._done - TRUE

    def word(self, name: str, time: int) -> Word:
        """The variables that hold a state variable or an input, lowest bit first."""
        return [bit + time * self._stride for bit in self._bits[name]]

    def done(self, time: int) -> int:
        return self._done + time * self._stride

    def clauses_per_step(self) -> int:
        """An estimate, which takes no gate to be built."""
        return sum(map(_cost, subterms(self.system.transition)))

    def unroll(self, steps: int) -> Iterator[NDArray[np.int64]]:
        """Clauses, each ending with 0, that say the goal is reached within so many steps."""
        system, over = self.system, -TRUE if self.system.can_wait else self._done
        start = self._circuit(system.initial, -TRUE)
        step = self._circuit(system.transition, over)
        first_goal = self._circuit(system.goal, -self._done)
        later_goal = self._circuit(list(map(system.next, system.goal)), -self.done(1), over)
        placed = [(start, 0), (first_goal, 0)]
        placed += [(circuit, time) for time in range(steps) for circuit in (step, later_goal)]
        inputs, used = self.done(1), self.done(steps)
        for circuit, time in placed:
            literals = np.asarray(circuit.literals, dtype=np.int64)
            size = np.abs(literals)
            shift = np.where(size > inputs, used - inputs, (size > TRUE) * time * self._stride)
            yield literals + np.sign(literals) * shift
            used += circuit.variables - inputs
        yield np.array([TRUE, 0, self.done(steps), 0])

    def _circuit(self, conditions: Sequence[Term], *unless: int) -> Circuit:
        """The conditions, over the times 0 and 1."""
        circuit = Circuit(self.done(1))
        words = {term: self.word(name, 0) for name, term in self.symbols.items()}
        words |= {self.system.next(t): self.word(n, 1) for n, t in self.system.states.items()}
        blast(circuit, conditions, words)
        for condition in conditions:
            circuit.require(*unless, *words[condition])
        return circuit


def blast(circuit: Circuit, terms: Sequence[Term], words: dict[Term, Word]) -> None:
    """Adds the word of every subterm to `words`, which must hold those of the symbols."""
    for term in subterms(terms):
        if not term.is_symbol():
            words[term] = _blast(circuit, term, [words[part] for part in term.args()])


def _blast(circuit: Circuit, term: Term, parts: list[Word]) -> Word:
    match term.node_type():
        case operators.BOOL_CONSTANT | operators.BV_CONSTANT:
            value = term.constant_value()
            return [TRUE if value >> place & 1 else -TRUE for place in range(_width(term))]
        case operators.NOT:
            return [-parts[0][0]]
        case operators.AND:
            return [circuit.all_of(bit for (bit,) in parts)]
        case operators.OR:
            return [circuit.any_of(bit for (bit,) in parts)]
        case operators.IMPLIES:
            return [circuit.any_of([-parts[0][0], parts[1][0]])]
        case operators.IFF | operators.EQUALS:
            return [circuit.equal(*parts)]
        case operators.ITE:
            return [circuit.choice(parts[0][0], a, b) for a, b in zip(*parts[1:], strict=True)]
        case operators.BV_SLE:
            return [circuit.at_most(*parts)]
        case operators.BV_ADD:
            return circuit.add(parts[0], parts[1])
        case operators.BV_SUB:
            return circuit.subtract(*parts)
        case operators.BV_MUL:
            return circuit.multiply(*parts)
        case operators.BV_SEXT:
            return [*parts[0], *[parts[0][-1]] * term.bv_extend_step()]
        case operators.BV_EXTRACT:
            return parts[0][term.bv_extract_start() : term.bv_extract_end() + 1]
    raise NotImplementedError(f"no circuit for {operators.op_to_str(term.node_type())}")


def _cost(term: Term) -> int:
    if term.is_bv_mul():
        factor, width = term.arg(0), _width(term)
        rows = factor.constant_value().bit_count() - 1 if factor.is_constant() else width
        return int(8 * width * rows)
    if term.node_type() in _CLAUSES_PER_BIT:
        return _CLAUSES_PER_BIT[term.node_type()] * _width(term.args()[-1])
    return len(term.args()) + 1 if term.is_and() or term.is_or() else 0


def _width(term: Term) -> int:
    sort = term.get_type()
    return int(sort.width) if sort.is_bv_type() else 1
