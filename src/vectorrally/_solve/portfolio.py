"""Which engines run for a choice of solver, and in what order."""

from collections.abc import Callable
from dataclasses import replace
from math import inf, isqrt
from time import monotonic

from vectorrally._core.checker import Checker, Effort, Refuted, Unreachable
from vectorrally._core.driver import Bounds, Report
from vectorrally._core.outcome import Outcome
from vectorrally._errors import InputError
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._process.race import Engine, Limits
from vectorrally._solve.plan import AUTO, EXPLICIT, SCREEN, Choice, Tell, checker_maker

_HEAD_START = 0.8  # seconds, in which the first engine settles most courses alone
_SLOW = 3  # seconds without a path


def engines_for(course: Course, choice: Choice, limits: Limits) -> list[Engine]:
    if choice.solver == AUTO:
        return _portfolio(course, choice, limits)
    if choice.solver in EXPLICIT:
        maker = _explicit(course, choice.solver, limits)
    else:
        maker = checker_maker(course, choice)
    named = Engine.driving(choice.label, maker, choice.strategy, limits.max_steps)
    began = monotonic()

    def is_long(outcome: Outcome) -> bool:
        return outcome.run is None and outcome.lower_bound > _suspiciously_long(course)

    def is_slow(outcome: Outcome) -> bool:
        return is_long(outcome) or (outcome.run is None and monotonic() - began > _SLOW)

    return [
        # The screen runs alone, so that its time can be told apart from the solver's.
        replace(_stage(SCREEN, course, limits), head_start=inf),
        named,
        # These join a solver that may be deepening for ever.
        replace(_stage("invariants", course, limits), due=is_slow),
        replace(_stage("exhaustion", course, limits), due=is_long),
    ]


def _portfolio(course: Course, choice: Choice, limits: Limits) -> list[Engine]:
    from vectorrally._engines.explicit.sweep import beyond_sweep

    def solver(name: str, encoding: str) -> Engine:
        named = replace(choice, solver=name, encoding=encoding)
        return Engine.driving(
            named.label,
            lambda tell: checker_maker(course, named)(tell),  # imported only if it gets its turn
            choice.strategy,
            limits.max_steps,
        )

    def explicit(name: str, max_steps: int | None) -> Engine:
        return Engine.driving(name, _explicit(course, name, limits), max_steps=max_steps)

    symbolic = [solver("z3", "cuts"), solver("cadical", "order")]
    if course.on_grid:  # many small walls suit a SAT solver
        symbolic.reverse()
    first, last = explicit("search", limits.max_steps), []
    if not beyond_sweep(course):
        # The sweep cannot exhaust a course, so in the end it makes way for the search.
        patience = min(n for n in (_suspiciously_long(course), limits.max_steps) if n is not None)
        first, last = explicit("sweep", patience), [first]
    screen, invariants = (_stage(name, course, limits) for name in (SCREEN, "invariants"))
    scout = _scout(course, limits)
    if limits.jobs == 1:
        return [screen, *[scout] * bool(limits.timeout), first, invariants, *last, *symbolic]
    first = replace(first, head_start=_HEAD_START)
    return [first, screen, scout, invariants, symbolic[0], *last, symbolic[1]]


def _explicit(course: Course, name: str, limits: Limits) -> Callable[[Tell], Checker]:
    from vectorrally._engines.explicit.search import Search
    from vectorrally._engines.explicit.sweep import Sweep, beyond_sweep

    if name == "sweep" and (feature := beyond_sweep(course)):
        raise InputError(f"sweep cannot handle {feature}; use search, z3 or cadical")
    return lambda tell: (Sweep if name == "sweep" else Search)(course, limits.memory)


def _scout(course: Course, limits: Limits) -> Engine:
    def work(bounds: Bounds, tell: Tell) -> None:
        from vectorrally._engines.explicit.beam import scout
        from vectorrally._engines.explicit.lemmas import flat_out

        def longest() -> int | None:
            return limits.max_steps if bounds.upper is None else bounds.upper - 1

        for run in scout(course, longest):
            if not bounds.lower and (least := flat_out(Referee(course))):  # so that there is a gap
                tell(Report(least - 1, Refuted(least), 0.0, Effort()))
            tell(Report(run.steps, run, 0.0, Effort()))

    return Engine("scout", work)


def _stage(name: str, course: Course, limits: Limits) -> Engine:
    """The engine for the function of this name in `screen.py`."""

    def work(bounds: Bounds, tell: Tell) -> None:
        from vectorrally._solve import screen  # only if it gets its turn

        began = monotonic()
        if bounds.upper is None and (proof := getattr(screen, name)(course, limits)):
            tell(Report(0, Unreachable(proof), monotonic() - began, Effort()))

    return Engine(name, work)


def _suspiciously_long(course: Course) -> int:
    """A length that few races on a course of this size reach. It only steers effort."""
    bounds = course.bounds
    return 10 * isqrt(bounds.x2 - bounds.x1 + bounds.y2 - bounds.y1) + 20
