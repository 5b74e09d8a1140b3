"""Turning a map of cells, read from a grid or an image, into the keys of a course."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from vectorrally._errors import InputError
from vectorrally._game.formats.cover import cover
from vectorrally._game.formats.source import FINISH, ROAD, START, WALL
from vectorrally._game.geometry.shapes import ARROWS
from vectorrally._game.rules.course import MAX_SHAPES

_KINDS = (WALL, ROAD, START, FINISH, *ARROWS)


def course_keys(top_down: Sequence[str]) -> dict[str, Any]:
    """The course of a map: rows of one length, each character a kind of cell or an arrow."""
    rows = top_down[::-1]
    if sum(row.count(START) for row in rows) > MAX_SHAPES:
        raise InputError(f"has more start cells than the limit of {MAX_SHAPES:,}")
    arrows = [{**block, "arrow": arrow} for arrow in ARROWS for block in _blocks(rows, arrow)]
    return {
        "bounds": [0, 0, len(rows[0]) - 1, len(rows) - 1],
        "start": [[at.start(), y] for y, row in enumerate(rows) for at in re.finditer(START, row)],
        "finish": _blocks(rows, FINISH) + arrows,
        "obstacles": _blocks(rows, WALL),
        "rules": {"contact": "enter", "finish": "cross"},
    }


def _blocks(rows: Sequence[str], kind: str) -> list[dict[str, Any]]:
    """Rectangles that cover the cells of one kind, in rows that run from the bottom."""
    bits = {ord(other): "1" if other == kind else "0" for other in _KINDS}
    masks = [int(row.translate(bits)[::-1], 2) if kind in row else 0 for row in rows]
    blocks = list(islice(cover(masks), MAX_SHAPES + 1))
    if len(blocks) > MAX_SHAPES:
        raise InputError(f"is too speckled: it needs over the limit of {MAX_SHAPES:,} rectangles")
    return [{"cells": list(block)} for block in blocks]
