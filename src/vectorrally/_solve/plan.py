"""Turning a choice of solver and encoding into engines."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter

from vectorrally._bmc.checker import Checker
from vectorrally._bmc.driver import Report
from vectorrally._bmc.refinement import Refinement, Relaxation, Round
from vectorrally._errors import InputError, unknown
from vectorrally._rally.course import Course
from vectorrally._rally.encodings.registry import ENCODINGS, encoding_class
from vectorrally._solvers.backend import DIMACS, Backend, Settings
from vectorrally._solvers.registry import BACKENDS, find_backend

AUTO = "auto"
SCREEN = "screen"  # the stage that looks for a proof of `unreachable`
EXPLICIT = ("search", "sweep")  # engines that need no solver
Tell = Callable[[Report], None]


@dataclass(frozen=True)
class Choice:
    solver: str = AUTO
    encoding: str | None = None
    strategy: str = "deepen"
    seed: int = 0
    fresh: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    command: str | None = None
    lemmas: bool = True

    @property
    def backend(self) -> Backend:
        return find_backend(self.solver, self.command)

    @property
    def label(self) -> str:
        return f"{self.solver}/{self.encoding}" if self.encoding else self.solver


def encodings_of(backend: Backend) -> list[str]:
    """Those that a back end accepts, its default first."""
    return [name for name, entry in ENCODINGS.items() if entry.logic in backend.logics]


def settle(choice: Choice) -> Choice:
    """The choice with its defaults filled in, or an error that says what would work."""
    solver, encoding = choice.solver, choice.encoding
    if encoding is not None and encoding not in ENCODINGS:
        raise unknown("encoding", encoding, ENCODINGS)
    if solver == AUTO and choice.command:
        solver = choice.command.partition("=")[0].strip()
    elif solver == AUTO and encoding:
        solver = "cadical" if ENCODINGS[encoding].logic == DIMACS else "z3"
    if solver in (AUTO, *EXPLICIT):
        if encoding or choice.command:
            raise InputError(f"{solver} uses no encoding and no solver program")
        if choice.options:
            raise InputError(f"{solver} takes no solver options; name a solver, such as z3")
        return choice
    if not choice.command and solver not in BACKENDS:
        raise unknown("solver", solver, (AUTO, *EXPLICIT, *BACKENDS))
    supported = encodings_of(find_backend(solver, choice.command))
    if encoding and encoding not in supported:
        others = [name for name, backend in BACKENDS.items() if encoding in encodings_of(backend)]
        raise InputError(
            f"{solver} cannot take the encoding {encoding}: it takes {', '.join(supported)}, "
            f"and {encoding} runs on {', '.join(others)}"
        )
    return replace(choice, solver=solver, encoding=encoding or supported[0])


def checker_maker(course: Course, choice: Choice) -> Callable[[Tell], Checker]:
    """Imports and checks what a named solver needs, and gives the maker of its checker."""
    from vectorrally._rally.explicit.lemmas import Lemmas
    from vectorrally._rally.judge import RallyJudge

    assert choice.encoding
    entry = ENCODINGS[choice.encoding]
    new_solver = choice.backend.prepare(Settings(choice.seed, choice.options))
    relax = _relaxation_maker(course, choice.encoding)

    def make(tell: Tell) -> Checker:
        began = perf_counter()
        # A complete encoding is left as it is written, so that it can be studied and compared.
        helped = choice.lemmas and not entry.complete
        lemmas = {"windows": Lemmas(course).windows} if helped else {}
        relaxation = relax(new_solver, fresh=choice.fresh, **lemmas)
        relaxation.effort.encode_seconds = perf_counter() - began

        def watch(lesson: Round) -> None:
            tell(Report(lesson.k, None, 0.0, replace(relaxation.effort)))

        return Refinement(relaxation, RallyJudge(course, seeded=not entry.complete), watch)

    return make


def _relaxation_maker(course: Course, name: str) -> Callable[..., Relaxation]:
    if ENCODINGS[name].logic == DIMACS:
        from vectorrally._rally.encodings.order import OrderRelaxation

        return partial(OrderRelaxation, course)
    from vectorrally._bmc.smt import SmtRelaxation

    encoding = encoding_class(name)(course)
    return lambda new_solver, **keywords: SmtRelaxation(encoding.system(), new_solver, **keywords)
