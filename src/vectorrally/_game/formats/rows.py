"""Finding a grid's rows among the lines of a file, and checking that they make a rectangle."""

from collections import Counter
from collections.abc import Sequence

from vectorrally._errors import InputError
from vectorrally._game.formats.source import Line, check_size


def declared_rows(lines: Sequence[Line], width: int, height: int, *, spaces: bool) -> list[Line]:
    """The rows under a header that gives their size. `spaces` says that a space is a cell."""
    if spaces:
        rows = _trim([Line(number, text.rstrip(" ")) for number, text in lines])
        # Rows of nothing but road look blank, so the header's count decides what they are.
        if (
            rows
            and len(rows) < height <= len(lines)
            and rows[-1].number <= lines[height - 1].number
        ):
            rows = [Line(number, text.rstrip(" ")) for number, text in lines[:height]]
    else:
        rows = [Line(number, text.strip()) for number, text in lines if text.strip()]
    if len(rows) != height:
        where = f" (lines {rows[0].number} to {rows[-1].number})" if rows else ""
        raise InputError(f"the header gives {height} rows, but there are {len(rows)}{where}")
    for number, text in rows:
        if len(text) > width or (len(text) < width and not spaces):
            raise InputError(
                f"line {number}: the header gives rows of {width} cells, but this has {len(text)}"
            )
    return [Line(number, text.ljust(width)) for number, text in rows]


def even_rows(lines: Sequence[Line]) -> list[Line]:
    """The rows of a grid whose size is not declared. A row of spaces counts if it is as wide."""
    width = usual_width(lines)
    rows = _trim(lines, width)
    if not width:
        raise InputError("is empty: there are no rows")
    check_size(width, len(rows))
    for number, text in rows:
        if len(text) != width:
            raise InputError(
                f"line {number}: ragged rows: this has {len(text)} cells and others have {width} "
                "(spaces count, also at the end of a line)"
            )
    return rows


def usual_width(lines: Sequence[Line]) -> int:
    """The commonest length of the lines that are not blank; in a tie, the lowest line's."""
    widths = Counter(len(line.text) for line in reversed(lines) if line.text.strip())
    return widths.most_common(1)[0][0] if widths else 0


def _trim(lines: Sequence[Line], width: int | None = None) -> list[Line]:
    """Without the blank lines at either end, unless they are `width` long."""
    kept = [i for i, line in enumerate(lines) if line.text.strip() or len(line.text) == width]
    return list(lines[kept[0] : kept[-1] + 1]) if kept else []
