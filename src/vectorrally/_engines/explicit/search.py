"""`search`: breadth-first over explicit states, a layer at a time, pruned by the shadows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vectorrally._engines.explicit.arrays import Ints, distinct
from vectorrally._engines.explicit.horizons import Layered
from vectorrally._engines.explicit.projection import NEVER, Shadow
from vectorrally._engines.explicit.states import CRASHED, StateSpace
from vectorrally._failures import GaveUpError
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path

_BATCH = 1 << 15  # states judged at once; their columns then stay in the cache
_BYTES_KEPT, _BYTES_TRIED = 32, 20  # for each state, copies included


class Layer(NamedTuple):
    departures: Ints  # sorted
    arrivals: Ints  # of each departure
    winners: Ints


class Flood:
    """The layers of one pass. `choose` may drop new departures; it is told the moves made."""

    def __init__(
        self,
        space: StateSpace,
        require: Callable[[int], None],
        choose: Callable[[Ints, int], Ints] = lambda departures, moves: departures,
    ) -> None:
        self.space, self.require, self.choose = space, require, choose
        self.layers: list[Layer] = []
        self.size = 0

    def __iter__(self) -> Iterator[Layer]:
        space = self.space
        arrivals, seen = space.starts(), _SortedSet()
        while True:
            tried = len(arrivals) * len(space.accelerations)
            self.require(self.size * _BYTES_KEPT + tried * _BYTES_TRIED)
            new = seen.missing(space.departures(arrivals))
            new = np.concatenate([space.within_speed(batch) for batch in batches(new)])
            departures = self.choose(new, len(self.layers))
            if not len(departures):
                return
            seen.add(departures)
            self.size += len(departures)
            arrivals, winners = map(
                np.concatenate, zip(*map(space.drive, batches(departures)), strict=True)
            )
            self.layers.append(Layer(departures, arrivals, winners))
            yield self.layers[-1]

    def path(self) -> Path:
        """A path through the layers to a winner in the last."""
        space, departure = self.space, self.layers[-1].winners[0]
        points = [space.end(departure), space.position(departure)]
        for layer in reversed(self.layers[:-1]):
            leads_here = np.isin(layer.arrivals, departure - space.accelerations, kind="sort")
            departure = layer.departures[np.argmax(leads_here & (layer.arrivals != CRASHED))]
            points.append(space.position(departure))
        return tuple(reversed(points))


class Search(Layered):
    cheap = 400_000

    def __init__(self, course: Course, memory: int | None = None) -> None:
        self.space = StateSpace(course)
        super().__init__(course, memory)

    def layers(self, horizon: int) -> Iterator[Path | None]:
        postponed = False

        def in_time(departures: Ints, moves: int) -> Ints:
            nonlocal postponed
            if not self.shadows:
                return departures
            needed = moves + np.maximum(*moves_left(self.space, self.shadows, departures))
            postponed |= bool(((needed > horizon) & (needed < NEVER)).any())
            kept: Ints = departures[needed <= horizon]
            return kept

        self.flood = Flood(self.space, self.require, in_time)
        for layer in self.flood:
            self.effort.states += len(layer.departures)
            yield self.flood.path() if len(layer.winners) else None
        if not postponed:
            self.proof = f"search exhausted all {self.flood.size:,} states that matter"


def moves_left(space: StateSpace, shadows: tuple[Shadow, Shadow], departures: Ints) -> Ints:
    """Each shadow's bound for each departure."""
    bounds = []
    for batch in batches(departures):
        move, progress = space.unpack(batch)
        bounds.append([shadow.moves_left(move, progress.laps) for shadow in shadows])
    return np.concatenate(bounds, axis=1)


def batches(keys: Ints) -> list[Ints]:
    return [keys[first : first + _BATCH] for first in range(0, len(keys) or 1, _BATCH)]


@dataclass(frozen=True)
class Exhaustion:
    """Every state that the car can be in, none of which has a winning move."""

    space: StateSpace
    arrivals: Ints

    @property
    def size(self) -> int:
        return len(self.arrivals)

    def states(self) -> list[tuple[int, ...]]:
        """As (x, y, vx, vy, collected, laps)."""
        move, progress = self.space.unpack(self.arrivals)
        return list(map(tuple, np.stack(np.broadcast_arrays(*move[:4], *progress), 1).tolist()))


def exhaust(course: Course, max_states: int) -> Exhaustion | None:
    """The closed set of states, with no pruning; None if the finish or the budget is reached."""

    def require(size: int) -> None:
        if size > 4 * _BYTES_KEPT * max_states:  # a state has several departures
            raise GaveUpError

    try:
        space = StateSpace(course)
        flood = Flood(space, require)
        if Referee.of(course).winning_starts():
            return None
        if any(len(layer.winners) for layer in flood):
            return None
    except GaveUpError:
        return None
    arrivals = distinct(
        np.concatenate([space.starts(), *(layer.arrivals for layer in flood.layers)])
    )
    return Exhaustion(space, arrivals[arrivals != CRASHED])


class _SortedSet:
    """Sorted runs of halving lengths, so that adding a layer does not copy all the others."""

    def __init__(self) -> None:
        self.runs: list[Ints] = []

    def missing(self, keys: Ints) -> Ints:
        for run in reversed(self.runs):
            keys = keys[run.take(np.searchsorted(run, keys), mode="clip") != keys]
        return keys

    def add(self, keys: Ints) -> None:
        while self.runs and len(self.runs[-1]) <= 2 * len(keys):
            keys = np.sort(np.concatenate([self.runs.pop(), keys]), kind="stable")
        self.runs.append(keys)
