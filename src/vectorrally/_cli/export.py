"""`vectorrally export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from vectorrally._cli import options
from vectorrally._cli.printing import print_doubts, print_notes
from vectorrally._errors import InputError
from vectorrally._export import formula_text
from vectorrally._files import write_bytes
from vectorrally._game.rules.course import Course

_SUFFIXES = {".smt2": "smt2", ".cnf": "dimacs", ".dimacs": "dimacs"}


@options.takes_course
def command(
    course: Course,
    moves: Annotated[int, Option(metavar="K", help="Ask whether K moves or fewer suffice.")],
    to: Annotated[
        str | None, Option(metavar="smt2|dimacs", help="By default, as the file's name ends.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Where to write; else it is shown."),
    ] = None,
    encoding: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="smt2: split, bits, paper. dimacs: bits, order. FILE.py:Class.",
        ),
    ] = None,
) -> None:
    """Write one complete formula, satisfiable exactly when K moves or fewer suffice.

    Example: vectorrally export paper --moves 11 --to smt2 -o paper-11.smt2
    """
    to = to or _SUFFIXES.get(output.suffix.lower() if output else "")
    if not to:
        raise InputError("say which kind of file to write: --to smt2 or --to dimacs")
    print_notes(course)
    print_doubts(course)
    text = formula_text(course, moves, to, encoding)
    if output is None or str(output) == "-":
        print(text, end="")
        return
    write_bytes(output, text.encode())
