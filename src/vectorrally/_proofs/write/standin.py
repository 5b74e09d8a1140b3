"""A plain breadth-first search with the interface of the compiled one, until that has landed."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from vectorrally._failures import GaveUpError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.arrays import ArrayReferee, Ints
from vectorrally._game.rules.constraints import allows
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._verifier.layers.numbering import CarStates, Numbering
from vectorrally._verifier.layers.runs import distinct


class Table(NamedTuple):
    axis: int
    line: Ints
    low: Ints
    high: Ints
    left: Any


class Layer(NamedTuple):
    collected: Ints
    laps: Ints
    vx: Ints
    vy: Ints
    y: Ints
    x: Ints
    word: Any
    wins: bool


def layers(
    course: Course, horizon: int | None, tables: Sequence[Table], memory: int | None
) -> Iterator[Layer]:
    numbering, referee = Numbering(course), ArrayReferee(course)
    begin, most = Referee.of(course).begin, course.rules.max_acceleration
    starts = [(*begin((x, y))[0], *course.start_speed, y, x) for x, y in course.start]
    seen = front = distinct(numbering.numbers(CarStates(*np.array(starts).T)))
    steps = product(range(-most, most + 1), repeat=2)
    changes = np.array([a for a in steps if course.rules.allows_acceleration(*a)])
    for time in range(horizon or 10**6):
        if len(seen) > 2_000_000 or len(front) * len(changes) > 10**7:
            raise GaveUpError("too many states")
        here = numbering.states(front)
        who, how = np.indices((len(front), len(changes))).reshape(2, -1)
        s, (ax, ay) = here.where(who), changes[how].T
        s = s._replace(vx=s.vx + ax, vy=s.vy + ay)
        keep = (abs(s.vx) <= numbering.tops[0]) & (abs(s.vy) <= numbering.tops[1])
        s = s.where(keep & allows(course.constraints, Move(s.x, s.y, s.vx, s.vy), ax, ay))
        s = numbering.states(distinct(numbering.numbers(s)))
        for axis, line, low, _, left in tables:
            key = (s.y << 32) + s.x if axis else (s.x << 32) + s.y
            lane = np.searchsorted((line << 32) + low, key, "right") - 1
            speed = (s.vy if axis else s.vx) + left.shape[2] // 2
            s = s.where(time + left[s.laps + len(left) // 2, lane, speed] <= (horizon or 10**6))
        move, progress = Move(s.x, s.y, s.vx, s.vy), Progress(s.collected, s.laps)
        wins = len(referee.winners(progress, move)) > 0
        yield Layer(*here, np.ones(len(front), np.uint64), wins)
        after, legal = referee.advance(progress, move)
        ends = CarStates(*after, s.vx, s.vy, s.y + s.vy, s.x + s.vx).where(legal)
        front = distinct(numbering.numbers(ends))
        front = front[~np.isin(front, seen, assume_unique=True, kind="sort")]
        seen = np.concatenate([seen, front])
        if wins or not len(front):
            return
