"""Reading what an SMT-LIB solver prints. Anything unexpected gives up rather than guesses."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from vectorrally._core.refinement import Value
from vectorrally._errors import brief
from vectorrally._failures import Cause, GaveUpError


def check_command(assumptions: Sequence[str]) -> str:
    return f"(check-sat-assuming ({' '.join(assumptions)}))" if assumptions else "(check-sat)"


def values_command(names: Sequence[str]) -> str:
    return f"(get-value ({' '.join(names)}))"


def cause_of(reply: str) -> Cause:
    """What a reply that is no verdict means: *unknown* is an honest one, and all else a fault."""
    return Cause.GAVE_UP if reply.lower() in ("unknown", "s unknown") else Cause.CRASH


def read_verdict(reply: str) -> bool:
    verdict = reply.strip()
    if verdict not in ("sat", "unsat"):
        raise GaveUpError(f"the solver answered {brief(verdict)}", cause_of(verdict))
    return verdict == "sat"


def read_values(reply: str, names: Sequence[str]) -> list[Value]:
    """The values in a reply to `get-value`."""
    try:
        model = {name.strip("|"): term for name, term in _expression(reply)}
        return [read_value(model[name]) for name in names]
    except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError, RecursionError):
        raise GaveUpError(
            f"the solver's model cannot be read: {brief(reply)}", Cause.CRASH
        ) from None


def _expression(text: str) -> Any:
    """The one S-expression in the text, as nested lists of its tokens."""
    open_lists: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            open_lists.append([])
        elif token == ")":
            closed = open_lists.pop()
            open_lists[-1].append(closed)
        else:
            open_lists[-1].append(token)
    ((expression,),) = open_lists
    return expression


def read_value(term: Any) -> Value:
    """The constant that an S-expression writes. Raises ValueError for any other term."""
    match term:
        case "true" | "false":
            return bool(term == "true")
        case str() if term.startswith("#b"):
            return _signed(int(term[2:], 2), len(term) - 2)
        case str() if term.startswith("#x"):
            return _signed(int(term[2:], 16), 4 * (len(term) - 2))
        case str():
            return int(term) if term.isdigit() else Fraction(term)
        case ["_", digits, width]:
            return _signed(int(digits.removeprefix("bv")), int(width))
        case ["-", operand]:
            return -read_value(operand)
        case ["/", numerator, denominator]:
            return Fraction(read_value(numerator), read_value(denominator))
    raise ValueError(term)


def _signed(bits: int, width: int) -> int:
    """Two's complement."""
    is_negative = bits >> (width - 1)
    return bits - 2**width if is_negative else bits
