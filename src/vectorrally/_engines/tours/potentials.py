"""The assignment bound on a tour, by duality.

Give each node an `entry` and an `exit` potential such that no edge is shorter than the exit of its
one end plus the entry of the other. A tour enters and leaves one node of each group, so it is at
least as long as the sum, over the groups, of the least entry + exit in each. The best such bound
is that of a cover by cycles, and with inertia a short cycle is dear, which makes it a strong one.

Good potentials are found by Sinkhorn's scaling: coordinate ascent on the dual, smoothed by a
temperature. That is in floats and proves nothing. `settle` then derives, in integers, potentials
that hold of every edge.
"""

import ctypes
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vectorrally._engines.tours.graph import Graph
from vectorrally._engines.tours.native import SCALE, call, int32
from vectorrally._game.rules.arrays import Ints

_SHORTLIST_BYTES = 24 * 12  # for a node, as in potentials.c
_LARGEST = 2**24  # of a scaled potential, so that the kernel's sums fit in 32 bits
_LOOK_AHEAD = 3  # edges


class Duals(NamedTuple):
    """In 1/SCALE moves. A tour's length is `total`, plus its start's entry + exit, plus what each
    edge has over its two potentials. None of those is negative.
    """

    entry: NDArray[np.int32]
    exit: NDArray[np.int32]
    total: int

    @property
    def bound(self) -> int:
        return -(-self.total // SCALE)


class Potentials:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.entry, self.exit = np.zeros((2, len(graph)), dtype=np.float32)

    def inherit(self, parents: Ints) -> None:
        """Take in the graph's new nodes, which were split from these."""
        self.entry = np.concatenate([self.entry, self.entry[parents]])
        self.exit = np.concatenate([self.exit, self.exit[parents]])

    def ascend(self, temperature: float, sweeps: int) -> NDArray[np.float32]:
        """Improve the potentials, and give each node's share of the flow through its group."""
        graph = self.graph
        into, out_of, spare = np.empty((3, len(graph) * _SHORTLIST_BYTES), dtype=np.uint8)
        flow = np.empty(len(graph), dtype=np.float32)
        members, first = graph.by_group()
        potentials = self.entry, self.exit
        call("shortlist", graph.struct, members, first, *potentials, into, out_of, spare, flow)
        schedule = ctypes.c_float(temperature), sweeps
        call("balance", graph.struct, members, first, into, out_of, *schedule, *potentials, flow)
        return flow

    def settle(self) -> Duals:
        graph = self.graph
        is_start, is_end = graph.group == 0, graph.group == graph.groups - 1
        exits = int32(np.nan_to_num(SCALE * self.exit).clip(-_LARGEST, _LARGEST).round())
        exits[is_end] = 0
        entries = np.empty_like(exits)
        call("cheapest_entries", graph.struct, int32(range(len(graph))), len(graph), exits, entries)
        prizes = np.full(graph.groups, np.iinfo(np.int32).max, dtype=np.int32)
        np.minimum.at(prizes, graph.group, entries + exits)
        prizes[0] = -4 * _LARGEST  # no edge into a start is driven
        # Raising each exit as far as its edges allow lowers the entries, so all edges still hold.
        for _ in range(_LOOK_AHEAD):
            call("cheapest_exits", graph.struct, prizes[graph.group] - exits, exits)
            exits[is_end] = 0
        prizes[0] = exits[is_start].min()
        entries = prizes[graph.group] - exits
        entries[is_start] = -prizes[0]
        return Duals(entries, exits, int(prizes.sum(dtype=np.int64)))
