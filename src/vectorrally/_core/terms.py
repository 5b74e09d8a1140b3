"""Walking pysmt terms without recursion, since a formula may be thousands of levels deep."""

from collections.abc import Sequence

from vectorrally._core.system import Term


def subterms(terms: Sequence[Term]) -> list[Term]:
    """Every subterm once, each after its parts."""
    seen: dict[Term, None] = {}
    waiting = list(reversed(terms))
    while waiting:
        if new := [part for part in waiting[-1].args() if part not in seen]:
            waiting += reversed(new)
        else:
            seen[waiting.pop()] = None
    return list(seen)
