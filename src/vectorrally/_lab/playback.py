"""A path one move at a time: under a slider, or as an animation."""

import io
import warnings
from itertools import product
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from PIL import Image

from vectorrally._errors import InputError
from vectorrally._fields import at, whole
from vectorrally._game.drawing import page, scene
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path
from vectorrally._lab.extra import needed
from vectorrally._results.result import Result

MAX_FRAMES = 1_000
_SUFFIXES = (".gif", ".png", ".webp")
_MOST_CHOICES = 3  # the largest acceleration whose choices can be told apart in a picture


def step_through(result: Result) -> Any:
    """An ipywidgets slider over the moves. Each frame shows where the next move could end."""
    course, path = _raced(result)
    widgets = needed("ipywidgets")
    slider = widgets.IntSlider(0, min=0, max=len(path) - 1, description="move")
    picture = widgets.Image(value=_frame(course, path, 0), layout={"max_width": "100%"})

    def show(change: Any) -> None:
        picture.value = _frame(course, path, change["new"])

    slider.observe(show, names="value")
    return widgets.VBox([slider, picture], layout={"align_items": "flex-start"})


def animate(result: Result, file: str | PathLike[str], *, moves_per_second: int = 3) -> None:
    """Save the race as an animated GIF, PNG or WebP, by the suffix of `file`."""
    course, path = _raced(result)
    with at("moves_per_second"):
        pause = 1000 // whole(moves_per_second, 1, 50)
    with at(file):
        if FilePath(file).suffix.lower() not in _SUFFIXES:
            raise InputError(f"an animation's name must end in {' or '.join(_SUFFIXES)}")
        if len(path) > MAX_FRAMES:
            raise InputError(f"{len(path):,} frames are over the limit of {MAX_FRAMES:,}")
        frames = [Image.open(io.BytesIO(_frame(course, path, n))) for n in range(len(path))]
        pauses = [pause] * (len(path) - 1) + [2000]
        try:
            frames[0].save(file, save_all=True, append_images=frames[1:], duration=pauses, loop=0)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}") from None


def _raced(result: Result) -> tuple[Course, Path]:
    if not isinstance(result, Result) or result.path is None:
        raise InputError("expected a result of solve that holds a path")
    return result._course, result.path


def _frame(course: Course, path: Path, moves: int) -> bytes:
    """A PNG of the race after so many moves. All frames have the view of the whole path."""
    last = Move.between(path[moves - 1], path[moves]) if moves else None
    speed = (last.vx, last.vy) if last else course.start_speed
    content = io.BytesIO()
    with style.context(page.SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        figure = page.figure(course, path)
        (axes,) = figure.axes
        view = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
        axes.clear()
        scene.draw(axes, course, path[: moves + 1])
        if moves < len(path) - 1:
            _mark_choices(axes, course, Move(*path[moves], *speed))
        axes.set(**view)
        figure.texts[1].set_text(f"move {moves}: at {path[moves]}, with the speed {speed}")
        figure.savefig(content, format="png", dpi=90)
    return content.getvalue()


def _mark_choices(axes: Axes, course: Course, coasting: Move) -> None:
    """A ring where the next move may end, and a cross where it would crash."""
    rules, referee = course.rules, Referee.of(course)
    most = rules.max_acceleration
    changes = range(-most, most + 1) if most <= _MOST_CHOICES else range(0)
    for ax, ay in product(changes, changes):
        move = coasting._replace(vx=coasting.vx + ax, vy=coasting.vy + ay)
        too_fast = rules.max_speed and max(abs(move.vx), abs(move.vy)) > rules.max_speed
        if rules.allows_acceleration(ax, ay) and not too_fast:
            fine = referee.is_legal(move) or referee.reaches_finish(move) & referee.may_overshoot
            axes.plot(*move.end, "o" if fine else "x", color=scene.INK, mfc="none", zorder=2.4)
