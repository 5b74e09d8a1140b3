"""Filling in the defaults of a choice of solver and encoding, and refusing what cannot work."""

from dataclasses import replace

from vectorrally._backends.backend import DIMACS
from vectorrally._backends.table import BACKENDS, find_backend
from vectorrally._engines.choice import AUTO, Choice
from vectorrally._engines.encodings.table import ENCODINGS, encodings_of
from vectorrally._engines.table import named_engines
from vectorrally._errors import InputError, unknown


def settle(choice: Choice) -> Choice:
    """The choice with its defaults filled in, or an error that says what would work."""
    solver, encoding = choice.solver, choice.encoding
    if encoding is not None and encoding not in ENCODINGS:
        raise unknown("encoding", encoding, ENCODINGS)
    if solver == AUTO and choice.command:
        solver = choice.command.partition("=")[0].strip()
    elif solver == AUTO and encoding:
        solver = "cadical" if ENCODINGS[encoding].logic == DIMACS else "z3"
    elif solver == AUTO and choice.constraints:
        solver = "z3"
    if solver in (AUTO, *named_engines()):
        if choice.constraints:
            raise _takes_no_constraints(solver)
        if encoding or choice.command:
            raise InputError(f"{solver} uses no encoding and no solver program")
        if choice.options:
            raise InputError(f"{solver} takes no solver options; name a solver, such as z3")
        return choice
    if not choice.command and solver not in BACKENDS:
        raise unknown("solver", solver, (AUTO, *named_engines(), *BACKENDS))
    supported = encodings_of(find_backend(solver, choice.command))
    if encoding and encoding not in supported:
        others = [name for name, backend in BACKENDS.items() if encoding in encodings_of(backend)]
        raise InputError(
            f"{solver} cannot take the encoding {encoding}: it takes {', '.join(supported)}, "
            f"and {encoding} runs on {', '.join(others)}"
        )
    settled = replace(choice, solver=solver, encoding=encoding or supported[0])
    if choice.constraints and not settled.row.takes_constraints:
        raise _takes_no_constraints(settled.label)
    return settled


def _takes_no_constraints(engine: str) -> InputError:
    return InputError(f"{engine} takes no constraints; use auto, or an SMT solver such as z3")
