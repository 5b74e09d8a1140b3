"""Walking pysmt terms without recursion, since a formula may be thousands of levels deep."""

from collections.abc import Container, Sequence

from vectorrally._core.system import Term


def subterms(terms: Sequence[Term], known: Container[Term] = ()) -> list[Term]:
    """Every subterm once, each after its parts. Those in `known` are not entered."""
    seen: dict[Term, None] = {}
    waiting = [term for term in reversed(terms) if term not in known]
    while waiting:
        if new := [part for part in waiting[-1].args() if part not in seen and part not in known]:
            waiting += reversed(new)
        else:
            seen[waiting.pop()] = None
    return list(seen)
