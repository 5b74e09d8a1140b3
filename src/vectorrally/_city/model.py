"""A city and its actor: the parameters of the mode `eagerState`, checked once when it is made."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, format_version, items, one_line, table, whole

FORMAT = 1
MAX_SIDE = 200  # corners
MAX_DIGITS = 30  # of a numerator or a denominator
ARRIVAL_RADIUS = Fraction(1, 10)
DIRECTIONS = {"east": (1, 0), "west": (-1, 0), "north": (0, 1), "south": (0, -1)}
ARRIVALS = ("arrive", "on-time")
QUERIES = (*ARRIVALS, "late", "distracted")
_REQUIRED = ("size", "delta", "velocity", "start", "goal", "deadline", "lateness_factor", "weights")
_OPTIONAL = ("format", "name", "attractiveness", "streets", "dist_rate", "crowd_rate", "max_weight")
KEYS = (*_REQUIRED, *_OPTIONAL)

Corner = tuple[int, int]
Street = tuple[Corner, Corner]


class Weights(NamedTuple):
    dist: Fraction
    attr: Fraction
    crowd: Fraction


class Rates(NamedTuple):
    on_time: Fraction
    late: Fraction


@dataclass(frozen=True, init=False)
class City:
    """Takes the keys of a city file. `streets` maps (from, to) to an attractiveness."""

    name: str
    size: Corner
    delta: Fraction
    velocity: Fraction
    start: Corner
    goal: Corner
    deadline: Fraction
    lateness_factor: Fraction
    attractiveness: Fraction
    streets: Mapping[Street, Fraction] = field(hash=False, repr=False)
    weights: Weights
    dist_rate: Rates
    crowd_rate: Rates
    max_weight: Fraction | None

    def __init__(self, /, **keys: Any) -> None:
        given = _present(keys, _REQUIRED, _OPTIONAL)
        readers: dict[str, tuple[Callable[[Any], Any], Any]] = {
            "format": (lambda version: format_version(version, FORMAT), FORMAT),
            "name": (one_line, "city"),
            "size": (lambda size: _pair(size, 1, (MAX_SIDE, MAX_SIDE)), None),
            "delta": (lambda delta: _above(delta, ARRIVAL_RADIUS), None),
            "velocity": (lambda velocity: _above(velocity, Fraction(0)), None),
            "start": (self._read_corner, None),
            "goal": (self._read_corner, None),
            "deadline": (_number, None),
            "lateness_factor": (_number, None),
            "attractiveness": (_number, 0),
            "weights": (lambda weights: Weights(*_amounts(weights, Weights._fields)), None),
            "dist_rate": (lambda rates: Rates(*_amounts(rates, Rates._fields)), {}),
            "crowd_rate": (lambda rates: Rates(*_amounts(rates, Rates._fields)), {}),
            "max_weight": (lambda cap: None if cap is None else _number(cap), None),
        }
        for key, (read, default) in readers.items():
            with at(key):
                vars(self)[key] = read(given.get(key, default))
        del vars(self)["format"]
        vars(self)["streets"] = MappingProxyType(self._read_streets(given.get("streets", ())))
        self._check_start()

    def replace(self, **changes: Any) -> Self:
        """A variant with other keys: `replace(deadline=5, max_weight=None)`."""
        return type(self)(**(self.to_data() | table(changes, KEYS)))

    def to_data(self) -> dict[str, Any]:
        """The city in the city format, ready for JSON or TOML."""
        data: dict[str, Any] = {"format": FORMAT, "name": self.name}
        data |= {key: list(getattr(self, key)) for key in ("size", "start", "goal")}
        for key in ("delta", "velocity", "deadline", "lateness_factor", "attractiveness"):
            data[key] = str(getattr(self, key))
        for key in ("weights", "dist_rate", "crowd_rate"):
            data[key] = {name: str(value) for name, value in getattr(self, key)._asdict().items()}
        if self.max_weight is not None:
            data["max_weight"] = str(self.max_weight)
        data["streets"] = [
            {"from": list(start), "to": list(end), "attractiveness": str(attractiveness)}
            for (start, end), attractiveness in sorted(self.streets.items())
        ]
        return data

    @cached_property
    def hash(self) -> str:
        """SHA-256 of everything but the name."""
        content = {k: v for k, v in self.to_data().items() if k not in ("format", "name")}
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_data, (type(self), self.to_data())

    def _read_corner(self, value: Any) -> Corner:
        return _pair(value, 0, (self.size[0] - 1, self.size[1] - 1))

    def _read_streets(self, value: Any) -> dict[Street, Fraction]:
        if isinstance(value, Mapping) and all(isinstance(key, tuple) for key in value):
            value = [{"from": k[0], "to": k[-1], "attractiveness": a} for k, a in value.items()]
        with at("streets"):
            entries = items(value, 4 * MAX_SIDE**2)
        streets: dict[Street, Fraction] = {}
        for index, entry in enumerate(entries):
            with at(f"streets[{index}]"):
                keys = _present(entry, ("from", "to", "attractiveness"))
                with at("from"):
                    start = self._read_corner(keys["from"])
                with at("to"):
                    end = self._read_corner(keys["to"])
                if blocks(start, end) != 1:
                    raise InputError(f"{list(start)} and {list(end)} are not neighbouring corners")
                if (start, end) in streets:
                    raise InputError(f"the street from {list(start)} to {list(end)} is given twice")
                with at("attractiveness"):
                    streets[start, end] = _number(keys["attractiveness"])
        return streets

    def _check_start(self) -> None:
        weights, cap = self.weights, self.max_weight
        if self.start == self.goal:
            raise InputError("start: is the goal, but the invariant needs a distance above 1/10")
        if weights.attr > weights.dist:
            raise InputError(
                f"weights: attr is {weights.attr} and dist is {weights.dist}, "
                "but the invariant needs w_dist >= w_attr"
            )
        for name, weight in weights._asdict().items():
            if cap is not None and weight > cap:
                raise InputError(f"weights: {name} is {weight}, above the max_weight of {cap}")


def blocks(start: Corner, end: Corner) -> int:
    """The Manhattan distance between two corners, in streets."""
    return abs(start[0] - end[0]) + abs(start[1] - end[1])


def neighbours(city: City, corner: Corner) -> Iterator[Corner]:
    for across, up in DIRECTIONS.values():
        i, j = corner[0] + across, corner[1] + up
        if 0 <= i < city.size[0] and 0 <= j < city.size[1]:
            yield i, j


def get_attractiveness(city: City, start_corner: Corner, end_corner: Corner) -> Fraction:
    return city.streets.get((start_corner, end_corner), city.attractiveness)


def weight_attractive_eager(city: City, attr: Fraction) -> Fraction:
    """The rate of `w_attr` on a street of attractiveness `attr`, before saturation."""
    if attr >= 2:
        return (attr - 2) / 8 * city.velocity / city.delta
    if attr >= -2:
        return Fraction(0)
    return (attr - 2) / -8 * city.velocity / city.delta


def _from_data(kind: type[City], data: dict[str, Any]) -> City:
    return kind(**data)


def _present(
    value: Any, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, Any]:
    keys = {k: v for k, v in table(value, (*required, *optional)).items() if v is not None}
    for key in required:
        if key not in keys:
            raise InputError(f"the key {key!r} is missing")
    return keys


def _pair(value: Any, low: int, highs: tuple[int, int]) -> Corner:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"expected [across, up], found {brief(value)}")
    return whole(value[0], low, highs[0]), whole(value[1], low, highs[1])


def _number(value: Any) -> Fraction:
    """An exact number. A float is read as the decimal that it prints as."""
    too_long = InputError(f"a number may have at most {MAX_DIGITS} digits")
    if isinstance(value, Rational) and not isinstance(value, bool):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        text = str(value) if isinstance(value, str | float | Decimal) else ""
        # An exponent is checked before it is applied: 1e999999999 would take minutes to expand.
        if len(text) > 4 * MAX_DIGITS or re.search(r"[eE][-+]?[\d_]{3}", text):
            raise too_long
        try:
            number = Fraction(re.sub(r"\s*/\s*", "/", text))
        except (ValueError, ZeroDivisionError):
            found = value if isinstance(value, Decimal) else brief(value)
            raise InputError(f'expected a number such as 3, 0.4 or "2/5", found {found}') from None
    if max(abs(number.numerator), number.denominator) > 10**MAX_DIGITS:
        raise too_long
    return number


def _above(value: Any, limit: Fraction) -> Fraction:
    if (number := _number(value)) <= limit:
        raise InputError(f"must be above {limit}, but is {number}")
    return number


def _amounts(value: Any, names: tuple[str, ...]) -> Iterator[Fraction]:
    """Numbers that are not negative, and 0 where they are left out."""
    given = table(value._asdict() if isinstance(value, Weights | Rates) else value, names)
    for name in names:
        with at(name):
            if (number := _number(given.get(name, 0))) < 0:
                raise InputError(f"cannot be negative, but is {number}")
        yield number
