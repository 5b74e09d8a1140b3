"""What the grids of no named family share: their letters, and finding where their rows begin."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple

from vectorrally._errors import InputError
from vectorrally._fields import at
from vectorrally._game.formats.grids.families import Dialect
from vectorrally._game.formats.grids.headers import SIZE, Header
from vectorrally._game.formats.grids.rows import is_text, usual_width
from vectorrally._game.formats.source import Line, Source

TYPED = Dialect("a typed grid", wall="#x", road=". ", start="s", finish="fg")
MAX_TITLE = 500
_PAIR = re.compile(rf"\s*{SIZE}[\s,;]+{SIZE}\s*")


class Body(NamedTuple):
    titles: list[Line]
    size: Header | None  # a line `WIDTH HEIGHT`
    lines: list[Line]


def body_of(source: Source) -> Body:
    """The file's parts. A title is a guess, so a file whose format was named has none."""
    lines, letters = source.lines, TYPED.alphabet(source)
    if source.guessing:
        top = next((i for i, line in enumerate(lines) if not _is_prose(line.text, letters)), 0)
    else:
        top = next((i for i, line in enumerate(lines) if line.text.strip()), 0)
    if size := _size(lines[top], lines[top + 1 :]):
        return Body(lines[:top], size, lines[top + 1 :])
    return Body(lines[:top], None, lines[top:])


def with_rows_above(body: Body) -> Body:
    """Takes back the lines of the title that are as long as a row, since they may be rows."""
    width, top = usual_width(body.lines), len(body.titles)
    while top > 0 and len(body.titles[top - 1].text) == width:
        top -= 1
    return Body(body.titles[:top], None, body.titles[top:] + body.lines)


@contextmanager
def reading_as(place: str, source: Source) -> Iterator[None]:
    """Opens an error with the format that was guessed, unless the file is plainly no grid."""
    lines = [line for line in source.lines if line.text.strip()]
    if not lines:
        raise InputError("is empty")
    try:
        with at(place):
            yield
    except InputError:
        if source.guessing and is_text(lines):
            raise InputError(
                "is not a course file, a grid or a picture; if it is one, name it with --format"
            ) from None
        rows = [text for _, text in body_of(source).lines if text.strip()]
        if rows and re.fullmatch(r"\W*x\W+y\W*", rows[0], re.IGNORECASE):
            del rows[0]
        if source.guessing and rows and all(map(_PAIR.fullmatch, rows)):
            raise InputError(
                "holds pairs of numbers; give --format points for points to land on, or "
                "--format separated for a map that is two cells wide"
            ) from None
        raise


def _is_prose(text: str, letters: Collection[str]) -> bool:
    """Whether a line is blank, or has a word that cells would not spell."""
    if len(text) > MAX_TITLE or re.search(r"##|\.\.|[<>^]", text.lstrip("# ")):
        return False
    words = re.findall(r"[^\W\d_]{3,}", text)
    return not text.strip() or any(len(set(word).difference(letters)) > 1 for word in words)


def _size(line: Line, below: Sequence[Line]) -> Header | None:
    """Two numbers give the size, unless they are just like the rows and do not count them."""
    if not (match := re.fullmatch(rf"\s*{SIZE} +{SIZE}\s*", line.text)):
        return None
    rows = [text for _, text in below if text.strip()]
    like_rows = all(len(row) == len(line.text) or _PAIR.fullmatch(row) for row in rows)
    widths = {len(row) for row in rows} | {len(row.split()) for row in rows}
    if like_rows and (Decimal(match[2]) != len(rows) or Decimal(match[1]) not in widths):
        return None
    return Header(line.number, line.number, width=match[1], height=match[2])
