"""Running engines side by side under hard limits, sharing the bounds that they prove."""

import mmap
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from multiprocessing.connection import wait
from time import monotonic

from vectorrally._core.checker import Checker, GaveUpError
from vectorrally._core.driver import STRATEGIES, Bounds, Report, drive
from vectorrally._core.outcome import Outcome
from vectorrally._errors import InputError
from vectorrally._process.worker import Send, Worker

INTERRUPTED = "interrupted"
_TICK = 0.05  # seconds between looks at the clock and at memory


@dataclass(frozen=True)
class Limits:
    timeout: float | None = None  # seconds
    max_steps: int | None = None
    memory: int | None = None  # megabytes, for each engine
    jobs: int = 1
    began: float | None = None  # when the timeout's clock started, if before the race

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


@dataclass(frozen=True)
class Engine:
    """`work` runs in a process of its own, and passes its reports to the function it is given.

    For `head_start` seconds no later engine begins, so that an easy problem pays for only one.
    An engine waits, and holds up those after it, until `due` is true.
    """

    name: str
    work: Callable[[Bounds, Callable[[Report], None]], None]
    head_start: float = 0.0
    due: Callable[[Outcome], bool] = lambda outcome: True

    @classmethod
    def driving(
        cls,
        name: str,
        checker: Callable[[Callable[[Report], None]], Checker],
        strategy: str = "deepen",
        max_steps: int | None = None,
        head_start: float = 0.0,
    ) -> "Engine":
        """The engine that drives a checker, which is made with a way to report its progress."""

        def work(bounds: Bounds, tell: Callable[[Report], None]) -> None:
            for report in drive(checker(tell), bounds, STRATEGIES[strategy], max_steps):
                tell(report)

        return cls(name, work, head_start)


def race(
    engines: Sequence[Engine],
    limits: Limits,
    outcome: Outcome | None = None,
    watch: Callable[[Outcome], None] | None = None,
) -> Outcome:
    """Start the engines in order, `jobs` at a time, until the question is settled or a limit is
    reached. Ctrl-C is such a limit. `outcome` holds what was known before.
    """
    contest = _Race(engines, limits, outcome or Outcome())
    try:
        while contest.goes_on():
            contest.launch()
            contest.listen()
            if watch:
                watch(contest.outcome)
    except KeyboardInterrupt:
        contest.outcome.limit = INTERRUPTED
    finally:
        for name in list(contest.running):
            contest.retire(name)
    return contest.outcome


class _SharedBounds:
    """Written by the parent and read by every engine."""

    def __init__(self) -> None:
        self._cells = memoryview(mmap.mmap(-1, 16)).cast("q")

    def publish(self, outcome: Outcome) -> None:
        self._cells[0] = outcome.lower_bound
        self._cells[1] = outcome.run.steps if outcome.run else -1

    @property
    def lower(self) -> int:
        return self._cells[0]

    @property
    def upper(self) -> int | None:
        steps = self._cells[1]
        return None if steps < 0 else steps


class _Race:
    def __init__(self, engines: Sequence[Engine], limits: Limits, outcome: Outcome) -> None:
        self.waiting, self.limits, self.outcome = list(engines), limits, outcome
        self.running: dict[str, tuple[Worker, float]] = {}
        self.bounds = _SharedBounds()
        self.bounds.publish(outcome)
        self.next_launch = self.next_weighing = monotonic()
        self.deadline = (limits.began or monotonic()) + (limits.timeout or inf)

    def goes_on(self) -> bool:
        outcome, limits = self.outcome, self.limits
        if outcome.settled:
            return False
        if limits.max_steps is not None and outcome.lower_bound > limits.max_steps:
            outcome.limit = f"max-moves of {limits.max_steps} reached"
        elif monotonic() >= self.deadline:
            outcome.limit = f"timeout after {limits.timeout:g} s"
        return outcome.limit is None and (bool(self.running) or self._next_is_due())

    def launch(self) -> None:
        has_room = len(self.running) < self.limits.jobs and monotonic() >= self.next_launch
        if not self._next_is_due() or (self.running and not has_room):
            return
        engine = self.waiting.pop(0)

        def work(send: Send) -> None:
            try:
                engine.work(self.bounds, send)
            except GaveUpError as error:
                send(error)

        self.running[engine.name] = Worker(work), monotonic()
        self.next_launch = monotonic() + engine.head_start

    def listen(self) -> None:
        ready = wait([worker.messages for worker, _ in self.running.values()], _TICK)
        for name, (worker, _) in list(self.running.items()):
            if worker.messages in ready:
                self._receive(name, worker)
        if self.limits.memory and monotonic() >= self.next_weighing:
            for name, (worker, _) in list(self.running.items()):
                if worker.memory() > self.limits.memory * 2**20:
                    self.outcome.failures[name] = f"memory limit of {self.limits.memory} MB reached"
                    self.retire(name)
            self.next_weighing = monotonic() + _TICK

    def retire(self, name: str) -> int:
        worker, began = self.running.pop(name)
        self.outcome.seconds[name] = monotonic() - began
        self.next_launch = monotonic()
        return worker.stop()

    def _next_is_due(self) -> bool:
        return bool(self.waiting) and self.waiting[0].due(self.outcome)

    def _receive(self, name: str, worker: Worker) -> None:
        try:
            message = worker.messages.recv()
        except (EOFError, OSError):
            if code := self.retire(name):
                cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
                self.outcome.failures[name] = f"its process died ({cause})"
            return
        if isinstance(message, Report):
            self.outcome.record(name, message)
            self.bounds.publish(self.outcome)
        elif isinstance(message, MemoryError):
            self.outcome.failures[name] = "out of memory"
        elif isinstance(message, GaveUpError):
            self.outcome.failures[name] = str(message)
        else:
            raise message
