"""A back end made of a command line: `NAME=./program {file}`."""

import re
import shlex
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from os.path import basename, expanduser
from typing import Any

from vectorrally._backends.backend import DIMACS, SMT_LOGICS, Backend, Settings
from vectorrally._backends.dimacs_program import dimacs_program
from vectorrally._backends.smt_program import SmtProgram
from vectorrally._core.refinement import Value
from vectorrally._errors import InputError, brief
from vectorrally._failures import GaveUpError

# Any other program may take every kind of formula, as far as we know.
_KNOWN_LOGICS = {
    **dict.fromkeys(("cadical", "kissat", "cryptominisat5", "lingeling", "picosat"), (DIMACS,)),
    **dict.fromkeys(("bitwuzla", "boolector", "stp"), ("QF_BV",)),
}
_OTHER_KIND = {
    "SMT-LIB 2": "if it reads DIMACS, add --encoding order",
    DIMACS: "if it reads SMT-LIB 2, choose another encoding, such as cuts",
}


def program_backend(name: str, command: str) -> Backend:
    given, _, line = (part.strip() for part in command.partition("="))
    try:
        arguments = shlex.split(line)
    except ValueError as error:
        raise InputError(f"--solver-cmd: {str(error).lower()} in {brief(line)}") from None
    if not re.fullmatch(r"[\w.+-]+", given) or not arguments:
        raise InputError(f"--solver-cmd: expected 'NAME=PROGRAM {{file}}', found {brief(command)}")
    if given != name:
        raise InputError(f"--solver-cmd defines {given}, but the solver chosen is {brief(name)}")
    arguments[0] = expanduser(arguments[0])
    if not shutil.which(arguments[0]):
        raise InputError(f"--solver-cmd: {brief(arguments[0])} is not a program that can be run")

    def prepare(settings: Settings) -> Callable[[], Program]:
        for key, value in settings.options.items():
            if not re.fullmatch(r"[\w.-]+=[\w.-]+", f"{key}={value}"):
                raise InputError(f"the option {brief(key)} needs a plain name and a plain value")
        seeded = [argument.replace("{seed}", str(settings.seed)) for argument in arguments]
        return lambda: Program(seeded, settings)

    logics = _KNOWN_LOGICS.get(basename(arguments[0]), (*SMT_LOGICS, DIMACS))
    return Backend(name, logics, prepare, lambda: line)


class Program:
    """An SmtSolver if it is sent text, and a SatSolver if it is given clauses."""

    def __init__(self, arguments: Sequence[str], settings: Settings) -> None:
        self.arguments, self.settings = arguments, settings
        self.smt, self.sat = SmtProgram(arguments, settings), dimacs_program(arguments, settings)
        self.kind = DIMACS

    def send(self, commands: str) -> None:
        self.kind = "SMT-LIB 2"
        self.smt.send(commands)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.sat.add(clauses)

    def values(self, names: Sequence[str]) -> list[Value]:
        return self.smt.values(names)

    def check(self, assumptions: Sequence[Any]) -> Any:
        try:
            return (self.sat if self.kind == DIMACS else self.smt).check(assumptions)
        except GaveUpError as error:
            # Whether the program can answer a trivial question tells where the fault lies.
            if not self._answers(replace(self.settings, options={})):
                hint = f"it was given {self.kind}; {_OTHER_KIND[self.kind]}"
                raise GaveUpError(f"{error} ({hint})", error.failure.cause) from None
            if self.settings.options and not self._answers(self.settings):
                raise InputError(f"the program refuses the options: {error}") from None
            raise

    def _answers(self, settings: Settings) -> bool:
        trial = Program(self.arguments, settings)
        trial.smt.send("(set-logic QF_BV)\n(declare-fun trial () Bool)\n")
        trial.sat.add([[1]])
        try:
            return bool((trial.sat if self.kind == DIMACS else trial.smt).check([]))
        except GaveUpError:
            return False
