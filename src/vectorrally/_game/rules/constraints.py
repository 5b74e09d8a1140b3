"""Conditions on every move of a race, which are part of its course: `speed <= 2 or x < 4`."""

import operator
import re
from collections.abc import Iterable, Sequence
from functools import reduce

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, items
from vectorrally._game.geometry.moves import Move, Truth, Whole
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.expressions import Step, condition

MAX_CONSTRAINTS, MAX_LENGTH = 1_000, 2_000
MAX_AVOIDED = 10_000  # moves in the path of `avoids`, which alone may be longer than MAX_LENGTH
_AVOIDS = re.compile(r"\s*avoids\([-\d\s(),]*\)\s*")

Constraints = str | Sequence[str]


def read_constraints(value: Constraints) -> tuple[str, ...]:
    """One text or several, each checked and put on one line, without repeats."""
    with at("constraints"):
        given = [value] if isinstance(value, str) else items(value, MAX_CONSTRAINTS)
        if sum(len(text) for text in given if isinstance(text, str)) > MAX_CONSTRAINTS * MAX_LENGTH:
            raise InputError(f"have over {MAX_CONSTRAINTS * MAX_LENGTH:,} characters in all")
    texts = []
    for text in given:
        with at(f"the constraint {brief(text)}"):
            if not isinstance(text, str) or (len(text) > MAX_LENGTH and not _is_path(text)):
                raise InputError(f"expected text such as 'speed <= 2', up to {MAX_LENGTH:,} long")
            texts.append(condition(text).text)
    return tuple(dict.fromkeys(texts))


def allows(constraints: Iterable[str], move: Move, ax: Whole, ay: Whole, t: Whole = None) -> Truth:
    """Whether all hold of a move that is made with this acceleration, as move number t from 1."""
    step = Step(move, ax, ay, t)
    return reduce(operator.and_, (condition(text).evaluate(step) for text in constraints), True)


def names_in(constraints: Iterable[str]) -> frozenset[str]:
    """Which of x, y, vx, vy, ax, ay and t the constraints depend on."""
    return frozenset(name for text in constraints for name in condition(text).names)


def avoiding(path: Sequence[Point]) -> str:
    """The constraint that no move ends where this path is after as many moves."""
    if len(path) > MAX_AVOIDED + 1:
        raise InputError(f"a path to avoid may have at most {MAX_AVOIDED:,} moves")
    return f"avoids({', '.join(f'({x}, {y})' for x, y in path)})"


def shown(text: str) -> str:
    """A constraint for a title or a message: a path to avoid is named, and not spelled out."""
    if _is_path(text) and (points := re.findall(r"\([^()]*,[^()]*\)", text))[3:]:
        return f"avoids({points[0]}, ..., {points[-1]}), a path of {len(points) - 1:,} moves"
    return text


def _is_path(text: str) -> bool:
    return bool(_AVOIDS.fullmatch(text)) and text.count(",") <= 2 * MAX_AVOIDED + 2
