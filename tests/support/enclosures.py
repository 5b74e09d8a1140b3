"""Seeded courses so crowded that many cannot be finished, and scaling a course up."""

from support.courses import Board, first_valid, mixed_course
from vectorrally import Course


def crowded_course(seed):
    """A mixed course with more obstacles, some of them long, and often a fast start."""
    base = mixed_course(seed, side=6)

    def keys(rng):
        board, data = Board(rng, 6), base.to_data()
        board.x, board.y, right, top = data["bounds"]
        board.width, board.height = right - board.x, top - board.y
        shape = board.cells if seed % 3 == 0 else board.shape
        data["obstacles"] += [shape(rng.choice([2, 4])) for _ in range(rng.randint(0, 4))]
        if rng.random() < 0.2:
            data["start_speed"] = board.near([0, 0], 4)
        del data["name"]
        return data

    return first_valid(seed, keys)


def scaled(keys, factor):
    """The course of these keys with every coordinate multiplied."""

    def times(value):
        if isinstance(value, dict):
            return {key: v if key == "count" else times(v) for key, v in value.items()}
        return [times(v) for v in value] if isinstance(value, list) else value * factor

    plain = {key: keys[key] for key in ("rules", "start_speed") if key in keys}
    return Course(**times({key: v for key, v in keys.items() if key not in plain}), **plain)
