"""Finding the faint ruling of squared paper, to check it against what the user says of it.

It decides nothing about a course: it only prompts an error or a warning.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vectorrally._game.formats.pictures.filters import closing
from vectorrally._game.formats.source import Squares

FEWEST_LINES, NARROWEST_SQUARE = 8, 5  # in pixels
FAINTEST, DARKEST = 0.025, 0.33  # a ruled line's darkness, from 0 for paper to 1 for black
BANDS = 12  # the lines are looked for in this many bands, so that a slight tilt does not blur them
SLACK = 0.2  # how far a ruled line may lie from the car's points, in squares

Places = NDArray[np.float64]


class Lines(NamedTuple):
    """Evenly spaced parallel lines, by where they cross an axis."""

    first: float
    spacing: float
    last: float


class Ruling(NamedTuple):
    """The lines that cross each axis, once for each band in which they were seen."""

    across: Sequence[Lines]
    down: Sequence[Lines]

    @property
    def options(self) -> str:
        """The options that fit it."""
        across, down = self.across[len(self.across) // 2], self.down[len(self.down) // 2]
        cell = round((across.spacing + down.spacing) / 2, 2)
        if abs(cell - round(cell)) * (across.last - across.first) < cell:  # under a pixel in all
            cell = round(cell)
        x, y = (round(lines.first % cell) % cell for lines in (across, down))
        return f"--cell {cell:g} --origin {x:g},{y:g}"


def find_ruling(grey: NDArray[np.uint8], grain: int = 1) -> Ruling | None:
    """`grain` is the number of the picture's pixels along one of `grey`'s."""
    across, down = list(_in_bands(grey, grain)), list(_in_bands(grey.T, grain))
    return Ruling(across, down) if min(len(across), len(down)) >= BANDS // 4 else None


def evenly_spaced(places: Places) -> Lines | None:
    """The even spacing that fits most of these ascending places, if one does."""
    if len(places) < FEWEST_LINES:
        return None
    gaps = np.diff(places)
    usual = float(np.median(gaps))
    fits = np.abs(gaps - usual) < max(1.1, 0.1 * usual)
    if usual < NARROWEST_SQUARE or fits.mean() < 0.7:
        return None
    places = places[np.append(fits, False) | np.append(False, fits)]
    numbers = np.append(0, np.cumsum(np.round(np.diff(places) / gaps[fits].mean())))
    spacing, first = np.polyfit(numbers, places, 1)
    return Lines(float(first), float(spacing), float(first + spacing * numbers[-1]))


def misfit(ruling: Ruling | None, squares: Squares) -> Iterator[str]:
    """A warning if the car's points are not on the ruled lines."""
    if ruling is None:
        return
    axes = list(zip(ruling, squares.origin, strict=True))
    if all(_fits(lines, squares.cell, origin) for bands, origin in axes for lines in bands):
        return
    middles = [bands[len(bands) // 2] for bands in ruling]
    is_straight = all(
        _fits(lines, middle.spacing, middle.first)
        for bands, middle in zip(ruling, middles, strict=True)
        for lines in bands
    )
    if is_straight and abs(middles[0].spacing / middles[1].spacing - 1) < 0.01:
        yield f"the car's points are not on the paper's ruling, which fits {ruling.options}"
    else:
        yield (
            "the paper's ruling is tilted or uneven, so the car's points are not all on it; "
            f"straighten the picture, whose middle fits {ruling.options}"
        )


def _fits(lines: Lines, cell: float, origin: float) -> bool:
    """Whether every line of the car's points is a ruled line. The paper may have finer ones."""
    first, last = np.ceil((lines.first - origin) / cell), (lines.last - origin) // cell
    offsets = (origin + cell * np.arange(first, last + 1) - lines.first) / lines.spacing
    return bool(np.all(np.abs(offsets - np.round(offsets)) * lines.spacing <= SLACK * cell))


def _in_bands(grey: NDArray[np.uint8], grain: int) -> Iterator[Lines]:
    if min(grey.shape) < FEWEST_LINES * NARROWEST_SQUARE:
        return
    for band in np.array_split(grey, BANDS):
        # Ink that crosses the band darkens too few of a column's pixels to move their median.
        profile: Any = np.median(band, axis=0, keepdims=True)
        darkness = 1 - profile[0] / np.maximum(closing(profile, len(profile[0]) // 100 + 2)[0], 1)
        faint = np.where(darkness < DARKEST, darkness, 0)
        level = max(FAINTEST, np.quantile(faint, 0.97) / 2.5)
        edges = np.flatnonzero(np.diff(darkness > level, prepend=False, append=False))
        runs = [(a, b) for a, b in edges.reshape(-1, 2) if darkness[a:b].max() < DARKEST]
        places = [np.average(np.arange(a, b) + 0.5, weights=darkness[a:b]) for a, b in runs]
        if lines := evenly_spaced(grain * np.array(places)):
            yield lines
