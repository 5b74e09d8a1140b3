"""Sets of whole numbers as runs of consecutive ones, and functions that are constant on runs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vectorrally._game.rules.arrays import Bools, Ints

NEVER = 2**30  # as a number of moves
BATCH = 2**18  # numbers that are handled at once


class Runs(NamedTuple):
    """The numbers n with first ≤ n < end, for each pair. No run is empty."""

    first: Ints
    end: Ints

    def where(self, chosen: Bools | Ints | slice) -> "Runs":
        return Runs(self.first[chosen], self.end[chosen])

    def merged(self) -> "Runs":
        """The same numbers, in sorted runs that do not touch."""
        first, end = np.sort(self.first), np.sort(self.end)
        # There is a gap just where as many runs have ended as have begun.
        is_gap = np.ones(len(first) + 1, dtype=bool)
        is_gap[1:-1] = end[:-1] < first[1:]
        return Runs(first[is_gap[:-1]], end[is_gap[1:]])

    def plus_each(self, changes: Ints) -> "Runs":
        """Every sum of a number and a change. Merging a part at a time spares memory."""
        sums, at_once = self.where(slice(0)), 1 + 4 * BATCH // len(self.first)
        for index in range(0, len(changes), at_once):
            part = changes[index : index + at_once, None]
            first = np.append(sums.first, part + self.first)
            sums = Runs(first, np.append(sums.end, part + self.end)).merged()
        return sums

    def numbers(self) -> tuple[Ints, Ints]:
        """Every number of every run, and the index of its run."""
        lengths = self.end - self.first
        owners = np.repeat(np.arange(len(lengths)), lengths)
        return np.arange(len(owners)) + (self.end - np.cumsum(lengths))[owners], owners

    def batches(self) -> Iterator[slice]:
        """Divides the runs into slices, each of about `BATCH` numbers or of one long run."""
        batch = np.cumsum(self.end - self.first) // BATCH
        firsts = np.flatnonzero(np.diff(batch, prepend=-1)).tolist()
        return map(slice, firsts, [*firsts[1:], None])


class Earliest:
    """For each number, the least of the times of the runs that hold it; NEVER if none does."""

    def __init__(self, runs: Runs, times: Ints) -> None:
        limits = np.iinfo(np.int64)
        self.edges = distinct(np.concatenate([*runs, [limits.min, limits.max]]))
        self.times = np.full(len(self.edges), NEVER)  # from each edge up to the next
        stretches, owners = self._stretches(runs)
        np.minimum.at(self.times, stretches, times[owners])

    def at(self, numbers: Ints) -> Ints:
        return self.times[np.searchsorted(self.edges, numbers, side="right") - 1]

    def later_than(self, time: int, runs: Runs) -> Runs:
        """The parts of the runs whose earliest time is after this one."""
        stretches, owners = self._stretches(runs)
        is_late = self.times[stretches] > time
        stretches, late = stretches[is_late], runs.where(owners[is_late])
        first, end = self.edges[stretches], self.edges[stretches + 1]
        return Runs(np.maximum(late.first, first), np.minimum(late.end, end))

    def _stretches(self, runs: Runs) -> tuple[Ints, Ints]:
        """The stretches between edges that each run overlaps, and the index of that run."""
        first = np.searchsorted(self.edges, runs.first, side="right") - 1
        return Runs(first, np.searchsorted(self.edges, runs.end)).numbers()


def distinct(numbers: Ints) -> Ints:
    """Sorted and without repeats. For integers this is several times faster than `np.unique`."""
    numbers = np.sort(numbers)
    is_new = np.ones(len(numbers), dtype=bool)
    is_new[1:] = numbers[1:] != numbers[:-1]
    return numbers[is_new]
