"""What an unrolled CNF provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from vectorrally._core.backends import SatSolver
from vectorrally._core.checker import Effort
from vectorrally._core.cuts import Cut
from vectorrally._core.refinement import State, Windows
from vectorrally._game.rules.course import Course


class CnfRelaxation(ABC):
    """A `Relaxation` that gives its solver clauses.

    With `fresh`, each bound gets a new solver, and the question is asserted and not assumed.
    `windows` are lemmas, which it may use or ignore.
    """

    def __init__(
        self,
        course: Course,
        new_solver: Callable[[], SatSolver],
        *,
        fresh: bool = False,
        windows: Callable[[int], Windows] = lambda k: (),
    ) -> None:
        self.course, self.new_solver, self.fresh, self.windows = course, new_solver, fresh, windows
        self.effort = Effort()

    @abstractmethod
    def add_cuts(self, cuts: Sequence[Cut]) -> None:
        """Impose the cuts on every step, present and future."""

    @abstractmethod
    def candidate(self, k: int) -> Sequence[State] | None:
        """The states of a model that wins within k moves, or None for unsat."""

    @abstractmethod
    def clauses_per_move(self) -> int:
        """An estimate, cuts aside, by which a formula that is too large is refused early."""

    def legend(self) -> list[str]:
        """Comments for an export of the last question, which say how to read a model."""
        return []

    def literal_names(self) -> Iterator[tuple[int, str]]:
        """What literals of the last question mean, for a notebook."""
        return iter(())

    def first_variables(self) -> list[int]:
        """For each move of the last question, the first variable that it brought in."""
        return []
