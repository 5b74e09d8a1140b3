from itertools import pairwise
from math import isnan

import pytest

from support.benching import record
from vectorrally import load, solve
from vectorrally._bench.report import plots
from vectorrally._bench.results.caveats import caveats
from vectorrally._bench.results.disagreements import disagreements
from vectorrally._bench.results.ranking import ranking, ranking_rows
from vectorrally._bench.results.records import Record


def test_wrong_answers_count_first_then_solved_then_time():
    records = [
        record("liar", "a", seconds=0.1),
        record("liar", "b", "unreachable", seconds=0.1),
        record("steady", "a", seconds=9),
        record("steady", "b", seconds=9),
        record("quick", "a", seconds=1),
        record("quick", "b", "timeout"),
        record("slow", "a", "crash"),
        record("slow", "b", seconds=4),
    ]
    assert [(s.contestant, s.wrong, s.solved, s.par2) for s in ranking(records)] == [
        ("steady", 0, 2, 9),
        ("quick", 0, 1, 10.5),
        ("slow", 0, 1, 12),
        ("liar", 1, 1, 10.05),
        ("virtual best", 0, 2, 2.05),
    ]


def test_the_spread_is_over_seeds():
    (standing,) = ranking([record("x", seconds=2), record("x", status="memout", seed=1)])
    assert (standing.solved_range, standing.par2_range) == ((0, 1), (2, 20))
    assert standing.failures == {"memout": 1}


def test_only_what_all_have_run_is_ranked():
    records = [record("x", "a", seconds=2), record("x", "b"), record("y", "a")]
    assert [(s.contestant, s.runs) for s in ranking(records)][:2] == [("y", 1), ("x", 1)]
    assert "1 of the runs are not ranked" in next(caveats(records))


@pytest.mark.parametrize(
    ("other", "warning"),
    [
        ({"host": "two"}, "mixes 2 machines of one kind"),
        ({"hardware": "faster"}, "mixes 2 machines of different kinds"),
        ({"timeout": 3.0}, "different limits"),
        ({"versions": {"z3": "2"}}, "several versions of z3"),
        ({"jobs": 4}, "several values of --jobs"),
    ],
)
def test_unfair_rankings_are_warned_of(other, warning):
    usual = {"versions": {"z3": "1"}}
    assert not list(caveats([record("x", "a", **usual), record("x", "b", **usual)]))
    (caveat,) = caveats([record("x", "a", **usual), record("x", "b", **usual | other)])
    assert warning in caveat


@pytest.mark.parametrize(
    ("claim", "denied"),
    [
        ({"status": "unreachable"}, 5),
        ({"status": "timeout", "lower_bound": 6}, 5),
        ({"moves": 7, "lower_bound": 7}, 5),
        ({"status": "unsat", "k": 5, "lower_bound": 6}, 5),
        ({"moves": None, "fault": "its path fails the replay"}, None),
    ],
)
def test_a_false_claim_is_blamed(claim, denied):
    for truth in (record("honest"), record("honest", status="timeout", known=5)):
        (found,) = disagreements([record("liar", **claim), truth])
        assert (found.record.contestant, found.blamed, found.denied) == ("liar", True, denied)


def test_sat_below_the_optimum_is_blamed():
    runs = [record("x", status="sat", k=k, known=5) for k in (4, 5)]
    assert [found.record.k for found in disagreements(runs)] == [4]


def test_true_partial_answers_agree():
    partial = record("y", status="timeout", moves=9, lower_bound=5)
    assert not disagreements([record("x", known=5), partial])


@pytest.mark.parametrize("known", [6, "unreachable"])
def test_a_legal_path_overrules_a_known_value(known):
    (found,) = disagreements([record("x", known=known)])
    assert not found.blamed
    assert ranking([record("x", known=known)])[0].solved == 1


def test_results_of_this_process_can_be_ranked_and_plotted():
    records = [Record.of(solve(load("paper"), solver=name), name, 600) for name in ("z3", "search")]
    assert [standing.solved for standing in ranking(records)] == [1, 1, 1]
    for line in plots.time_per_k(records, "paper").axes[0].lines:
        assert line.get_xdata()[-1] == 12


def test_plots_show_the_times_and_keep_names_as_text():
    name = r"_$\oops$"
    times = {1: 3.0, 10: 2.0}
    records = [record(name, str(n), seconds=t, family="maze", size=n) for n, t in times.items()]
    records.append(record(name, "big", "timeout", family="maze", size=99))
    cactus, scaling = plots.cactus(records), plots.scaling(records, "maze")
    assert cactus.axes[0].lines[0].get_xydata().tolist() == [[1, 2], [2, 3]]
    solved, missed = (line.get_xydata().tolist() for line in scaling.axes[0].lines)
    assert (solved[:2], [size for size, _ in missed]) == ([[1, 3], [10, 2]], [99])
    assert isnan(solved[2][1])
    assert name in plots.svg(cactus)


def test_a_cactus_of_nothing_solved_is_drawn():
    assert "<svg" in plots.svg(plots.cactus([record("x", status="timeout")]))


def test_no_line_joins_bounds_that_are_not_neighbours():
    history = [{"k": k, "answer": "unsat", "seconds": 1.0} for k in (0, 1, 3, 7, 8)]
    (line,) = plots.time_per_k([record("x", history=history)], "a").axes[0].lines
    joined = [(a, b) for (a, s), (b, t) in pairwise(line.get_xydata()) if not isnan(s + t)]
    assert joined == [(0, 1), (7, 8)]


def test_a_legend_tells_every_contestant_apart():
    names = [f"z3/cuts with a name that goes on and on smt.random_seed={n}" for n in range(30)]
    figure = plots.cactus([record(name) for name in names])
    lines = figure.axes[0].lines
    assert len({(line.get_color(), line.get_marker()) for line in lines}) == len(lines) == 31
    assert len({text.get_text() for text in figure.legends[0].get_texts()}) == 31


def test_each_clock_has_its_own_winner():
    times = {"wall": (1.0, 3.0, 0.9), "cpu": (2.0, 1.0, 0.9), "solver": (3.0, 3.0, 0.1)}
    runs = [
        record(name, seconds=wall, cpu_seconds=cpu, solve_seconds=solver)
        for name, (wall, cpu, solver) in times.items()
    ]
    assert [ranking(runs, clock)[0].contestant for clock in times] == list(times)


def test_start_up_that_dominates_is_told():
    runs = [record("idle", solve_seconds=0.001), record("busy", solve_seconds=0.9)]
    (warning,) = caveats(runs)
    assert "start-up" in warning
    assert "idle (0.1%)" in warning
    assert "busy" not in warning
    assert not list(caveats(runs, "solver"))


def test_a_repaired_encoding_is_ranked_apart():
    runs = [record("lax", seconds=0.1, repairs=3), record("lax", "b", seconds=0.1, repairs=0)]
    runs += [record(name, course, seconds=2) for name in ("right", "other") for course in "ab"]
    rows = ranking_rows(runs)
    assert [(row[0], row[1], row[4], row[-1]) for row in rows[1:]] == [
        ("1", "right", "2.00", "0"),
        ("2", "other", "2.00", "0"),
        ("–", "lax", "0.10", "3"),
        ("", "virtual best", "2.00", "0"),
    ]
    assert any("lax is ranked apart" in warning for warning in caveats(runs))


def test_an_unaided_solver_is_not_credited_with_the_screens_proof():
    result = solve(load("sealed"), solver="z3", lemmas=False)
    statuses = [Record.of(result, "z3", 60, aided=aided).status for aided in (True, False)]
    assert statuses == ["unreachable", "unknown"]
