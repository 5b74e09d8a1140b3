"""An engine or an encoding is one row of a table. These are added from here, and nowhere else."""

from itertools import product

import pytest
from pysat.formula import CNF, IDPool
from pysat.solvers import Solver

from vectorrally import Course, InputError, encode, load, solve
from vectorrally._core.checker import Effort, Refuted, Run
from vectorrally._engines.cegar.facts import LEGAL, WINS
from vectorrally._engines.encodings.cnf import CnfEncoding
from vectorrally._engines.encodings.table import ENCODINGS, EncodingRow
from vectorrally._engines.row import Engine, Turn
from vectorrally._engines.table import ENGINES
from vectorrally._export import formula_text
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules import layout
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._process.race import driving

BEND = Course(bounds=[0, 0, 4, 3], start=[0, 0], finish=[[4, 0, 4, 0]], obstacles=[[2, 0, 2, 1]])
BEND_MOVES = 6


def moves_from(x, y, vx, vy):
    return [Move(x, y, vx + ax, vy + ay) for ax, ay in product((-1, 0, 1), repeat=2)]


class Plodder:
    def __init__(self, referee):
        self.referee, self.effort = referee, Effort()

    def check(self, k):
        paths = {(*start, 0, 0): (start,) for start in self.referee.course.start}
        for _ in range(k):
            tried = [(move, path) for state, path in paths.items() for move in moves_from(*state)]
            for move, path in tried:
                if self.referee.wins(Progress(), move):
                    return Run(len(path), (*path, move.end))
            legal = ((move, path) for move, path in tried if self.referee.is_legal(move))
            paths = {(*move.end, move.vx, move.vy): (*path, move.end) for move, path in legal}
        return Refuted(k + 1)


class OneHot(CnfEncoding):
    """A variable for each state at each time, which implies one of its legal successors."""

    def add_cuts(self, cuts):
        assert all(cut.fact in (LEGAL, WINS) for cut in cuts)  # which its clauses state exactly

    def clauses_per_move(self):
        return 1000

    def candidate(self, k):
        referee, number, solver = (
            Referee.of(self.course),
            IDPool(start_from=2).id,
            self.new_solver(),
        )
        layer = {(*start, 0, 0) for start in self.course.start}
        following = {None: [(0, state) for state in layer]}
        for time in range(k):
            for state in layer:
                legal = filter(referee.is_legal, moves_from(*state))
                following[time, state] = [(time + 1, (*m.end, m.vx, m.vy)) for m in legal]
            layer = {after for state in layer for _, after in following[time, state]}
        following |= {(k, s): [] for s in layer if not referee.wins(Progress(), Move(*s[:2], 0, 0))}
        following |= {(k, state): [] for state in layer if any(state[2:])}
        solver.add([[1], [number(node) for node in following[None]]])
        solver.add([-number(n), *map(number, after)] for n, after in following.items() if n)
        if (model := solver.check([])) is None:
            return None
        node, states = None, []
        while node := next((n for n in following.get(node, ()) if number(n) in model), None):
            states.append({"x": node[1][0], "y": node[1][1]})
        return states


@pytest.fixture
def plodder(monkeypatch):
    row = Engine(
        "plodder",
        "a plain breadth-first search",
        lambda task: driving(lambda tell: Plodder(task.referee)),
        cannot_take=lambda task: "laps" if task.course.lap else None,
        in_auto=lambda task: Turn(-100, head_start=600),
        can_be_named=True,
    )
    monkeypatch.setitem(ENGINES, row.name, row)


@pytest.mark.usefixtures("plodder")
@pytest.mark.parametrize("solver", ["plodder", "auto"])
def test_a_new_engine_runs_by_name_and_in_auto(solver):
    result = solve(BEND, solver=solver)
    assert (result.moves, result.path_by, result.bound_by) == (BEND_MOVES, "plodder", "plodder")


@pytest.mark.usefixtures("plodder")
def test_a_new_engine_gets_only_what_it_can_take():
    with pytest.raises(InputError, match="plodder cannot handle laps"):
        solve(load("riddler"), solver="plodder")
    assert "plodder" not in {asked["engine"] for asked in solve(load("riddler")).history}


def test_a_new_cnf_encoding_is_solved_shown_and_exported(monkeypatch):
    row = EncodingRow("one-hot", "DIMACS", "states", lambda: OneHot, exports=("dimacs",))
    monkeypatch.setitem(ENCODINGS, row.name, row)
    result = solve(BEND, encoding="one-hot")
    assert (result.moves, result.bound_by) == (BEND_MOVES, "cadical/one-hot")
    assert encode(BEND, BEND_MOVES, "one-hot").check("glucose").status == "sat"
    for moves in (BEND_MOVES - 1, BEND_MOVES):
        clauses = CNF(from_string=formula_text(BEND, moves, "dimacs", "one-hot")).clauses
        assert Solver(bootstrap_with=clauses).solve() == (moves == BEND_MOVES)


@pytest.mark.parametrize("solver", ["auto", "search", "z3", "cadical"])
def test_a_solve_does_not_compile_its_course_again(monkeypatch, solver):
    course = load("riddler")
    monkeypatch.delattr(layout, "_with_arrow")  # which every compiled obstacle passes through
    assert solve(course, solver=solver).moves == 12
