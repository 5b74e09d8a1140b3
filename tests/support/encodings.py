"""Encodings as a user would write them: one right, and the others wrong in different ways."""

import json

from pysmt.shortcuts import FALSE, TRUE, And, Equals, Int, Not, Or

from vectorrally._shipped import shipped
from vectorrally.lab import Encoding

_CELLS = json.loads((shipped("notebooks") / "3-your-own-encoding.ipynb").read_bytes())["cells"]
EXAMPLES = "\n\n".join(
    "".join(cell["source"]) for cell in _CELLS if "encoding" in cell["metadata"].get("tags", ())
)


def example(name, old="", new=""):
    """A class of notebook 3, after one edit of the notebook's text."""
    assert not old or EXAMPLES.count(old) == 1
    names = {"__name__": "examples"}
    exec(EXAMPLES.replace(old, new), names)
    return names[name]


class SameSide(Encoding):
    """Forbids the legal moves that cut a corner."""

    def avoids_obstacles(self, move):
        return And(self.clear_of(move, *shape.to_data()) for shape in self.course.obstacles)

    def clear_of(self, move, x1, y1, x2, y2):
        return Or(
            And(move.x < x1, move.end_x < x1),
            And(move.x > x2, move.end_x > x2),
            And(move.y < y1, move.end_y < y1),
            And(move.y > y2, move.end_y > y2),
        )


class Exact(SameSide):
    def clear_of(self, move, x1, y1, x2, y2):
        crosses = [
            move.vx * (y - move.y) - move.vy * (x - move.x) for x in (x1, x2) for y in (y1, y2)
        ]
        sides = And(cross > 0 for cross in crosses), And(cross < 0 for cross in crosses)
        return Or(super().clear_of(move, x1, y1, x2, y2), *sides)


class Anything(Encoding):
    def avoids_obstacles(self, move):
        return TRUE()


class Nothing(Encoding):
    def avoids_obstacles(self, move):
        return FALSE()


class Restless(Encoding):
    """Forbids standing still, by which a short race is padded, and allows every crash."""

    def avoids_obstacles(self, move):
        return Not(And(Equals(move.vx, Int(0)), Equals(move.vy, Int(0))))
