"""Replaying a path under the rules: the last word on every path, from any engine."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import Cells
from vectorrally._game.rules.constraints import allows, shown
from vectorrally._game.rules.referee import Progress, Referee

Path = tuple[Point, ...]


class Position(NamedTuple):
    """Where a game stands after so many moves."""

    point: Point
    speed: Point
    progress: Progress
    moves: int


class Judged(NamedTuple):
    """One move: the position after it, and whether it wins or why it may not be made."""

    position: Position
    wins: bool = False
    fault: str | None = None
    breaks_constraint: bool = False


@dataclass(frozen=True)
class Replay:
    """Either `moves`, the number after which the race is won, or `fault`, why it is not."""

    moves: int | None = None
    fault: str | None = None
    illegal_move: int | None = None  # counted from 1
    breaks_constraint: bool = False  # that move is refused by a constraint


def judge(referee: Referee, position: Position, end: Point) -> Judged:
    """The move from a position to this point, under all the rules."""
    rules, move = referee.rules, Move.between(position.point, end)
    speed, t = (move.vx, move.vy), position.moves + 1
    ax, ay = move.vx - position.speed[0], move.vy - position.speed[1]
    after = Position(end, speed, position.progress, t)
    if not rules.allows_acceleration(ax, ay):
        return Judged(after, fault=f"needs the acceleration {ax, ay}, which is not allowed")
    if rules.max_speed and max(map(abs, speed)) > rules.max_speed:
        return Judged(after, fault=f"has the speed {speed}, above the cap of {rules.max_speed}")
    for text in referee.course.constraints:
        if not allows([text], move, ax, ay, t):
            return Judged(after, False, f"breaks the constraint {shown(text)}", True)
    if referee.wins(position.progress, move):
        return Judged(after, wins=True)
    progress, is_legal = referee.advance(position.progress, move)
    return Judged(
        after._replace(progress=progress), fault=None if is_legal else _crash(referee, move)
    )


def follow(referee: Referee, path: Sequence[Point]) -> Iterator[Judged]:
    """The start, and then each move up to the first that wins or may not be made."""
    progress, won = referee.begin(path[0])
    yield (last := Judged(Position(path[0], referee.course.start_speed, progress, 0), won))
    for end in path[1:]:
        if last.wins or last.fault:
            return
        yield (last := judge(referee, last.position, end))


def replay(referee: Referee, path: Sequence[Point]) -> Replay:
    """Follow the path up to the move that wins; any points after that are not judged."""
    if not path or path[0] not in referee.course.start:
        return Replay(fault=f"{path[0]} is not a start point" if path else "the path is empty")
    (last,) = deque(follow(referee, path), maxlen=1)
    point, speed, progress, moves = last.position
    if last.wins:
        return Replay(moves)
    if last.fault:
        fault = f"move {moves}, {path[moves - 1]} to {point}, {last.fault}"
        return Replay(None, fault, moves, last.breaks_constraint)
    missing = [n for n in range(len(referee.checkpoints)) if not progress.collected >> n & 1]
    detail = f"with checkpoints[{missing[0]}] not collected" if missing else f"at speed {speed}"
    return Replay(fault=f"the path never finishes: it ends on {point} {detail}")


def fault_of(referee: Referee, path: Sequence[Point]) -> str | None:
    """Why the path is not a race that is won by its last move, if it is not."""
    judged = replay(referee, path)
    if judged.moves is not None and judged.moves < len(path) - 1:
        return f"the race is over after {judged.moves} moves, but the path has {len(path) - 1}"
    return judged.fault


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
