"""Reading a path back: from a stored result, or from a typed list of points."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, format_version, items, whole
from vectorrally._files import parse_json, read_text
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import MAX_COORDINATE, read_point
from vectorrally._game.rules.choices import Rules, read_rules
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.replay import Path
from vectorrally._results.result import FORMAT, Result

Resumable = Result | str | PathLike[str] | Sequence[Sequence[int]]
MAX_MOVES = 1_000_000
_NUMBER = r"([-+]?\d{1,30}(?:\.\d{1,30})?)"
_ONE_POINT = re.compile(rf'["\s]*{_NUMBER}[",;\s]+{_NUMBER}[",;\s]*')
_POINT = re.compile(rf"[(\[]\s*{_NUMBER}[,;\s]+{_NUMBER}\s*[)\]]|{_NUMBER},{_NUMBER}(?![\d,.])")
_PUNCTUATION = re.compile(r'(?:->|[\s\[\](),;"→])*')


@dataclass(frozen=True)
class Stored:
    path: Path | None
    data: Mapping[str, Any] = field(default_factory=dict)  # the whole of a result

    def rules(self, course: Course) -> Rules:
        """The rules that a result holds under; for bare points, the course's."""
        with at("rules"):
            return read_rules(self.data.get("rules", course.rules), in_laps=bool(course.lap))

    def start_speed(self, course: Course) -> Point:
        with at("start_speed"):
            return read_point(self.data.get("start_speed", course.start_speed))

    @property
    def course_hash(self) -> str | None:
        identity = self.data.get("course")
        return identity.get("hash") if isinstance(identity, Mapping) else None

    @property
    def lower_bound(self) -> int:
        with at("lower_bound"):
            return whole(self.data.get("lower_bound") or 0, 0, 10**12)


@contextmanager
def opened(source: Resumable) -> Iterator[Stored]:
    """What a source holds. For a file, errors raised while it is in use name that file."""
    if isinstance(source, str | PathLike):
        with at(source):
            yield _from_text(read_text(FilePath(source)))
    elif isinstance(source, Result):
        yield _from_result(source.to_data())
    else:
        yield Stored(read_path(source))


def _from_text(text: str) -> Stored:
    if re.search(r"^[ \t]*\{", text, re.MULTILINE):
        return _from_result(parse_json(text))
    is_json = re.match(r"\s*\[\s*\[", text)
    return Stored(read_path(parse_json(text) if is_json else _typed_points(text)))


def _from_result(data: Mapping[str, Any]) -> Stored:
    with at("format"):
        format_version(data.get("format", FORMAT), FORMAT)
    if "path" not in data:
        raise InputError("the key 'path' is missing, so this is not a result")
    with at("path"):
        return Stored(None if data["path"] is None else read_path(data["path"]), data)


def read_path(value: Any) -> Path:
    points = []
    for index, point in enumerate(items(value, MAX_MOVES + 1)):
        with at(f"point {index}"):
            # A move through a `cross` finish can end beyond the limit on a course's coordinates.
            pair = [whole(n, -4 * MAX_COORDINATE, 4 * MAX_COORDINATE) for n in items(point, 2)]
            if len(pair) != 2:
                raise InputError(f"expected [x, y], found {brief(point)}")
            points.append((pair[0], pair[1]))
    if not points:
        raise InputError("there are no points")
    return tuple(points)


def _typed_points(text: str) -> list[list[Decimal]]:
    points: list[list[Decimal]] = []
    for number, line in enumerate(text.replace("−", "-").splitlines(), start=1):
        line = line.partition("#")[0]
        alone = _ONE_POINT.fullmatch(line)
        if alone or _PUNCTUATION.fullmatch(_POINT.sub(" ", line)):
            matches = [alone] if alone else _POINT.finditer(line)
            points += [[Decimal(n) for n in match.groups() if n] for match in matches]
        elif points or not any(map(str.isalpha, line)):  # words above the points are a title
            raise InputError(f"line {number}: expected a point such as 3,4, found {brief(line)}")
        elif re.fullmatch(r"\W*y\W+x\W*", line, re.IGNORECASE):
            raise InputError(f"line {number}: x must come before y")
    return points
