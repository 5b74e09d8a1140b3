"""The answer to a query about a city, and its JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

from vectorrally._city import drawing
from vectorrally._city.model import City, Corner
from vectorrally._city.simulator import Moment
from vectorrally._results.display import block, image, paragraph
from vectorrally._systems.decide import SystemResult

FORMAT = 1
_EVENTS = {
    "arrive": "arrives",
    "on-time": "arrives on time",
    "late": "is late",
    "distracted": "is distracted",
}


@dataclass(frozen=True, kw_only=True)
class Result(SystemResult):
    """Its attributes are the keys of the JSON that `city --json` prints."""

    format: int = FORMAT
    query: str
    moves: int | None
    route: tuple[Corner, ...] | None
    time: Fraction | None
    trace: tuple[Moment, ...] | None = field(repr=False)
    city: Mapping[str, str]  # name and hash
    _city: City = field(repr=False, compare=False)

    def to_data(self) -> dict[str, Any]:
        """The JSON object, as plain lists and dicts. Fractions are strings."""
        data: dict[str, Any] = json.loads(self.to_json())
        return data

    def to_json(self) -> str:
        public = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "_city"}
        trace = self.trace and [asdict(moment) for moment in self.trace]
        return json.dumps({"format": self.format, **public, "trace": trace}, default=str)

    def plot(self, file: str | PathLike[str]) -> None:
        """Draw the route on the map, beside the weights and lateness, into an SVG or PNG file."""
        drawing.save(self._city, self.trace or (), self._caption(), Path(file))

    def __str__(self) -> str:
        """The verdict in a sentence."""
        name, event = self.city["name"], _EVENTS[self.query]
        if self.status == "unreachable":
            return f"{name}: there is no run in which the actor {event} ({self.reason})."
        bound = f"any needs at least {_streets(self.lower_bound)} ({self.reason})"
        if self.status == "unknown":
            return f"{name}: no run was found in which the actor {event}, and {bound}."
        rest = "no shorter run exists" if self.status == "optimal" else bound
        return (
            f"{name}: the actor {event} after {_streets(self.moves)}, at time {self.time}; {rest}."
        )

    def _caption(self) -> str:
        found = f", {_streets(self.moves)}, time {self.time}" if self.trace else ""
        return f"{self.query}: {self.status}{found}"

    def _repr_html_(self) -> str:
        picture = drawing.svg(self._city, self.trace or (), self._caption())
        return block(paragraph(str(self)), image(picture, self._caption()))


def _streets(count: int | None) -> str:
    return "1 street" if count == 1 else f"{count} streets"
