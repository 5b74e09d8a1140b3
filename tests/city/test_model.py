import json
import pickle
import re
from fractions import Fraction

import pytest

from vectorrally import InputError
from vectorrally._city.model import weight_attractive_eager
from vectorrally.city import EXAMPLES, City, load, simulate

SHOPS = load("shops")


def street(start, end):
    return {"from": start, "to": end, "attractiveness": 1}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"delta": 0.1}, "delta: must be above 1/10"),
        ({"velocity": 0}, "velocity: must be above 0"),
        ({"velocity": True}, "velocity: expected a number"),
        ({"deadline": "1/0"}, "deadline: expected a number"),
        ({"deadline": float("nan")}, "deadline: expected a number"),
        ({"deadline": "1e999999999"}, "at most 30 digits"),
        ({"deadline": None}, "'deadline' is missing"),
        ({"dedline": 3}, "did you mean 'deadline'"),
        ({"size": [3, 10**6]}, "size: 1000000 is outside the limits"),
        ({"start": [2, 0]}, "start: is the goal"),
        ({"goal": [3, 0]}, "goal: 3 is outside the limits, 0 to 2"),
        ({"weights": {"dist": 1, "attr": 2}}, "w_dist >= w_attr"),
        ({"weights": {"crowd": -1}}, "weights: crowd: cannot be negative"),
        ({"max_weight": "1/5"}, "dist is 2/5, above the max_weight"),
        ({"dist_rate": {"late": -1}}, "dist_rate: late: cannot be negative"),
        ({"streets": [street([0, 0], [1, 1])]}, "streets[0]: [0, 0] and [1, 1] are not neighbour"),
        ({"streets": [street([0, 0], [1, 0])] * 2}, "streets[1]: the street from"),
        ({"format": 2}, "needs a newer vectorrally"),
    ],
)
def test_bad_parameters_name_their_cause(changes, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        SHOPS.replace(**changes)


@pytest.mark.parametrize("number", [0.4, "0.4", "2/5", " 2 / 5 ", "4e-1", Fraction(2, 5)])
def test_numbers_are_exact(number):
    assert SHOPS.replace(deadline=number).deadline == Fraction(2, 5)


@pytest.mark.parametrize("name", EXAMPLES)
def test_round_trips(name, tmp_path):
    city, file = load(name), tmp_path / "city.json"
    file.write_text(json.dumps(city.to_data(), indent=1), encoding="utf-8-sig", newline="\r\n")
    assert load(file) == City(**city.to_data()) == pickle.loads(pickle.dumps(city)) == city
    assert city.replace(name="other").hash == city.hash != city.replace(delta=7).hash


@pytest.mark.parametrize(
    ("attractiveness", "rate"), [(10, 3), (2, 0), (0, 0), (-2, 0), ("-5/2", "27/16"), (-6, 3)]
)
def test_the_three_cases_of_attractiveness(attractiveness, rate):
    city = SHOPS.replace(velocity=6, delta=2)
    assert weight_attractive_eager(city, Fraction(attractiveness)) == Fraction(rate)


def test_a_trace_has_every_event():
    route = [(1, 1), (0, 1), (0, 2), (1, 2), (1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (5, 2)]
    trace = simulate(load("rush"), route)
    assert [(str(m.time), *m.events) for m in trace if m.events != ("corner",)] == [
        ("0", "start"),
        ("1/3", "late"),
        ("19/12", "w_dist capped"),
        ("27/10", "w_attr capped"),
        ("3", "on-time"),
        ("79/20", "arrival"),
    ]
    # Late for 8/3 at a rate of 1/2, and on time for the other 77/60 at 1/10.
    assert (trace[-1].w_crowd, trace[-1].x) == (Fraction(877, 600), Fraction(49, 10))


@pytest.mark.parametrize("route", [[], [(1, 0)], [(0, 0), (1, 1)], [(0, 0), (-1, 0)]])
def test_a_route_follows_streets_from_the_start(route):
    with pytest.raises(InputError, match=r"begin at the start|no street leads"):
        simulate(SHOPS, route)
