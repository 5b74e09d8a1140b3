"""The shadows, and the engines that rest on them."""

from itertools import islice, pairwise
from random import Random

import numpy as np
import pytest

from support.courses import first_valid, mixed_course
from support.reference import shortest, shortest_and_count
from vectorrally import count, load, solve
from vectorrally._engines.explicit.beam import scout
from vectorrally._engines.explicit.counting import OptimalPaths
from vectorrally._engines.explicit.lemmas import Lemmas
from vectorrally._engines.explicit.projection import shadows
from vectorrally._engines.explicit.search import Flood, exhaust
from vectorrally._engines.explicit.states import StateSpace
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.reach import Reach, top_speed
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import fault_of


def unpruned(course):
    """A search that uses no bound of any kind, stopped at its first win."""
    flood = Flood(StateSpace(course), lambda size: None)
    return flood if any(len(layer.winners) for layer in flood) else None


def walled_course(seed):
    """Long walls that force detours, on boards that can be wider than one word of the sweep."""

    def keys(rng):
        size = [rng.choice([12, 30, 70, 140]), rng.choice([4, 7, 10])][:: rng.choice([1, -1])]
        low = [rng.randint(-70, 5), rng.randint(-70, 5)]
        on_grid = rng.random() < 0.5

        def point():
            return [low[axis] + rng.randint(0, size[axis]) for axis in (0, 1)]

        def shape(*sides):
            corner = point()
            block = corner + [
                n + rng.randint(0, side) for n, side in zip(corner, sides, strict=True)
            ]
            return {"cells": block} if on_grid else block

        return {
            "bounds": [*low, low[0] + size[0], low[1] + size[1]],
            "start": [point() for _ in range(rng.choice([1, 1, 3]))],
            "start_speed": rng.choice([[0, 0], [0, 0], [0, 0], [1, -1], [-2, 0]]),
            "finish": [shape(1, 1) for _ in range(rng.choice([1, 1, 2]))],
            "obstacles": [shape(*rng.choice([(2, 9), (9, 2)])) for _ in range(rng.randint(2, 7))],
            "rules": {
                "contact": rng.choice(["touch", "enter"]),
                "finish": rng.choice(["stop", "land", "pass", "cross"]),
                "acceleration": rng.choice(["square", "square", "diamond", "disc"]),
                "max_acceleration": rng.choice([1, 1, 1, 3]),
                "max_speed": rng.choice([None, None, 3]),
            },
        }

    return first_valid(seed, keys)


@pytest.mark.parametrize("seed", range(60))
def test_counts_agree_with_the_reference(seed):
    course = mixed_course(seed)
    counted = count(course, listing=40)
    assert (counted.moves, counted.paths) == shortest_and_count(course)
    assert len(set(counted.listed)) == min(counted.paths, 40)
    assert (exhaust(course, 10**6) is None) == (counted.moves is not None)


@pytest.mark.parametrize("seed", range(80))
def test_pruning_loses_no_optimal_path(seed):
    course = walled_course(seed)
    if any(Referee(course).begin(start)[1] for start in course.start):
        assert solve(course, solver="sweep").moves == 0
        return
    flood, counted = unpruned(course), count(course)
    if flood is None:
        assert counted.status == "unreachable"
        assert solve(course, solver="sweep", max_moves=60).moves is None
        return
    moves, optimal = len(flood.layers), OptimalPaths(flood)
    assert (counted.moves, counted.paths) == (moves, optimal.count)
    swept = solve(course, solver="sweep")
    assert (swept.status, swept.moves) == ("optimal", moves)
    windows = Lemmas(course).windows(moves)
    for path in islice(optimal, 30):
        for time, (before, after) in enumerate(pairwise(path), start=1):
            speeds = {"vx": after[0] - before[0], "vy": after[1] - before[1]}
            state = {"x": after[0], "y": after[1], **speeds}
            assert all(low <= state[name] <= high for name, low, high in windows[time])


@pytest.mark.parametrize("seed", range(100, 125))
def test_the_sweep_agrees_with_the_reference(seed):
    course = walled_course(seed).replace(max_acceleration=1, max_speed=2)
    assert solve(course, solver="sweep", max_moves=100).moves == shortest(course)


def test_the_sweep_shifts_by_more_than_a_word():
    course = load("paper").replace(
        bounds=[0, 0, 500, 3],
        finish=[[500, 3, 500, 3]],
        obstacles=[[250, 0, 260, 2]],
        max_acceleration=20,
    )
    result = solve(course, solver="sweep")
    assert result.moves == solve(course, solver="z3", lemmas=False).moves
    assert max(b[0] - a[0] for a, b in pairwise(result.path)) > 64


def test_a_shadow_knows_the_way_round_a_wall():
    x, y = shadows(Referee(load("paper-x100")))
    assert (x.least, y.least) == (57, 106)


