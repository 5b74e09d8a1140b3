"""The grids with no header: typed by hand, or ZHAW's, which is told by its arrows."""

import re
from collections.abc import Collection, Mapping, Sequence

from vectorrally._errors import InputError, brief
from vectorrally._fields import at
from vectorrally._game.formats.cells import course_keys
from vectorrally._game.formats.families import TYPED, ZHAW_ALPHABET, describe, require, translate
from vectorrally._game.formats.rows import even_rows, usual_width
from vectorrally._game.formats.source import START, Line, Reading, Source
from vectorrally._game.geometry.shapes import ARROWS

ZHAW = "a ZHAW grid"
MAX_TITLE = 500


def read(source: Source) -> Reading:
    if not source.text.strip():
        raise InputError("is empty")
    lines, letters = source.lines, TYPED.alphabet(source.legend)
    arrows = ARROWS.keys() - source.legend.keys()
    top = next((i for i, line in enumerate(lines) if not _is_prose(line.text, letters)), 0)
    has_arrows = any(arrow in line.text for line in lines[top:] for arrow in arrows)
    with at(f"read as {ZHAW}, since it has an arrow" if has_arrows else TYPED.place):
        top = _first_row(lines, top, has_arrows=has_arrows)
        rows = even_rows(lines[top:])
        if has_arrows:
            return _read_zhaw(rows, lines[:top], source.legend)
        return TYPED.read(rows, lines[:top], source.legend)


def _is_prose(text: str, letters: Collection[str]) -> bool:
    """Whether a line is blank, or has a word that cells would not spell."""
    if len(text) > MAX_TITLE or re.search(r"##|\.\.|[<>^]", text.lstrip("# ")):
        return False
    words = re.findall(r"[^\W\d_]{3,}", text)
    return not text.strip() or any(len(set(word).difference(letters)) > 1 for word in words)


def _first_row(lines: Sequence[Line], top: int, *, has_arrows: bool) -> int:
    """Where the grid begins, given that only prose and blank lines come before `top`."""
    width = usual_width(lines[top:])
    while top > 0 and len(lines[top - 1].text) == width:
        top -= 1
    if top > 0 and has_arrows and (above := lines[top - 1]).text.strip():
        marks = [character for character in above.text if character not in ZHAW_ALPHABET]
        if len(above.text) < width and len(marks) == len(set(marks)):
            raise InputError(
                f"line {above.number}: {brief(above.text)} may be a title, or a short row of "
                "starts; put a blank line under a title"
            )
    return top


def _read_zhaw(rows: Sequence[Line], titles: Sequence[Line], legend: Mapping[str, str]) -> Reading:
    alphabet = ZHAW_ALPHABET | dict(legend)
    others = re.compile(f"[^{re.escape(''.join(alphabet))}]")
    for row in rows:
        for mark in others.finditer(row.text):
            if mark[0] in alphabet:
                raise InputError(
                    f"line {row.number}, cell {mark.end()}: {mark[0]!r} marks a car's start, and "
                    "may appear only once; --legend can give it another meaning"
                )
            if mark[0].isprintable():
                alphabet[mark[0]] = START
    cells = translate(rows, alphabet)
    require(cells, START, "start; mark one with a letter")
    arrows_note = "Its arrows (< > ^ v) are the finish, and every other mark is a start."
    return Reading(course_keys(cells), (*describe(ZHAW, rows, titles), arrows_note))
