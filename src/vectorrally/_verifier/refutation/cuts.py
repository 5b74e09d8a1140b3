"""Checking a cut: the claim that a fact about a move has one value throughout a box of moves.

A cut names its reason, which is checked here against the course's convex pieces:

  hit      every move of the box meets one piece
  miss     no move of the box meets any piece
  blocked  every move that meets a piece is stopped before it gets there
  single   the box holds one move, and the rules judge it

The engines have a statement of their own, which may change. This one is part of the format.
"""

from typing import Any, NamedTuple

from vectorrally._errors import InputError
from vectorrally._fields import at, choice, items, table, whole
from vectorrally._game.geometry.moves import Box, Move
from vectorrally._game.geometry.pieces import Piece
from vectorrally._game.geometry.regions import Region
from vectorrally._game.rules.reach import bounds_of, end_span
from vectorrally._game.rules.referee import Referee

LEGAL, WINS, FORWARD, BACKWARD = "legal", "wins", "forward", "backward"
TOUCHES, EARLY = "touches_{}", "early_{}"  # a checkpoint; and no later than a `cross` finish


class BoxCut(NamedTuple):
    box: Box
    fact: str
    value: bool
    reason: str


class CutChecker:
    """`regions` has, for each fact in the formula's order, the pieces that it is about."""

    def __init__(self, referee: Referee) -> None:
        self.referee, numbered = referee, list(enumerate(referee.checkpoints))
        gates = {FORWARD: referee.forward, BACKWARD: referee.backward}
        self.early = {EARLY.format(n): region for n, region in numbered if referee.may_overshoot}
        self.regions = {
            LEGAL: referee.obstacles,
            **(gates if referee.course.lap else {WINS: referee.finish}),
            **{TOUCHES.format(n): region for n, region in numbered},
            **self.early,
        }

    def domain(self, fact: str) -> Box:
        """The moves that a cut must answer for. Others cannot happen, or are illegal anyway."""
        course, ends = self.referee.course, bounds_of if fact == LEGAL else end_span
        return Box(bounds_of(course, 0), bounds_of(course, 1), ends(course, 0), ends(course, 1))

    def read(self, value: Any) -> BoxCut:
        """The cut that an entry of the file spells. Raises InputError unless it is sound."""
        entries = table(value, ("fact", "value", "reason", *Box._fields))
        fact = choice(entries.get("fact"), self.regions, "fact")
        if not isinstance(truth := entries.get("value"), bool):
            raise InputError("value: expected true or false")
        spans = []
        for name, everything in zip(Box._fields, self.domain(fact), strict=True):
            with at(name):
                span = [whole(n, *everything) for n in items(entries.get(name, everything), 2)]
                if len(span) != 2 or span[0] > span[1]:
                    raise InputError("expected a range, [low, high]")
                spans.append((span[0], span[1]))
        reason = choice(entries.get("reason"), ("hit", "miss", "blocked", "single"), "reason")
        if not self._shows(reason, box := Box(*spans), fact, truth):
            raise InputError(
                f"unsound on this course and its rules: '{reason}' does not show that {fact} "
                f"is {str(truth).lower()} for every move from x in {list(box.x)}, y in "
                f"{list(box.y)} to x in {list(box.end_x)}, y in {list(box.end_y)}"
            )
        return BoxCut(box, fact, truth, reason)

    def _shows(self, reason: str, box: Box, fact: str, value: bool) -> bool:
        region = self.regions[fact]
        if reason == "single":
            is_single = all(low == high for low, high in box[:4])
            return is_single and self._holds(fact, next(box.corner_moves())) == value
        if reason == "hit":
            settled = (LEGAL, False), (FORWARD, True), (BACKWARD, True)
            return (fact, value) in settled and bool(_always_met(region, box))
        if value or fact == LEGAL:
            return False
        met = [piece for piece in region.near(box.extent()) if not piece.never(box)]
        return all(reason == "blocked" and self._is_shielded(piece, box, fact) for piece in met)

    def _holds(self, fact: str, move: Move) -> bool:
        if fact == LEGAL:
            return bool(self.referee.is_legal(move))
        if fact == WINS:
            return bool(self.referee.reaches_finish(move))
        counted = self.referee.up_to_finish(move) if fact in self.early else move
        return bool(self.regions[fact].meets(counted))

    def _is_shielded(self, piece: Piece, box: Box, fact: str) -> bool:
        if fact == WINS and self.referee.may_overshoot:
            return _met_first(self.referee.blockers, piece, box, margin=0)
        # The finish must come strictly first, which a shared sample under `rounded` can spoil.
        if fact in self.early and self.referee.rules.contact != "rounded":
            return _met_first(self.referee.finish, piece, box, margin=1)
        return False


def _always_met(region: Region, box: Box) -> list[Piece]:
    return [piece for piece in region.candidates(next(box.corner_moves())) if piece.always(box)]


def _met_first(shield: Region, piece: Piece, box: Box, margin: int) -> bool:
    """Whether every move starts outside a side of the piece, and meets the shield before it.

    The part of a convex set on one side of a line is convex, so the corner moves decide.
    """
    met = _always_met(shield, box)
    for a, b, c in piece.sides:
        gaps = [(move, a * move.x + b * move.y - c - margin) for move in box.corner_moves()]
        if all(gap > 0 for _, gap in gaps):
            shortened = [
                move.until(gap, max(gap, -a * move.vx - b * move.vy)) for move, gap in gaps
            ]
            if any(all(map(part.surely_meets, shortened)) for part in met):
                return True
    return False
