"""A cut: something true of every step, as plain data that any encoding can turn into a clause."""

from dataclasses import dataclass
from typing import NamedTuple


class Range(NamedTuple):
    """Inclusive limits on an integer variable; None is no limit. `x'` is x after the step."""

    name: str
    low: int | None
    high: int | None


@dataclass(frozen=True)
class Cut:
    """After any step within `box`, the Boolean state variable `fact` has this `value`."""

    box: tuple[Range, ...]
    fact: str
    value: bool
    reason: str


def timed(name: str, step: int) -> tuple[str, int]:
    """The variable and the time that a name stands for in the given step."""
    return (name[:-1], step + 1) if name.endswith("'") else (name, step)
