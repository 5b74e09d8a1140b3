"""`vectorrally explain`."""

from itertools import zip_longest
from typing import Annotated

from typer import Exit, Option

from vectorrally._cli import options
from vectorrally._cli.printing import print_notes, print_rules, print_warnings
from vectorrally._core.outcome import EXIT_CODES
from vectorrally._game.rules.course import Course
from vectorrally._questions.answer import counted
from vectorrally._questions.explain import explain


@options.takes_course
def command(
    course: Course,
    solver: Annotated[str, Option(metavar="NAME", help="As for `solve`.")] = "auto",
    timeout: options.Timeout = None,
    memory_limit: options.MemoryLimit = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Find obstacles that alone force the minimum, none of which can be spared.

    Exits 0 for a minimum, 1 for an unreachable finish, and 3 when a limit came first.

    Example: vectorrally explain paper --plot why.svg
    """
    print_notes(course)
    found = explain(course, solver=solver, timeout=timeout, memory_limit=memory_limit)
    if json:
        print(found.to_json())
    else:
        print(found)
        print_rules(course)
        for index, shortcut in zip_longest(found.obstacles or (), found.shortcuts):
            gain = (
                f"; without it, {counted(len(shortcut) - 1, 'move')} would do" if shortcut else ""
            )
            print(f"obstacles[{index}]: {course.obstacles[index].to_data()!s:.100}{gain}")
    print_warnings(found.warnings)
    if plot:
        found.plot(plot)
    raise Exit(EXIT_CODES[found.status])
