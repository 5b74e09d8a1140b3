"""UPPAAL cannot be run here, so its model is read by the grammar, and its guards are evaluated."""

from itertools import product
from random import Random

import pytest

from support.courses import Board, rectangle_course
from support.reference import shortest
from support.uppaal import Network
from vectorrally import Course, InputError, load
from vectorrally._export.whole.uppaal import write
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.referee import Referee


def test_the_paper_takes_12_moves():
    network = Network(write(load("paper")))
    assert list(network.first) == ["x", "y", "sx", "sy", "dx", "dy", "rect"]
    assert network.moves_of_shortest_trace() == 12


def test_a_sealed_finish_is_never_reached():
    assert Network(write(load("sealed", max_speed=1))).moves_of_shortest_trace() is None


def test_the_guard_judges_every_move_as_the_rules_do():
    course = Course(
        bounds=[-3, -3, 4, 3], start=[-3, 3], finish=[[4, 3, 4, 3]], obstacles=[[0, -1, 1, 0]]
    )
    network, obstacles = Network(write(course)), Referee.of(course).obstacles
    (figure_5,) = (edge.guard for edge in network.edges[1] if edge.source == "Ch3")
    points = list(product(range(-3, 5), range(-3, 4)))
    for (x, y), (to_x, to_y) in product(points, repeat=2):
        if not obstacles.meets(Move(x, y, 0, 0)):
            values = {"x": x, "y": y, "dx": to_x - x, "dy": to_y - y, "rect": 0}
            crashes = obstacles.meets(Move(x, y, to_x - x, to_y - y))
            assert figure_5(network.constants | values) == (not crashes)


@pytest.mark.parametrize("seed", range(30))
def test_random_courses_agree_with_search(seed):
    course = rectangle_course(seed, side=5)
    board = Board(Random(seed), 5).on(course.bounds.to_data())
    if seed % 3 == 1:
        course = course.with_constraints(board.constraint())
    elif seed % 3 == 2:
        course = course.with_constraints(board.timed_constraint(course.start[0]))
    assert Network(write(course)).moves_of_shortest_trace() == shortest(course)


def test_shapes_may_reach_beyond_its_integers():
    far = 10**6
    keys = {"finish": [[4, -far, far, far]], "obstacles": [[2, -far, 2, 1], [far, 0, far, 0]]}
    course = Course(name="a <name> */ &", bounds=[0, 0, 4, 3], start=[0, 0], **keys)
    assert Network(write(course)).moves_of_shortest_trace() == shortest(course)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"bounds": [0, 0, 40_000, 10]}, "x would reach 40,000"),
        ({"bounds": [0, 0, 30_000, 10], "constraint": "x * x * x != 5"}, "32-bit"),
        ({"contact": "enter"}, "cannot express contact = enter; export to vmt"),
    ],
)
def test_what_it_cannot_hold_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        write(load("paper", **changes))
