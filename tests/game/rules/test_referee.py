"""The rules against the independent reading of them, move by move."""

from itertools import product
from random import Random

import numpy as np
import pytest

from support.courses import any_course, first_valid, mixed_course
from support.reference import Game, Shape
from vectorrally import Course, load
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.arrays import ArrayReferee
from vectorrally._game.rules.layout import pieces_of
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._game.rules.replay import replay


def some_moves(course, seed, count):
    rng, (x1, y1, x2, y2) = Random(seed), course.bounds.to_data()
    starts = [(rng.randint(x1, x2), rng.randint(y1, y2)) for _ in range(count)]
    return [Move(*start, rng.randint(-4, 4), rng.randint(-4, 4)) for start in starts]


@pytest.mark.parametrize("seed", range(48))
@pytest.mark.parametrize("make", [mixed_course, any_course])
def test_each_fact_agrees_with_the_reference(make, seed):
    course = make(seed)
    referee, game = Referee(course), Game(course.to_data())
    for move in some_moves(course, seed, 120):
        legal, arrives, touched, in_time, change = game.judge(move[:2], move.end)
        assert referee.is_legal(move) == legal, move
        assert [c.meets(move) for c in referee.checkpoints] == touched, move
        assert referee.forward.meets(move) - referee.backward.meets(move) == change, move
        if not course.lap:
            assert referee.wins(Progress(), move) == (arrives and all(in_time)), move


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("scale", [1, 900_000])
def test_arrays_of_moves_are_judged_like_single_moves(seed, scale):
    """At the larger scale, products pass 64 bits."""
    small = mixed_course(3 * seed + (scale > 1))
    data = small.to_data()
    for key in ("bounds", "start", "finish", "obstacles", "checkpoints"):
        data[key] = scaled(data[key], scale)
    if small.lap:
        data["lap"]["gate"] = scaled(data["lap"]["gate"], scale)
    course = Course(**{**data, "start_speed": [min(4 * scale, 10**7), 0]})
    moves = [Move(*(scale * n for n in move[:4])) for move in some_moves(small, seed, 100)]
    single, many = Referee(course), ArrayReferee(course)
    columns = Move(*np.array([move[:4] for move in moves]).T)
    legal = many.advance(Progress(), columns)[1]
    assert legal.tolist() == [single.advance(Progress(), move)[1] for move in moves]
    winners = [index for index, move in enumerate(moves) if single.wins(Progress(), move)]
    assert many.winners(Progress(), columns).tolist() == winners


def scaled(value, scale):
    if isinstance(value, dict):
        return {key: scaled(entry, scale) for key, entry in value.items()}
    if isinstance(value, list):
        return [scaled(entry, scale) for entry in value]
    return value if isinstance(value, str) else max(-(10**7), min(value * scale, 10**7))


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("contact", ["touch", "enter"])
def test_a_concave_polygon_has_no_seam_and_no_hull(seed, contact):
    def keys(rng):
        points = [[rng.randint(0, 4), rng.randint(0, 4)] for _ in range(rng.randint(5, 8))]
        return {"bounds": [0, 0, 9, 9], "start": [9, 9], "finish": [{"polygon": points}]}

    (polygon,) = first_valid(seed, keys).finish
    pieces, reference = pieces_of(polygon, contact), Shape(polygon.to_data())
    for start, end in Random(seed).sample(
        list(product(product(range(5), repeat=2), repeat=2)), 200
    ):
        met = any(piece.meets(Move.between(start, end)) for piece in pieces)
        assert met == (reference.first_meeting(start, end, contact) is not None), (start, end)


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ([(1, 1)], "(1, 1) is not a start point"),
        ([(0, 0), (2, 0)], "move 1, (0, 0) to (2, 0), needs the acceleration (2, 0)"),
        ([(0, 0), (1, 1), (3, 3)], "move 2, (1, 1) to (3, 3), hits obstacles[0], [2, 2, 4, 4]"),
        ([(0, 0), (-1, 0)], "move 1, (0, 0) to (-1, 0), leaves the bounds"),
        ([(0, 0), (1, 0)], "the path never finishes"),
    ],
)
def test_replay_names_the_first_fault(path, fault):
    assert replay(Referee(load("paper")), path).fault.startswith(fault)
