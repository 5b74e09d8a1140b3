"""Proofs of "never", by k-induction.

The last d steps of a shortest run to the goal form a *tail*: its states all differ, satisfy every
invariant, and only its last is a goal. If there is no tail of d steps, and no run of fewer than d
steps, there is no run at all. A tail is unrolled backwards from the goal, so no state is ever
asked for a successor that it may not have.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from time import perf_counter
from typing import Generic

from vectorrally._core.backends import SmtSolver
from vectorrally._core.checker import Checker, Refuted, Reply, Unreachable, Witness
from vectorrally._core.invariants import strengthened
from vectorrally._core.refinement import Value
from vectorrally._core.system import Term, TransitionSystem
from vectorrally._core.unroller import Unroller, at_time, conjunction
from vectorrally._failures import GaveUpError

_SHARE = 1 / 4  # of the time spent searching that may go to proving


def by_induction(depth: int, invariants: int) -> Unreachable:
    noun = "invariant" if invariants == 1 else "invariants"
    helped = f" with {invariants} checked {noun}" if invariants else ""
    return Unreachable(f"proved by {depth}-induction{helped}")


class Tails:
    """The step case. Time runs backwards here: the goal is at time 0."""

    def __init__(
        self,
        system: TransitionSystem,
        invariants: Sequence[Term],
        new_solver: Callable[[], SmtSolver],
    ) -> None:
        self.system, self.invariants, self.new_solver = system, invariants, new_solver
        self.depth = 0

    @cached_property
    def unroller(self) -> Unroller:
        return Unroller(strengthened(self.system, self.invariants))

    @cached_property
    def solver(self) -> SmtSolver:
        unroller, solver = self.unroller, self.new_solver()
        last = conjunction(map(unroller.template, (*self.system.goal, *self.invariants))).format(0)
        solver.send(f"(set-logic {unroller.logic()})\n{unroller.declare(0)}(assert {last})\n")
        return solver

    @cached_property
    def step(self) -> str:
        """The template of a step that leaves a state which is no goal."""
        template = self.unroller.template
        short = f"(not {conjunction(map(template, self.system.goal))})"
        conditions = (*map(template, self.unroller.system.transition), short)
        return "".join(f"(assert {condition})\n" for condition in conditions)

    def exist(self, depth: int) -> bool:
        """Whether a tail has this many steps. The depth must not fall from one call to the next."""
        for time in range(self.depth + 1, depth + 1):
            self.solver.send(self.unroller.declare(time) + self.step.format(time, time - 1))
        self.depth = depth
        # Saying at once that all states differ takes depth² clauses, and few are ever needed.
        while self.solver.check([]):
            if not (repeats := self._repeats()):
                return True
            self.solver.send("".join(self._differ(*times) for times in repeats))
        return False

    def _repeats(self) -> list[tuple[int, int]]:
        """Pairs of times at which the model's states are the same."""
        names, times = self.system.states, range(self.depth + 1)
        values = iter(self.solver.values([at_time(name, time) for time in times for name in names]))
        seen: dict[tuple[Value, ...], int] = {}
        firsts = [seen.setdefault(tuple(next(values) for _ in names), time) for time in times]
        return [(first, time) for time, first in enumerate(firsts) if first != time]

    def _differ(self, first: int, second: int) -> str:
        same = (f"(= {at_time(n, first)} {at_time(n, second)})" for n in self.system.states)
        return f"(assert (not {conjunction(same)}))\n"


class Induction(Generic[Witness]):
    """A checker that looks for a proof whenever `base` refutes a bound.

    A proof at one depth is a proof at every greater depth. So the depth doubles, and waits while
    proving has had its share of time; but at `last_bound` the deepest proof is always tried.
    """

    def __init__(self, base: Checker[Witness], tails: Tails, last_bound: int | None = None) -> None:
        self.base, self.tails, self.last_bound = base, tails, last_bound
        self.effort = base.effort
        self.credit = 0.0  # seconds that proving may still take
        self.hopeless = False

    def check(self, k: int) -> Reply[Witness]:
        began = perf_counter()
        answer = self.base.check(k)
        self.credit += (perf_counter() - began) * _SHARE
        if not isinstance(answer, Refuted) or self.hopeless:
            return answer
        if self.last_bound is not None and answer.lower_bound > self.last_bound:
            depth, due = max(self.last_bound + 1, self.tails.depth), True
        else:
            depth, due = max(1, 2 * self.tails.depth), self.credit >= 0
        return (self._proof(depth) if due and depth <= answer.lower_bound else None) or answer

    def _proof(self, depth: int) -> Unreachable | None:
        began = perf_counter()
        try:
            if not self.tails.exist(depth):
                return by_induction(depth, len(self.tails.invariants))
        except GaveUpError:
            self.hopeless = True  # the search itself can still go on
        finally:
            self.credit -= perf_counter() - began
            self.effort.solve_seconds += perf_counter() - began
        return None
