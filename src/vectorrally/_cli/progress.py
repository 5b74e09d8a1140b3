"""A live line on standard error, for runs that are long enough to need one."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

_QUIET_SECONDS = 0.7


@contextmanager
def live_progress() -> Iterator[Callable[[object], None] | None]:
    """Gives the function that shows `str` of its argument; None off a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    began, live = monotonic(), None
    with ExitStack() as stack:

        def show(line: object) -> None:
            nonlocal live
            if monotonic() - began < _QUIET_SECONDS:
                return
            if live is None:
                from rich.console import Console
                from rich.live import Live

                # No refreshing thread, since engines are forked while this is shown.
                console = Console(stderr=True, markup=False, highlight=False)
                live = stack.enter_context(
                    Live(console=console, transient=True, auto_refresh=False)
                )
            live.update(str(line), refresh=True)

        yield show
