import pytest

from support.reference import shortest
from vectorrally import InputError, load
from vectorrally._bench.suite.families import FAMILIES, family_course


@pytest.mark.parametrize("family", FAMILIES)
def test_a_seed_names_one_course(family):
    size = FAMILIES[family].least + 4
    hashes = [family_course(family, size, seed).hash for seed in (0, 0, 1)]
    assert hashes[0] == hashes[1]
    assert (hashes[0] != hashes[2]) == FAMILIES[family].seeded


@pytest.mark.parametrize("family", ["slalom", "maze"])
def test_the_smallest_courses_can_be_finished(family):
    assert shortest(family_course(family, FAMILIES[family].least, 1)) > 0


def test_a_maze_has_the_walls_of_a_spanning_tree():
    assert len(family_course("maze", 7, 3).obstacles) == 2 * 7 * 6 - (7 * 7 - 1)


def test_forests_are_like_the_built_in_one():
    forest, model = family_course("forest", 1000, 5), load("forest-1000")
    assert forest.replace(obstacles=model.obstacles).hash == model.hash
    assert len(forest.obstacles) == 40
    assert all(1 <= n <= 100 for b in forest.obstacles for n in (b.x2 - b.x1, b.y2 - b.y1))


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="did you mean 'maze'"):
        family_course("mace", 3)
    with pytest.raises(InputError, match="the size of maze: 1 is outside the limits"):
        family_course("maze", 1)
