"""The table of encodings. None is imported until it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from vectorrally._engines.encodings.base import Encoding


class Entry(NamedTuple):
    logic: str  # what a back end must accept
    complete: bool  # whether it needs no refinement
    summary: str


# A solver's default is the first that it accepts. The encoding `name` is the class `Name` in the
# module `name`; `order` alone is not a transition system in pysmt terms.
ENCODINGS = {
    "cuts": Entry("QF_LIA", False, "linear integers, with lazy collision cuts"),
    "order": Entry("DIMACS", False, "CNF with a literal for each bound, and the same cuts"),
    "split": Entry("QF_LIA", True, "cross-multiplied tests, made linear by cases on the speed"),
    "bits": Entry("QF_BV", True, "cross-multiplied tests in bit-vectors"),
    "paper": Entry("QF_NIA", True, "the paper's own nonlinear guard"),
}


def encoding_class(name: str) -> "type[Encoding]":
    module = import_module(f"vectorrally._engines.encodings.{name}")
    found: type[Encoding] = getattr(module, name.capitalize())
    return found
