"""The grids that open with a header: Barto, mdp-lib, JHU and ZMDP. Lines above it are a title."""

import re
from collections.abc import Sequence
from decimal import Decimal

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, whole
from vectorrally._game.formats.families import BARTO, JHU, MDPLIB, ZMDP, Dialect
from vectorrally._game.formats.rows import declared_rows, even_rows
from vectorrally._game.formats.source import MAX_SIDE, Line, Reading, Source, check_size

_NUMBER = r"([-+]?[0-9]++(?:\.[0-9]*+)?)"


def read_barto(source: Source) -> Reading | None:
    """`dim: ROWS COLS`."""
    if not (found := _find(source, r"dim[ \t]*:(.*)")):
        return None
    index, match = found
    with at(BARTO.place):
        if not (size := re.fullmatch(rf"{_NUMBER}[\s,]+{_NUMBER}", match[1].strip())):
            raise InputError(f"line {index + 1}: expected 'dim: ROWS COLS', not {brief(match[0])}")
        return _read_sized(source, BARTO, index, source.lines[index + 1 :], size[2], size[1])


def read_mdplib(source: Source) -> Reading | None:
    """A line with the width, and a line with the height."""
    if not (found := _find(source, _NUMBER)):
        return None
    index, width = found
    below = [line for line in source.lines[index + 1 :] if line.text.strip()]
    if not below or not (height := re.fullmatch(_NUMBER, below[0].text.strip())):
        return None
    with at(MDPLIB.place):
        body = source.lines[below[0].number :]
        return _read_sized(source, MDPLIB, index, body, width[0], height[0])


def read_jhu(source: Source) -> Reading | None:
    """`ROWS,COLS`. A spreadsheet may have put separators between the cells, and after the size."""
    if not (found := _find(source, rf'"?{_NUMBER}"? *+[,;\t]\s*+"?{_NUMBER}[",;\s]*')):
        return None
    index, size = found
    with at(JHU.place):
        body = [_join_cells(line) for line in source.lines[index + 1 :]]
        return _read_sized(source, JHU, index, body, size[2], size[1])


def read_zmdp(source: Source) -> Reading | None:
    """`key value` lines, which tune a model of chance and are not needed, then a line of dashes."""
    if not (found := _find(source, r"-++(?:\s*#.*)?")):
        return None
    header, body = source.lines[: found[0]], source.lines[found[0] + 1 :]
    header = [line for line in _without_comments(header) if line.text.strip()]
    titles = [line for line in header if not re.fullmatch(r"\w+\s+\S+", line.text.strip())]
    if len(titles) == len(header) and not any("@" in line.text for line in body):
        return None
    with at(ZMDP.place):
        rows = even_rows(body if "#" in source.legend else _without_comments(body))
        return ZMDP.read(rows, titles, source.legend)


def _find(source: Source, pattern: str) -> tuple[int, re.Match[str]] | None:
    """The first line that is the header, give or take spaces around it."""
    for index, line in enumerate(source.lines):
        if match := re.fullmatch(pattern, line.text.strip(), re.IGNORECASE):
            return index, match
    return None


def _read_sized(
    source: Source, family: Dialect, header: int, body: Sequence[Line], *size: str
) -> Reading:
    with at(f"line {header + 1}: the size"):
        width, height = (whole(Decimal(number), 1, MAX_SIDE) for number in size)
        check_size(width, height)
    rows = declared_rows(body, width, height, spaces=" " in family.alphabet(source.legend))
    return family.read(rows, source.lines[:header], source.legend)


def _join_cells(line: Line) -> Line:
    """The row without the separators and quotes that a spreadsheet puts between its cells."""
    parts = re.split(r"[,;\t]", line.text.strip().rstrip(",; "), maxsplit=MAX_SIDE)
    cells = [part.strip(' "') for part in parts]
    for column, cell in enumerate(cells, start=1):
        if len(cell) != 1 and len(cells) > 1:
            raise InputError(
                f"line {line.number}, cell {column}: expected one character, found {brief(cell)}"
            )
    return Line(line.number, "".join(cells))


def _without_comments(lines: Sequence[Line]) -> list[Line]:
    return [
        Line(number, text.partition("#")[0].rstrip() if "#" in text else text)
        for number, text in lines
        if not text.lstrip().startswith("#")
    ]
