"""CaDiCaL and the other SAT solvers that come with PySAT."""

from collections.abc import Callable, Iterable, Sequence

from pysat.solvers import Solver

from vectorrally._solvers.backend import Settings


class PySat:
    def __init__(self, name: str, settings: Settings) -> None:
        self.solver = Solver(name=name)
        self.solver.configure({"seed": settings.seed})

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.solver.append_formula(clauses)

    def check(self, assumptions: Sequence[int]) -> Sequence[int] | None:
        return self.solver.get_model() if self.solver.solve(list(assumptions)) else None


def prepare(name: str, settings: Settings) -> Callable[[], PySat]:
    return lambda: PySat(name, settings)
