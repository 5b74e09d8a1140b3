"""Drawing a course and a path. Matplotlib is imported only when a picture is made."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vectorrally._errors import InputError
from vectorrally._rally.course import Course
from vectorrally._rally.drawing.terminal import sketch
from vectorrally._rally.polygons import Point

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["check_suffix", "draw", "save", "sketch", "svg"]


def check_suffix(file: str | os.PathLike[str]) -> str:
    """The format that a picture's name asks for. Refuses a name that could not be saved."""
    path = Path(file)
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{path}: a picture's name must end in .svg or .png")
    if not os.path.isdir(path.parent):
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    return path.suffix.lower()[1:]


def save(course: Course, path: Sequence[Point] | None, file: str | os.PathLike[str]) -> None:
    """Write SVG or PNG, by the suffix of `file`."""
    content = _render(course, path, check_suffix(file))
    try:
        Path(file).write_bytes(content)
    except OSError as error:
        raise InputError(f"{os.fspath(file)}: cannot be written: {error.strerror}") from None


def svg(course: Course, path: Sequence[Point] | None = None) -> str:
    return _render(course, path, "svg").decode()


def draw(axes: "Axes", course: Course, path: Sequence[Point] | None = None) -> None:
    """Draw on Matplotlib axes, in the course's own coordinates, with no title or legend."""
    from vectorrally._rally.drawing import scene

    scene.draw(axes, course, path)


def _render(course: Course, path: Sequence[Point] | None, kind: str) -> bytes:
    from vectorrally._rally.drawing.page import render

    return render(course, path, kind)
