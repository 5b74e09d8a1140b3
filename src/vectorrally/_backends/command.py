"""A solver's command line, `NAME=./program {file}`, and what we know of the common programs."""

import re
import shlex
from dataclasses import dataclass
from os.path import basename, expanduser

from vectorrally._backends.backend import DIMACS, SMT_LOGICS
from vectorrally._errors import InputError, brief

FILE, PIPE, MODEL, SEED = "{file}", "{pipe}", "{model}", "{seed}"


@dataclass(frozen=True)
class Habits:
    """An unknown program may take every kind of formula, and gets no word that it was not given."""

    logics: tuple[str, ...] = (*SMT_LOGICS, DIMACS)
    smt_flags: tuple[str, ...] = ()  # for SMT-LIB, in a file or a pipe
    pipe_flags: tuple[str, ...] = ()  # that make it answer question after question
    converses: bool = False  # whether a command with no {file} means the pipe
    writes_model: bool = False  # to a second file, as MiniSat does


_SEEDED = f"--seed={SEED}"
_KNOWN = {
    "z3": Habits(pipe_flags=("-in",), converses=True),
    "cvc5": Habits(
        SMT_LOGICS,
        ("--lang=smt2", _SEEDED, f"--sat-random-seed={SEED}"),
        ("--incremental",),
        converses=True,
    ),
    "boolector": Habits(("QF_BV",), (_SEEDED,), ("--incremental",)),
    **dict.fromkeys(("bitwuzla", "stp"), Habits(("QF_BV",))),
    **dict.fromkeys(
        ("cadical", "kissat", "cryptominisat5", "lingeling", "picosat"), Habits((DIMACS,))
    ),
    **dict.fromkeys(
        ("minisat", "minisat_core", "minisat_release", "minisat_static"),
        Habits((DIMACS,), writes_model=True),
    ),
}


@dataclass(frozen=True)
class Command:
    name: str
    line: str
    program: str
    arguments: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> "Command":
        name, _, line = (part.strip() for part in text.partition("="))
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise InputError(f"--solver-cmd: {str(error).lower()} in {brief(line)}") from None
        if not re.fullmatch(r"[\w.+-]+", name) or not words:
            raise InputError(f"--solver-cmd: expected 'NAME=PROGRAM {FILE}', found {brief(text)}")
        if PIPE in words and (FILE in line or MODEL in line):
            raise InputError(f"--solver-cmd: {PIPE} takes the place of any file; give it alone")
        return cls(name, line, expanduser(words[0]), tuple(words[1:]))

    @property
    def habits(self) -> Habits:
        return _KNOWN.get(basename(self.program), Habits())

    @property
    def logics(self) -> tuple[str, ...]:
        logics = self.habits.logics
        if PIPE in self.arguments:
            if logics == (DIMACS,):
                raise InputError(f"--solver-cmd: {PIPE} is for SMT-LIB; give DIMACS as {FILE}")
            return tuple(logic for logic in logics if logic != DIMACS)
        return (DIMACS,) if MODEL in self.line else logics

    @property
    def is_piped(self) -> bool:
        return PIPE in self.arguments or (self.habits.converses and FILE not in self.line)

    def for_smt(self) -> list[str]:
        flags = [*self.habits.smt_flags, *(self.habits.pipe_flags if self.is_piped else ())]
        return [self.program, *flags, *(word for word in self.arguments if word != PIPE)]

    def for_dimacs(self) -> list[str]:
        words = [self.program, *self.arguments]
        if not self.habits.writes_model or MODEL in self.line:
            return words
        # Sent to standard output, its model would overwrite its statistics.
        words = [word for word in words if word not in (FILE, "/dev/stdin", "/dev/stdout")]
        return [*words, FILE, MODEL]


def seeded(words: list[str], seed: int) -> list[str]:
    return [word.replace(SEED, str(seed)) for word in words]
