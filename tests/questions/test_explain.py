import pytest

from support.courses import any_course, mixed_course
from support.reference import shortest
from vectorrally import Course, check, explain, load
from vectorrally._failures import GaveUpError
from vectorrally._questions.explain import _Core

PAPER = load("paper")


def keeping(course, indices):
    return course.replace(obstacles=[course.obstacles[n].to_data() for n in indices])


def assert_is_minimal(course, found):
    moves = shortest(course)
    assert (found.status, found.optimum) == ("unreachable" if moves is None else "optimal", moves)
    assert shortest(keeping(course, found.obstacles)) == moves
    for spared, shortcut in zip(found.obstacles, found.shortcuts, strict=True):
        others = keeping(course, set(found.obstacles) - {spared})
        assert shortest(others) < (moves or 10**9)
        assert check(others, shortcut).accepted
        assert len(shortcut) - 1 < (moves or 10**9)


@pytest.mark.parametrize("solver", ["auto", "z3", "cadical"])
def test_one_obstacle_forces_the_papers_minimum(solver):
    found = explain(PAPER, solver=solver)
    assert (found.status, found.optimum, found.obstacles) == ("optimal", 12, (2,))


@pytest.mark.parametrize("seed", range(16))
def test_the_core_is_minimal_by_the_reference(seed):
    course = (any_course if seed % 2 else mixed_course)(seed // 2 + 500, side=6)
    assert_is_minimal(course, explain(course))


@pytest.mark.parametrize("seed", range(3))
def test_among_many_obstacles(seed):
    parts = [mixed_course(24 * seed + n, side=6) for n in (0, 12)]  # grids under `touch`
    crowd = [shape.to_data() for part in parts for shape in part.obstacles]
    fence = [{"cells": [9, y, 9, y]} for y in range(-3, 3 + seed % 3)]
    course = Course(
        bounds=[-3, -3, 11, 4], start=[11, -3], finish=[[7, -3, 8, -3]], obstacles=crowd + fence
    )
    found = explain(course)
    assert len(found.obstacles) > 3
    assert_is_minimal(course, found)


def test_no_obstacle_may_matter():
    found = explain(PAPER.replace(finish=[[1, 0, 1, 0]]))
    assert (found.obstacles, str(found)) == (
        (),
        "paper: the minimum is 2 moves, even with no obstacle.",
    )


def test_a_limit_never_calls_a_core_minimal(monkeypatch):
    assert explain(PAPER, timeout=1e-9).obstacles is None

    def give_up(*arguments):
        raise GaveUpError("no luck")

    monkeypatch.setattr(_Core, "_race_among", give_up)
    found = explain(PAPER)
    assert (found.status, found.obstacles, found.reason) == ("feasible", (0, 1, 2, 3), "no luck")
    assert "fewer may do" in found._repr_html_()
