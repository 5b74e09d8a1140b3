"""The proof that no path keeps to the constraints. Deepening alone would never find that out."""

from collections.abc import Sequence

from vectorrally._engines.explicit.exhaustion import exhaust
from vectorrally._game.rules.course import Course


def exhaust_within(course: Course, constraints: Sequence[str], memory: int | None) -> str | None:
    """The proof of `unreachable` in a phrase, if every allowed move fits in memory and fails."""
    if not (closed := exhaust(course.with_constraints(*constraints), memory=memory)):
        return None
    return f"none of the {closed.size:,} moves that the constraints leave open wins"
