"""`vectorrally verify`."""

import json as json_module
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from vectorrally._cli import options
from vectorrally._cli.printing import print_notes
from vectorrally._errors import InputError
from vectorrally._game.public import load
from vectorrally._proofs.check.verify import verify


@options.takes_rules
def command(
    keywords: dict[str, Any],
    directory: Annotated[Path, Argument(metavar="DIR", help="From `solve --certificate`.")],
    course: Annotated[
        str | None,
        Option("--course", metavar="COURSE", help="Require that the claim is about this course."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Check a certificate, with no solver, and print what it proves.

    Exits 0 if it is accepted, and 1 if not. The rule options change COURSE.

    Example: vectorrally verify paper-proof --course paper
    """
    if keywords and course is None:
        raise InputError(f"--{next(iter(keywords)).replace('_', '-')} needs --course")
    wanted = None if course is None else load(course, **keywords)
    if wanted:
        print_notes(wanted)
    verdict = verify(directory, wanted)
    if json:
        claimed = verdict.course
        identity = {
            "course": claimed and {"name": claimed.name, "hash": claimed.hash},
            "rules": claimed and claimed.rules.to_data(),
        }
        print(json_module.dumps({"format": 1, **vars(verdict), **identity}))
    else:
        print(verdict)
    raise Exit(0 if verdict.accepted else 1)
