"""Tracing the outlines of the pen strokes in a scan or a photo.

Once the light is even, a stroke's edge is where it is about half as dark as its middle, so that
blur neither widens nor narrows it. Marching squares finds that edge to a fraction of a pixel.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image

from vectorrally._errors import InputError
from vectorrally._game.formats.legend import FINISH, ROAD, START, WALL, Colour, Legend
from vectorrally._game.formats.pictures.decoding import decode
from vectorrally._game.formats.pictures.filters import Plane, dilation
from vectorrally._game.formats.pictures.lighting import evenly_lit
from vectorrally._game.formats.pictures.pens import FAINT, PALE, pens_in_picture
from vectorrally._game.formats.pictures.ruling import find_ruling
from vectorrally._game.formats.pictures.sheet import Geometry, Sheet, unused_colour
from vectorrally._game.formats.source import Squares

MAX_PIXELS = 64_000_000
MAX_TRACED = 16_000_000  # a larger picture is halved, as cameras themselves do at such sizes
MAX_OUTLINE = 2_000_000  # pixels on the edges of the marks of one pen
SMALLEST_SQUARE = 4  # pixels
BACKDROP = 1_600  # pixels along the longer side of the picture in a plot
EDGE = 0.45  # of a stroke's darkness; under a half, or a hairline breaks where two pixels share it
STAIN = 6  # how many times larger a speck may be if it is coloured, and beside ink
COLOUR_SLACK = 48  # how far, on each channel of 255, a pixel may be from a legend's colour


def trace(content: bytes, squares: Squares, legend: Legend) -> Sheet:
    picture = decode(content, _check_size, upright=True)
    width, height = picture.size
    grain = 2 if width * height > MAX_TRACED else 1
    cell = squares.cell / grain
    if not SMALLEST_SQUARE <= cell <= max(width, height):
        raise InputError(
            f"cell: a square must be from {SMALLEST_SQUARE * grain} pixels to the size of the "
            f"picture, which is {width} × {height}"
        )
    picture = picture.reduce(grain)
    colours = np.asarray(picture)
    darkness, is_red, is_green = pens_in_picture(evenly_lit(colours, cell), cell)
    pens = {WALL: ~(is_red | is_green), START: is_red, FINISH: is_green}
    warnings = []
    for colour, painted in _legend_areas(colours, legend):
        kind = legend.colours[colour]
        if not painted.any():
            warnings.append(unused_colour(colour))
        darkness[painted] = 0 if kind == ROAD else 1
        pens = {other: pen & ~painted for other, pen in pens.items() if other != kind} | {
            kind: painted | pens.get(kind, False)
        }
    pens.pop(ROAD, None)

    darkest = dilation(darkness, max(2, round(cell / 10)))
    is_clear = darkest <= FAINT
    faintest = _above_ruling(darkness[is_clear])
    depth = darkness - np.maximum(np.where(is_clear, FAINT, min(faintest, FAINT)), EDGE * darkest)
    # Between two pens the edge lies midway. Beside bare paper, it lies where the depth is 0.
    marks = {
        kind: _outlines(np.where(pen, depth, -np.abs(depth)), grain) for kind, pen in pens.items()
    }
    notes = ["The picture was halved in size before it was traced."] if grain > 1 else []
    dust = max(2 * grain**2, (squares.cell / 12) ** 2)
    if specks := np.count_nonzero(shapely.area(marks[WALL]) < dust):
        notes.append(f"Specks under {dust:.0f} square pixels were left out: {specks:,} of them.")
    ruling = find_ruling(np.asarray(picture.convert("L")), grain)
    return Sheet(
        width,
        height,
        grain,
        _without_dust(marks, dust, legend, grain),
        _pale_strokes(np.where(is_clear, darkness, 0) - faintest, squares.cell, grain),
        ruling,
        partial(_backdrop, content),
        tuple(notes),
        tuple(warnings),
    )


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{width:,} × {height:,} pixels are more than the limit of {MAX_PIXELS:,}")


def _backdrop(content: bytes) -> Image.Image:
    picture = decode(content, _check_size, upright=True)
    picture.thumbnail((BACKDROP, BACKDROP))
    return picture


def _legend_areas(colours: Plane, legend: Legend) -> Iterator[tuple[Colour, Plane]]:
    """Each colour of the legend, and the pixels that are nearest to it.

    The soft edge of a stroke is its colour mixed with the paper's, and would otherwise be taken
    for ink. So pixels beside the stroke count too, if they are at least half that colour.
    """
    if not legend.colours:
        return
    nearest, least = (
        np.zeros(colours.shape[:2], np.int16),
        np.full(colours.shape[:2], 256, np.int16),
    )
    for index, colour in enumerate(legend.colours):
        distance = np.abs(colours - np.array(colour, np.int16)).max(axis=2)
        nearest[distance < least] = index
        least = np.minimum(least, distance)
    unlisted = least > COLOUR_SLACK
    for index, colour in enumerate(legend.colours):
        painted = (nearest == index) & ~unlisted
        beside = dilation(painted, 2) & unlisted
        pigment, found = 255.0 - np.array(colour), 255.0 - colours[beside]
        share = found @ pigment / max(pigment @ pigment, 1)
        is_mixed = np.abs(found - share[:, None] * pigment).max(axis=1, initial=0) <= COLOUR_SLACK
        painted[beside] = is_mixed & (share > FAINT) & (share < 1)
        yield colour, painted


def _outlines(depth: Plane, grain: int) -> NDArray[np.object_]:
    """The areas in which the depth is above 0, as polygons. They reach past the picture's edge."""
    inside = depth > 0
    if not inside.any():
        return np.array([], dtype=object)
    if np.count_nonzero(inside[1:] != inside[:-1]) > MAX_OUTLINE:
        raise InputError("is too speckled for a drawing in pen on light paper")
    rows, columns = (np.flatnonzero(inside.any(axis=axis)) for axis in (1, 0))
    ys, xs = (np.arange(used[0] - 1, used[-1] + 2) for used in (rows, columns))
    window = depth.take(ys, axis=0, mode="clip").take(xs, axis=1, mode="clip")
    _join_diagonals(window)
    generator = contourpy.contour_generator(
        grain * (xs + 0.5), grain * (ys + 0.5), window, fill_type="ChunkCombinedOffsetOffset"
    )
    (points,), (rings,), (polygons,) = generator.filled(0, np.inf)  # type: ignore[misc]
    parts = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, (rings, polygons))
    return shapely.get_parts(shapely.make_valid(parts, method="structure", keep_collapsed=False))  # type: ignore[no-any-return]


