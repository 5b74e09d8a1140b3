"""Random small cities, on coarse numbers so that ties are common."""

import random
from fractions import Fraction
from itertools import product

from vectorrally.city import City


def random_city(seed):
    pick = random.Random(seed).choice
    size = pick([(2, 1), (4, 1), (2, 2), (3, 2), (2, 3), (3, 3), (4, 3)])
    corners = list(product(range(size[0]), range(size[1])))
    start = pick(corners)
    goal = pick([corner for corner in corners if corner != start])
    pulls = pick([[0, 0, 2, 4, 6], [-6, -3, -2, 0, 3, 4, 10], [0, 4, 6, 6, 10, 10], [0, 3, 4]])
    streets = {
        (a, b): pick(pulls)
        for a, b in product(corners, corners)
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 and pick([True, True, False])
    }
    delta = Fraction(pick(["1", "1", "1/5", "2", "11/10"]))
    velocity = Fraction(pick(["1", "1", "2", "3", "1/2"]))
    dist = Fraction(pick(["0", "1/4", "9/20", "1/2", "1", "3/2"]))
    shortest = abs(start[0] - goal[0]) + abs(start[1] - goal[1])
    rates = [velocity / delta * Fraction(n) for n in ("0", "0", "1/8", "1/4", "1/2", "1")]
    spare = Fraction(pick(["-1", "0", "1/2", "9/10", "1", "3/2", "2", "3", "9/2"]))
    return City(
        size=size,
        delta=delta,
        velocity=velocity,
        start=start,
        goal=goal,
        deadline=shortest * delta + spare * delta / velocity + Fraction(1, 2),
        lateness_factor="1/2",
        attractiveness=pick(pulls),
        streets=streets,
        weights={"dist": dist, "attr": pick([0, 0, dist / 2, dist]), "crowd": 0},
        dist_rate=pick([{}, *[{"on_time": pick(rates), "late": pick(rates)}] * 3]),
        crowd_rate={"on_time": pick(rates), "late": pick(rates)},
        max_weight=pick([None, None, None, dist, dist + Fraction(1, 4), dist + Fraction(1, 2)]),
    )
