"""The shapes of a course file, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, choice, items, table, whole
from vectorrally._game.geometry.polygons import Point, simple_outline

MAX_COORDINATE = 10**7
MAX_POLYGON_POINTS = 1_000
MAX_WALL_POINTS = 100_000
ARROWS = {">": (1, 0), "<": (-1, 0), "^": (0, 1), "v": (0, -1)}


@dataclass(frozen=True)
class Rectangle:
    x1: int
    y1: int
    x2: int
    y2: int

    def to_data(self) -> Any:
        return [self.x1, self.y1, self.x2, self.y2]


@dataclass(frozen=True)
class Cells:
    """A block of grid cells: the unit squares centred on the points of a rectangle."""

    x1: int
    y1: int
    x2: int
    y2: int
    arrow: str | None = None

    def to_data(self) -> Any:
        block = {"cells": [self.x1, self.y1, self.x2, self.y2]}
        return {**block, "arrow": self.arrow} if self.arrow else block


@dataclass(frozen=True)
class Polygon:
    points: tuple[Point, ...]

    def to_data(self) -> Any:
        return {"polygon": [list(point) for point in self.points]}


@dataclass(frozen=True)
class Wall:
    points: tuple[Point, ...]

    def to_data(self) -> Any:
        return {"wall": [list(point) for point in self.points]}


@dataclass(frozen=True)
class Disc:
    x: int
    y: int
    radius: int

    def to_data(self) -> Any:
        return {"disc": [self.x, self.y, self.radius]}


Shape = Rectangle | Cells | Polygon | Wall | Disc


def read_shape(value: Any) -> Shape:
    if isinstance(value, Shape):
        value = value.to_data()
    if not isinstance(value, Mapping):
        return read_rectangle(value)
    entries = table(value, ("polygon", "wall", "disc", "cells", "arrow"))
    arrow = entries.pop("arrow", None)
    if len(entries) != 1 or (arrow is not None and "cells" not in entries):
        raise InputError("a shape is one of polygon, wall, disc or cells (which may have an arrow)")
    ((kind, data),) = entries.items()
    with at(kind):
        if kind == "polygon":
            points = _read_points(data, MAX_POLYGON_POINTS)
            simple_outline(points)
            return Polygon(points)
        if kind == "wall":
            return Wall(_read_points(data, MAX_WALL_POINTS))
        if kind == "disc":
            x, y, radius = _read_numbers(data, "x", "y", "radius")
            if radius < 1:
                raise InputError("the radius must be at least 1")
            return Disc(x, y, radius)
        direction = None if arrow is None else choice(arrow, ARROWS, "arrow")
        block = read_rectangle(data)
        return Cells(block.x1, block.y1, block.x2, block.y2, direction)


def read_rectangle(value: Any) -> Rectangle:
    if isinstance(value, Rectangle):
        value = value.to_data()
    x1, y1, x2, y2 = _read_numbers(value, "x1", "y1", "x2", "y2")
    return Rectangle(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))


def read_point(value: Any) -> Point:
    x, y = _read_numbers(value, "x", "y")
    return x, y


def _read_points(value: Any, most: int) -> tuple[Point, ...]:
    points = tuple(read_point(point) for point in items(value, most))
    if not points:
        raise InputError("has no points")
    return points


def _read_numbers(value: Any, *names: str) -> list[int]:
    if not isinstance(value, list | tuple) or len(value) != len(names):
        raise InputError(f"expected [{', '.join(names)}], found {brief(value)}")
    return [whole(number, -MAX_COORDINATE, MAX_COORDINATE) for number in value]
