"""What a reader knew about a course beyond its keys. It changes no answer, and is not stored."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from vectorrally._game.geometry.polygons import Point

# Gives warnings about a Course and its winning path, if there is one. It must survive pickling.
Doubt = Callable[[Any, Sequence[Point] | None], Iterable[str]]


@dataclass(frozen=True)
class Backdrop:
    """The picture that a course was read from."""

    pixels: Callable[[], Any]  # decodes it to an RGB array, with rows from the top
    extent: tuple[float, float, float, float]  # its left, right, bottom and top on the course


@dataclass(frozen=True)
class Provenance:
    warnings: tuple[str, ...] = ()  # doubts that hold whatever the path
    doubts: tuple[Doubt, ...] = ()
    backdrop: Backdrop | None = None
