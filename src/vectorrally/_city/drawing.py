"""Pictures of a city and a run. Matplotlib is imported only when one is made."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

from vectorrally._city.model import City
from vectorrally._city.simulator import Moment
from vectorrally._errors import InputError


def check_suffix(file: Path) -> str:
    """The format that a picture's name asks for. Refuses a name that could not be saved."""
    if (kind := file.suffix.lower()[1:]) not in ("svg", "png"):
        raise InputError(f"{file}: a picture's name must end in .svg or .png")
    if not file.parent.is_dir():
        raise InputError(f"{file}: the folder {file.parent} does not exist")
    return kind


def save(city: City, trace: Sequence[Moment], caption: str, file: Path) -> None:
    content = _render(city, trace, caption, check_suffix(file))
    try:
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"{file}: cannot be written: {error.strerror}") from None


def svg(city: City, trace: Sequence[Moment] = (), caption: str = "") -> str:
    return _render(city, trace, caption, "svg").decode()


def _render(city: City, trace: Sequence[Moment], caption: str, kind: str) -> bytes:
    from matplotlib import style

    from vectorrally._city.figure import figure

    content = io.BytesIO()
    settings = {"svg.hashsalt": "vectorrally", "text.parse_math": False}
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        metadata = {"Date": None} if kind == "svg" else {}
        figure(city, trace, caption).savefig(content, format=kind, dpi=150, metadata=metadata)
    return content.getvalue()
