"""Turning a choice of solver and encoding into engines."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from vectorrally._backends.backend import DIMACS, Backend, Settings
from vectorrally._backends.table import BACKENDS, find_backend
from vectorrally._core.checker import Checker
from vectorrally._core.driver import Report
from vectorrally._core.refinement import Refinement, Relaxation
from vectorrally._engines.encodings.table import ENCODINGS, Entry, encoding_class
from vectorrally._errors import InputError, unknown
from vectorrally._game.rules.course import Course

if TYPE_CHECKING:
    from vectorrally._engines.cegar.refiner import RallyJudge
    from vectorrally._engines.encodings.base import Encoding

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
    constraints: tuple[str, ...] = ()

    @property
    def backend(self) -> Backend:
        return find_backend(self.solver, self.command)

    @property
    def label(self) -> str:
        return f"{self.solver}/{self.encoding}" if self.encoding else self.solver

    @property
    def entry(self) -> Entry:
        assert self.encoding
        return ENCODINGS[self.encoding]

    @property
    def is_own(self) -> bool:
        """Whether the encoding is a user's, whose refutations prove nothing."""
        return self.encoding is not None and self.encoding not in ENCODINGS

    def encoder(self, course: Course) -> "Encoding":
        assert self.encoding
        return encoding_class(self.encoding)(course)

    def judge(self, course: Course) -> "RallyJudge":
        from vectorrally._engines.cegar.refiner import RallyJudge

        return RallyJudge(course, seeded=not self.entry.complete)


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
    elif solver == AUTO and choice.constraints:
        solver = "z3"
    if solver in (AUTO, *EXPLICIT):
        if choice.constraints:
            raise _takes_no_constraints(solver)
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
    settled = replace(choice, solver=solver, encoding=encoding or supported[0])
    if choice.constraints and settled.entry.logic == DIMACS:
        raise _takes_no_constraints(settled.label)
    return settled


def _takes_no_constraints(engine: str) -> InputError:
    return InputError(f"{engine} takes no constraints; use auto, or an SMT solver such as z3")


def settle_any(course: Course, choice: Choice, encoding: "str | type[Encoding] | None") -> Choice:
    """Like `settle`, where the encoding may be a user's class."""
    if encoding is None or isinstance(encoding, str):
        return settle(replace(choice, encoding=encoding))
    from vectorrally._solve.own import settle_own

    return settle_own(course, choice, encoding)


def checker_maker(course: Course, choice: Choice) -> Callable[[Tell], Checker]:
    """Imports and checks what a named solver needs, and gives the maker of its checker."""
    new_solver = choice.backend.prepare(Settings(choice.seed, choice.options))
    refine = refinement_maker(course, choice)

    def make(tell: Tell) -> Checker:
        checker = refine(new_solver)
        checker.watch = lambda lesson: tell(Report(lesson.k, None, 0.0, replace(checker.effort)))
        return checker

    return make


def refinement_maker(course: Course, choice: Choice) -> Callable[[Callable[[], Any]], Refinement]:
    """The function that sets the chosen encoding to work on a maker of solvers."""
    from vectorrally._engines.explicit.lemmas import Lemmas

    relax = _relaxation_maker(course, choice)

    def make(new_solver: Callable[[], Any]) -> Refinement:
        began = perf_counter()
        # A complete encoding is left as it is written, so that it can be studied and compared.
        helped = choice.lemmas and not choice.entry.complete
        lemmas = {"windows": Lemmas(course).windows} if helped else {}
        relaxation = relax(new_solver, fresh=choice.fresh, **lemmas)
        relaxation.effort.encode_seconds = perf_counter() - began
        return Refinement(relaxation, choice.judge(course))

    return make


def _relaxation_maker(course: Course, choice: Choice) -> Callable[..., Relaxation]:
    if choice.entry.logic == DIMACS:
        from vectorrally._engines.encodings.order import OrderRelaxation

        return partial(OrderRelaxation, course)
    from vectorrally._core.smt import SmtRelaxation

    encoder = choice.encoder(course)
    return lambda new_solver, **keywords: SmtRelaxation(
        encoder.system(choice.constraints), new_solver, **keywords
    )
