"""The characters of each family of text grid, and reading rows of them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vectorrally._errors import InputError, brief
from vectorrally._game.formats.cells import course_keys
from vectorrally._game.formats.source import FINISH, ROAD, START, WALL, Line, Reading
from vectorrally._game.geometry.shapes import ARROWS

SLIPPERY = "oiOI"


class Dialect(NamedTuple):
    name: str
    wall: str
    road: str
    start: str
    finish: str

    @property
    def place(self) -> str:
        """Opens an error, since a wrong guess at the family may be its real cause."""
        return f"read as {self.name}"

    def alphabet(self, legend: Mapping[str, str]) -> dict[str, str]:
        """The kind of cell that each character stands for, in either letter case."""
        kinds = {
            WALL: self.wall,
            ROAD: self.road + SLIPPERY,
            START: self.start,
            FINISH: self.finish,
        }
        own = {character: kind for kind, characters in kinds.items() for character in characters}
        return _swap_case(own) | own | _swap_case(legend) | dict(legend)

    def read(
        self, rows: Sequence[Line], titles: Sequence[Line], legend: Mapping[str, str]
    ) -> Reading:
        """Read rows that are all of one length."""
        cells = translate(rows, self.alphabet(legend))
        require(cells, START, f"start; mark one with {self.start[0]!r}")
        require(cells, FINISH, f"finish; mark one with {self.finish[0]!r}")
        notes = describe(self.name, rows, titles)
        slippery = set(SLIPPERY) - {*legend, *_swap_case(legend)}
        if any(character in row.text for row in rows for character in slippery):
            notes += ("Slippery cells were read as plain road: chance is not modelled.",)
        return Reading(course_keys(cells), notes)


BARTO = Dialect("a Barto grid", wall="x", road=".", start="s", finish="g")
MDPLIB = Dialect("an mdp-lib grid", wall="X", road=" .", start="S", finish="G")
ZMDP = Dialect("a ZMDP grid", wall="@", road=" ", start="s", finish="f")
JHU = Dialect("a JHU grid", wall="#", road=".", start="S", finish="F")
TYPED = Dialect("a typed grid", wall="#x", road=". ", start="s", finish="fg")
ZHAW_ALPHABET = {"#": WALL, " ": ROAD, ".": ROAD} | {arrow: arrow for arrow in ARROWS}


def translate(rows: Sequence[Line], alphabet: Mapping[str, str]) -> list[str]:
    for row in rows:
        if strangers := set(row.text) - alphabet.keys():
            column = min(map(row.text.index, strangers))
            character = row.text[column]
            raise InputError(
                f"line {row.number}, cell {column + 1}: unknown character {character!r}; "
                f"give it a meaning with, say, --legend {f'{character}=road'!r}"
            )
    kinds = str.maketrans(dict(alphabet))
    return [row.text.translate(kinds) for row in rows]


def require(cells: Sequence[str], kind: str, what: str) -> None:
    if not any(kind in row for row in cells):
        raise InputError(f"there is no {what}")


def describe(name: str, rows: Sequence[Line], titles: Sequence[Line]) -> tuple[str, ...]:
    notes = [f"Read as {name} of {len(rows[0].text)} × {len(rows)} cells."]
    for side, column in (("begins", 0), ("ends", -1)):
        if all(row.text[column] == " " for row in rows):
            notes.append(f"Every row {side} with a space, which was read as a cell.")
    if titles := [line for line in titles if line.text.strip()]:
        first, last = titles[0], titles[-1]
        lines = f"line {last.number}" if first == last else f"lines {first.number} to {last.number}"
        notes.append(f"Skipped {lines} as a title: {brief(first.text.strip())}.")
    return tuple(notes)


def _swap_case(meanings: Mapping[str, str]) -> dict[str, str]:
    return {key.swapcase(): kind for key, kind in meanings.items() if len(key.swapcase()) == 1}
