from random import Random

import pytest

from support.courses import Board, first_valid
from support.reference import Game, shortest_flying
from vectorrally import Course, InputError, check, load, solve
from vectorrally._game.rules.features import Feature
from vectorrally._game.rules.flying import flying_fault

OVAL = Course(
    name="oval",
    bounds=[0, 0, 22, 10],
    start=[11, 2],
    obstacles=[[4, 4, 18, 6]],
    lap={"gate": [[11, 4], [11, 0]]},
)


def circuit(seed):
    """A small lap round a random island, under any rules."""

    def keys(rng: Random):
        board = Board(rng, 5).on([0, 0, 5, 4])
        data = {
            "bounds": [0, 0, 5, 4],
            "start": [[2, 0]],
            "obstacles": [rng.choice([[2, 2, 3, 2], {"disc": [2, 2, 1]}, board.shape(1)])],
            "checkpoints": [board.rectangle(1)] if seed % 4 == 3 else [],
            "lap": {"gate": [[2, 2], [rng.randint(1, 3), 0]], "count": 2 if seed % 7 == 6 else 1},
            "rules": {"contact": rng.choice(["touch", "enter", "land"]), **board.motion_rules()},
        }
        if seed % 3 == 2:
            board.add(rng.choice([Feature.CONSTRAINTS, Feature.TIME, Feature.DECIMALS]), data)
        return data

    return first_valid(seed, keys)


@pytest.mark.parametrize("solver", ["auto", "z3"])
def test_the_oval_takes_16_moves_flying_and_18_from_rest(solver):
    flying = solve(OVAL, flying=True, solver=solver)
    assert (flying.status, flying.moves, solve(OVAL).moves) == ("optimal", 16, 18)
    (x, y), (end_x, end_y) = flying.path[-2:]
    assert (flying.path[0], flying.start_speed) == ((end_x, end_y), (end_x - x, end_y - y))
    assert "no shorter flying lap" in str(flying)


@pytest.mark.parametrize("seed", range(12))
def test_the_lap_is_the_references(seed):
    course = circuit(seed)
    moves = shortest_flying(course)
    for solver in ["search", "z3"] if seed % 2 == 0 else ["search"]:
        result = solve(course, flying=True, solver=solver)
        assert (result.status, result.moves) == ("optimal" if moves else "unreachable", moves)
    if moves:
        game = Game(result._course.to_data())
        ((state, won),) = game.starts()
        for point in result.path[1:]:
            assert not won
            state, won = next(move for move in game.moves_from(state) if move[0][0] == point)
        assert won


@pytest.mark.parametrize("solver", ["auto", "z3"])
def test_a_blocked_circuit_has_no_flying_lap(solver):
    blocked = circuit(0).replace(obstacles=[[2, 2, 3, 4]], contact="touch")
    result = solve(blocked, flying=True, solver=solver)
    assert (result.status, shortest_flying(blocked)) == ("unreachable", None)


def test_max_moves_is_kept():
    result = solve(OVAL, flying=True, max_moves=15)
    assert (result.status, result.path, result.lower_bound) == ("unknown", None, 16)


def test_a_lap_from_rest_is_not_a_flying_one():
    assert flying_fault(OVAL, solve(OVAL).path)


def test_check_replays_a_flying_result():
    checked = check(OVAL, solve(OVAL, flying=True))
    assert (checked.accepted, checked.moves, checked.warnings) == (True, 16, ())


def test_what_does_not_go_with_it_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no gate"):
        solve(load("paper"), flying=True)
    with pytest.raises(InputError, match="cadical/order cannot take a flying lap"):
        solve(OVAL, flying=True, solver="cadical")
    with pytest.raises(InputError, match="cannot be combined with certificate"):
        solve(OVAL, flying=True, certificate=tmp_path / "proof")
    with pytest.raises(InputError, match="cannot resume from a flying lap"):
        solve(OVAL, resume=solve(OVAL, flying=True))
