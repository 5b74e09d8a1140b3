"""A grid course spelled out cell by cell, to compare with what was typed."""

from itertools import product


def cells_of(course):
    """Rows from the top: # for wall, . for road, s for start, f or an arrow for finish."""
    marks = dict.fromkeys(course.start, "s")
    for mark, blocks in (("#", course.obstacles), ("f", course.finish)):
        for block in blocks:
            for cell in product(range(block.x1, block.x2 + 1), range(block.y1, block.y2 + 1)):
                assert marks.setdefault(cell, block.arrow or mark) == (block.arrow or mark)
    x1, y1, x2, y2 = course.bounds.to_data()
    assert (x1, y1) == (0, 0)
    assert all(0 <= x <= x2 and 0 <= y <= y2 for x, y in marks)
    return ["".join(marks.get((x, y), ".") for x in range(x2 + 1)) for y in range(y2, -1, -1)]
