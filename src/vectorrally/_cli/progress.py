"""A live line on standard error, for runs that are long enough to need one."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from vectorrally._core.outcome import Outcome

_QUIET_SECONDS = 0.7


@contextmanager
def live_progress() -> Iterator[Callable[[Outcome[object]], None] | None]:
    """Gives the `watch` function for a race; None when standard error is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    began, live = monotonic(), None
    with ExitStack() as stack:

        def watch(outcome: Outcome[object]) -> None:
            nonlocal live
            seconds = monotonic() - began
            if seconds < _QUIET_SECONDS:
                return
            if live is None:
                from rich.console import Console
                from rich.live import Live

                # No refreshing thread, since engines are forked while this is shown.
                console = Console(stderr=True, markup=False, highlight=False)
                live = stack.enter_context(
                    Live(console=console, transient=True, auto_refresh=False)
                )
            best = f", best path {outcome.run.steps}" if outcome.run else ""
            cuts = sum(effort.cuts for effort in outcome.efforts.values())
            line = f"at least {outcome.lower_bound} moves{best}, {cuts} cuts, {seconds:.1f} s"
            live.update(line, refresh=True)

        yield watch
