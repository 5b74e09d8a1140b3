import random
from itertools import product

import pytest

from vectorrally._game.formats.cover import cover


def masks(*rows):
    return [int(row.replace("#", "1").replace(".", "0")[::-1], 2) for row in rows]


def cells(x1, y1, x2, y2):
    return set(product(range(x1, x2 + 1), range(y1, y2 + 1)))


@pytest.mark.parametrize("seed", range(200))
def test_rectangles_are_maximal_distinct_and_cover_exactly_the_cells(seed):
    rng = random.Random(seed)
    width, height, density = rng.randint(1, 12), rng.randint(1, 12), rng.random()
    wanted = {cell for cell in cells(0, 0, width - 1, height - 1) if rng.random() < density}
    blocks = list(cover([sum(1 << x for x, at in wanted if at == y) for y in range(height)]))
    assert set().union(*(cells(*block) for block in blocks)) == wanted
    assert len(set(blocks)) == len(blocks)
    for block, (side, step) in product(blocks, enumerate((-1, -1, 1, 1))):
        grown = [edge + step * (index == side) for index, edge in enumerate(block)]
        assert not cells(*grown) <= wanted


def test_a_frame_is_four_rectangles_that_overlap_at_the_corners():
    assert set(cover(masks("####", "#..#", "#..#", "####"))) == {
        (0, 0, 3, 0),
        (0, 0, 0, 3),
        (3, 0, 3, 3),
        (0, 3, 3, 3),
    }


def test_a_cross_is_two_rectangles():
    assert set(cover(masks(".#.", "###", ".#."))) == {(1, 0, 1, 2), (0, 1, 2, 1)}
