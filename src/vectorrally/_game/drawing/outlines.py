"""The shapes of a course as arrays of vertices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from vectorrally._game.geometry.pieces import Convex
from vectorrally._game.geometry.shapes import Cells, Disc, Polygon, Rectangle, Shape, Wall
from vectorrally._game.rules.layout import pieces_of

Outline = NDArray[np.float64]


def box(x1: float, y1: float, x2: float, y2: float) -> Outline:
    return np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2), (x1, y1)], dtype=float)


def split(shapes: Sequence[Shape]) -> tuple[list[Outline], list[Outline]]:
    """Closed anticlockwise outlines of the shapes that have an inside, and the others' lines."""
    angles = np.linspace(0, 2 * np.pi, 181 if len(shapes) < 1000 else 17)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    areas, lines = [], []
    for shape in shapes:
        if isinstance(shape, Cells):
            areas.append(box(shape.x1 - 0.5, shape.y1 - 0.5, shape.x2 + 0.5, shape.y2 + 0.5))
        elif isinstance(shape, Disc):
            areas.append(circle * float(shape.radius) + anchor(shape))
        elif isinstance(shape, Wall):
            lines.append(np.array(shape.points, dtype=float))
        elif isinstance(shape, Polygon):
            ring = np.array([*shape.points, shape.points[0]], dtype=float)
            x, y = (ring - ring[0]).T
            areas.append(ring if x[:-1] @ y[1:] > x[1:] @ y[:-1] else ring[::-1])
        elif shape.x1 == shape.x2 or shape.y1 == shape.y2:
            lines.append(np.array([(shape.x1, shape.y1), (shape.x2, shape.y2)], dtype=float))
        else:
            areas.append(box(*shape.to_data()))
    return areas, lines


def union(areas: Sequence[Outline]) -> Path:
    """One path for them all. They wind the same way, so overlaps fill once and show no seam."""
    ends = np.cumsum([len(area) for area in areas])
    codes = np.full(ends[-1], Path.LINETO)
    codes[[0, *ends[:-1]]] = Path.MOVETO
    codes[ends - 1] = Path.CLOSEPOLY
    return Path(np.concatenate(areas), codes)


def anchor(shape: Shape) -> tuple[float, float]:
    """A point on the shape, for its label."""
    if isinstance(shape, Rectangle | Cells):
        return float(shape.x1 + shape.x2) / 2, float(shape.y1 + shape.y2) / 2
    if isinstance(shape, Disc):
        return float(shape.x), float(shape.y)
    pieces = [piece for piece in pieces_of(shape, "touch") if isinstance(piece, Convex)]
    return most_central([np.mean(piece.vertices, axis=0) / piece.scale for piece in pieces])


def most_central(places: Sequence[Any]) -> tuple[float, float]:
    """The place that is nearest to the middle of the box round them all."""
    middle = (np.min(places, axis=0) + np.max(places, axis=0)) / 2
    x, y = places[np.hypot(*(places - middle).T).argmin()]
    return x, y
