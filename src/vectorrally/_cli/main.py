"""The `vectorrally` command, and the exit codes that all its subcommands share."""

import atexit
import gc
import os
import sys
import traceback
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from vectorrally._errors import InputError
from vectorrally._version import __version__

# Each is the function `command` in the module of its name.
COMMANDS = (
    *("solve", "check", "count", "convert", "verify", "export"),
    *("bench", "report", "city", "solvers", "courses", "notebooks"),
)
BAD_INPUT, INTERRUPTED, INTERNAL_FAULT, BROKEN_PIPE = 2, 3, 4, 141


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy starts faster, and needs no more
    gc.set_threshold(50_000)  # imports make many objects, and almost no garbage
    atexit.register(gc.freeze)  # nor is any worth collecting on the way out
    if isinstance(sys.stdout, TextIOWrapper):  # a name may hold what the terminal cannot show
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run()
    except BrokenPipeError:
        os._exit(BROKEN_PIPE)  # a normal exit would try to flush again, and complain
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception:
        traceback.print_exc()
        print("error: this is an internal fault in vectorrally, not an answer", file=sys.stderr)
        sys.exit(INTERNAL_FAULT)


def _run() -> None:
    try:
        build(sys.argv[1:2])(prog_name="vectorrally")
    except SystemExit as leaving:
        if isinstance(leaving.__context__, BrokenPipeError):
            raise leaving.__context__ from None  # typer exits 1, which would read as `unreachable`
        sys.stdout.flush()
        raise


def build(wanted: list[str]) -> typer.Typer:
    """The application. If `wanted` names a command, the others are not even imported."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [name for name in wanted if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"vectorrally._cli.{name}").command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"vectorrally {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Find the shortest path of a VectorRally (Racetrack) course, and prove it.

    Example: vectorrally solve paper --plot paper.png
    """
