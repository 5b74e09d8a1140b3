"""Replaying a solver's model under the rules, and learning a cut from each falsehood in it.

This is the refiner of counterexample-guided refinement (CEGAR). It is sound because a path counts
only once the referee has replayed it, and a cut only once `Facts.reason` has proved it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from vectorrally._core.checker import Run
from vectorrally._core.cuts import Cut
from vectorrally._core.refinement import State
from vectorrally._engines.cegar.facts import BACKWARD, FORWARD, LEGAL, WINS, Facts, early, touches
from vectorrally._engines.cegar.progress import has
from vectorrally._engines.cegar.seeds import obstacle_seeds, target_seeds
from vectorrally._engines.cegar.widening import widen
from vectorrally._errors import InternalError
from vectorrally._failures import Cause, GaveUpError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.pieces import Piece
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path, replay

# With more obstacles than this most never matter, so each is seeded at its first crash.
_SEEDED_AT_ONCE = 24


class RallyRefiner:
    """Seeds are cuts that are known before any model. A complete encoding needs none."""

    def __init__(
        self, course: Course, *, seed_obstacles: bool = True, seed_targets: bool = True
    ) -> None:
        self.referee = Referee.of(course)
        self.facts = Facts(self.referee)
        self.seed_obstacles, self.seed_targets = seed_obstacles, seed_targets
        self._seen: set[Piece] = set()

    def seeds(self) -> Iterator[Cut]:
        if self.seed_targets:
            yield from target_seeds(self.facts)
        if self.seed_obstacles and len(self.referee.obstacles.pieces) <= _SEEDED_AT_ONCE:
            for piece in self.referee.obstacles.pieces:
                yield from self._seeds_of(piece)

    def replay(self, states: Sequence[State]) -> Run[Path] | list[Cut]:
        """The race in a model's states, or cuts against the false claims that helped it win."""
        path = path_of(states)
        moves = replay(self.referee, path).moves
        if moves is not None:
            return self._without_waiting(path[: moves + 1])
        if not all(self.referee.in_bounds(*point) for point in path[:-1]):
            raise GaveUpError("the solver's model leaves the bounds", Cause.WRONG_MODEL)
        cuts: list[Cut] = []
        for number, (before, after) in enumerate(pairwise(states), start=1):
            move = Move.between(path[number - 1], path[number])
            for fact in self._relied_on(before, after, last=number == len(states) - 1):
                truth = bool(self.facts.holds(fact, move))
                if truth != after[fact]:
                    cuts += self._correct(move, fact, truth)
        return cuts

    def _relied_on(self, before: State, after: State, *, last: bool) -> Iterator[str]:
        """The facts of a step whose claimed values helped the model to its goal."""
        crossing = last and self.referee.may_overshoot
        if self.referee.course.lap:
            yield from (FORWARD, BACKWARD)
        elif last:
            yield WINS
        if not crossing:
            yield LEGAL
        for n in range(len(self.referee.checkpoints)):
            if not before[has(n)] and (crossing or after[has(n)]):
                yield early(n) if crossing else touches(n)

    def _correct(self, move: Move, fact: str, truth: bool) -> Iterator[Cut]:
        """Cuts that give the fact its true value for this move, and for many like it."""
        if truth and fact not in (FORWARD, BACKWARD):
            raise GaveUpError(
                f"the solver's model has {fact} false where the formula needs it", Cause.WRONG_MODEL
            )
        box = widen(self.facts, move, fact, truth)
        reason = self.facts.reason(box, fact, truth)
        if reason is None:
            raise InternalError(f"{box} was widened beyond what can be proved of {fact}")
        yield self.facts.cut(box, fact, truth, reason)
        if fact == LEGAL:
            for piece in self.referee.obstacles.candidates(move):
                if piece.meets(move):
                    yield from self._seeds_of(piece)

    def _seeds_of(self, piece: Piece) -> Iterator[Cut]:
        if piece not in self._seen:
            self._seen.add(piece)
            yield from obstacle_seeds(self.facts, piece)

    def _without_waiting(self, path: Path) -> Run[Path]:
        """Standing still changes nothing but the speed, so from rest it can be left out."""
        kept = [path[0]]
        at_rest = self.referee.course.start_speed == (0, 0)
        for before, point in pairwise(path):
            if point != before or not at_rest:
                kept.append(point)
            at_rest = point == before
        return Run(len(kept) - 1, tuple(kept))


def path_of(states: Sequence[State]) -> Path:
    return tuple((int(state["x"]), int(state["y"])) for state in states)
