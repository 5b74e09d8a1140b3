"""The sweeps over a polygon, against every pair of edges and against its area."""

from collections import Counter
from itertools import combinations
from math import cos, sin, tau
from random import Random

import pytest

from support.reference import cross, on_segment
from vectorrally import Course, InputError
from vectorrally._game.geometry import partition, polygons
from vectorrally._game.geometry.ears import by_ears
from vectorrally._game.geometry.partition import by_sweep
from vectorrally._game.geometry.pieces import Convex
from vectorrally._game.geometry.polygons import corners_of, edges, outline_of, require_simple
from vectorrally._game.geometry.regions import Region
from vectorrally._game.rules.referee import Referee


def meet(a, b, c, d):
    crossing = cross(a, b, c) * cross(a, b, d) < 0 and cross(c, d, a) * cross(c, d, b) < 0
    touching = [(a, c, d), (b, c, d), (c, a, b), (d, a, b)]
    return crossing or any(on_segment(*three) for three in touching)


def is_simple(points):
    try:
        require_simple(points)
    except InputError:
        return False
    return True


def grown(rng, side):
    """A simple polygon on a small lattice, so that many of its corners are in line."""
    points = [(0, 0), (side, 0), (side // 2, side)]
    for _ in range(150):
        place, point = rng.randrange(len(points)), (rng.randint(0, side), rng.randint(0, side))
        if is_simple(larger := [*points[:place], point, *points[place:]]):
            points = larger
    return outline_of(points)


def star(corners, x=0):
    spokes = [(9_000 + 11_000 * (n % 2), tau * n / corners) for n in range(corners)]
    return [(x + round(r * cos(angle)), round(r * sin(angle))) for r, angle in spokes]


def area(outline):
    return sum(cross((0, 0), a, b) for a, b in edges(outline))


def test_the_sweep_finds_a_meeting_exactly_when_some_pair_of_edges_has_one():
    rng, verdicts = Random(1), Counter()
    for _ in range(4000):
        points = [(rng.randint(0, 4), rng.randint(0, 4)) for _ in range(rng.randint(4, 7))]
        if len(set(points)) < 4 or not any(cross(*three) for three in combinations(points, 3)):
            continue
        outline = outline_of(points)
        sides = edges(outline)
        apart = [
            not meet(*sides[i], *sides[j])
            for i, j in combinations(range(len(sides)), 2)
            if j - i not in (1, len(sides) - 1)
        ]
        expected = all(apart) and all(cross(*corner) for corner in corners_of(outline))
        assert is_simple(points) == expected, points
        verdicts[expected] += 1
    assert min(verdicts[True], verdicts[False]) > 300


@pytest.mark.parametrize("split", [by_ears, by_sweep])
def test_the_parts_are_convex_and_tile_the_polygon(split):
    for outline in [star(80), *(grown(Random(seed), 4 + seed % 7) for seed in range(30))]:
        parts, seams = split(outline)
        assert all(cross(*corner) >= 0 for part in parts for corner in corners_of(part))
        assert all(area(part) > 0 for part in parts)
        # Parts of positive area whose edges cancel, but for the outline's, cover it once.
        inner = [edge for a, b in seams for edge in ((a, b), (b, a))]
        assert sorted(e for part in parts for e in edges(part)) == sorted(edges(outline) + inner)


def test_the_work_on_a_polygon_grows_as_n_log_n(monkeypatch):
    turns = []
    for module in (polygons, partition):
        monkeypatch.setattr(module, "turn", lambda *three: turns.append(1) or cross(*three))

    def work(corners):
        turns.clear()
        require_simple(star(corners))
        partition.convex_parts(outline_of(star(corners)))
        return len(turns)

    assert work(1000) < 15 * work(100)


def test_loading_splits_only_the_shapes_round_a_start():
    stars = [{"polygon": star(100, 50_000 * n)} for n in range(3)]
    start = [19_000, 19_000]
    course = Course(bounds=[0, 0, 10**6, 10**6], start=start, obstacles=stars, checkpoints=[[9, 9]])
    layout = Referee.of(course).layout
    assert (list(layout._made), layout.is_made_by(0)) == ([0], False)
    assert layout.is_made_by(float("inf"))
    assert list(layout._made) == [0, 1, 2]


@pytest.mark.parametrize(("width", "height"), [(100, 100), (1000, 1), (0, 1000)])
def test_a_region_gives_exactly_the_pieces_near_an_extent(width, height):
    rng = Random(width)

    def extent():
        x, y = rng.randint(0, width), rng.randint(0, height)
        return x, y, x + rng.randint(0, min(9, width)), y + rng.randint(0, min(9, height))

    pieces = [Convex.rectangle(*(2 * n for n in extent())) for _ in range(333)]
    region = Region(pieces)
    for x1, y1, x2, y2 in (extent() for _ in range(40)):
        expected = [
            piece
            for piece in pieces
            if x1 <= piece.extent[2] and piece.extent[0] <= x2
            if y1 <= piece.extent[3] and piece.extent[1] <= y2
        ]
        assert sorted(region.near((x1, y1, x2, y2)), key=pieces.index) == expected
