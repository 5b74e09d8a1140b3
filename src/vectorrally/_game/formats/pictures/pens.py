"""Telling the pens of a drawing apart: red for a start, green for the finish, and ink for a wall.

A colour is three arrays or numbers, each the share of the paper's own red, green or blue.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from vectorrally._game.formats.pictures.filters import Plane, dilation

FAINT = 0.33  # a mark that is no darker than this is paper, or its ruling
PALE = 0.15  # but from here up it may have been meant as a wall
TINTED_RULING = 0.45  # red or green up to this may be the ruling, beside far stronger marks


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


def pens_in_picture(channels: Iterable[Plane], cell: float) -> Pens:
    """Each pixel's pen, with its neighbours taken into account.

    Blur mixes red with green, and JPEG washes the colour out of a thin line. Either would leave
    what looks like ink across the road. So near a green mark a weaker tint is green too
    (hysteresis), and the seam between red and green is no wall.
    """
    red, green, blue = channels
    darkness, is_red, is_green = pens_of(red, green, blue)
    reach = max(2, round(cell / 15))
    for pen in (is_red, is_green):
        darkest = dilation(darkness * pen, reach)
        is_ruling = darkest < min(TINTED_RULING, 0.6 * darkest.max())
        darkness[pen & is_ruling] /= 2  # which is about how dark it looks
    near = dilation(is_green & (darkness > FAINT), round(cell))
    is_green[near] |= pens_of(red[near], green[near], blue[near], strictness=0.55).is_green
    by_red, by_green = (dilation(pen & (darkness > FAINT), reach) for pen in (is_red, is_green))
    return Pens(darkness, is_red, is_green | (by_red & by_green & ~is_red))
