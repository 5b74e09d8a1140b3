"""The answer to `solve`, and its JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

from vectorrally._core.outcome import Status
from vectorrally._failures import Failure
from vectorrally._game.drawing import save, svg
from vectorrally._game.formats.games import to_keypad
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.replay import Path
from vectorrally._results.display import block, image, paragraph

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Result:
    """Its attributes are the keys of the JSON that `solve --json` prints."""

    format: int = FORMAT
    status: Status
    moves: int | None
    lower_bound: int | None  # the least length not refuted; None when every length is
    path: Path | None
    reason: str | None  # the proof of `unreachable`, or the limit that was reached
    rules: Mapping[str, Any]
    start_speed: tuple[int, int]
    constraints: tuple[str, ...] = ()
    course: Mapping[str, str]  # name and hash
    solver: str
    encoding: str | None
    strategy: str
    seed: int
    path_by: str | None  # the engine that found the path
    bound_by: str | None  # the engine that proved the bound
    trusted_bound: int | None  # a lower bound that was taken from a resumed result, unchecked
    seconds: float
    statistics: Mapping[str, float] = field(repr=False)
    history: tuple[Mapping[str, Any], ...] = field(repr=False)  # each bound that was asked
    versions: Mapping[str, str | None]
    warnings: tuple[str, ...]
    certificate: str | None = None  # the folder, once it is written
    _failures: tuple[Failure, ...] = field(default=(), repr=False, compare=False)  # in `reason`
    _course: Course = field(repr=False, compare=False)

    def to_data(self) -> dict[str, Any]:
        """The JSON object, as plain lists and dicts."""
        data: dict[str, Any] = json.loads(self.to_json())
        return data

    def to_json(self) -> str:
        public = (f.name for f in fields(self) if not f.name.startswith("_"))
        return json.dumps({name: getattr(self, name) for name in public})

    def keypad(self) -> str | None:
        """The path's accelerations as keypad digits: 6 is right, 8 is up, and 5 coasts."""
        return to_keypad(self._course, self.path) if self.path else None

    def plot(self, file: str | PathLike[str]) -> None:
        """Draw the course and the path into an SVG or PNG file."""
        save(self._course, self.path, FilePath(file))

    def __str__(self) -> str:
        """The verdict in a sentence."""
        name = self.course["name"] + (", under its constraints" if self.constraints else "")
        if self.status == "unreachable":
            return f"{name}: the finish is unreachable in any number of moves ({self.reason})."
        trust = (
            f" The bound of {self.trusted_bound} was taken on trust." if self.trusted_bound else ""
        )
        if self.status == "optimal":
            return f"{name}: the minimum is {self._count()}; no shorter path exists.{trust}"
        found = f"a path of {self._count()} was found" if self.path else "no path was found"
        return f"{name}: {found}, and any needs at least {self.lower_bound} ({self.reason}).{trust}"

    def _count(self) -> str:
        path = self.path or ()
        count = "1 move" if self.moves == 1 else f"{self.moves} moves"
        only_stops = len(path) > 1 and path[-1] == path[-2]
        return f"{count} ({len(path) - 2}, and one to stop)" if only_stops else count

    def _repr_html_(self) -> str:
        lines = [str(self), f"Rules: {self._course.rules}"]
        lines += [f"Constraint: {text}" for text in self.constraints]
        lines += [f"Warning: {text}" for text in self.warnings]
        return block(paragraph(*lines), image(svg(self._course, self.path), str(self)))