def _join_diagonals(depth: Plane) -> None:
    """Makes one stroke of two pixels that meet at a corner, as a paint program's pencil draws.

    Marching squares joins them if the mean depth of the four pixels at that corner is above 0.
    """
    for view in (depth, depth[:, ::-1]):
        a, b, sides = view[:-1, :-1], view[1:, 1:], (view[:-1, 1:], view[1:, :-1])
        corners = np.nonzero((a > 0) & (b > 0) & (sides[0] <= 0) & (sides[1] <= 0))
        for side in sides:
            side[corners] = np.maximum(side[corners], -(a[corners] + b[corners]) / 4)


def _without_dust(
    marks: Mapping[str, NDArray[np.object_]], dust: float, legend: Legend, grain: int
) -> dict[str, Geometry]:
    """Each kind's area. A speck of colour on a wall is part of that wall, and leaves no hole."""
    areas, specks = {}, []
    ink = shapely.MultiPolygon(list(marks[WALL]))
    shapely.prepare(ink)
    for kind, parts in marks.items():
        sizes = shapely.area(parts)
        is_speck = sizes < dust
        if kind != WALL:  # JPEG tints ink in blocks, as where it crosses a coloured ruling
            is_small = sizes < min(STAIN * dust, sizes.max(initial=0) / 4)
            is_speck |= is_small & shapely.dwithin(ink, parts, 2 * grain)
        if is_speck.all() and kind in legend.colours.values():  # as when a start is one pixel
            is_speck[:] = False
        areas[kind] = shapely.MultiPolygon(list(parts[~is_speck]))
        specks += list(parts[is_speck]) if kind != WALL else []
    shapely.prepare(areas[WALL])
    if stains := [s.buffer(grain / 2) for s in specks if areas[WALL].dwithin(s, grain / 2)]:
        areas[WALL] = shapely.union_all([areas[WALL], *stains])
    return areas


def _above_ruling(paper: Plane) -> float:
    """The least darkness that stands out from these pixels of bare paper and its ruling."""
    ruling = np.quantile(paper[::7], 0.98) if len(paper) else FAINT
    return max(PALE, float(ruling) + 0.07)


def _pale_strokes(depth: Plane, cell: float, grain: int) -> Geometry:
    """The marks that are over a square long."""
    parts = _outlines(depth, grain)
    return shapely.MultiPolygon(list(parts[2 * shapely.minimum_bounding_radius(parts) > cell]))
