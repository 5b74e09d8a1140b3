"""Seeded random courses, and the cases of known answer."""

import json
from pathlib import Path
from random import Random

from vectorrally import Course, InputError, load

CASES = Path(__file__).parent.parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def case(file, **options):
    return load(CASES / file, **options)


def rectangle_course(seed, side=7):
    """Rectangles under the paper's contact rule, which every encoding can express."""

    def keys(rng):
        board = Board(rng, side)
        return {
            **board.common_keys(),
            "finish": [board.rectangle(1) for _ in range(rng.choice([1, 1, 2]))],
            "obstacles": [board.rectangle(3) for _ in range(rng.randint(0, 4))],
            "rules": {**board.motion_rules(), "finish": rng.choice(["stop", "land"])},
        }

    return first_valid(seed, keys)


def mixed_course(seed, side=7):
    """Any shapes under any rules; one in three is a grid."""

    def keys(rng):
        board = Board(rng, side)
        on_grid = seed % 3 == 0
        shape = board.cells if on_grid else board.shape
        contacts = ["touch", "enter", "land", *["rounded"] * on_grid]
        rules = {"contact": contacts[seed // 3 % len(contacts)], **board.motion_rules()}
        rules["checkpoints"] = rng.choice(["ordered", "any"])
        course = {
            **board.common_keys(),
            "obstacles": [shape(3) for _ in range(rng.randint(0, 4))],
            "checkpoints": [shape(1) for _ in range(rng.choice([0, 0, 0, 1, 2]))],
            "rules": rules,
        }
        if rng.random() < 0.15:
            return {
                **course,
                "lap": {"gate": [board.point(), board.point()], "count": rng.choice([1, 1, 2])},
            }
        rules["finish"] = rng.choice(["stop", "land", "pass", "cross", "cross"])
        finish = [shape(1) for _ in range(rng.choice([1, 1, 2]))]
        if on_grid and rng.random() < 0.4:
            finish[0]["arrow"] = rng.choice("<>^v")
        return {**course, "finish": finish}

    return first_valid(seed, keys)


def first_valid(seed, keys):
    rng = Random(seed)
    while True:
        try:
            return Course(name=f"random-{seed}", **keys(rng))
        except InputError:
            continue


class Board:
    def __init__(self, rng, side):
        self.rng = rng
        self.x, self.y = rng.randint(-3, 1), rng.randint(-3, 1)
        self.width, self.height = rng.randint(side - 2, side + 1), rng.randint(2, side)

    def point(self):
        return [self.x + self.rng.randint(0, self.width), self.y + self.rng.randint(0, self.height)]

    def near(self, point, reach):
        return [n + self.rng.randint(-reach, reach) for n in point]

    def rectangle(self, size):
        corner = self.point()
        return corner + self.near(corner, size)

    def cells(self, size):
        return {"cells": self.rectangle(max(size - 1, 1))}

    def shape(self, size):
        centre = self.point()
        return self.rng.choice(
            [
                self.rectangle(size),
                {"disc": [*centre, self.rng.randint(1, min(size, 2))]},
                {"wall": [self.near(centre, size) for _ in range(self.rng.randint(1, 3))]},
                {"polygon": [self.near(centre, size) for _ in range(self.rng.randint(3, 5))]},
            ]
        )

    def common_keys(self):
        moving = self.rng.random() < 0.25
        return {
            "bounds": [self.x, self.y, self.x + self.width, self.y + self.height],
            "start": [self.point() for _ in range(self.rng.choice([1, 1, 1, 2]))],
            "start_speed": self.near([0, 0], 2 * moving),
        }

    def motion_rules(self):
        return {
            "acceleration": self.rng.choice(["square", "square", "diamond", "disc"]),
            "max_acceleration": self.rng.choice([1, 1, 1, 2]),
            "max_speed": self.rng.choice([None, None, None, 1, 2]),
        }
