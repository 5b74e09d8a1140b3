"""Grey-scale morphology with a square window, in time that grows with its side's logarithm."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[Any]  # a value for each pixel


def dilation(values: Plane, radius: int) -> Plane:
    """The largest value within `radius` of each pixel."""
    return _spread(values, radius, np.maximum)


def closing(values: Plane, radius: int) -> Plane:
    """The picture without the dark marks that are narrower than the window. Edges stay in place."""
    return _spread(dilation(values, radius), radius, np.minimum)


def _spread(values: Plane, radius: int, pick: np.ufunc) -> Plane:
    for _ in range(2):  # once along each axis
        reach = 0
        while reach < radius:
            step = min(reach + 1, radius - reach)
            before, values = values, values.copy(order="K")
            pick(values[step:], before[:-step], out=values[step:])
            pick(values[:-step], before[step:], out=values[:-step])
            reach += step
        values = values.T
    return values
