"""The three encodings of notebook 3, as they are shipped, wherever a built-in one can run."""

import json

import pytest
import z3
from pysat.formula import CNF
from pysat.solvers import Solver

from support.cli import run
from support.courses import rectangle_course
from support.encodings import EXAMPLES, example
from support.reference import Game, shortest
from vectorrally import Course, InputError, encode, load, solve
from vectorrally._export.bounded import formula_text
from vectorrally.lab import audit, compare

LOGICS = {"Selectors": "QF_LIA", "Trail": "QF_BV", "OneHot": "DIMACS"}
BEND = Course(
    name="bend", bounds=[0, 0, 5, 3], start=[0, 0], finish=[[5, 0, 5, 0]], obstacles=[[2, 0, 3, 1]]
)
MOVES = shortest(BEND)


@pytest.mark.parametrize("name", LOGICS)
@pytest.mark.parametrize("seed", range(4))
def test_by_itself_it_agrees_with_the_independent_search(name, seed):
    finish = ("stop", "land", "pass", "cross")[seed % 4]
    course = rectangle_course(seed, side=5).replace(acceleration="square", finish=finish)
    best, encoding = shortest(course), example(name)
    for k in [4] if best is None else range(max(best - 1, 0), best + 2):
        answer = encode(course, k, encoding).check()
        verdict = "unsat" if best is None or k < best else "sat"
        assert (answer.status, answer.repairs) == (verdict, 0)
    assert audit(encoding, course).status == "agrees"


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("Selectors", "And(Or(selectors.values()), *", "And(*", "allows a crash"),
        ("Selectors", "range(-top, top + 1)", "range(-top, top)", "forbids a legal move"),
        ("Selectors", "side > 0 for", "side >= 0 for", "allows a crash"),
        ("Trail", "BVSLE(swerve, self.number(most))", "And()", "allows the acceleration"),
        ("Trail", "BVSLE(self.number(-most)", "BVSLT(self.number(-most)", "forbids a legal move"),
        ("Trail", "yield Equals(system.next(last), here)", "pass", "allows "),
        ("Trail", "And(BVSLT(*side) for side in sides),", "", "forbids a legal move"),
        ("OneHot", "abs(w - v) <= most", "w - v <= most", "allows the acceleration"),
        ("OneHot", "end.get(p + v,", "end.get(p - v,", "allows a move by"),
        ("OneHot", "min(sides) <= 0 <=", "min(sides) < 0 <", "allows a crash"),
        ("OneHot", "return min(sides) <= 0 <= max(sides)", "return True", "forbids a legal move"),
    ],
)
def test_a_mutation_is_caught(name, old, new, fault):
    found, game = audit(example(name, old, new), BEND), Game(BEND.to_data())
    assert found.status == "differs"
    assert fault in str(found)
    assert found.forbidden is None or game.legal(*found.forbidden)
    assert fault != "allows a crash" or not game.legal(*found.allowed)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("Trail", "BVSLE(self.number(-most), swerve)", "And()", "the acceleration"),
        ("OneHot", "end.get(p + v, cnf.FALSE)", "cnf.TRUE", "a move by"),
    ],
)
def test_a_wrong_motion_ends_its_run_and_gives_no_wrong_answer(name, old, new, fault):
    result = solve(BEND, encoding=example(name, old, new))
    assert (result.status, result.path) == ("unknown", None)
    assert f"{name} allows {fault}" in result.reason


@pytest.mark.parametrize("name", LOGICS)
def test_it_is_solved_and_shown_in_its_own_logic(name):
    result = solve(BEND, encoding=example(name), constraints="vx <= 1")
    best = shortest(BEND.replace(constraints=["vx <= 1"]))
    assert (result.status, result.moves, result.warnings) == ("optimal", best, ())
    assert result.path_by.endswith(name)
    assert name not in result.bound_by
    assert encode(BEND, 2, example(name)).logic == LOGICS[name]
    with pytest.raises(InputError, match="must be a rectangle"):
        solve(load("riddler"), encoding=example(name))


@pytest.mark.parametrize(
    ("name", "to"),
    [("Selectors", "smt2"), ("Trail", "smt2"), ("Trail", "dimacs"), ("OneHot", "dimacs")],
)
def test_its_export_turns_at_the_optimum(name, to):
    for moves in (MOVES - 1, MOVES):
        text = formula_text(BEND, moves, to, example(name))
        assert "if this encoding is right" in text
        if to == "dimacs":
            is_sat = Solver(bootstrap_with=CNF(from_string=text).clauses).solve()
        else:
            is_sat = z3.Solver().check(*z3.parse_smt2_string(text)) == z3.sat
        assert is_sat == (moves == MOVES)


def test_a_file_is_taken_by_the_commands_and_by_the_lab(tmp_path):
    file, course = tmp_path / "mine.py", tmp_path / "bend.json"
    file.write_text(f"print('loading')\n{EXAMPLES}")
    course.write_text(json.dumps(BEND.to_data()))
    result = json.loads(run("solve", course, "--encoding", f"{file}:OneHot", "--json").stdout)
    assert (result["moves"], result["path_by"]) == (MOVES, "cadical/OneHot")
    done = run("export", course, "--moves", 2, "--to", "smt2", "--encoding", f"{file}:Trail")
    assert done.stdout == formula_text(BEND, 2, "smt2", example("Trail"))
    assert audit(f"{file}:Selectors", BEND).status == "agrees"
    runs = compare(BEND, [f"{file}:Trail", f"z3/{file}:Selectors"], timeout=60).to_frame()
    assert list(runs.contestant) == ["Trail", "z3/Selectors"]
    assert (list(runs.moves), list(runs.repairs)) == ([MOVES] * 2, [0, 0])
