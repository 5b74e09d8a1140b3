"""Running the prover on an SMT back end, under hard limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Any

from vectorrally._backends.backend import DIMACS, Settings, option_texts
from vectorrally._backends.table import find_backend
from vectorrally._core.checker import Checker, Effort, Witness
from vectorrally._core.driver import STRATEGIES, Report
from vectorrally._core.outcome import Outcome, Status
from vectorrally._core.snapshot import OnProgress, watching
from vectorrally._errors import InputError
from vectorrally._fields import at, choice, whole
from vectorrally._process.limits import Limits
from vectorrally._process.race import Entrant, driving, race
from vectorrally._results.display import live_line
from vectorrally._version import __version__

if TYPE_CHECKING:
    from vectorrally._core.prover import Problem


@dataclass(frozen=True, kw_only=True)
class SystemResult:
    """What the results of all transition systems have in common."""

    status: Status
    lower_bound: int | None  # the least length not refuted; None when every length is
    reason: str | None  # the proof of `unreachable`, or the limit that was reached
    solver: str
    strategy: str
    seed: int
    seconds: float
    versions: Mapping[str, str | None]


def decide(
    build: "Callable[[], Problem[Witness]]",
    limits: Limits,
    *,
    solver: str | None,
    strategy: str,
    seed: int,
    fresh: bool,
    solver_options: Mapping[str, object] | None,
    solver_cmd: str | None,
    progress: OnProgress | None = None,
) -> tuple[Outcome[Witness], dict[str, Any]]:
    """The outcome, and the fields of its `SystemResult`. Building counts towards the limits."""
    began = monotonic()
    with at("seed"):
        seed = whole(seed, 0, 2**31 - 1)
    strategy = choice(strategy, STRATEGIES, "strategy")
    name = solver or (solver_cmd.partition("=")[0].strip() if solver_cmd else "z3")
    backend = find_backend(name, solver_cmd)
    if set(backend.logics) == {DIMACS}:
        raise InputError(f"{name} is a SAT solver; this needs an SMT solver, such as z3 or cvc5")
    new_solver = backend.prepare(Settings(seed, option_texts(solver_options)))

    def make(tell: Callable[[Report[Witness]], None]) -> Checker[Witness]:
        from vectorrally._core.prover import prover

        problem, most = build(), limits.max_steps
        if problem.logic not in backend.logics:
            raise InputError(f"{name} cannot solve {problem.logic}; use z3 or cvc5")
        if problem.run and (most is None or problem.run.steps <= most):
            tell(Report(problem.run.steps, problem.run, 0.0, Effort()))
        return prover(problem, new_solver, fresh=fresh, last_bound=most)

    engine = Entrant(name, driving(make, strategy, limits.max_steps))
    with live_line() as in_notebook:
        outcome = race([engine], limits.since(began), watch=watching(progress or in_notebook))
    return outcome, {
        "status": outcome.status,
        "lower_bound": None if outcome.status == "unreachable" else outcome.lower_bound,
        "reason": outcome.reason,
        "solver": name,
        "strategy": strategy,
        "seed": seed,
        "seconds": round(monotonic() - began, 6),
        "versions": {"vectorrally": __version__, name: backend.version()},
    }
