"""Replaying a path under the rules: the last word on every path, from any engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import Cells
from vectorrally._game.rules.constraints import allows, shown
from vectorrally._game.rules.referee import Referee

Path = tuple[Point, ...]


@dataclass(frozen=True)
class Replay:
    """Either `moves`, the number after which the race is won, or `fault`, why it is not."""

    moves: int | None = None
    fault: str | None = None
    illegal_move: int | None = None  # counted from 1
    breaks_constraint: bool = False  # that move is refused by a constraint


def replay(referee: Referee, path: Sequence[Point]) -> Replay:
    """Follow the path up to the move that wins; any points after that are not judged."""
    course, rules = referee.course, referee.rules
    if not path or path[0] not in course.start:
        return Replay(fault=f"{path[0]} is not a start point" if path else "the path is empty")
    progress, won = referee.begin(path[0])
    if won:
        return Replay(moves=0)
    vx, vy = course.start_speed
    fault: str | None
    for number, (start, end) in enumerate(pairwise(path), start=1):
        move, broken = Move.between(start, end), None
        if not rules.allows_acceleration(move.vx - vx, move.vy - vy):
            fault = f"needs the acceleration {move.vx - vx, move.vy - vy}, which is not allowed"
        elif rules.max_speed and max(abs(move.vx), abs(move.vy)) > rules.max_speed:
            fault = f"has the speed {move.vx, move.vy}, above the cap of {rules.max_speed}"
        elif broken := _broken(course.constraints, move, (move.vx - vx, move.vy - vy), number):
            fault = f"breaks the constraint {shown(broken)}"
        elif referee.wins(progress, move):
            return Replay(moves=number)
        else:
            progress, legal = referee.advance(progress, move)
            fault = None if legal else _crash(referee, move)
        if fault:
            return Replay(None, f"move {number}, {start} to {end}, {fault}", number, bool(broken))
        vx, vy = move.vx, move.vy

    missing = [n for n in range(len(course.checkpoints)) if not progress.collected >> n & 1]
    detail = f"with checkpoints[{missing[0]}] not collected" if missing else f"at speed {vx, vy}"
    return Replay(fault=f"the path never finishes: it ends on {path[-1]} {detail}")


def fault_of(referee: Referee, path: Sequence[Point]) -> str | None:
    """Why the path is not a race that is won by its last move, if it is not."""
    judged = replay(referee, path)
    if judged.moves is not None and judged.moves < len(path) - 1:
        return f"the race is over after {judged.moves} moves, but the path has {len(path) - 1}"
    return judged.fault


def _broken(constraints: Sequence[str], move: Move, acceleration: Point, t: int) -> str | None:
    return next((text for text in constraints if not allows([text], move, *acceleration, t)), None)


def _crash(referee: Referee, move: Move) -> str:
    for piece in referee.obstacles.candidates(move):
        if piece.meets(move):
            place = referee.layout.sources[piece]
            shape = referee.layout.solids[place]
            if isinstance(shape, Cells) and shape.arrow:
                return f"meets the finish {shape.to_data()} against its arrow"
            return f"hits obstacles[{place}], {shape.to_data()!s:.100}"
    if not referee.in_bounds(*move.end):
        return f"leaves the bounds {referee.course.bounds.to_data()}"
    return "takes the lap sum out of its range"
