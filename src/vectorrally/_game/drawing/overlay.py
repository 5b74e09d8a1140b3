"""What a question adds to the picture of a course and its path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vectorrally._game.geometry.polygons import Point

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Overlay:
    """Each label is an entry of the picture's legend."""

    caption: str = ""  # follows the course's name in the title, in place of the number of moves
    path_label: str = "move"
    rival: Sequence[Point] | None = None  # a second path, drawn beneath the first
    rival_label: str = "best play"
    flagged: Sequence[int] = ()  # moves of the first path to highlight, counted from 1
    flagged_label: str = "lost move"
    marked: Sequence[int] = ()  # indices of the obstacles to highlight
    marked_label: str = "marked"
    paint: "Callable[[Axes], None] | None" = None  # draws last, in the course's coordinates

    def points_with(self, path: Sequence[Point] | None) -> list[Point]:
        """The points of both paths, which the view must hold."""
        return [*(path or ()), *(self.rival or ())]


PLAIN = Overlay()
