"""Seeded families of courses, each of which grows from trivial to unsolved with its size."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from vectorrally._fields import at, choice, whole
from vectorrally._game.public import Course, load

Keys = dict[str, Any]
Draw = Callable[[int, int], int]  # a whole number in a closed range


class Family(NamedTuple):
    size: str  # what the size counts
    least: int
    most: int
    keys: Callable[[int, Draw], Keys]
    seeded: bool = True


def family_course(family: str, size: int, seed: int = 0) -> Course:
    """The same course for the same arguments, on every machine and version of Python."""
    family = choice(family, FAMILIES, "family")
    entry = FAMILIES[family]
    with at(f"the size of {family}"):
        size = whole(size, entry.least, entry.most)
    with at("seed"):
        seed = whole(seed, 0, 2**31 - 1)
    source = Random(f"{family} {size} {seed}")

    def draw(low: int, high: int) -> int:
        # Python promises the sequence of `random` alone, and not that of `randint`.
        return low + (int(source.random() * 2**53) * (high - low + 1) >> 53)

    keys = entry.keys(size, draw)
    return Course(**{"name": f"{family}-{size}-s{seed}", **keys})


def _paper(scale: int, _: Draw) -> Keys:
    return load(f"paper-x{scale}").to_data()


def _circle(radius: int, _: Draw) -> Keys:
    return load(f"circle-{radius}").to_data()


def _slalom(walls: int, draw: Draw) -> Keys:
    height, x, obstacles = 30, 0, []
    for index in range(walls):
        x, length = x + draw(10, 13), draw(18, 22)
        obstacles.append(
            [x, height - length, x + 1, height] if index % 2 else [x, 0, x + 1, length]
        )
    width = x + 12
    return {
        "bounds": [0, 0, width, height],
        "start": [0, 0],
        "finish": [[width, 0, width, height]],
        "obstacles": obstacles,
    }


def _blocks(count: int, side: int, longest: int, draw: Draw) -> list[list[int]]:
    """Scattered blocks that keep off the corners of the start and the finish."""
    blocks: list[list[int]] = []
    while len(blocks) < count:
        x, y = draw(0, side - longest), draw(0, side - longest)
        block = [x, y, x + draw(1, longest), y + draw(1, longest)]
        if max(block[:2]) > 2 and min(block[2:]) < side - 2:
            blocks.append(block)
    return blocks


def _corner_to_corner(side: int, obstacles: list[list[int]]) -> Keys:
    return {
        "bounds": [0, 0, side, side],
        "start": [0, 0],
        "finish": [[side, side, side, side]],
        "obstacles": obstacles,
    }


def _forest(side: int, draw: Draw) -> Keys:
    return _corner_to_corner(side, _blocks(min(40, side // 2), side, side // 10, draw))


def _thicket(count: int, draw: Draw) -> Keys:
    """The blocks shrink as they multiply, so that they cover about the same area."""
    longest = next(n for n in range(100, 0, -1) if count * n * n <= 400_000)
    return _corner_to_corner(1000, _blocks(count, 1000, longest, draw))


def _maze(rooms: int, draw: Draw) -> Keys:
    """A depth-first maze: exactly one way leads from any room to any other."""
    width = 6
    trail, visited, doors = [(0, 0)], {(0, 0)}, set()
    while trail:
        x, y = trail[-1]
        near = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
        new = [room for room in near if room not in visited and 0 <= min(room) <= max(room) < rooms]
        if not new:
            trail.pop()
            continue
        room = new[draw(0, len(new) - 1)]
        doors.add((min(trail[-1], room), max(trail[-1], room)))
        visited.add(room)
        trail.append(room)
    walls = [
        [width * n for n in (*beyond, x + 1, y + 1)]
        for x, y in sorted(visited)
        for beyond in ((x + 1, y), (x, y + 1))
        if beyond in visited and ((x, y), beyond) not in doors
    ]
    return _corner_to_corner(width * rooms, walls)


def _tour(checkpoints: int, draw: Draw) -> Keys:
    """Checkpoints in any order, each in a plot of its own, and a stop back at the start."""
    plot, across = 8, next(n for n in range(3, 20) if n * n > 2 * checkpoints)
    free = [(plot * x, plot * y) for x in range(across) for y in range(across)][1:]

    def square(side: int) -> list[int]:
        x, y = (n + draw(1, plot - side - 1) for n in free.pop(draw(0, len(free) - 1)))
        return [x, y, x + side, y + side]

    return {
        "bounds": [0, 0, plot * across, plot * across],
        "start": [0, 0],
        "finish": [[0, 0, 1, 1]],
        "checkpoints": [square(2) for _ in range(checkpoints)],
        "obstacles": [square(4) for _ in range(checkpoints)],
        "rules": {"checkpoints": "any"},
    }


FAMILIES = {
    "paper": Family("scale", 1, 10**6, _paper, seeded=False),
    "slalom": Family("walls", 1, 10_000, _slalom),
    "forest": Family("side", 10, 10**7, _forest),
    "thicket": Family("obstacles", 1, 100_000, _thicket),
    "maze": Family("rooms a side", 2, 300, _maze),
    "circle": Family("radius", 1, 10_000, _circle, seeded=False),
    "tour": Family("checkpoints", 1, 60, _tour),
}
