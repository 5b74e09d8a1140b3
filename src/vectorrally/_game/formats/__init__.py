"""Reading a course from a file, from text, or by its built-in name."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from vectorrally._errors import InputError
from vectorrally._fields import at
from vectorrally._files import MAX_FILE_BYTES, read_bytes
from vectorrally._game.formats import builtin, document, headed, headless, image
from vectorrally._game.formats.source import Reading, Source
from vectorrally._game.rules.course import Course, with_changes

# Tried in this order, on the content alone. A reader returns None for another format's file,
# and what none of them claims is a grid with no header.
READERS: tuple[Callable[[Source], Reading | None], ...] = (
    image.read,
    document.read,
    headed.read_barto,
    headed.read_mdplib,
    headed.read_jhu,
    headed.read_zmdp,
)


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
            return _build(_read(Source(read_bytes(path), legend, road)), name, changes)
        if known := builtin.find(place):
            return _build(Reading(known.keys()), known.name, changes)
        if os.path.isdir(place):
            raise InputError("is a folder, not a course file")
        raise InputError(f"no such file or built-in course; {builtin.suggestion(place)}")


def from_text(
    text: str, *, name: str = "course", legend: Mapping[str, str] | None = None
) -> Course:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"the text is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return _build(_read(Source(text.encode(errors="surrogatepass"), legend)), name, {})


def _read(source: Source) -> Reading:
    for read in READERS:
        if reading := read(source):
            return reading
    return headless.read(source)


def _build(reading: Reading, name: str, changes: Mapping[str, Any]) -> Course:
    # Overrides come first, since one can make a refused file valid.
    return Course(notes=reading.notes, **with_changes({"name": name, **reading.keys}, changes))
