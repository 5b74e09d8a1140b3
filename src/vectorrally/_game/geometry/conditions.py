"""Pieces that a move meets only in a certain way: by landing, at a speed, or in a direction."""

from vectorrally._game.geometry.exact import Vertex, on_lattice
from vectorrally._game.geometry.moves import (
    ANY_SPEED,
    Box,
    Move,
    Span,
    Truth,
    Whole,
    is_empty,
    no,
    overlap,
    within,
)
from vectorrally._game.geometry.pieces import Convex, Piece
from vectorrally._game.geometry.polygons import Point


class Landing(Piece):
    """Met by a move that ends in the piece, and by no part of one that stops short of its end."""

    def __init__(self, piece: Piece) -> None:
        self.piece, self.extent = piece, piece.extent

    def meets(self, move: Move) -> Truth:
        x, y = move.end
        return self.piece.meets(Move(x, y, 0, 0)) & (move.part == move.whole)

    def always(self, box: Box) -> bool:
        return all(self.piece.meets(Move(x, y, 0, 0)) for x, y in box.ends())

    def never(self, box: Box) -> bool:
        return self.piece.never(Box(box.end_x, box.end_y, box.end_x, box.end_y))


class AtSpeed(Piece):
    """Met only by moves within a range of speeds: arrow cells, and a finish to stop in."""

    def __init__(self, piece: Piece, vx: Span, vy: Span) -> None:
        self.piece, self.speeds = piece, (vx, vy)
        self.extent, self.sides = piece.extent, piece.sides

    def meets(self, move: Move) -> Truth:
        met = self.piece.meets(move)
        for speed, span in zip((move.vx, move.vy), self.speeds, strict=True):
            met = met if span == ANY_SPEED else met & within(speed, span)
        return met

    def entry(self, move: Move) -> tuple[Whole, Whole]:
        return self.piece.entry(move)

    def surely_meets(self, move: Move) -> bool:
        """Leaves the speed aside; `always` answers for that."""
        return self.piece.surely_meets(move)

    def always(self, box: Box) -> bool:
        pairs = zip(box.speeds(), self.speeds, strict=True)
        return all(overlap(has, needs) == has for has, needs in pairs) and self.piece.always(box)

    def never(self, box: Box) -> bool:
        pairs = zip(box.speeds(), self.speeds, strict=True)
        return any(is_empty(overlap(has, needs)) for has, needs in pairs) or self.piece.never(box)


class Gate(Piece):
    """Met by a move that touches the gate and goes from behind it to ahead, or the reverse."""

    def __init__(self, a: Vertex, b: Vertex, *, forward: bool) -> None:
        self.a, self.b, self.forward = a, b, forward
        ((x1, y1), (x2, y2)), scale = on_lattice([a, b])
        # The half-plane on and to the left of the line from a to b.
        self.ahead = scale * (y2 - y1), scale * (x1 - x2), (y2 - y1) * x1 + (x1 - x2) * y1
        self.line = Convex.through([a, b])
        self.extent = self.line.extent

    def meets(self, move: Move) -> Truth:
        return self._before((move.x, move.y)) & self._after(move.end) & self.line.meets(move)

    def always(self, box: Box) -> bool:
        crosses = all(map(self._before, box.starts())) and all(map(self._after, box.ends()))
        return crosses and self.line.always(box)

    def never(self, box: Box) -> bool:
        stays = all(map(self._after, box.starts())) or all(map(self._before, box.ends()))
        return stays or self.line.never(box)

    def _before(self, point: Point) -> Truth:
        a, b, c = self.ahead
        is_ahead = a * point[0] + b * point[1] <= c
        return no(is_ahead) if self.forward else is_ahead

    def _after(self, point: Point) -> Truth:
        return no(self._before(point))
