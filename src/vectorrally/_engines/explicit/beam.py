"""`scout`: a quick look for a good path. It proves nothing, and so reports no bound."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from vectorrally._core.checker import Run
from vectorrally._engines.explicit.arrays import Ints
from vectorrally._engines.explicit.projection import NEVER, shadows
from vectorrally._engines.explicit.search import Flood, moves_left
from vectorrally._engines.explicit.states import StateSpace
from vectorrally._engines.explicit.sweep import beyond_sweep
from vectorrally._engines.explicit.zoom import longest_side, zoomed_path
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path

_ZOOM_SIDE = 2_000  # beyond this, a beam sees a crash too late to avoid it
_BREADTHS = (4_000, 16_000, 64_000)  # successors tried at each move
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / φ, which spreads neighbouring keys apart


def scout(course: Course, longest: Callable[[], int | None]) -> Iterator[Run[Path]]:
    """Ever shorter paths. `longest()` is the most moves that would still be news."""
    if (
        longest_side(course) > _ZOOM_SIDE
        and not beyond_sweep(course)
        and (path := zoomed_path(course))
    ):
        if len(path) - 1 <= _or_never(longest()):
            yield Run(len(path) - 1, path)
    else:
        yield from _beams(course, longest)


def _beams(course: Course, longest: Callable[[], int | None]) -> Iterator[Run[Path]]:
    space, bounds = StateSpace(course), shadows(Referee.of(course))
    if not bounds:
        return
    patience = 4 * max(shadow.least for shadow in bounds) + 50

    def best(width: int, departures: Ints, moves: int) -> Ints:
        left = moves_left(space, bounds, departures)
        needed = left.max(axis=0)
        hopeful = moves + needed <= min(patience, _or_never(longest()), NEVER - 1)
        departures, left, needed = departures.compress(hopeful), left[:, hopeful], needed[hopeful]
        if len(departures) <= width:
            return departures
        # The best-looking states may all be about to crash, so others get a chance of a place
        # that falls off with their rank.
        score = 3 * needed + left.sum(axis=0)
        chance = ((departures.view(np.uint64) * _SCATTER) >> np.uint64(40)).astype(np.int64) + 1
        rank = np.cumsum(np.bincount(score - score.min()))[score - score.min()]
        chosen: Ints = departures[np.argpartition(rank * chance, width)[:width]]
        return np.sort(chosen)

    for breadth in _BREADTHS:
        width = max(breadth // len(space.accelerations), 50)
        flood = Flood(space, lambda size: None, partial(best, width))
        if any(len(layer.winners) for layer in flood):
            yield Run(len(flood.layers), flood.path())


def _or_never(limit: int | None) -> int:
    return NEVER if limit is None else limit
