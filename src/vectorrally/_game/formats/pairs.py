"""Lists of whole-number pairs as people type them: points of a path or a tour, or accelerations."""

import re
from decimal import Decimal
from typing import Any

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, items, whole
from vectorrally._files import parse_json
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import MAX_COORDINATE

MAX_MOVES = 1_000_000
# A move through a `cross` finish can end beyond the limit on a course's coordinates.
_FARTHEST = 4 * MAX_COORDINATE
_NUMBER = r"([-+]?\d{1,30}(?:\.\d{1,30})?(?:[eE][-+]\d{1,2})?)"
_ONE_NUMBER = re.compile(_NUMBER)
_THOUSANDS = re.compile(r"\b[1-9]\d{0,2}\.000\b")
_COMMENT = re.compile(r"#(?!N/A|NAME\?|(?:DIV/0|NUM|NULL|REF|VALUE)!)")  # not a sheet's error
_ONE_PAIR = re.compile(rf'["\s]*{_NUMBER}[",;\s]+{_NUMBER}[",;\s]*')
_PAIR = re.compile(rf"[(\[]\s*{_NUMBER}[,;\s]+{_NUMBER}\s*[)\]]|{_NUMBER},{_NUMBER}(?![\d,.])")
_PUNCTUATION = re.compile(r'(?:->|[\s\[\](),;"→])*')


def read_pairs(value: Any, noun: str = "point") -> tuple[Point, ...]:
    """The pairs of a list, checked. `noun` is what messages call one."""
    pairs = []
    for index, entry in enumerate(items(value, MAX_MOVES + 1)):
        with at(f"{noun} {index}"):
            pair = [whole(number, -_FARTHEST, _FARTHEST) for number in items(entry, 2)]
            if len(pair) != 2:
                raise InputError(f"expected [x, y], found {brief(entry)}")
            pairs.append((pair[0], pair[1]))
    if not pairs:
        raise InputError(f"there are no {noun}s")
    return tuple(pairs)


def parse_pairs(text: str, noun: str = "point", *, any_title: bool = False) -> tuple[Point, ...]:
    """The pairs of a text: JSON, one pair a line, or several such as `(3, 4) -> (5, 6)`.

    Words above the pairs are a title. One that may be a damaged pair, such as `NaN,3`, is refused,
    unless `any_title` says that the loss of a first pair would be noticed anyway.
    """
    is_json = re.match(r"\s*\[\s*\[", text)
    return read_pairs(parse_json(text) if is_json else _typed(text, any_title), noun)


def _typed(text: str, any_title: bool) -> list[list[Decimal]]:
    pairs: list[list[Decimal]] = []
    unread = None  # about the first line of the title that has a number for a cell
    for number, whole_line in enumerate(text.replace("−", "-").splitlines(), start=1):
        line = _COMMENT.split(whole_line, maxsplit=1)[0]
        alone = _ONE_PAIR.fullmatch(line)
        if not any_title and ";" in line and (doubtful := _THOUSANDS.search(line)):
            raise InputError(f"line {number}: {doubtful[0]} may be thousands; leave out the point")
        if alone or _PUNCTUATION.fullmatch(_PAIR.sub(" ", line)):
            matches = [alone] if alone else _PAIR.finditer(line)
            pairs += [[Decimal(n) for n in match.groups() if n] for match in matches]
            continue
        complaint = f"line {number}: expected a pair such as 3,4, found {brief(line)}"
        if pairs or not any(map(str.isalpha, line)):
            raise InputError(complaint)
        if re.fullmatch(r"\W*[ad]?y\W+[ad]?x\W*", line, re.IGNORECASE):
            raise InputError(f"line {number}: x must come before y")
        cells = [cell.strip(' "()[]') for cell in re.split(r"[,;\t]", line)]
        if any(map(_ONE_NUMBER.fullmatch, cells if len(cells) > 1 else line.split())):
            unread = unread or f"{complaint}; if it is a title, put # before it"
    if unread and not (any_title and pairs):
        raise InputError(unread)
    return pairs
