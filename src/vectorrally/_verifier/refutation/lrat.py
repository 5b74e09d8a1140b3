"""Checking an LRAT refutation, in time linear in its length.

A line is `number literals 0 hints 0`, or `number d numbers 0` to forget clauses. With its literals
assumed false, each hinted clause in turn must have at most one literal left, which becomes true,
until one has none. Steps that need the RAT rule are refused: ours have none.
"""

from collections.abc import Iterable

from vectorrally._errors import InputError
from vectorrally._verifier.refutation.formula import Clause


def check_refutation(formula: Iterable[Clause], lines: Iterable[bytes]) -> None:
    """Raises InputError unless the lines derive the empty clause from the formula."""
    clauses = dict(enumerate(formula, start=1))
    for line_number, line in enumerate(lines, start=1):
        try:
            words = line.split()
            if words[1:2] == [b"d"]:
                for number in map(int, words[2:]):
                    clauses.pop(number, None)
            elif words:
                number, *rest, zero = map(int, words)
                if zero:
                    raise ValueError
                middle = rest.index(0)
                clause = clauses[number] = _implied(rest[:middle], rest[middle + 1 :], clauses)
                if not clause:
                    return
        except InputError as error:
            raise InputError(f"line {line_number:,}: {error}") from None
        except KeyError as error:
            raise InputError(f"line {line_number:,}: there is no clause {error!s:.30}") from None
        except ValueError:
            raise InputError(f"line {line_number:,} is cut short, or is not LRAT") from None
    raise InputError("is cut short: it ends without the empty clause")


def _implied(literals: list[int], hints: list[int], clauses: dict[int, Clause]) -> Clause:
    false = set(literals)
    for hint in hints:
        unit = 0
        for literal in clauses[hint]:
            if literal not in false:
                if unit and unit != literal:
                    raise InputError(f"the step does not follow: clause {hint} forces nothing")
                unit = literal
        if not unit:
            return tuple(literals)
        false.add(-unit)
    raise InputError("the step does not follow: its hints end without a conflict")
