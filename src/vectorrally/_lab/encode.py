"""`encode`. It is part of `import vectorrally`, so it loads what it needs only when called."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vectorrally._game.rules.course import Course

if TYPE_CHECKING:
    from vectorrally._engines.encodings.base import Encoding
    from vectorrally._lab.formula import Formula


def encode(
    course: Course,
    k: int,
    encoding: "str | type[Encoding]" = "cuts",
    *,
    constraints: str | Sequence[str] = (),
) -> "Formula":
    """The formula that asks whether k moves or fewer suffice, to read and to check."""
    from vectorrally._lab.formula import Formula

    return Formula(course, k, encoding, constraints)
