"""Drawing a course and a path. Matplotlib is imported only when a picture is made."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vectorrally._files import picture_format, write_bytes
from vectorrally._game.drawing.terminal import sketch
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.course import Course

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["draw", "save", "sketch", "svg"]


def save(course: Course, path: Sequence[Point] | None, file: str | os.PathLike[str]) -> None:
    """Write SVG or PNG, by the suffix of `file`."""
    write_bytes(Path(file), _render(course, path, picture_format(Path(file))))


def svg(course: Course, path: Sequence[Point] | None = None) -> str:
    return _render(course, path, "svg").decode()


def draw(axes: "Axes", course: Course, path: Sequence[Point] | None = None) -> None:
    """Draw on Matplotlib axes, in the course's own coordinates, with no title or legend."""
    from vectorrally._game.drawing import scene

    scene.draw(axes, course, path)


def _render(course: Course, path: Sequence[Point] | None, kind: str) -> bytes:
    from vectorrally._game.drawing.page import render

    return render(course, path, kind)
