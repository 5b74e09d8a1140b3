"""An encoding that needs no cuts, since each fact is defined by the rules' own statement of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from vectorrally._bmc.system import Term
from vectorrally._errors import InputError
from vectorrally._rally.course import Course
from vectorrally._rally.encodings.base import Encoding, SymbolicMove
from vectorrally._rally.encodings.symbolic import Theory, any_of, term_of
from vectorrally._rally.facts import Facts
from vectorrally._rally.moves import Move, Truth
from vectorrally._rally.pieces import Piece
from vectorrally._rally.reach import bounds_of, top_speed
from vectorrally._rally.referee import Referee
from vectorrally._rally.regions import Region

MAX_SIDES = 40_000  # of all convex pieces together
_ROUNDED_COST = 10  # the test of a block under `rounded` holds four long divisions


class EveryPiece(Region):
    """A move that is not yet known may meet any piece."""

    def candidates(self, move: Move) -> Iterator[Piece]:
        return iter(self.pieces)

    def meets(self, move: Move) -> Truth:
        return any_of(piece.meets(move) for piece in self.pieces)


class Complete(Encoding, ABC):
    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self.facts = Facts(Referee(course, EveryPiece))
        regions = (self.facts.referee.obstacles, *self.facts.regions.values())
        sides = sum(max(4, len(piece.sides)) for region in regions for piece in region.pieces)
        limit = MAX_SIDES // (_ROUNDED_COST if course.rules.contact == "rounded" else 1)
        if sides > limit:
            raise InputError(
                f"the encoding {self.name} would test {sides:,} sides of shapes at every move, "
                f"over its limit of {limit:,}; use cuts or order"
            )

    @abstractmethod
    def _theory(self) -> Theory: ...

    def _define(self, fact: str, move: SymbolicMove) -> Term:
        # `Encoding` keeps each move's start within the bounds, and its speed within the top speed.
        theory, course = self._theory(), self.course
        x, y = (theory.atom(term, bounds_of(course, axis)) for axis, term in enumerate(move[:2]))
        tops = (top_speed(course, axis) for axis in (0, 1))
        vx, vy = (theory.atom(term, (-top, top)) for term, top in zip(move[2:4], tops, strict=True))
        theory.alias(x + vx, move.end_x)
        theory.alias(y + vy, move.end_y)
        return term_of(self.facts.holds(fact, Move(x, y, vx, vy)))
