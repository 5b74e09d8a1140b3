"""Evening out the light on a photo of paper (flat-field correction).

Each pixel is divided by the brightness of the bare paper there, from a morphological closing.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from vectorrally._game.formats.pictures.filters import Plane, closing

SHADOW = 0.85  # the share of the light nearby that the paper is taken to keep, at the least
FALL_OFF = 2.5  # across the picture, the light falls by at most a factor of e to this power


def evenly_lit(colours: Plane, cell: float) -> Iterator[Plane]:
    """Each channel, as a share of the bare paper's.

    The closing follows even a sharp shadow, but would take a wide area of paint for dark paper. So
    the paper is never much darker than light that falls off gradually would leave it.
    """
    for channel in np.moveaxis(colours, 2, 0):
        plane = np.ascontiguousarray(channel)
        paper = closing(plane, max(4, round(cell / 2)))
        floor = Image.fromarray(SHADOW * _gradual_light(paper)).resize(
            plane.shape[::-1], Image.Resampling.BILINEAR
        )
        yield np.minimum(plane / np.maximum(np.maximum(paper, np.asarray(floor)), np.float32(1)), 1)


def _gradual_light(paper: Plane) -> Plane:
    """On a coarse grid, the least light that is nowhere below the paper and falls off slowly."""
    block = max(paper.shape) // 48 + 1
    light = np.asarray(Image.fromarray(paper).reduce(block), np.float32)
    for _ in range(2):  # once along each axis
        places = np.arange(len(light)) * block / max(paper.shape)
        kept = np.exp(-FALL_OFF * np.abs(places[:, None] - places), dtype=np.float32)
        light = (kept[:, :, None] * light).max(axis=1).T
    return light
