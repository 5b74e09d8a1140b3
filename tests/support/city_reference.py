"""Route enumeration for the pedestrian, with duplicate states merged. It shares no code with the
product: weights are scaled to integers, and a street is judged only at its breakpoints.

As a script: python city_reference.py CITY.json QUERY MAX_MOVES
"""

import json
import sys
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import lcm

ARRIVALS = ("arrive", "on-time")


def shortest(city, query, max_moves):
    """The fewest streets for the query, "never" if every route was exhausted, or else None."""
    width, height = city["size"]
    start, goal = tuple(city["start"]), tuple(city["goal"])
    delta, velocity = Fraction(city["delta"]), Fraction(city["velocity"])
    allowance = Fraction(city["deadline"]) - Fraction(city["lateness_factor"])
    calm, hurried = (Fraction(city["dist_rate"][key]) for key in ("on_time", "late"))
    first = [Fraction(city["weights"][key]) for key in ("dist", "attr")]
    cap = Fraction(city["max_weight"]) if "max_weight" in city else None
    whole, last = delta / velocity, (delta - Fraction(1, 10)) / velocity

    @cache
    def pull_of(attractiveness):
        a = Fraction(attractiveness)
        return (0 if -2 <= a < 2 else abs(a - 2)) * velocity / delta / 8

    usual = pull_of(city["attractiveness"])
    pulls = {(*s["from"], *s["to"]): pull_of(s["attractiveness"]) for s in city["streets"]}
    rates = sorted({usual, *pulls.values()})
    kinds = {street: rates.index(pull) for street, pull in pulls.items()}
    ticks = lcm(*(n.denominator for n in (delta, whole, last, allowance)))
    ticks *= (1 + velocity).numerator * (abs(1 - velocity).numerator or 1)
    unit = ticks * lcm(*(n.denominator for n in (*rates, calm, hurried, *first, cap or 0)))

    def scaled(number):
        assert (number * unit).denominator == 1
        return int(number * unit)

    def away(corner):
        return abs(corner[0] - goal[0]) + abs(corner[1] - goal[1])

    @cache
    def exits(corner):
        i, j = corner
        ends = [(i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)]
        return [
            (end, away(corner), away(end), kinds.get((i, j, *end), rates.index(usual)))
            for end in ends
            if 0 <= end[0] < width and 0 <= end[1] < height
        ]

    @cache
    def pieces(moves, before, after, kind):
        """What each part of a street adds to the two weights, and whether it ends late."""
        span = last if after == 0 else whole

        def behind(t):
            return before * delta + (after - before) * velocity * t + moves * whole + t - allowance

        cuts = [Fraction(0), span]
        if behind(0) * behind(span) < 0:
            cuts.insert(1, span * behind(0) / (behind(0) - behind(span)))
        return [
            (
                scaled((hurried if behind((a + b) / 2) >= 0 else calm) * (b - a)),
                scaled(rates[kind] * (b - a)),
                behind(b) >= 0,
            )
            for a, b in pairwise(cuts)
        ]

    limit = None if cap is None else scaled(cap)
    watches_time = query in ("late", "on-time")
    if watches_time and away(start) * delta >= allowance:
        return 0 if query == "late" else "never"
    timeless = calm == hurried and not watches_time  # then states at different times merge too
    layer, seen = {start: {tuple(map(scaled, first))}}, set()
    for moves in range(max_moves):
        following = {}
        for corner, states in layer.items():
            for end, before, after, kind in exits(corner):
                parts = pieces(0 if timeless else moves, before, after, kind)
                reached = following.setdefault(end, set())
                for dist, attr in states:
                    event = None
                    for grown, pulled, late in parts:
                        if limit is None or dist + grown < limit:
                            exceeds = attr + pulled > dist + grown
                        else:
                            room = limit - dist
                            exceeds = room > 0 and pulled * room > (limit - attr) * grown
                        if exceeds or (late and watches_time):
                            event = "distracted" if exceeds else "late"
                            break
                        dist, attr = dist + grown, attr + pulled
                        if limit is not None:
                            dist, attr = min(dist, limit), min(attr, limit)
                    if event == query or (not event and not after and query in ARRIVALS):
                        return moves + 1
                    if not event and after:
                        reached.add((dist, attr))
        if timeless:
            following = {c: {s for s in new if (c, s) not in seen} for c, new in following.items()}
            seen.update((c, s) for c, new in following.items() for s in new)
        if not (layer := {corner: states for corner, states in following.items() if states}):
            return "never"
    return None


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        print(json.dumps(shortest(json.load(file), sys.argv[2], int(sys.argv[3]))))
