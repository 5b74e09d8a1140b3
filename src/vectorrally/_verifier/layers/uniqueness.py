"""Checking that a path is the only shortest one.

Closed layers show that every race of at most n moves has n, ends with the path's last move, and is
within layer t after t moves. Go back from there: if in those layers just one state can make the
path's move and go on as the path does, then every such race has that state too.
"""

from itertools import pairwise

import numpy as np

from vectorrally._errors import InputError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.constraints import allows
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._game.rules.replay import Path
from vectorrally._verifier.layers.closure import Layers, accelerations, timeless
from vectorrally._verifier.layers.numbering import CarStates
from vectorrally._verifier.layers.runs import distinct


def check_unique(layers: Layers, referee: Referee, path: Path) -> None:
    """Raises InputError if a state of the layers, other than the path's own, leads into it."""
    course, numbering = referee.course, layers.numbering
    per_progress = numbering.per_vx * numbering.bases[2]
    listed = numbering.states(distinct(layers.runs.first // per_progress) * per_progress)
    changes = accelerations(course)
    progress_index, change_index = np.indices((len(listed.laps), len(changes))).reshape(2, -1)
    ax, ay = changes[change_index].T
    collected, laps = listed.collected[progress_index], listed.laps[progress_index]

    progress, speed, constraints = referee.begin(path[0])[0], course.start_speed, timeless(course)
    for time, (start, end) in enumerate(pairwise(path)):
        move = Move.between(start, end)
        after = referee.advance(progress, move)[0]
        y, x = np.full_like(ax, move.y), np.full_like(ax, move.x)
        rivals = CarStates(collected, laps, move.vx - ax, move.vy - ay, y, x)
        in_time = rivals.where(layers.earliest.at(numbering.numbers(rivals)) <= time)
        for *fields, vx, vy in np.stack(in_time[:4], axis=1).tolist():
            rival = Progress(*fields)
            if time == len(path) - 2:
                joins = referee.wins(rival, move)
            else:
                joins = referee.advance(rival, move)[0] == after
            joins = joins and allows(constraints, move, move.vx - vx, move.vy - vy)
            if joins and (rival, (vx, vy)) != (progress, speed):
                raise InputError(
                    f"the path is not shown to be unique: another may join it at {start}, "
                    f"after {time} moves and at the speed {vx, vy}"
                )
        progress, speed = after, (move.vx, move.vy)
