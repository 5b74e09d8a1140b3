"""The lanes against the independent search: they must hold every move of every race.

The writer's table is the highest that the verifier accepts. So if it never overstates the moves
left, then no accepted table does.
"""

from itertools import product

import numpy as np
import pytest

from support import reference
from support.certificates import random_course
from support.courses import case
from vectorrally import InputError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.referee import Referee
from vectorrally._proofs.write.tables import moves_left
from vectorrally._verifier.layers.lanes import Projection
from vectorrally._verifier.layers.numbering import CarStates
from vectorrally._verifier.layers.runs import NEVER
from vectorrally._verifier.layers.tables import Heuristic
from vectorrally._verifier.rooms.half_planes import MAX_WORK, Budget


def from_anywhere(course):
    """Without checkpoints and constraints, which would hide a table that is too high."""
    x1, y1, x2, y2 = course.bounds.to_data()
    points = product(range(x1, x2 + 1), range(y1, y2 + 1))
    free = [point for point in points if Referee.of(course).is_legal(Move(*point, 0, 0))]
    return course.replace(start=free, start_speed=(0, 0), checkpoints=[], constraints=[])


def tight_entries(seed):
    course = random_course(seed)
    if not (course.finish or course.lap):
        return 0
    course = from_anywhere(course)
    truth = reference.moves_left(course)
    rows = [(0, laps, *speed, y, x) for (x, y), speed, _, laps, _ in truth]
    states, tight = CarStates(*np.array(rows, dtype=np.int64).reshape(-1, 6).T), 0
    for axis in (0, 1):
        projection = Projection(course, axis, course.obstacles, Budget(MAX_WORK))
        table = Heuristic(projection, moves_left(projection)[0])
        slack = list(truth.values()) - table.at_least(states, states.x)
        assert (slack >= 0).all(), (seed, axis, rows[slack.argmin()])
        tight += (slack == 0).sum()
    return tight


@pytest.mark.parametrize("block", range(2))
def test_no_table_overstates_the_moves_left_from_any_state(block):
    assert sum(map(tight_entries, range(12 * block, 12 * block + 12))) > 500


@pytest.mark.parametrize("file", ["paper.json", "riddler.json"])
def test_no_entry_of_the_writers_table_can_be_raised(file):
    course, rng = case(file), np.random.default_rng(0)
    projection = Projection(course, 0, course.obstacles, Budget(MAX_WORK))
    left = moves_left(projection)[0]
    for speed, node in rng.choice(np.argwhere(left < NEVER), 10):
        raised = left.copy()
        raised[speed, node] += 1
        with pytest.raises(InputError, match="is too high"):
            Heuristic(projection, raised)
