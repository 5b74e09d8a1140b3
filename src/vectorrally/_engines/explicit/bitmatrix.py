"""A set of states as a matrix of bits.

It has a column for each position and speed on one axis (the *listed* one), and a row for each
speed and block of 64 positions on the other (the *packed* one). Accelerating ORs neighbouring rows
and columns, moving shifts bits, and a rectangle meets one run of bits in each word.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vectorrally._engines.explicit.arrays import Ints, distinct

Words = NDArray[np.uint64]
# A row or column is one sorted key: its block or position, times this, plus its speed.
_KEY = 1 << 32
_LOW_BITS = np.array([(1 << n) - 1 for n in range(65)], dtype=np.uint64)
_WORDS_AT_ONCE = 1 << 15  # so that intermediate results stay in the cache


class Block(NamedTuple):
    """A rectangle in half units, along the packed axis and the listed one."""

    packed_low: int
    packed_high: int
    listed_low: int
    listed_high: int
    is_open: int


class BitMatrix:
    def __init__(self, rows: Ints, columns: Ints, words: Words) -> None:
        self.rows, self.columns, self.words = rows, columns, words

    @classmethod
    def of(cls, packed: Ints, packed_speed: Ints, listed: Ints, listed_speed: Ints) -> "BitMatrix":
        row_of, column_of = _keys(packed >> 6, packed_speed), _keys(listed, listed_speed)
        rows, columns = distinct(row_of), distinct(column_of)
        words = np.zeros((len(rows), len(columns)), dtype=np.uint64)
        places = np.searchsorted(rows, row_of), np.searchsorted(columns, column_of)
        np.bitwise_or.at(words, places, _bit(packed))
        return cls(rows, columns, words)

    def holds(self, packed: int, packed_speed: int, listed: int, listed_speed: int) -> bool:
        (row,) = _find(self.rows, np.array([(packed >> 6) * _KEY + packed_speed]))
        (column,) = _find(self.columns, np.array([listed * _KEY + listed_speed]))
        return row >= 0 and column >= 0 and bool(int(self.words[row, column]) >> (packed & 63) & 1)

    def accelerated(
        self, limits: Sequence[int], packed: tuple[Ints, Ints], listed: tuple[Ints, Ints]
    ) -> "BitMatrix":
        """The states one acceleration away, among the given positions and speeds of each axis.

        `limits[n]` is the largest change on one axis that goes with a change of n on the other.
        """
        changes = np.arange(1 - len(limits), len(limits))[:, None]
        row_of = _keys(packed[0] >> 6, packed[1])
        rows, columns = distinct(row_of), distinct(_keys(*listed))
        allowed = np.zeros(len(rows), dtype=np.uint64)
        np.bitwise_or.at(allowed, np.searchsorted(rows, row_of), _bit(packed[0]))
        from_rows, from_columns = (
            _find(self.rows, rows + changes),
            _find(self.columns, columns + changes),
        )
        fed_rows, fed_columns = (from_rows >= 0).any(axis=0), (from_columns >= 0).any(axis=0)
        from_rows, from_columns = from_rows[:, fed_rows], from_columns[:, fed_columns]
        words = np.zeros((from_rows.shape[1], from_columns.shape[1]), dtype=np.uint64)
        middle, allowed = len(limits) - 1, allowed[fed_rows, None]
        for part in _strips(*words.shape):
            sources = from_rows[:, part]
            first, last = sources[sources >= 0].min(), sources.max()
            # Index -1, a missing source, finds the spare row or column of zeros.
            old = np.zeros((last - first + 2, len(self.columns) + 1), dtype=np.uint64)
            old[:-1, :-1] = self.words[first : last + 1]
            sources = np.where(sources < 0, -1, sources - first)
            spread, reach = old.take(from_columns[middle], axis=1), 0
            for change in range(middle, -1, -1):
                for reach in range(reach + 1, limits[change] + 1):  # noqa: B020
                    spread |= old.take(from_columns[middle - reach], axis=1)
                    spread |= old.take(from_columns[middle + reach], axis=1)
                for signed in {change, -change}:
                    words[part] |= spread[sources[middle + signed]]
            words[part] &= allowed[part]
        return BitMatrix(rows[fed_rows], columns[fed_columns], words)

    def trimmed(self) -> "BitMatrix":
        """Without rows and columns that are empty."""
        rows = np.flatnonzero(np.bitwise_or.reduce(self.words, axis=1))
        columns = np.flatnonzero(np.bitwise_or.reduce(self.words, axis=0))
        if len(rows) * len(columns) > 0.9 * self.words.size:  # not worth a copy
            return self
        return BitMatrix(self.rows[rows], self.columns[columns], self.words[rows].take(columns, 1))

    def moved(self) -> "BitMatrix":
        """Each state after a move at its speed. Columns are only relabelled, so not sorted."""
        _, speed = _parts(self.rows)
        near = self.rows + (speed >> 6) * _KEY
        rows = distinct(np.concatenate([near, near + _KEY]))
        shift = (speed & 63).astype(np.uint64)[:, None]
        to_near, to_far = np.searchsorted(rows, near), np.searchsorted(rows, near + _KEY)
        words = np.zeros((len(rows), len(self.columns)), dtype=np.uint64)
        for part in _strips(*self.words.shape):
            words[to_near[part]] |= self.words[part] << shift[part]
            words[to_far[part]] |= self.words[part] >> (np.uint64(64) - shift[part])
        return BitMatrix(rows, self.columns + _parts(self.columns)[1] * _KEY, words)

    def meeting(self, blocks: Ints) -> Iterator[tuple[Ints, Ints, Words]]:
        """Rows, columns and bits of the states whose moves meet each of an array of `Block`s."""
        if not self.words.size:
            return
        (block, packed_speed), (listed, listed_speed) = _parts(self.rows), _parts(self.columns)
        row_low = 128 * block + 2 * np.minimum(packed_speed, 0)
        row_high = 128 * block + 126 + 2 * np.maximum(packed_speed, 0)
        column_low = 2 * (listed + np.minimum(listed_speed, 0))
        column_high = 2 * (listed + np.maximum(listed_speed, 0))
        row_ranges = _ranges(row_low, row_high, blocks[:, 0], blocks[:, 1])
        column_ranges = _ranges(column_low, column_high, blocks[:, 2], blocks[:, 3])
        near = (row_ranges[0] < row_ranges[1]) & (column_ranges[0] < column_ranges[1])
        table = np.concatenate([row_ranges, column_ranges, blocks.T])[:, near]
        for top, bottom, left, right, *corners in table.T.tolist():
            rectangle = Block(*corners)
            rows = (row_low[top:bottom] <= rectangle[1]) & (row_high[top:bottom] >= rectangle[0])
            enter, leave, whole = _in_slab(listed[left:right], listed_speed[left:right], rectangle)
            live = self.words[top:bottom, left:right] != 0
            live &= rows[:, None]
            live &= enter + rectangle.is_open <= leave
            places = np.flatnonzero(live)
            for first in range(0, len(places), _WORDS_AT_ONCE):
                row = places[first : first + _WORDS_AT_ONCE] // (right - left)
                column = places[first : first + _WORDS_AT_ONCE] - row * (right - left)
                row += top
                bits = _run(
                    rectangle,
                    block[row],
                    packed_speed[row],
                    enter[column],
                    leave[column],
                    whole[column],
                )
                yield row, column + left, bits

    def states(self, rows: Ints, columns: Ints, bits: Words) -> tuple[Ints, Ints, Ints, Ints]:
        """The states among those bits: packed position and speed, listed position and speed."""
        held = (self.words[rows, columns] & bits).astype("<u8")
        word, bit = np.divmod(
            np.flatnonzero(np.unpackbits(held.view(np.uint8), bitorder="little")), 64
        )
        block, speed = _parts(self.rows[rows[word]])
        return 64 * block + bit, speed, *_parts(self.columns[columns[word]])


def _in_slab(position: Ints, speed: Ints, block: Block) -> tuple[Ints, Ints, Ints]:
    """When a move is level with the block on the listed axis: from enter/whole to leave/whole."""
    low, high, whole = (
        block.listed_low - 2 * position,
        block.listed_high - 2 * position,
        2 * abs(speed),
    )
    enter = np.maximum(np.where(speed < 0, -high, low), 0)
    leave = np.minimum(np.where(speed < 0, -low, high), whole)
    inside = (low + block.is_open <= 0) & (high >= block.is_open)
    still = speed == 0
    return (
        np.where(still, 0, enter),
        np.where(still, 2 * inside - 1, leave),
        np.where(still, 1, whole),
    )


def _run(block: Block, word: Ints, speed: Ints, enter: Ints, leave: Ints, whole: Ints) -> Words:
    """The positions of each word from which the packed axis is level too at such a time."""
    early, late = 2 * speed * enter, 2 * speed * leave
    before = (block.packed_low * whole - np.maximum(early, late) + block.is_open - 1) // (2 * whole)
    last = (block.packed_high * whole - np.minimum(early, late) - block.is_open) // (2 * whole)
    origin = 64 * word - 1
    bits: Words = _LOW_BITS.take(last - origin, mode="clip")
    bits &= ~_LOW_BITS.take(before - origin, mode="clip")
    return bits


def _ranges(low: Ints, high: Ints, wanted_low: Ints, wanted_high: Ints) -> Ints:
    """For each wanted interval, an index range outside which no interval meets it."""
    firsts = np.searchsorted(np.maximum.accumulate(high), wanted_low)
    lasts = np.searchsorted(np.minimum.accumulate(low[::-1])[::-1], wanted_high, side="right")
    return np.stack([firsts, lasts])


def _strips(height: int, width: int) -> Iterator[slice]:
    rows = max(16, _WORDS_AT_ONCE // max(width, 1))
    return (slice(first, first + rows) for first in range(0, height if width else 0, rows))


def _keys(place: Ints, speed: Ints) -> Ints:
    return place * _KEY + speed


def _parts(keys: Ints) -> tuple[Ints, Ints]:
    place = (keys + _KEY // 2) >> 32
    return place, keys - place * _KEY


def _bit(position: Ints) -> Words:
    return np.uint64(1) << (position & 63).astype(np.uint64)


def _find(keys: Ints, wanted: Ints) -> Ints:
    """The index of each wanted key, or -1."""
    order = np.argsort(keys, kind="stable")
    index = order.take(np.searchsorted(keys[order], wanted), mode="clip")
    return np.where(keys[index] == wanted, index, -1)
