"""The one place where limits are enforced.

Solvers overrun their own timeouts, or cannot be interrupted at all. So all long work runs in
children, and their parent watches the clock and their memory, and kills them.
"""

from collections.abc import Iterator
from math import inf
from multiprocessing.connection import wait
from time import monotonic
from typing import Any, Self

from vectorrally._failures import Cause, Failure
from vectorrally._process.child import Child, Ended
from vectorrally._process.limits import Limits

TICK = 0.05  # seconds between looks at the clock and at memory


class Supervisor:
    """Watches named children. On leaving its `with` block, none is left."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.running: dict[str, Child] = {}
        self.deadline = (limits.began or monotonic()) + (limits.timeout or inf)
        self._next_weighing = monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while self.running:
            self.running.popitem()[1].stop()

    def timeout(self) -> Failure | None:
        """The failure to report, once the time is up."""
        if monotonic() < self.deadline:
            return None
        return Failure(Cause.TIMEOUT, f"timeout after {self.limits.timeout:g} s")

    def listen(self, pause: float = TICK) -> Iterator[tuple[str, Any]]:
        """Waits at most `pause` seconds, and gives each child's next message with its name.

        A child that has ended, or has passed the memory limit, gives `Ended` and is stopped.
        """
        pause = min(pause, max(self.deadline - monotonic(), 0))
        ready = wait([child.channel for child in self.running.values()], pause)
        for name, child in list(self.running.items()):
            if child.channel in ready:
                message = child.receive()
                if isinstance(message, Ended):
                    self.running.pop(name).stop()
                yield name, message
        if self.limits.memory and monotonic() >= self._next_weighing:
            yield from self._stop_the_overweight(self.limits.memory)
            self._next_weighing = monotonic() + TICK

    def _stop_the_overweight(self, megabytes: int) -> Iterator[tuple[str, Ended]]:
        for name, child in list(self.running.items()):
            if child.weigh() > megabytes * 2**20:
                self.running.pop(name).stop()
                yield name, Ended(Failure(Cause.MEMORY, f"memory limit of {megabytes} MB reached"))
