from itertools import pairwise, product
from random import Random

import pytest

from support.courses import mixed_course, rectangle_course
from support.reference import Game, Shape
from vectorrally import Course, InputError, InternalError, load, solve
from vectorrally._engines.encodings.base import Encoding

NAMES = ("x", "y", "end_x", "end_y", "vx", "vy", "ax", "ay", "speed")
PAPER = load("paper")
CRAWL = "speed <= 1 or not touches(4, 8, 8, 10)"


def python_reading(text):
    """The constraint as Python itself evaluates it, with the reference's geometry."""

    def holds(p, q, before):
        v = q[0] - p[0], q[1] - p[1]
        values = (*p, *q, *v, v[0] - before[0], v[1] - before[1], max(map(abs, v)))
        names = dict(zip(NAMES, values, strict=True))
        names["touches"] = lambda *corners: Shape(list(corners)).first_meeting(p, q) is not None
        return eval(text, names)

    return holds


def fewest(course, text):
    """Breadth-first search under the constraint, on a course with no checkpoints or laps."""
    game, holds = Game(course.to_data()), python_reading(text)
    if game.search()[0] == 0:
        return 0
    layer = {(start, course.start_speed) for start in course.start}
    seen, moves = set(layer), 0
    while layer:
        following, moves = set(), moves + 1
        for (p, v), (ax, ay) in product(layer, game.accelerations()):
            w = v[0] + ax, v[1] + ay
            q = p[0] + w[0], p[1] + w[1]
            if max(map(abs, w)) <= (course.rules.max_speed or 99) and holds(p, q, v):
                legal, arrives, *_ = game.judge(p, q)
                if arrives:
                    return moves
                following |= {(q, w)} if legal else set()
        layer = following - seen
        seen |= layer
    return None


def random_constraint(seed):
    rng = Random(seed)
    x, y = rng.randint(-1, 4), rng.randint(-2, 3)
    return [
        f"speed <= 1 or not touches({x}, {y}, {x + 2}, {y + 3})",
        f"speed >= 1 or x == {x}",  # mostly forbids waiting on the start
        "ax != 0 or ay != 0",
        f"abs(vx) + abs(vy) <= 2 and (end_x != {x} or end_y < {y})",
        f"min(vx, vy) >= -1 and vx * vy != 1 and -9 < x - 2 * y <= {x + 6}",
        f"ax == 0 == ay or not {x} <= max(x, y) <= {x + 1}",
    ][seed % 6]


@pytest.mark.parametrize("seed", range(48))
def test_the_minimum_is_that_of_a_search_under_the_constraint(seed):
    encoding = ("cuts", "cuts", "cuts", "bits", "cuts", "split", "paper")[seed % 7]
    course = (rectangle_course if encoding == "paper" else mixed_course)(seed, side=5)
    if course.lap or course.checkpoints:
        course = rectangle_course(seed, side=5)
    text, strategy = random_constraint(seed), ("gallop", "deepen")[seed // 6 % 2]
    result = solve(course, constraints=text, encoding=encoding, strategy=strategy, timeout=60)
    moves = fewest(course, text)
    assert (result.status, result.moves) == ("unreachable" if moves is None else "optimal", moves)
    speed = course.start_speed
    for p, q in pairwise(result.path or ()):
        assert python_reading(text)(p, q, speed)
        speed = q[0] - p[0], q[1] - p[1]


def test_a_race_that_cannot_be_padded_is_still_found_by_galloping():
    corridor = Course(bounds=[0, 0, 2, 0], start=[0, 0], finish=[[2, 0, 2, 0]])
    course = corridor.replace(finish="land")
    result = solve(course, constraints="vx == 1", strategy="gallop", lemmas=False)
    assert (result.status, result.moves) == ("optimal", 2)


def test_the_result_records_them():
    result = solve(PAPER, constraints=["speed<=1 or\n not touches(4,8,8,10)", CRAWL])
    assert (result.moves, result.to_data()["constraints"]) == (fewest(PAPER, CRAWL), [CRAWL])
    assert result.moves > 12
    assert "under its constraints" in str(result)


def test_the_papers_declared_speeds_never_finish():
    assert solve(PAPER, constraints="vx >= 0 and vy >= 0").status == "unreachable"


def test_a_path_that_breaks_one_is_never_reported(monkeypatch):
    monkeypatch.setattr(Encoding, "_constrain", lambda *arguments: [])
    with pytest.raises(InternalError, match="breaks the constraint"):
        solve(PAPER, constraints=CRAWL)


def test_resuming_mixes_no_answers():
    free, careful = solve(PAPER), solve(PAPER, constraints=CRAWL)
    tightened = solve(PAPER, constraints=CRAWL, resume=free)
    assert (tightened.status, tightened.moves) == ("optimal", careful.moves)
    loosened = solve(PAPER, resume=careful)
    assert (loosened.status, loosened.moves) == ("optimal", 12)


@pytest.mark.parametrize(
    "options",
    [{"solver": "search"}, {"solver": "sweep"}, {"solver": "cadical"}, {"encoding": "order"}],
)
def test_other_engines_refuse(options):
    with pytest.raises(InputError, match="takes no constraints"):
        solve(PAPER, constraints=CRAWL, **options)


def test_a_certificate_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot state constraints"):
        solve(PAPER, constraints=CRAWL, certificate=tmp_path / "proof")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sped <= 2", "did you mean 'speed'"),
        ("x == 0 or touch(1, 1, 2, 2)", "did you mean 'touches'"),
        ("speed", "expected a comparison"),
        ("", "expected a comparison"),
        ("speed <= 1.5", "whole number"),
        ("x / 2 < 3", "at column 1"),
        ("x.real < 3", "whole number"),
        ("speed = 2", "syntax"),
        ("touches(x, 1, 2, 2)", "four whole numbers"),
        ("touches(1, 2)", "x1, y1, x2, y2"),
        ("not " * 60 + "x < 1", "nested"),
        ("x < 1 " * 400, "2,000"),
        (lambda move: True, "expected text"),
    ],
)
def test_a_slip_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        solve(PAPER, constraints=[text])
