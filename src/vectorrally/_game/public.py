"""`Course` and `load` as users meet them: the rules' course, with its readers and its picture.

This file stands above `rules`, `formats` and `drawing`, so that none of them imports another in a
circle.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vectorrally._errors import InputError
from vectorrally._fields import at
from vectorrally._files import MAX_FILE_BYTES, read_bytes
from vectorrally._game import drawing
from vectorrally._game.formats import builtin
from vectorrally._game.formats.source import Reading, Source
from vectorrally._game.formats.table import read
from vectorrally._game.rules import course
from vectorrally._game.rules.referee import Referee


class Course(course.Course):
    """Takes the keys of a course file, and checks them.

    >>> Course(bounds=[0, 0, 9, 9], start=[0, 0], finish=[[9, 9, 9, 9]]).rules.contact
    'touch'
    """

    def __init__(self, *, notes: Sequence[str] = (), **keys: Any) -> None:
        super().__init__(notes=notes, **keys)
        Referee.of(self)  # checks the starts, and is then shared by every engine

    @classmethod
    def from_text(
        cls, text: str, *, name: str = "course", legend: Mapping[str, str] | None = None
    ) -> "Course":
        """Read TOML, JSON or any grid format. `legend` maps characters to meanings."""
        if len(text) > MAX_FILE_BYTES:
            raise InputError(f"the text is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
        return _build(read(Source(text.encode(errors="surrogatepass"), legend)), name, {})

    def _repr_svg_(self) -> str:
        return drawing.svg(self)

    def _repr_html_(self) -> str:
        return drawing.image(self._repr_svg_(), self.name)


def load(
    path_or_name: str | os.PathLike[str],
    *,
    legend: Mapping[str, str] | None = None,
    road: str | None = None,
    **changes: Any,
) -> Course:
    """Read a course file in any format, or a built-in course such as "paper".

    `legend` gives a grid's characters a meaning, as in `{"P": "road"}`. `road` is "light" or
    "dark", for an image. Other keywords override keys or rules, as in `Course.replace`.
    """
    place = os.fspath(path_or_name)
    with at(place if place.isprintable() and place else repr(place)):
        if os.path.exists(place) and not os.path.isdir(place):
            path = Path(place)
            name = "".join(filter(str.isprintable, path.stem))
            return _build(read(Source(read_bytes(path), legend, road)), name, changes)
        if known := builtin.find(place):
            return _build(Reading(known.keys()), known.name, changes)
        if os.path.isdir(place):
            raise InputError("is a folder, not a course file")
        raise InputError(f"no such file or built-in course; {builtin.suggestion(place)}")


def _build(reading: Reading, name: str, changes: Mapping[str, Any]) -> Course:
    # Overrides come first, since one can make a refused file valid.
    return Course(
        notes=reading.notes, **course.with_changes({"name": name, **reading.keys}, changes)
    )
