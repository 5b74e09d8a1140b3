"""`vectorrally city`."""

from collections.abc import Sequence
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from vectorrally._cli import options
from vectorrally._cli.progress import live_progress
from vectorrally._core.outcome import EXIT_CODES
from vectorrally._errors import InputError
from vectorrally._files import picture_format
from vectorrally.city import EXAMPLES, QUERIES, City, Moment, load, solve, system

_COLUMNS = ("moves", "time", "x", "y", "w_dist", "w_attr", "w_crowd")


def command(
    city: Annotated[
        str, Argument(metavar="FILE", help=f"TOML or JSON, or one of {', '.join(EXAMPLES)}.")
    ],
    query: Annotated[str, Option(metavar="|".join(QUERIES), help="The event.")] = "arrive",
    solver: Annotated[str | None, Option(metavar="NAME", help="z3 (the default) or cvc5.")] = None,
    strategy: options.StrategyName = "deepen",
    timeout: options.Timeout = None,
    max_moves: options.MaxMoves = None,
    memory_limit: options.MemoryLimit = None,
    seed: options.Seed = 0,
    fresh: options.Fresh = False,
    survey: Annotated[bool, Option(help="Give the solver shortest-path hints to check.")] = True,
    solver_option: options.SolverOption = None,
    solver_cmd: Annotated[
        str | None, Option(metavar="'NAME=PROGRAM {file}'", help="Use your own SMT-LIB 2 program.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw to SVG or PNG.")] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write the system as .vmt or .chc, and stop.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Find a pedestrian's shortest run to an event, or prove that it never happens.

    Exits 0 for optimal, 1 for unreachable, and 3 when a limit came first.

    Example: vectorrally city shops --query distracted --plot shops.svg
    """
    if export:
        _export(load(city), query, export)
        return
    if plot:
        picture_format(plot)
    with live_progress() as progress:
        result = solve(
            load(city),
            query,
            solver=solver,
            strategy=strategy,
            timeout=timeout,
            max_moves=max_moves,
            memory_limit=memory_limit,
            seed=seed,
            fresh=fresh,
            survey=survey,
            solver_options=options.pairs("--solver-option", solver_option),
            solver_cmd=solver_cmd,
            progress=progress,
        )
    print(result.to_json() if json else result)
    if not json and result.route and result.trace:
        print(f"Route: {' '.join(map(str, result.route))}\n")
        _print_trace(result.trace)
    if plot:
        result.plot(plot)
    raise Exit(EXIT_CODES[result.status])


def _export(city: City, query: str, file: Path) -> None:
    from vectorrally._core.system import fresh_symbols
    from vectorrally._export.public import export_system

    if (to := file.suffix.lower()[1:]) not in ("vmt", "chc"):
        raise InputError(f"{file}: a city's system goes to a name that ends in .vmt or .chc")
    about = f"city = {dumps(city.name)}, hash = {city.hash}, query = {dumps(query)}"
    with fresh_symbols():
        export_system(system(city, query), file, to, about, "One step is one street.")


def _print_trace(trace: Sequence[Moment]) -> None:
    rows = [[*_COLUMNS, "late"]]
    rows += [
        [*(str(getattr(m, name)) for name in _COLUMNS), "yes" if m.late else "no"] for m in trace
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row, events in zip(rows, [("events",), *(m.events for m in trace)], strict=True):
        print(*map(str.rjust, row, widths), ", ".join(events), sep="  ")
