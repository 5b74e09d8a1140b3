"""A user's own system, whose runs are replayed by evaluating its terms exactly, with no solver."""

from collections.abc import Mapping, Sequence
from copy import copy
from fractions import Fraction

from pysmt import operators

from vectorrally._core.checker import Run
from vectorrally._core.cuts import Cut
from vectorrally._core.invariants import own_guesses, strengthened
from vectorrally._core.prover import Problem
from vectorrally._core.refinement import State, Value
from vectorrally._core.system import Term, TransitionSystem
from vectorrally._core.terms import subterms
from vectorrally._core.unroller import Unroller
from vectorrally._errors import InputError
from vectorrally._fields import at

_REFUSED = {
    operators.FORALL: "a quantifier",
    operators.EXISTS: "a quantifier",
    operators.FUNCTION: "an uninterpreted function",
    operators.DIV: "division, other than of a real by a constant",
    operators.POW: "a power; write it as a product",
}
Trajectory = tuple[tuple[State, ...], tuple[State, ...]]  # the states, and the inputs between them


def problem_of(
    system: TransitionSystem, goal: Sequence[Term], guesses: Sequence[Term]
) -> Problem[Trajectory]:
    """The question whether the system reaches its own goal and this one."""
    asked = with_goal(system, goal, guesses)
    logic = Unroller(strengthened(asked, guesses)).logic()
    return Problem(asked, Evaluator(asked), logic, [*guesses, *own_guesses(asked)])


def with_goal(
    system: TransitionSystem, goal: Sequence[Term], guesses: Sequence[Term] = ()
) -> TransitionSystem:
    """A copy that has this goal too. Raises InputError unless it and the guesses can be checked."""
    asked = copy(system)
    asked.goal = []
    with at("guesses"):
        asked.reach(*guesses)  # a guess must be what a goal must be: a condition on one state
    asked.goal = list(system.goal)
    asked.reach(*goal)
    if not asked.goal:
        raise InputError("there is no goal; pass one here, or to the system's reach")
    if not asked.states:
        raise InputError("the system has no state variable")
    _check_supported(asked, guesses)
    return asked


def _check_supported(system: TransitionSystem, guesses: Sequence[Term]) -> None:
    """Refuse what no single standard logic states, or what has no exact value."""
    variables = [*system.states.values(), *system.inputs.values()]
    conditions = [*system.initial, *system.transition, *system.goal, *guesses]
    kinds = set()
    for term in reversed(subterms([*variables, *conditions])):  # the outermost fault is named
        sort = system.environment.stc.get_type(term)
        if term.node_type() in _REFUSED:
            raise InputError(f"a system cannot use {_REFUSED[term.node_type()]}: {term!s:.100}")
        if sort.is_bv_type() or sort.is_int_type() or sort.is_real_type():
            kinds.add(sort.is_bv_type())
        elif not sort.is_bool_type():
            raise InputError(f"{term!s:.100} is of sort {sort}; use BOOL, INT, REAL or BVType")
    if len(kinds) > 1:
        raise InputError("a system cannot mix bit-vectors with integers or reals")


class Evaluator:
    """The refiner whose rules are the system's own terms. Its witness is (states, inputs)."""

    def __init__(self, system: TransitionSystem) -> None:
        self.system = system

    def seeds(self) -> Sequence[Cut]:
        return ()

    def replay(self, states: Sequence[State]) -> Run[Trajectory] | Sequence[Cut]:
        system = self.system
        known = [self._constants(state) for state in states]
        if not self._holds(system.initial, known[0]):
            return ()
        for steps, now in enumerate(known):
            if self._holds(system.goal, now):
                visited = [self._values(system.states, k) for k in known[: steps + 1]]
                chosen = [self._values(system.inputs, k) for k in known[:steps]]
                return Run(steps, (tuple(visited), tuple(chosen)))
            if steps + 1 < len(known):
                after = {then: known[steps + 1][v] for v, then in system.successors.items()}
                if not self._holds(system.transition, now | after):
                    break
        return ()

    def _holds(self, conditions: Sequence[Term], constants: dict[Term, Term]) -> bool:
        environment = self.system.environment
        whole = environment.formula_manager.And(conditions)
        ground = environment.substituter.substitute(whole, constants)
        return bool(environment.simplifier.simplify(ground).is_true())

    def _constants(self, state: State) -> dict[Term, Term]:
        variables = self.system.states | self.system.inputs
        return {term: self._constant(term, state[name]) for name, term in variables.items()}

    def _constant(self, variable: Term, value: Value) -> Term:
        terms, sort = self.system.environment.formula_manager, variable.symbol_type()
        if sort.is_bv_type():
            return terms.BV(int(value) % 2**sort.width, sort.width)
        if sort.is_real_type():
            return terms.Real(Fraction(value))
        return terms.Int(int(value)) if sort.is_int_type() else terms.Bool(bool(value))

    def _values(self, variables: Mapping[str, Term], constants: dict[Term, Term]) -> State:
        return {name: constants[term].constant_value() for name, term in variables.items()}
