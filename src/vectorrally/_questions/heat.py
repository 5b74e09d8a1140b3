"""Painting a number on each point of a course, with a key to the colours."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.arrays import Ints

_INK, _COLOURS = "#d1392e", "YlGnBu"
_MOST_CELLS = 1_000  # along a side; beyond that a cell stands for several points
_MOST_NUMBERED = 32  # points along a side


def paint_values(axes: Axes, x: Ints, y: Ints, left: Ints, optimal: Sequence[Point]) -> None:
    """A cell of colour for each point's moves left, and a ring on each optimal point."""
    (x1, x2), (y1, y2) = axes.get_xlim(), axes.get_ylim()
    unit = axes.bbox.width * 72 / axes.figure.dpi / (x2 - x1)  # in typographic points
    is_numbered = max(x2 - x1, y2 - y1) <= _MOST_NUMBERED
    if len(left):
        scale = Normalize(0, left.max())
        _cells(axes, x, y, left, scale)
        for point_x, point_y, moves in zip(x, y, left, strict=True) if is_numbered else ():
            colour = "white" if scale(moves) > 0.6 else "black"
            size = min(0.42 * unit, 9)
            axes.text(point_x, point_y, moves, size=size, color=colour, ha="center", va="center")
    axes.plot(
        *np.transpose(optimal),
        "o",
        color=_INK,
        markersize=0.8 * unit if is_numbered else max(0.5 * unit, 1),
        markerfacecolor="none" if is_numbered else _INK,
        markeredgewidth=1.3 * is_numbered,
        zorder=2,
        clip_on=False,
        rasterized=len(optimal) > 5_000,
    )
    axes.set(xlim=(x1, x2), ylim=(y1, y2))  # an image would move the view
    axes.set_xlabel("red: on some optimal path", size=8, color=_INK, labelpad=1)


def _cells(axes: Axes, x: Ints, y: Ints, left: Ints, scale: Normalize) -> None:
    side = int(max(np.ptp(x), np.ptp(y))) // _MOST_CELLS + 1
    columns, rows = (x - x.min()) // side, (y - y.min()) // side
    cells = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    cells[rows, columns] = left
    x1, y1 = x.min() - 0.5, y.min() - 0.5
    extent = x1, x1 + side * cells.shape[1], y1, y1 + side * cells.shape[0]
    painted = axes.imshow(
        cells, _COLOURS, scale, extent=extent, origin="lower", interpolation="nearest", zorder=1.15
    )
    key = axes.figure.colorbar(
        painted, axes.inset_axes((1.03, 0, 0.03, 1)), ticks=MaxNLocator(integer=True)
    )
    key.ax.tick_params(labelsize=8)
