"""What every reader is given, and what it gives back."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, choice
from vectorrally._files import decode

MAX_SIDE = 10_000
MAX_CELLS = 2048 * 2048
MAX_SPARE_LINES = 1_000  # of a grid's file: its header, title, comments and blank lines
WALL, ROAD, START, FINISH = "#.sf"
MEANINGS = {"wall": WALL, "road": ROAD, "start": START, "finish": FINISH}


class Reading(NamedTuple):
    keys: dict[str, Any]  # of the course format, not yet checked
    notes: tuple[str, ...] = ()


class Line(NamedTuple):
    number: int
    text: str


class Source:
    """A file's content, with the user's hints on how to read it."""

    def __init__(
        self, content: bytes, legend: Mapping[str, str] | None = None, road: str | None = None
    ) -> None:
        self.content = content
        with at("legend"):
            self.legend = _read_legend(legend or {})
        self.road = None if road is None else choice(road, ("light", "dark"), "road")

    @cached_property
    def text(self) -> str:
        return re.sub(r"\r\n?", "\n", decode(self.content))

    @cached_property
    def lines(self) -> list[Line]:
        """The lines of a grid's file."""
        if self.text.count("\n") > MAX_SIDE + MAX_SPARE_LINES:
            raise InputError(f"has more lines than a grid's limit of {MAX_SIDE:,} rows")
        texts = self.text.removesuffix("\n").split("\n")
        return [Line(number, text) for number, text in enumerate(texts, start=1)]


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise InputError(
            f"{width:,} × {height:,} cells are more than the limit of {MAX_SIDE:,} a side "
            f"and {MAX_CELLS:,} in all"
        )


def _read_legend(legend: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(legend, Mapping):
        raise InputError(f"expected a table such as {{'P': 'road'}}, found {brief(legend)}")
    for character in legend:
        if not isinstance(character, str) or len(character) != 1:
            raise InputError(f"expected one character, found {brief(character)}")
    return {key: MEANINGS[choice(value, MEANINGS, "meaning")] for key, value in legend.items()}
