"""A choice whose encoding is a class that a user wrote."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from vectorrally._core.cuts import Cut
from vectorrally._core.unroller import Unroller
from vectorrally._engines.cegar.refiner import RallyJudge
from vectorrally._engines.cegar.seeds import target_seeds
from vectorrally._engines.encodings.base import Encoding
from vectorrally._engines.encodings.table import ENCODINGS, Entry
from vectorrally._errors import InputError, brief
from vectorrally._fields import at, one_line
from vectorrally._game.rules.course import Course
from vectorrally._solve.plan import AUTO, EXPLICIT, Choice, settle


@dataclass(frozen=True, kw_only=True)
class OwnChoice(Choice):
    own: Encoding
    logic: str

    @property
    def entry(self) -> Entry:
        return Entry(self.logic, True, "a user's own")  # and so left as it is written

    def encoder(self, course: Course) -> Encoding:
        return self.own

    def judge(self, course: Course) -> RallyJudge:
        return _TargetsSeeded(course, seeded=False)


class _TargetsSeeded(RallyJudge):
    """The obstacles are the user's business, and the finish and the checkpoints are not."""

    def seeds(self) -> Iterator[Cut]:
        return target_seeds(self.facts)


def checked_class(encoding: object) -> type[Encoding]:
    if not isinstance(encoding, type) or not issubclass(encoding, Encoding):
        raise InputError(f"an encoding is a name or a subclass of Encoding, not {brief(encoding)}")
    with at(f"the name of {encoding.__name__}"):
        if one_line(encoding.name) in ENCODINGS or not encoding.name:
            raise InputError(f"{encoding.name!r} is not free; choose another")
    return encoding


def settle_own(course: Course, choice: Choice, encoding: object) -> OwnChoice:
    """The system is built once here, so that a slip in it shows as the user's own traceback."""
    own = checked_class(encoding)(course)
    logic = Unroller(own.system(choice.constraints)).logic()
    if choice.solver in EXPLICIT:
        raise InputError(f"{choice.solver} uses no encoding and no solver program")
    by_default = choice.solver == AUTO and not choice.command
    named = settle(replace(choice, solver="z3" if by_default else choice.solver, constraints=()))
    if logic not in named.backend.logics:
        raise InputError(f"{named.solver} cannot take {own.name}, which is {logic}; use z3 or cvc5")
    named = replace(named, encoding=own.name, constraints=choice.constraints)
    return OwnChoice(**vars(named), own=own, logic=logic)
