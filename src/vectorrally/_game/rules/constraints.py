"""Extra conditions on every move of a race, written as text: `speed <= 2 or x < 4`.

The text is parsed, never run. Like the rules, it is evaluated with operators alone, so one reading
judges a move, judges an array of moves, and builds a formula. A constraint sees one move and no
clock, so a wait at rest can be left out of a path without breaking it.
"""

import ast
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any

from vectorrally._errors import InputError, brief, unknown
from vectorrally._fields import at, items
from vectorrally._game.geometry.moves import Move, Truth, Whole, larger, no, smaller
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import read_rectangle
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.layout import pieces_of

MAX_CONSTRAINTS, MAX_LENGTH, MAX_NESTING = 1_000, 2_000, 50
NAMES = ("x", "y", "vx", "vy", "end_x", "end_y", "ax", "ay", "speed")
_FUNCTIONS = ("abs", "min", "max", "touches")
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_COMPARISONS = {
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Eq: operator.eq},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge, ast.NotEq: operator.ne},
}

Constraints = str | Sequence[str]


def read_constraints(value: Constraints) -> tuple[str, ...]:
    """One text or several, each checked and put on one line."""
    with at("constraints"):
        given = [value] if isinstance(value, str) else items(value, MAX_CONSTRAINTS)
    texts = []
    for text in given:
        with at(f"the constraint {brief(text)}"):
            if not isinstance(text, str) or len(text) > MAX_LENGTH:
                raise InputError(f"expected text such as 'speed <= 2', up to {MAX_LENGTH:,} long")
            allows([text], Move(0, 0, 0, 0), 0, 0)  # no part is skipped, so every fault shows
            texts.append(ast.unparse(_parse(text)))
    return tuple(dict.fromkeys(texts))


def allows(constraints: Iterable[str], move: Move, ax: Whole, ay: Whole) -> Truth:
    """Whether all hold of a move that is made with this acceleration."""
    speed = larger(abs(move.vx), abs(move.vy))
    reader = _Reader(move, dict(zip(NAMES, (*move[:4], *move.end, ax, ay, speed), strict=True)))
    return reduce(operator.and_, (reader.truth(_parse(text)) for text in constraints), True)


def breach(constraints: Sequence[str], course: Course, path: Sequence[Point]) -> str | None:
    """The first move of the path that breaks a constraint, in words, if there is one."""
    vx, vy = course.start_speed
    for number, (start, end) in enumerate(pairwise(path), start=1):
        move = Move.between(start, end)
        for text in constraints:
            if not allows([text], move, move.vx - vx, move.vy - vy):
                return f"move {number}, {start} to {end}, breaks the constraint {text}"
        vx, vy = move.vx, move.vy
    return None


@lru_cache(MAX_CONSTRAINTS)
def _parse(text: str) -> ast.expr:
    try:
        return ast.parse(f"({text}\n)", mode="eval").body
    except SyntaxError as error:
        raise InputError(error.msg) from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError("cannot be read as an expression") from None


class _Reader:
    def __init__(self, move: Move, values: Mapping[str, Whole]) -> None:
        self.move, self.values = move, values

    def truth(self, node: ast.expr, depth: int = 0) -> Truth:
        depth = _deeper(depth)
        match node:
            case ast.BoolOp(joint, parts):
                join = operator.and_ if isinstance(joint, ast.And) else operator.or_
                return reduce(join, [self.truth(part, depth) for part in parts])
            case ast.UnaryOp(ast.Not(), part):
                return no(self.truth(part, depth))
            case ast.Compare(first, signs, rest) if all(type(s) in _COMPARISONS for s in signs):
                numbers = [self.number(part, depth) for part in (first, *rest)]
                links = zip(signs, pairwise(numbers), strict=True)
                return reduce(operator.and_, [_COMPARISONS[type(s)](*pair) for s, pair in links])
            case ast.Call(ast.Name("touches"), corners, []):
                return self._touches(corners)
        raise _unexpected(node, "a comparison, touches(x1, y1, x2, y2), and, or, or not")

    def number(self, node: ast.expr, depth: int) -> Whole:
        depth = _deeper(depth)
        match node:
            case ast.Constant(value) if type(value) is int:
                return value
            case ast.Name(name):
                if name not in self.values:
                    raise unknown("name", name, NAMES)
                return self.values[name]
            case ast.UnaryOp(ast.USub(), part):
                return -self.number(part, depth)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                combine: Callable[[Any, Any], Any] = _ARITHMETIC[type(sign)]
                return combine(self.number(left, depth), self.number(right, depth))
            case ast.Call(ast.Name("abs"), [part], []):
                return abs(self.number(part, depth))
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as parts, []):
                numbers = [self.number(part, depth) for part in parts]
                return reduce(larger if name == "max" else smaller, numbers)
        raise _unexpected(node, "a whole number, a name, +, -, *, abs(a), min(a, b) or max(a, b)")

    def _touches(self, corners: Sequence[ast.expr]) -> Truth:
        with at("touches"):
            try:
                rectangle = read_rectangle([ast.literal_eval(corner) for corner in corners])
            except (ValueError, TypeError):
                raise InputError("expected four whole numbers: x1, y1, x2, y2") from None
        (piece,) = pieces_of(rectangle, "touch")
        return piece.meets(self.move)


def _deeper(depth: int) -> int:
    if depth >= MAX_NESTING:
        raise InputError(f"is nested more than {MAX_NESTING} deep")
    return depth + 1


def _unexpected(node: ast.expr, expected: str) -> InputError:
    match node:
        case ast.Call(ast.Name(name)) if name not in _FUNCTIONS:
            return unknown("function", name, _FUNCTIONS)
    return InputError(f"expected {expected}, at column {node.col_offset}")
