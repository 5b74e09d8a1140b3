"""`vectorrally values`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from vectorrally._cli import options
from vectorrally._cli.printing import print_notes, print_rules, print_warnings
from vectorrally._core.outcome import EXIT_CODES
from vectorrally._game.rules.course import Course


@options.takes_course
def command(
    course: Course,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write to CSV or .npz.")
    ] = None,
    timeout: options.Timeout = None,
    memory_limit: options.MemoryLimit = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Tabulate the moves left in every state that can still win.

    Exits 0 with a table, 1 if the finish is unreachable, and 3 when a limit came first.

    Example: vectorrally values paper -o values.csv --plot values.svg
    """
    # Here, so that `vectorrally --help` does not load NumPy.
    from vectorrally._questions.tables import check_name
    from vectorrally._questions.values import values

    if output:
        check_name(output)
    print_notes(course)
    table = values(course, timeout=timeout, memory_limit=memory_limit)
    if output and table.states is not None:
        table.save(output, timeout=timeout)
    if json:
        print(table.to_json())
    else:
        print(table)
        print_rules(course)
    print_warnings(table.warnings)
    if plot and table.states is not None:
        table.plot(plot)
    raise Exit(EXIT_CODES[table.status])
