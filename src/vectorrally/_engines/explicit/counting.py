"""Counting and listing the optimal paths, backwards through the layers of a finished search."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vectorrally._engines.explicit.arrays import Ints
from vectorrally._engines.explicit.search import Flood, Layer
from vectorrally._engines.explicit.states import CRASHED
from vectorrally._game.rules.replay import Path


class OptimalPaths:
    """A state that was first met at another time is on no optimal path, so the layers hold all."""

    def __init__(self, flood: Flood) -> None:
        self.space, last = flood.space, flood.layers[-1]
        # Each layer, cut down to the departures from which a win follows.
        self.layers = [Layer(last.winners, last.winners[:0], last.winners)]
        ways = np.ones(len(last.winners), dtype=object)  # Python integers do not overflow
        for layer in reversed(flood.layers[:-1]):
            useful, ways = self._ways_from(layer.arrivals, ways)
            self.layers.append(
                Layer(layer.departures[useful], layer.arrivals[useful], last.winners[:0])
            )
        self.count = int(self._ways_from(self.space.starts(), ways)[1].sum())
        self.layers.reverse()

    def __iter__(self) -> Iterator[Path]:
        space = self.space
        waiting: list[tuple[int, Path]] = [(start, ()) for start in space.starts().tolist()[::-1]]
        while waiting:
            arrival, before = waiting.pop()
            layer, points = self.layers[len(before)], (*before, space.position(arrival))
            found, indices = _look_up(layer.departures, arrival + space.accelerations)
            if layer is self.layers[-1]:
                yield from ((*points, space.end(last)) for last in layer.departures[indices[found]])
            else:
                waiting += [
                    (next_, points) for next_ in layer.arrivals[indices[found]].tolist()[::-1]
                ]

    def _ways_from(self, arrivals: Ints, ways: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
        """Which arrivals lead into the layer that was added last, and in how many ways they win."""
        totals, useful = np.zeros(len(arrivals), dtype=object), np.zeros(len(arrivals), dtype=bool)
        for change in self.space.accelerations:
            found, indices = _look_up(self.layers[-1].departures, arrivals + change)
            found &= arrivals != CRASHED
            totals[found] += ways[indices[found]]
            useful |= found
        return np.flatnonzero(useful), totals[useful]


def _look_up(keys: Ints, wanted: Ints) -> tuple[NDArray[np.bool_], Ints]:
    indices = np.searchsorted(keys, wanted)
    return keys.take(indices, mode="clip") == wanted, indices
