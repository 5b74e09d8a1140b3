"""`scout`: a beam search for a good path. It proves nothing, and so reports no bound."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from vectorrally._bmc.checker import Run
from vectorrally._rally.course import Course
from vectorrally._rally.explicit.arrays import Ints
from vectorrally._rally.explicit.search import Flood, moves_left
from vectorrally._rally.explicit.shadow import NEVER, shadows
from vectorrally._rally.explicit.states import StateSpace
from vectorrally._rally.referee import Referee

_BREADTHS = (4_000, 16_000, 64_000)  # successors tried at each move
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / φ, which spreads neighbouring keys apart


def scout(course: Course, longest: Callable[[], int | None]) -> Iterator[Run]:
    """Paths from ever wider beams. `longest()` is the most moves that would still be news."""
    space, bounds = StateSpace(course), shadows(Referee(course))
    if not bounds:
        return
    patience = 4 * max(shadow.least for shadow in bounds) + 50

    def best(width: int, departures: Ints, moves: int) -> Ints:
        left = moves_left(space, bounds, departures)
        needed = left.max(axis=0)
        hopeful = moves + needed <= min(longest() or patience, NEVER - 1)
        departures, left, needed = departures[hopeful], left[:, hopeful], needed[hopeful]
        if len(departures) <= width:
            return departures
        # The best-looking states may all be about to crash, so half the beam is spread over the
        # others: a random share of each rank, falling off with the rank.
        score = 3 * needed + left.sum(axis=0)
        chance = ((departures.view(np.uint64) * _SCATTER) >> np.uint64(40)).astype(np.int64) + 1
        rank = np.cumsum(np.bincount(score - score.min()))[score - score.min()]
        return np.sort(departures[np.argpartition(rank * chance, width)[:width]])

    for breadth in _BREADTHS:
        width = max(breadth // len(space.accelerations), 50)
        flood = Flood(space, lambda size: None, partial(best, width))
        if any(len(layer.winners) for layer in flood):
            yield Run(len(flood.layers), flood.path())
