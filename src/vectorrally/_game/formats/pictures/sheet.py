"""What is on a sheet of squared paper, whether it was traced from pixels or read from an SVG."""

from collections.abc import Callable, Iterable, Mapping
from math import floor
from typing import Any, NamedTuple

import shapely

from vectorrally._game.formats.legend import Colour, colour_name
from vectorrally._game.formats.pictures.ruling import Ruling
from vectorrally._game.formats.source import Squares

Geometry = Any  # Shapely's
DARK_ROAD = (
    "if the road or the paper's ruling is dark, say what the colours are with --legend "
    "'#RRGGBB=MEANING'"
)


class Sheet(NamedTuple):
    """Lengths are in the picture's pixels, from its top left corner, with y pointing down."""

    width: float
    height: float
    grain: float  # the size of the finest detail that the picture can show
    marks: Mapping[str, Geometry]  # the area that is painted with each kind of cell but road
    pale: Geometry  # strokes that are too pale for walls, but are not the ruling
    ruling: Ruling | None
    pixels: Callable[[], Any]  # gives the picture, for plots
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Frame(NamedTuple):
    """Where the course's coordinates lie in the picture."""

    x: float  # the pixel of the point (0, 0), which is the lowest and leftmost in the picture
    y: float
    cell: float

    @classmethod
    def of(cls, sheet: Sheet, squares: Squares) -> "Frame":
        (x, y), cell = squares.origin, squares.cell
        return cls(x % cell, y + cell * floor((sheet.height - y) / cell + 1e-9), cell)

    def to_course(self, area: Geometry) -> Geometry:
        return shapely.transform(area, lambda at: (at - (self.x, self.y)) / (self.cell, -self.cell))

    def pixel(self, place: Iterable[float]) -> str:
        """A place on the course, as the user finds it in the picture."""
        x, y = place
        return f"pixel {round(self.x + x * self.cell)},{round(self.y - y * self.cell)}"


def unused_colour(colour: Colour) -> str:
    return (
        f"nothing in the picture has the legend's colour {colour_name(colour)}; give --legend the "
        "colour that a colour picker shows"
    )
