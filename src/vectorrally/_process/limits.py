"""The limits that a user can put on a piece of work."""

from dataclasses import dataclass, replace

from vectorrally._errors import InputError


@dataclass(frozen=True)
class Limits:
    timeout: float | None = None  # seconds
    max_steps: int | None = None
    memory: int | None = None  # megabytes, for each engine
    jobs: int = 1  # engines at once
    began: float | None = None  # when the timeout's clock started, if before the work

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise InputError("the timeout must be above 0 seconds")
        if self.max_steps is not None and self.max_steps < 0:
            raise InputError("the limit on moves cannot be negative")
        if self.memory is not None and self.memory < 1:
            raise InputError("the memory limit must be at least 1 MB")
        if self.jobs < 1:
            raise InputError("jobs must be at least 1")

    def since(self, began: float) -> "Limits":
        """These limits, with the timeout counted from a reading of `time.monotonic`."""
        return replace(self, began=began)
