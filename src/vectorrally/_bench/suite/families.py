"""The table of seeded families, each of which grows from trivial to unsolved with its size."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from vectorrally._bench.suite import drawn, upright
from vectorrally._errors import InputError
from vectorrally._fields import at, choice, whole
from vectorrally._game.public import Course

_MAX_COUNT = 100_000


class _Scaled(Random):
    """Whole numbers made from `random` alone."""

    def randint(self, a: int, b: int) -> int:
        return a + (int(self.random() * 2**53) * (b - a + 1) >> 53)


def _for_each_size(family: str, size: int, seed: int) -> Random:
    return _Scaled(f"{family} {size} {seed}")


def _for_all_sizes(family: str, size: int, seed: int) -> Random:
    """A seed then keeps its shape as the size grows, and `ring` and `circuit` share a road."""
    return Random(seed)


class Family(NamedTuple):
    size: str  # what the size counts
    least: int
    most: int
    keys: Callable[..., dict[str, Any]]  # of the size, the chance, and any count
    chance: Callable[[str, int, int], Random] = _for_each_size
    seeded: bool = True
    usual_count: int | None = None  # of its shapes, where that is chosen apart from the size


FAMILIES = {
    "paper": Family("scale", 1, 10**6, upright.paper, seeded=False),
    "slalom": Family("walls", 1, 10_000, upright.slalom),
    "forest": Family("side", 10, 10**7, upright.forest),
    "thicket": Family("obstacles", 1, 100_000, upright.thicket),
    "maze": Family("rooms a side", 2, 300, upright.maze),
    "circle": Family("radius", 1, 10_000, upright.circle, seeded=False),
    "tour": Family("checkpoints", 1, 60, upright.tour),
    "ring": Family("side", 40, 10**6, drawn.ring, _for_all_sizes),
    "circuit": Family("side", 32, 4096, drawn.circuit, _for_all_sizes),
    "stairs": Family("steps", 1, 10_000, drawn.stairs, _for_all_sizes),
    "shards": Family("side", 20, 10**7, drawn.shards, _for_all_sizes, usual_count=40),
    "cities": Family("side", 2, 10**6, drawn.cities, _for_all_sizes, usual_count=5),
}


def family_course(family: str, size: int, seed: int = 0, count: int | None = None) -> Course:
    """The same course for the same arguments. `count` is of triangles, or of cities."""
    family = choice(family, FAMILIES, "family")
    entry = FAMILIES[family]
    with at(f"the size of {family}"):
        size = whole(size, entry.least, entry.most)
    with at("seed"):
        seed = whole(seed, 0, 2**31 - 1)
    chance = entry.chance(family, size, seed)
    with at("count"):
        if entry.usual_count is not None:
            count = whole(entry.usual_count if count is None else count, 1, _MAX_COUNT)
            name, keys = f"{family}-{size}-{count}-s{seed}", entry.keys(size, chance, count)
        elif count is None:
            name, keys = f"{family}-{size}-s{seed}", entry.keys(size, chance)
        else:
            raise InputError(f"the size of {family} settles how many shapes it has")
    return Course(**{"name": name, **keys})
