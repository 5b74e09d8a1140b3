import subprocess
import sys
from pathlib import Path

import pytest

from support.courses import Board, case, first_valid
from support.reference import shortest
from vectorrally import InputError, check, load
from vectorrally._bench import peer

pytestmark = pytest.mark.skipif(not peer.compiler(), reason="there is no C++ compiler")
COMPARE = Path(__file__).parents[2] / "benchmarks" / "peers" / "compare.py"


def search(mode, course, folder):
    done = subprocess.run(peer.command(mode, course, folder), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return peer.read_answer(done.stdout)


def supported_course(seed):
    finish = ["stop", "land", "cross"][seed % 3]

    def keys(rng):
        board = Board(rng, 8)
        if finish == "cross":
            goals = [{"cells": board.point() * 2} for _ in range(rng.randint(1, 2))]
            obstacles = [board.cells(2) for _ in range(rng.randint(2, 9))]
        else:
            goals = [board.rectangle(1) for _ in range(rng.randint(1, 2))]
            obstacles = [board.rectangle(3) for _ in range(rng.randint(0, 4))]
        rules = {"finish": finish, "contact": "enter" if finish == "cross" else "touch"}
        return {**board.common_keys(), "finish": goals, "obstacles": obstacles, "rules": rules}

    return first_valid(seed, keys)


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_the_reference_search(seed, tmp_path):
    course = supported_course(seed)
    expected = shortest(course)
    for mode in peer.PEERS:
        answer = search(mode, course, tmp_path)
        assert answer["moves"] == expected
        assert answer["status"] == ("unreachable" if expected is None else "optimal")
        assert expected is None or check(course, answer["path"]).accepted


@pytest.mark.parametrize(
    ("file", "moves"),
    [
        ("paper-x4.json", 22),
        ("slalom-8.json", 62),
        ("forest-60.json", 18),
        ("tunnel.txt", None),
        ("squeeze-up.txt", 1),
        ("overshoot.txt", 3),
        ("momentum.txt", 3),
        ("doomed.json", None),
        ("already-there.json", 0),
    ],
)
@pytest.mark.parametrize("mode", peer.PEERS)
def test_known_answers(file, moves, mode, tmp_path):
    assert search(mode, case(file), tmp_path)["moves"] == moves


def test_output_that_was_cut_short_gives_the_bound():
    answer = peer.read_answer('{"refuted": 7, "seconds": 0.5}\n{"refuted": 8, "sec')
    assert (answer["status"], answer["lower_bound"]) == ("unknown", 8)


@pytest.mark.parametrize(
    "course",
    [load("circle-3"), load("tour"), load("paper", contact="enter"), load("paper", max_speed=2)],
)
def test_other_rules_are_refused(course, tmp_path):
    with pytest.raises(InputError, match="the peer"):
        peer.command("astar", course, tmp_path)


def test_the_program_refuses_other_rules_itself(tmp_path):
    command = peer.command("astar", load("paper"), tmp_path)
    file = Path(command[-1])
    file.write_text(file.read_text().replace("stop", "pass"))
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "not supported: rectangles touch pass" in done.stderr


def test_compare_prints_a_table():
    command = [sys.executable, COMPARE, "paper", "--runs", "1", "--options=--solver z3"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[2].startswith("| paper | 12 | ")
