"""Breadth-first passes under a growing horizon, as a checker.

A pass keeps only what could still finish within its horizon, and so finds the shortest race if
that fits. A tight horizon is far cheaper than a loose one, so each is chosen to cost a few times
the last: the passes that fail then add up to less than the one that succeeds.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from vectorrally._core.checker import Effort, Refuted, Reply, Run, Unreachable
from vectorrally._engines.explicit.projection import NEVER, shadows
from vectorrally._failures import Cause, GaveUpError
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path

DEFAULT_MEMORY = 1500  # megabytes
_GROWTH = 3


class Layered(ABC):
    cheap: int  # a pass over this many states costs too little to be worth avoiding

    def __init__(self, course: Course, memory: int | None = None) -> None:
        self.course, self.referee, self.effort = course, Referee.of(course), Effort()
        self.memory = memory or DEFAULT_MEMORY
        self.won_at_start = self.referee.winning_starts()
        with self.effort.timing("encode_seconds"):
            self.shadows = shadows(self.referee)
        self.run: Run[Path] | None = Run(0, (self.won_at_start[0],)) if self.won_at_start else None
        self.lower = max(shadow.least for shadow in self.shadows) if self.shadows else 1
        self.proof = "no route leads to the finish" if self.lower >= NEVER else None
        self._horizon = 0
        self._pass: Iterator[tuple[int, Path | None]] = iter(())

    @abstractmethod
    def layers(self, horizon: int) -> Iterator[Path | None]:
        """For 1, 2, ... moves, a path that wins with so many, or None. May set `proof`."""

    def check(self, k: int) -> Reply[Path]:
        with self.effort.timing("solve_seconds"):
            while not self.run and not self.proof and self.lower <= k:
                self._advance()
        if self.run:
            return self.run if self.run.steps <= k else Refuted(self.run.steps)
        return Unreachable(self.proof) if self.proof else Refuted(self.lower)

    def require(self, size: int) -> None:
        if size > self.memory * 2**20:
            raise GaveUpError(f"memory limit of {self.memory} MB reached", Cause.MEMORY)

    def _advance(self) -> None:
        moves, path = next(self._pass, (None, None))
        if path:
            self.run = Run(len(path) - 1, path)
        elif moves:
            self.lower = max(self.lower, moves + 1)
        elif self.lower <= self._horizon:
            self.lower = self._horizon + 1
        else:
            self._horizon = self._next_horizon() if self.shadows else NEVER - 1
            self._pass = enumerate(self.layers(self._horizon), start=1)

    def _next_horizon(self) -> int:
        assert self.shadows
        furthest = 3 * self.lower + 8
        x, y = (shadow.freedom(furthest) for shadow in self.shadows)
        states = [a * b // max(horizon, 1) for horizon, (a, b) in enumerate(zip(x, y, strict=True))]
        budget = max(self.cheap, _GROWTH * states[self.lower - 1])
        affordable = (h for h in range(self.lower, furthest + 1) if states[h] <= budget)
        return max(affordable, default=self.lower)
