"""A course: its shapes and rules, checked once when it is made."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

from vectorrally._errors import InputError
from vectorrally._fields import at, format_version, items, one_line, table
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import (
    Cells,
    Disc,
    Polygon,
    Rectangle,
    Shape,
    Wall,
    read_point,
    read_rectangle,
    read_shape,
)
from vectorrally._game.rules.choices import RULE_NAMES, Lap, Rules, read_lap, read_rules

FORMAT = 1
MAX_SHAPES = 100_000
MAX_CHECKPOINTS = 60
MAX_POINTS = 200_000  # in all the polygons and walls of one list
KEYS = (
    *("format", "name", "bounds", "start", "start_speed"),
    *("finish", "obstacles", "checkpoints", "lap", "rules"),
)

Derived = TypeVar("Derived")


@dataclass(frozen=True, init=False)
class Course:
    """Takes the keys of a course file. `notes` says what a reader made of its file."""

    name: str
    bounds: Rectangle
    start: tuple[Point, ...]
    start_speed: Point
    finish: tuple[Shape, ...]
    obstacles: tuple[Shape, ...]
    checkpoints: tuple[Shape, ...]
    lap: Lap | None
    rules: Rules
    notes: tuple[str, ...] = field(compare=False, repr=False)

    def __init__(self, *, notes: Sequence[str] = (), **keys: Any) -> None:
        given = {key: value for key, value in table(keys, KEYS).items() if value is not None}
        for key in ("bounds", "start"):
            if key not in given:
                raise InputError(f"the key {key!r} is missing")
        readers: dict[str, tuple[Any, Any]] = {
            "format": (lambda version: format_version(version, FORMAT), FORMAT),
            "name": (one_line, "course"),
            "bounds": (read_rectangle, None),
            "start": (_read_starts, None),
            "start_speed": (read_point, (0, 0)),
            "lap": (lambda lap: None if lap is None else read_lap(lap), None),
            "rules": (lambda rules: read_rules(rules, in_laps="lap" in given), {}),
        }
        values: dict[str, Any] = {"notes": tuple(notes)}
        for key, (read, default) in readers.items():
            with at(key):
                values[key] = read(given.get(key, default))
        del values["format"]
        for key in ("finish", "obstacles", "checkpoints"):
            values[key] = _read_shapes(key, given.get(key, ()))
        vars(self).update(values)
        _check_shapes(self)

    def replace(self, **changes: Any) -> Self:
        """A variant with other keys or rules: `replace(contact="enter", start=[1, 0])`.

        `finish` and `checkpoints` change the rule when given a word, and the shapes otherwise.
        """
        return type(self)(notes=self.notes, **with_changes(self.to_data(), changes))

    def to_data(self) -> dict[str, Any]:
        """The course in the course format, ready for JSON or TOML."""
        data: dict[str, Any] = {
            "format": FORMAT,
            "name": self.name,
            "bounds": self.bounds.to_data(),
            "start": [list(point) for point in self.start],
            "start_speed": list(self.start_speed),
        }
        for key in ("finish", "obstacles", "checkpoints"):
            data[key] = [shape.to_data() for shape in getattr(self, key)]
        if self.lap:
            data["lap"] = self.lap.to_data()
        return {**data, "rules": self.rules.to_data()}

    @cached_property
    def hash(self) -> str:
        """SHA-256 of everything but the name, rules included."""
        content = {k: v for k, v in self.to_data().items() if k not in ("format", "name")}
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    @cached_property
    def on_grid(self) -> bool:
        """Whether every shape is a block of cells."""
        shapes = (*self.finish, *self.obstacles, *self.checkpoints)
        return bool(shapes) and all(isinstance(shape, Cells) for shape in shapes)

    def _derived(self, make: "Callable[[Course], Derived]") -> Derived:
        """`make(self)`, worked out once. A course never changes, so neither does the result."""
        if make not in self._memo:
            self._memo[make] = make(self)
        made: Derived = self._memo[make]
        return made

    @cached_property
    def _memo(self) -> dict[object, Any]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_memo"}


def with_changes(keys: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A file's keys with some keys or rules overridden, before any of them is checked."""
    data = table(keys, KEYS)
    changes = table(changes, dict.fromkeys((*KEYS, *RULE_NAMES)))
    ruled = {
        key: value
        for key, value in changes.items()
        if key in RULE_NAMES and (key not in KEYS or isinstance(value, str))
    }
    with at("rules"):
        rules = table(data.get("rules") or {}, RULE_NAMES)
        if changes.get("lap"):
            rules.pop("finish", None)
        replaced = changes.get("rules") or {}
        rules |= table(vars(replaced) if isinstance(replaced, Rules) else replaced, RULE_NAMES)
    data |= {key: value for key, value in changes.items() if key not in ruled}
    return {**data, "rules": rules | ruled}


def _read_starts(value: Any) -> tuple[Point, ...]:
    points = items(value, MAX_SHAPES)
    if not points:
        raise InputError("there is no start point")
    if not isinstance(points[0], list | tuple):
        points = [points]
    return tuple(dict.fromkeys(read_point(point) for point in points))


def _read_shapes(key: str, value: Any) -> tuple[Shape, ...]:
    with at(key):
        entries = items(value, MAX_CHECKPOINTS if key == "checkpoints" else MAX_SHAPES)
        if entries and isinstance(entries[0], int):
            raise InputError("expected a list of shapes, such as [[x1, y1, x2, y2]]")
    shapes, points = [], 0
    for index, entry in enumerate(entries):
        with at(f"{key}[{index}]"):
            shapes.append(shape := read_shape(entry))
            points += len(shape.points) if isinstance(shape, Polygon | Wall) else 0
            if points > MAX_POINTS:
                raise InputError(f"polygons and walls have over {MAX_POINTS:,} points in all")
    return tuple(shapes)


def _check_shapes(course: Course) -> None:
    if course.lap and course.finish:
        raise InputError("finish: a course has a finish or a lap, not both")
    if not course.lap and not course.finish:
        raise InputError("finish: is empty; give at least one shape, or a lap")
    for key in ("finish", "obstacles", "checkpoints"):
        for index, shape in enumerate(getattr(course, key)):
            if cause := _conflict(key, shape, course.rules):
                raise InputError(f"{key}[{index}]: {cause}")


def _conflict(key: str, shape: Shape, rules: Rules) -> str | None:
    """Why a shape cannot be used in this list under these rules, if it cannot."""
    flat = isinstance(shape, Rectangle) and (shape.x1 == shape.x2 or shape.y1 == shape.y2)
    if rules.contact == "rounded" and not isinstance(shape, Cells):
        return "contact = rounded is for grids, and this shape is not made of cells"
    if key == "obstacles" and rules.contact == "enter" and (flat or isinstance(shape, Wall)):
        return "a wall or a flat rectangle has no inside, so contact = enter would ignore it"
    if key == "finish" and rules.finish == "cross" and isinstance(shape, Disc):
        return "finish = cross cannot be used with a disc"
    if isinstance(shape, Cells) and shape.arrow:
        if key != "finish":
            return "only a finish can have an arrow"
        if rules.finish == "stop":
            return "an arrow must be crossed at speed, so finish = stop cannot be used"
    return None
