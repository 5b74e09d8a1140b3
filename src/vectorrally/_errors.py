"""The two kinds of failure that a user can meet."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file, option or argument is wrong. The message gives the place and the cause."""


class InternalError(RuntimeError):
    """Two parts of the checker contradict each other, so no answer can be trusted."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    choices = list(known)
    nearest = get_close_matches(str(name).lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"expected one of {', '.join(choices)}"
    return InputError(f"unknown {kind} {brief(name)}; {hint}")


def brief(value: object) -> str:
    """A value as it is quoted in a message: escaped, and short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
