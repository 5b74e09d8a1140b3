"""Pictures of a track, in PNG or PPM: one pixel is one cell."""

import io
import re
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from vectorrally._errors import InputError
from vectorrally._game.formats.cells import course_keys
from vectorrally._game.formats.families import require
from vectorrally._game.formats.source import (
    FINISH,
    ROAD,
    START,
    WALL,
    Reading,
    Source,
    check_size,
)

_PNG = b"\x89PNG"
_PNG_DEPTH = 24  # where a PNG gives its bits per channel
_PPM = re.compile(rb"P[1-6]\s+(?:#[^\r\n]*+\s+)*+[0-9]")
_OTHER_PICTURES = re.compile(rb"\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II\*\0", re.DOTALL)
_SHADES = {"light": "L", "dark": "D"}
# Indexed by the channels that are on: red is 1, green 2 and blue 4.
_PIXELS = f"D{START}{FINISH}L{FINISH}LLL".encode()


def read(source: Source) -> Reading | None:
    if _OTHER_PICTURES.match(source.content):
        raise InputError("pictures are read from PNG and PPM only; save this one as PNG")
    if not source.content.startswith(_PNG) and not _PPM.match(source.content):
        return None
    rows = _pixels(source.content)
    require(rows, START, "start; paint it red")
    require(rows, FINISH, "finish; paint it blue or green")
    road = source.road or _joining_shade(rows)
    kinds = {ord(mark): ROAD if shade == road else WALL for shade, mark in _SHADES.items()}
    note = f"Read as an image of {len(rows[0])} × {len(rows)} cells, with a {road} road."
    return Reading(course_keys([row.translate(kinds) for row in rows]), (note,))


def _pixels(content: bytes) -> list[str]:
    """Rows from the top, in which each pixel is a start, a finish, or one of the shades."""
    import numpy as np
    from PIL.PngImagePlugin import PngImageFile
    from PIL.PpmImagePlugin import PpmImageFile

    is_png = content.startswith(_PNG)
    try:
        with (PngImageFile if is_png else PpmImageFile)(io.BytesIO(content)) as picture:
            check_size(*picture.size)  # only the header has been read so far
            clear = picture.info.get("transparency")
            if isinstance(clear, tuple) and content[_PNG_DEPTH] == 16:
                # Pillow keeps the high byte of each channel, but not of the transparent colour.
                picture.info["transparency"] = tuple(channel >> 8 for channel in clear)
            rgba = np.asarray(picture.convert("RGBA"))
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise InputError(f"not a valid {'PNG' if is_png else 'PPM'} image: {error}") from None
    # Laid on white, a channel falls short of its maximum by its own shortfall times the opacity.
    on = (255 - rgba[..., :3]).astype(np.uint16) * rgba[..., 3:] <= 255 * 255 // 2
    marks = np.frombuffer(_PIXELS, np.uint8)[np.packbits(on, axis=2, bitorder="little")[..., 0]]
    return [row.tobytes().decode() for row in marks]


def _joining_shade(rows: Sequence[str]) -> str:
    shades = [shade for shade, mark in _SHADES.items() if _joins(rows, mark)]
    if len(shades) != 1:
        which = "both the light and the dark pixels" if shades else "neither light nor dark pixels"
        raise InputError(
            f"{which} join the start to the finish; say which is road with --road light|dark"
        )
    return shades[0]


def _joins(rows: Sequence[str], shade: str) -> bool:
    """A flood fill through 8 neighbours, a whole run of pixels at a time."""
    run = re.compile(f"[{shade}{START}{FINISH}]+")
    lefts = [[found.start() for found in run.finditer(row)] for row in rows]
    rights = [[found.end() for found in run.finditer(row)] for row in rows]
    pending = [
        (y, i)
        for y, row in enumerate(rows)
        if START in row
        for i, (left, right) in enumerate(zip(lefts[y], rights[y], strict=True))
        if START in row[left:right]
    ]
    seen = [bytearray(len(runs)) for runs in lefts]
    while pending:
        y, i = pending.pop()
        if seen[y][i]:
            continue
        seen[y][i] = True
        left, right = lefts[y][i], rights[y][i]
        if FINISH in rows[y][left:right]:
            return True
        for near in (y - 1, y + 1):
            if 0 <= near < len(rows):
                touching = range(bisect_left(rights[near], left), bisect_right(lefts[near], right))
                pending += [(near, j) for j in touching if not seen[near][j]]
    return False
