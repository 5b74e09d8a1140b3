"""The proof that no path keeps to the constraints. Deepening alone would never find that out."""

from collections.abc import Sequence

import numpy as np

from vectorrally._engines.explicit.arrays import Ints, distinct
from vectorrally._engines.explicit.horizons import DEFAULT_MEMORY
from vectorrally._engines.explicit.search import Flood, batches
from vectorrally._engines.explicit.states import CRASHED, StateSpace
from vectorrally._failures import GaveUpError
from vectorrally._game.geometry.moves import Move
from vectorrally._game.rules.constraints import allows
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.referee import Referee


class _ConstrainedSpace(StateSpace):
    def __init__(self, course: Course, constraints: Sequence[str]) -> None:
        super().__init__(course)
        self.constraints = constraints

    def departures(self, arrivals: Ints) -> Ints:
        pairs = np.broadcast_arrays(arrivals[arrivals != CRASHED][:, None], self.accelerations)
        kept = map(self._allowed, *(batches(column.ravel()) for column in pairs))
        return distinct(np.concatenate(list(kept)))

    def _allowed(self, arrivals: Ints, accelerations: Ints) -> Ints:
        departures = arrivals + accelerations
        # In Python's integers, since a constraint may multiply without limit.
        before, move = (
            Move(*(np.asarray(column).astype(object) for column in self.unpack(keys)[0][:4]))
            for keys in (arrivals, departures)
        )
        allowed = allows(self.constraints, move, move.vx - before.vx, move.vy - before.vy)
        kept: Ints = departures[np.broadcast_to(np.asarray(allowed, bool), departures.shape)]
        return kept


def exhaust_within(course: Course, constraints: Sequence[str], memory: int | None) -> str | None:
    """The proof of `unreachable` in a phrase, if every allowed move fits in memory and fails."""

    def require(size: int) -> None:
        if size > (memory or DEFAULT_MEMORY) * 2**20:
            raise GaveUpError

    if Referee.of(course).winning_starts():
        return None
    try:
        flood = Flood(_ConstrainedSpace(course, constraints), require)
        if any(len(layer.winners) for layer in flood):
            return None
    except GaveUpError:
        return None
    return f"none of the {flood.size:,} moves that the constraints leave open wins"
