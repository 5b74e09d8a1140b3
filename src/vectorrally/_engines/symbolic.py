"""Bounded model checking proper (Biere et al., 1999): a back end, an encoding, and refinement.

The encoding allows at least every real race, so *unsat* is a proof. A model counts once it has
been replayed. Encodings are imported on use: pysmt and NumPy each take longer than a small solve.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from vectorrally._backends.backend import Settings
from vectorrally._core.checker import Checker
from vectorrally._core.driver import Bounds, Report, Tell
from vectorrally._core.refinement import Refinement, Relaxation
from vectorrally._engines.choice import Choice
from vectorrally._engines.encodings.cnf import CnfEncoding
from vectorrally._engines.row import Engine, Task, Turn
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.replay import Path
from vectorrally._process.race import Work, driving

NewSolver = Callable[[], Any]  # of an SmtSolver or a SatSolver, as the encoding's logic needs


def solving(task: Task) -> Work[Path]:
    """The work of the task's own solver and encoding. Raises InputError if they cannot do it."""
    make = checker_maker(task.course, task.choice)
    return driving(make, task.choice.strategy, task.limits.max_steps)


def checker_maker(course: Course, choice: Choice) -> Callable[[Tell[Path]], Checker[Path]]:
    """Imports and checks what a named solver needs, and gives the maker of its checker."""
    new_solver = choice.backend.prepare(Settings(choice.seed, choice.options))
    refine = refinement_maker(course, choice)

    def make(tell: Tell[Path]) -> Checker[Path]:
        checker = refine(new_solver)
        checker.watch = lambda lesson: tell(Report(lesson.k, None, 0.0, replace(checker.effort)))
        return checker

    return make


def refinement_maker(course: Course, choice: Choice) -> Callable[[NewSolver], Refinement[Path]]:
    """The function that sets the chosen encoding to work on a maker of solvers."""
    from vectorrally._engines.cegar.refiner import RallyRefiner
    from vectorrally._engines.explicit.lemmas import Lemmas

    relax, complete = _relaxation_maker(course, choice), choice.row.complete

    def make(new_solver: NewSolver) -> Refinement[Path]:
        began = perf_counter()
        # A complete encoding is left as it is written, so that it can be studied and compared.
        lemmas = {"windows": Lemmas(course).windows} if choice.lemmas and not complete else {}
        relaxation = relax(new_solver, fresh=choice.fresh, **lemmas)
        relaxation.effort.encode_seconds = perf_counter() - began
        # The obstacles are a user's business, and the finish and the checkpoints are not.
        refiner = RallyRefiner(
            course, seed_obstacles=not complete, seed_targets=not complete or choice.is_own
        )
        return Refinement(relaxation, refiner)

    return make


def _relaxation_maker(course: Course, choice: Choice) -> Callable[..., Relaxation]:
    encoding = choice.row.load()
    if issubclass(encoding, CnfEncoding):
        return partial(encoding, course)
    from vectorrally._core.smt import SmtRelaxation

    encoder = encoding(course)
    return lambda new_solver, **keywords: SmtRelaxation(
        encoder.system(choice.constraints), new_solver, **keywords
    )


def _row(solver: str, encoding: str, *, suits_grids: bool) -> Engine:
    def work(task: Task) -> Work[Path]:
        named = replace(task, choice=replace(task.choice, solver=solver, encoding=encoding))

        def in_turn(bounds: Bounds, tell: Tell[Path]) -> None:
            solving(named)(bounds, tell)

        return in_turn

    def turn(task: Task) -> Turn:
        return Turn(50 if task.course.on_grid == suits_grids else 70)

    return Engine(f"{solver}/{encoding}", "bounded model checking", work, in_auto=turn)


# The many small walls of a grid suit a SAT solver.
ROWS = (_row("z3", "cuts", suits_grids=False), _row("cadical", "order", suits_grids=True))