@pytest.mark.parametrize("seed", range(30))
def test_speed_and_position_ranges_hold_every_run(seed):
    rng = Random(seed)
    side, step, given = rng.randint(0, 30), rng.randint(1, 3), rng.randint(-6, 6)
    start = rng.randint(0, side)
    course = load("paper").replace(
        bounds=[0, 0, side, 0],
        start=[start, 0],
        start_speed=[given, 0],
        obstacles=[],
        max_acceleration=step,
    )
    states, reach = {(start, given)}, Reach(course, 0)
    for moves in range(1, 15):
        moved = {(x + v + a, v + a) for x, v in states for a in range(-step, step + 1)}
        states = {(x, v) for x, v in moved if 0 <= x <= side}
        (left, right), (slowest, fastest) = reach.after(moves)
        assert all(left <= x <= right and slowest <= v <= fastest for x, v in states)
        assert all(abs(v) <= top_speed(course.replace(finish="cross"), 0) for _, v in moved)


def test_the_scout_finds_a_good_path_and_respects_a_limit():
    course = load("forest-200")
    run = next(scout(course, lambda: None))
    assert fault_of(Referee(course), run.witness) is None
    assert 35 <= run.steps <= 40
    assert list(scout(load("paper"), lambda: 11)) == []


@pytest.mark.parametrize("solver", ["search", "sweep"])
def test_the_memory_limit_gives_unknown(solver):
    result = solve(load("forest-1000"), solver=solver, memory_limit=1)
    assert result.status == "unknown"
    assert "memory limit of 1 MB" in result.reason


def test_an_exhaustion_is_closed_under_moves():
    course = load("sealed")
    states = {state[:4] for state in exhaust(course, 10**5).states()}
    referee = Referee(course)
    for x, y, vx, vy in states:
        for ax, ay in np.ndindex(3, 3):
            move = Move(x, y, vx + ax - 1, vy + ay - 1)
            assert not referee.is_legal(move) or (*move.end, move.vx, move.vy) in states
    assert exhaust(course, 10) is None


def circuit(seed):
    """A gate along an axis, which may or may not close the gap between an island and the bounds."""

    def keys(rng):
        along, across = rng.choice([0, 1, 2, -1, -6]), rng.choice([0, 0, 0, 1, -3])
        gate = [[along, across], [rng.choice([6, 6, 6, 7, 4]), across]][:: rng.choice([1, -1])]
        island = rng.choice([{"disc": [0, 0, rng.randint(1, 4)]}, [-2, -1, 1, 2], [-1, -3, 2, 1]])
        corner = [rng.randint(-6, 6), rng.randint(-6, 6)]
        return {
            "bounds": [-6, -6, 6, 6],
            "start": [rng.choice([*gate, [5, 0], [0, 5], corner[::-1]])],
            "obstacles": [island, *[corner + [n + 2 for n in corner]] * rng.randint(0, 1)],
            "lap": {"gate": [end[:: 1 - seed % 2 * 2] for end in gate], "count": rng.randint(1, 2)},
            "rules": {"contact": rng.choice(["touch", "enter", "enter", "land"])},
        }

    return first_valid(seed, keys)


@pytest.mark.parametrize("seed", range(60))
def test_pruning_loses_no_optimal_lap(seed):
    course = circuit(seed)
    flood, counted = unpruned(course), count(course)
    expected = (len(flood.layers), OptimalPaths(flood).count) if flood else (None, 0)
    assert (counted.moves, counted.paths) == expected


def test_the_shadow_of_a_lap_goes_round():
    assert max(shadow.least for shadow in shadows(Referee(load("circle-20")))) == 28


def test_a_shadow_leaves_open_the_point_where_two_discs_touch():
    discs = [{"disc": [-3, 4, 5]}, {"disc": [3, -4, 5]}]
    course = load("paper", contact="enter", finish="land", max_acceleration=8).replace(
        bounds=[-4, -3, 4, 3], start=[-4, -3], finish=[[4, 3, 4, 3]], obstacles=discs
    )
    assert solve(course, solver="search").moves == shortest(course) == 1


def test_zooming_finds_a_good_path_on_a_large_course():
    course = load("paper-x300")
    run = next(scout(course, lambda: None))
    assert fault_of(Referee(course), run.witness) is None
    assert run.steps <= 1.05 * shadows(Referee(course))[1].least


@pytest.mark.parametrize("seed", range(40))
def test_the_bound_without_shadows_is_admissible(seed, monkeypatch):
    course = mixed_course(seed)
    moves = count(course).moves
    monkeypatch.setattr("vectorrally._engines.explicit.projection.MAX_ENTRIES", 0)
    assert moves is None or Lemmas(course).least <= moves
    assert count(course).moves == moves
