"""A choice whose encoding may be a class that a user wrote."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from vectorrally._engines.choice import AUTO, Choice
from vectorrally._engines.encodings.table import ENCODINGS, EncodingRow
from vectorrally._engines.table import named_engines
from vectorrally._errors import InputError, brief
from vectorrally._fields import at, one_line
from vectorrally._game.rules.course import Course
from vectorrally._solve.plan import settle

if TYPE_CHECKING:
    from vectorrally._engines.encodings.base import Encoding


@dataclass(frozen=True, kw_only=True)
class OwnChoice(Choice):
    own: EncodingRow

    @property
    def row(self) -> EncodingRow:
        return self.own


def settle_any(course: Course, choice: Choice, encoding: "str | type[Encoding] | None") -> Choice:
    """Like `settle`, where the encoding may be a user's class."""
    if encoding is None or isinstance(encoding, str):
        return settle(replace(choice, encoding=encoding))
    return _settle_own(course, choice, checked_class(encoding))


def checked_class(encoding: object) -> "type[Encoding]":
    from vectorrally._engines.encodings.base import Encoding  # pysmt is slow to load

    if not isinstance(encoding, type) or not issubclass(encoding, Encoding):
        raise InputError(f"an encoding is a name or a subclass of Encoding, not {brief(encoding)}")
    with at(f"the name of {encoding.__name__}"):
        if one_line(encoding.name) in ENCODINGS or not encoding.name:
            raise InputError(f"{encoding.name!r} is not free; choose another")
    return encoding


def _settle_own(course: Course, choice: Choice, own: "type[Encoding]") -> OwnChoice:
    """The system is built once here, so that a slip in it shows as the user's own traceback."""
    from vectorrally._core.unroller import Unroller

    logic = Unroller(own(course).system(choice.constraints)).logic()
    if choice.solver in named_engines():
        raise InputError(f"{choice.solver} uses no encoding and no solver program")
    by_default = choice.solver == AUTO and not choice.command
    named = settle(replace(choice, solver="z3" if by_default else choice.solver, constraints=()))
    if logic not in named.backend.logics:
        raise InputError(f"{named.solver} cannot take {own.name}, which is {logic}; use z3 or cvc5")
    named = replace(named, encoding=own.name, constraints=choice.constraints)
    # It counts as complete, so that it is left as it is written.
    row = EncodingRow(own.name, logic, "a user's own", lambda: own, complete=True)
    return OwnChoice(**vars(named), own=row)
