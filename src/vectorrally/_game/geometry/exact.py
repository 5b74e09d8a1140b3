"""Coordinates that may be decimals. They are held as fractions, and scaled to integers for use."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import lcm
from numbers import Rational, Real
from typing import Any

from vectorrally._errors import InputError, brief

MAX_COORDINATE = 10**7
MAX_PLACES = 6  # so a coordinate has at most 14 digits, which a float prints exactly

Exact = int | Fraction  # a whole value is always an int
Vertex = tuple[Exact, Exact]


def read_exact(value: Any) -> Exact:
    """A whole or decimal number. A float means the decimal that it prints as."""
    if type(value) is int and -MAX_COORDINATE <= value <= MAX_COORDINATE:
        return value
    if isinstance(value, bool) or not isinstance(value, Real | Decimal) or value != value:
        raise InputError(f"expected a number, found {brief(value)}")
    number: Any = value if isinstance(value, Rational | Decimal) else Decimal(str(value))
    if not -MAX_COORDINATE <= number <= MAX_COORDINATE:
        raise InputError(
            f"{value!s:.30} is outside the limits, {-MAX_COORDINATE:,} to {MAX_COORDINATE:,}"
        )
    # Rounding comes first: the fraction of 1e-999999999 has a vast denominator.
    if (rounded := round(number, MAX_PLACES)) != number:
        raise InputError(f"{value!s:.30} has more than {MAX_PLACES} decimal places; round it")
    return int(rounded) if rounded == int(rounded) else Fraction(rounded)


def written(numbers: Iterable[Exact]) -> list[int | float]:
    """For JSON and TOML, which print each of these floats as the exact decimal."""
    return [number if isinstance(number, int) else float(number) for number in numbers]


def scale_of(numbers: Iterable[Exact], multiple_of: int = 1) -> int:
    """The least factor that makes all the numbers whole."""
    return lcm(multiple_of, *{number.denominator for number in numbers})


def scaled(number: Exact, scale: int) -> int:
    """The number in units of 1/scale, of which it must be a whole multiple."""
    return number.numerator * (scale // number.denominator)


def on_lattice(points: Sequence[Vertex], multiple_of: int = 1) -> tuple[list[tuple[int, int]], int]:
    """The points as integers in units of 1/scale, and that scale."""
    scale = scale_of((number for point in points for number in point), multiple_of)
    return [(int(x * scale), int(y * scale)) for x, y in points], scale
