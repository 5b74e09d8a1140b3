"""When a course's constraints stop depending on the move's number, and how large they get.

Both are found by interval arithmetic: the constraints are evaluated on ranges that hold every move
that can happen. A range is marked if it may vary with time, and a comparison that its ranges
decide no longer does. So an unmarked verdict is the same function of the move at all those times.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from vectorrally._game.geometry.moves import Move, Truth, Whole, no
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.expressions import Expression, Step, condition
from vectorrally._game.rules.reach import bounds_of, top_speed

LATEST = 10**6  # no path is longer


def last_timed_move(course: Course) -> int | None:
    """All moves numbered above this are judged alike. None if that is not shown of any number."""
    return course._derived(_last_timed_move)


def largest_number(course: Course, expressions: Iterable[Expression] | None = None) -> int:
    """No value met in evaluating these, by default the constraints, has a larger magnitude."""
    sizes: list[float] = [LATEST]
    for expression in map(condition, course.constraints) if expressions is None else expressions:
        value = expression.evaluate(_any_step(course, 1, LATEST, sizes))
        sizes.append(abs(value) if isinstance(value, int) else 0)
    return int(max(sizes))


def _last_timed_move(course: Course) -> int | None:
    timed = [rule for rule in map(condition, course.constraints) if "t" in rule.names]

    def is_settled_after(moves: int) -> bool:
        step = _any_step(course, moves + 1, inf, [])
        verdicts = (rule.evaluate(step) for rule in timed)
        return not any(isinstance(verdict, _Open) and verdict.timed for verdict in verdicts)

    if not timed:
        return 0
    if not is_settled_after(LATEST):
        return None
    return bisect_left(range(LATEST), True, key=is_settled_after)


def _any_step(course: Course, first: int, last: float, sizes: list[float]) -> Step:
    def within(most: int) -> _Interval:
        return _Interval(-most, most, False, sizes)

    x, y = (_Interval(*bounds_of(course, axis), False, sizes) for axis in (0, 1))
    vx, vy = (within(top_speed(course, axis)) for axis in (0, 1))
    acceleration = within(course.rules.max_acceleration)
    return Step(Move(x, y, vx, vy), acceleration, acceleration, _Interval(first, last, True, sizes))


@dataclass(frozen=True)
class _Open:
    """A truth that the ranges do not decide."""

    timed: bool

    def __and__(self, other: Truth) -> Truth:
        return False if other is False else self._with(other)

    def __or__(self, other: Truth) -> Truth:
        return True if other is True else self._with(other)

    def __xor__(self, other: bool) -> Truth:
        return self

    def __mul__(self, number: Whole) -> Whole:
        sizes = number.sizes if isinstance(number, _Interval) else []
        return _Interval(0, 1, self.timed, sizes) * number

    __rand__, __ror__ = __and__, __or__

    def _with(self, other: Truth) -> "_Open":
        return _Open(self.timed or (isinstance(other, _Open) and other.timed))


class _Interval:
    """The integers from `low` to `high`, which alone may be floats: the infinite ones."""

    def __init__(self, low: float, high: float, timed: bool, sizes: list[float]) -> None:
        self.low, self.high, self.timed = low, high, timed and low != high
        self.sizes = sizes  # shared by all the values of one evaluation
        sizes.append(max(-low, high))

    def __add__(self, number: Whole) -> "_Interval":
        other = self._like(number)
        return self._with(other, _plus(self.low, other.low), _plus(self.high, other.high))

    def __mul__(self, number: Whole) -> "_Interval":
        other = self._like(number)
        corners = [_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return self._with(other, min(corners), max(corners))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "_Interval":
        return self * -1

    def __sub__(self, other: Whole) -> Whole:
        return self + -other

    def __rsub__(self, other: Whole) -> Whole:
        return -self + other

    def __abs__(self) -> "_Interval":
        return self._with(self, max(0, self.low, -self.high), max(-self.low, self.high))

    def __le__(self, other: Whole) -> Truth:
        gap = self - other
        return gap.high <= 0 if gap.high <= 0 or gap.low > 0 else _Open(gap.timed)

    def __ge__(self, other: Whole) -> Truth:
        return -self <= -other

    def __lt__(self, other: Whole) -> Truth:
        return no(self >= other)

    def __gt__(self, other: Whole) -> Truth:
        return no(self <= other)

    def __eq__(self, other: Whole) -> Truth:
        return (self <= other) & (self >= other)

    def __ne__(self, other: Whole) -> Truth:
        return no(self == other)

    def _like(self, other: Whole) -> "_Interval":
        return other if isinstance(other, _Interval) else _Interval(other, other, False, self.sizes)

    def _with(self, other: "_Interval", low: float, high: float) -> "_Interval":
        return _Interval(low, high, self.timed or other.timed, self.sizes)


def _plus(a: float, b: float) -> float:
    """Without making a float of an integer, which may be too large for one."""
    return next((n for n in (a, b) if isinstance(n, float)), None) or a + b


def _times(a: float, b: float) -> float:
    if a == 0 or b == 0:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b
