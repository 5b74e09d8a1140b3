"""`vectorrally check`."""

import json as json_module
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from vectorrally._cli import options
from vectorrally._cli.printing import print_constraints, print_notes
from vectorrally._game.rules.course import Course
from vectorrally._questions.check import check


@options.takes_course
def command(
    course: Course,
    file: Annotated[Path, Argument(help="A result from `solve --json`, or a list of points.")],
    accelerations: options.Accelerations = False,
    keypad: options.Keypad = False,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Replay a path under the rules, with no solver.

    Exits 0 if it wins with its last move, and 1 if not.

    Example: vectorrally check paper my-path.txt
    """
    print_notes(course)
    checked = check(course, file, accelerations=accelerations, keypad=keypad, plot=plot)
    if json:
        print(json_module.dumps({"format": 1, **asdict(checked)}))
    else:
        finishes = f"Accepted: the path is legal, and finishes in {checked.moves} moves."
        print(finishes if checked.accepted else f"Rejected: {checked.fault}.")
        print(f"Rules: {', '.join(f'{name} = {rule}' for name, rule in checked.rules.items())}")
        print_constraints(checked.constraints)
        for warning in checked.warnings:
            print(f"Note: {warning}.")
    raise Exit(0 if checked.accepted else 1)
