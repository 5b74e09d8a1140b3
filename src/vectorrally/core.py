"""The model checker itself, for transition systems of your own, stated in pysmt terms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vectorrally._core import evaluation
from vectorrally._core.refinement import State
from vectorrally._core.snapshot import OnProgress
from vectorrally._core.system import Term, TransitionSystem, fresh_symbols
from vectorrally._errors import InputError
from vectorrally._process.limits import Limits
from vectorrally._systems.decide import SystemResult, decide

__all__ = ["Result", "TransitionSystem", "check", "fresh_symbols"]


@dataclass(frozen=True, kw_only=True)
class Result(SystemResult):
    """`inputs[i]` leads from `states[i]` to `states[i + 1]`. Both are empty without a run."""

    steps: int | None
    states: tuple[State, ...]
    inputs: tuple[State, ...]

    def __bool__(self) -> bool:
        raise TypeError("a result is not true or false; compare its status")


def check(
    system: TransitionSystem,
    *goal: Term,
    guesses: Iterable[Term] = (),
    solver: str | None = None,
    strategy: str = "deepen",
    timeout: float | None = None,
    max_steps: int | None = 100,
    memory_limit: int | None = None,
    seed: int = 0,
    fresh: bool = False,
    solver_options: Mapping[str, object] | None = None,
    solver_cmd: str | None = None,
    progress: OnProgress | None = None,
) -> Result:
    """A shortest run to a state that meets every `goal`, or the proof that there is none.

    To prove a property, give its negation as the goal. `guesses` are likely invariants: the solver
    checks them, and uses those that hold. The default solver is z3.
    """
    if not isinstance(system, TransitionSystem):
        raise InputError("check takes a TransitionSystem")
    problem = evaluation.problem_of(system, goal, list(guesses))
    outcome, verdict = decide(
        lambda: problem,
        Limits(timeout, max_steps, memory_limit, steps_option="max_steps"),
        solver=solver,
        strategy=strategy,
        seed=seed,
        fresh=fresh,
        solver_options=solver_options,
        solver_cmd=solver_cmd,
        progress=progress,
    )
    run = outcome.run
    states, inputs = run.witness if run else ((), ())
    return Result(**verdict, steps=run.steps if run else None, states=states, inputs=inputs)
