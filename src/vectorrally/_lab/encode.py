"""`encode`: the formula for one bound."""

from collections.abc import Sequence

from vectorrally._engines.encodings.base import Encoding
from vectorrally._game.rules.course import Course
from vectorrally._lab.formula import Formula


def encode(
    course: Course,
    k: int,
    encoding: str | type[Encoding] = "cuts",
    *,
    constraints: str | Sequence[str] = (),
) -> Formula:
    """The formula that asks whether k moves or fewer suffice, to read and to check."""
    return Formula(course, k, encoding, constraints)
