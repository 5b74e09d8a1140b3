"""The checker for a whole transition system: shortest runs by unrolling, and "never" by induction.

A model may offer hints, and none is believed. Guessed invariants and guessed lower bounds count
once the solver finds them inductive. A known run has been replayed, like any other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from pysmt.typing import REAL

from vectorrally._core.backends import SmtSolver
from vectorrally._core.checker import Checker, Effort, Refuted, Reply, Run, Witness
from vectorrally._core.induction import Induction, Tails, by_induction
from vectorrally._core.invariants import proved, strengthened
from vectorrally._core.refinement import Refinement, Refiner
from vectorrally._core.smt import SmtRelaxation
from vectorrally._core.system import Term, TransitionSystem


@dataclass(frozen=True)
class Problem(Generic[Witness]):
    system: TransitionSystem
    refiner: Refiner[Witness]
    logic: str
    guesses: Sequence[Term] = ()
    scaffold: Sequence[Term] = ()  # guesses too large to repeat at every step of an unrolling
    run: Run[Witness] | None = None
    counter: Term | None = None  # from `add_counter`; lower bounds are stated with it
    lower_bounds: Sequence[int] = ()


def add_counter(system: TransitionSystem, name: str) -> Term:
    """A new state variable that is the number of steps taken."""
    terms, counter = system.environment.formula_manager, system.state(name, REAL)
    system.start(terms.Equals(counter, terms.Real(0)))
    system.step(terms.Equals(system.next(counter), terms.Plus(counter, terms.Real(1))))
    return counter


def prover(
    problem: Problem[Witness],
    new_solver: Callable[[], SmtSolver],
    *,
    fresh: bool = False,
    last_bound: int | None = None,
) -> Checker[Witness]:
    search = _HintedSearch(problem, new_solver, fresh)
    if problem.run:
        return search
    return Induction(search, Tails(problem.system, search.invariants, new_solver), last_bound)


class _HintedSearch(Generic[Witness]):
    """Answers from the hints that hold, and unrolls the system only where they say nothing."""

    def __init__(
        self, problem: Problem[Witness], new_solver: Callable[[], SmtSolver], fresh: bool
    ) -> None:
        self.problem, self.new_solver, self.fresh = problem, new_solver, fresh
        self.effort = Effort()
        terms = problem.system.environment.formula_manager
        never = terms.Not(terms.And(problem.system.goal))
        not_before = {
            terms.Or(never, terms.GE(problem.counter, terms.Real(bound))): bound
            for bound in problem.lower_bounds
        }
        guesses = [*problem.guesses, *problem.scaffold, *not_before]
        if not problem.run:
            guesses.append(never)
        with self.effort.timing("solve_seconds"):
            truths = proved(problem.system, list(dict.fromkeys(guesses)), new_solver)
        self.proof = by_induction(1, len(truths) - 1) if never in truths else None
        self.invariants = [truth for truth in truths if truth not in problem.scaffold]
        self.lower_bound = max((not_before.get(truth, 0) for truth in truths), default=0)

    def check(self, k: int) -> Reply[Witness]:
        if self.proof:
            return self.proof
        if (run := self.problem.run) and run.steps <= k:
            return run
        return Refuted(self.lower_bound) if k < self.lower_bound else self._unrolled.check(k)

    @cached_property
    def _unrolled(self) -> Checker[Witness]:
        system = strengthened(self.problem.system, self.invariants)
        relaxation = SmtRelaxation(system, self.new_solver, fresh=self.fresh)
        relaxation.effort = self.effort
        return Refinement(relaxation, self.problem.refiner)
