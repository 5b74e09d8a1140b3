"""The limits that a user can put on a piece of work."""

import os
from contextvars import ContextVar
from dataclasses import dataclass, replace
from math import inf
from time import monotonic

from vectorrally._errors import InputError
from vectorrally._failures import Cause, Failure

COMMAND_BEGAN: ContextVar[float] = ContextVar("COMMAND_BEGAN")


def usable_cores() -> int:
    """Those that this process may run on, which `taskset` or a container can make fewer."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Limits:
    timeout: float | None = None  # seconds
    max_steps: int | None = None
    memory: int | None = None  # megabytes, for each engine
    jobs: int = 1  # engines at once
    began: float | None = None  # when the timeout's clock started, if before the work
    steps_option: str = "max-moves"  # what the user calls `max_steps`

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise InputError("the timeout must be above 0 seconds")
        if self.max_steps is not None and self.max_steps < 0:
            raise InputError(f"{self.steps_option} cannot be negative")
        if self.memory is not None and self.memory < 1:
            raise InputError("the memory limit must be at least 1 MB")
        if self.jobs < 1:
            raise InputError("jobs must be at least 1")

    @property
    def deadline(self) -> float:
        """The reading of `time.monotonic` at which the time is up."""
        return (self.began or monotonic()) + (self.timeout or inf)

    @property
    def timed_out(self) -> Failure:
        return Failure(Cause.TIMEOUT, f"timeout after {self.timeout:g} s")

    def since(self, began: float) -> "Limits":
        """These limits, with the timeout counted from a reading of `time.monotonic`.

        Within a command it counts from before the course was read.
        """
        return replace(self, began=COMMAND_BEGAN.get(began))
