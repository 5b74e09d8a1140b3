"""Covering a set of cells with few, large rectangles.

This is a greedy rectangle cover; the least one is NP-hard to find, and is not needed.
Each unbroken run of cells in a row is stretched up and down as far as it fits, unless earlier
rectangles already cover it. Such a rectangle cannot grow in any direction. They overlap on
purpose: a solver learns more from a large obstacle than from two that abut.
"""

from collections.abc import Iterator, Sequence


def cover(rows: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
    """Maximal rectangles (x1, y1, x2, y2) whose union is the cells: bit x of `rows[y]`."""
    uncovered = list(rows)
    for y, row in enumerate(rows):
        while left := uncovered[y]:
            cell = left & -left  # the lowest bit: the leftmost cell that is not yet covered
            x1 = (~row & (cell - 1)).bit_length()  # just right of the nearest gap to its left
            run = row & ~(row + (1 << x1)) & -(1 << x1)  # the carry clears exactly this run
            y1 = y2 = y
            while y1 > 0 and rows[y1 - 1] & run == run:
                y1 -= 1
            uncovered[y] &= ~run
            while y2 + 1 < len(rows) and rows[y2 + 1] & run == run:
                y2 += 1
                uncovered[y2] &= ~run
            yield x1, y1, run.bit_length() - 1, y2
