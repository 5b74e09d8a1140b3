"""One move, and a box of moves.

The rules are written with arithmetic, comparisons, `&`, `|` and `^` alone. So the statement that
judges one move in Python integers also judges an array of moves, or builds a formula.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple, Protocol

from vectorrally._game.geometry.polygons import Point


class Arithmetic(Protocol):
    """What the rules ask of a number: an int, an array of them, or a symbolic one."""

    def __add__(self, other: Any, /) -> Any: ...
    def __sub__(self, other: Any, /) -> Any: ...
    def __mul__(self, other: Any, /) -> Any: ...
    def __lt__(self, other: Any, /) -> Any: ...
    def __le__(self, other: Any, /) -> Any: ...
    def __gt__(self, other: Any, /) -> Any: ...
    def __ge__(self, other: Any, /) -> Any: ...


class Logic(Protocol):
    """What the rules ask of a truth: a bool, an array of them, or a symbolic one."""

    def __and__(self, other: Any, /) -> Any: ...
    def __or__(self, other: Any, /) -> Any: ...
    def __xor__(self, other: bool, /) -> Any: ...
    def __mul__(self, other: Any, /) -> Any: ...


# Which kind comes out depends on all that went in, and only the caller knows that.
Whole = Any  # some Arithmetic
Truth = Any  # some Logic
Span = tuple[int, int]  # low and high, both included

FAR = 10**12  # beyond any coordinate or speed
ANY_SPEED = (-FAR, FAR)


def no(condition: Logic) -> Truth:
    """`not`, which arrays and terms cannot overload."""
    return condition ^ True


def pick(condition: Logic, then: Arithmetic, otherwise: Arithmetic) -> Whole:
    """`then if condition else otherwise`, without branching: a truth multiplies as 0 or 1."""
    return otherwise + condition * (then - otherwise)


def larger(a: Arithmetic, b: Arithmetic) -> Whole:
    return pick(a > b, a, b)


def smaller(a: Arithmetic, b: Arithmetic) -> Whole:
    return pick(a < b, a, b)


def within(value: Arithmetic, span: Span) -> Truth:
    return (span[0] <= value) & (value <= span[1])


class Move(NamedTuple):
    """From (x, y) at speed (vx, vy), or only the first `part` / `whole` of the way."""

    x: Whole
    y: Whole
    vx: Whole
    vy: Whole
    part: Whole = 1
    whole: Whole = 1

    @classmethod
    def between(cls, start: Point, end: Point) -> "Move":
        return cls(start[0], start[1], end[0] - start[0], end[1] - start[1])

    @property
    def end(self) -> tuple[Whole, Whole]:
        return self.x + self.vx, self.y + self.vy

    def until(self, part: Whole, whole: Whole) -> "Move":
        return Move(self.x, self.y, self.vx, self.vy, part, whole)


class Box(NamedTuple):
    """Every move from a range of points to a range of points, within a range of speeds."""

    x: Span
    y: Span
    end_x: Span
    end_y: Span
    vx: Span = ANY_SPEED
    vy: Span = ANY_SPEED

    @classmethod
    def of(cls, move: Move) -> "Box":
        end_x, end_y = move.end
        return cls((move.x, move.x), (move.y, move.y), (end_x, end_x), (end_y, end_y))

    def starts(self) -> list[Point]:
        """The corners of the range in which the moves start."""
        return list(product(set(self.x), set(self.y)))

    def ends(self) -> list[Point]:
        """The corners of the range in which the moves end."""
        return list(product(set(self.end_x), set(self.end_y)))

    def corner_moves(self) -> Iterator[Move]:
        return (Move.between(start, end) for start, end in product(self.starts(), self.ends()))

    def speeds(self) -> tuple[Span, Span]:
        """The speed ranges, narrowed to what the position ranges allow."""
        return (
            overlap(self.vx, (self.end_x[0] - self.x[1], self.end_x[1] - self.x[0])),
            overlap(self.vy, (self.end_y[0] - self.y[1], self.end_y[1] - self.y[0])),
        )

    def extent(self) -> tuple[int, int, int, int]:
        xs, ys = self.x + self.end_x, self.y + self.end_y
        return min(xs), min(ys), max(xs), max(ys)


def overlap(a: Span, b: Span) -> Span:
    return max(a[0], b[0]), min(a[1], b[1])


def is_empty(span: Span) -> bool:
    return span[0] > span[1]
