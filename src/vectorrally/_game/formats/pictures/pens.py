"""Telling the pens of a drawing apart: red for a start, green for the finish, and ink for a wall.

A colour is three arrays or numbers, each the share of the paper's own red, green or blue.
"""

from typing import Any, NamedTuple

import numpy as np

FAINT = 0.33  # a mark that is no darker than this is paper, or its ruling
PALE = 0.15  # but from here up it may have been meant as a wall


class Pens(NamedTuple):
    darkness: Any  # from 0 for the paper to 1 for black, or for a pure red or green
    is_red: Any
    is_green: Any


def pens_of(red: Any, green: Any, blue: Any, strictness: float = 1) -> Pens:
    """A dark colour must be more strongly tinted to count, since black ink is seldom neutral."""
    grey = 1 - (0.299 * red + 0.587 * green + 0.114 * blue)
    lowest = np.minimum(np.minimum(red, green), blue)
    is_red = red - np.maximum(green, blue) > strictness * np.maximum(0.12, 0.3 * grey)
    is_red &= 3 * np.abs(green - blue) < red - lowest  # and not brown, orange or purple
    is_green = green - np.maximum(red, blue) > strictness * np.maximum(0.08, 0.2 * grey)
    return Pens(np.where(is_red | is_green, 1 - lowest, grey), is_red, is_green)
