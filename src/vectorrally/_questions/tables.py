"""Writing columns of integers as CSV, or as a NumPy archive."""

import io
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vectorrally._errors import InputError
from vectorrally._failures import Cause, GaveUpError
from vectorrally._files import write_bytes
from vectorrally._process.limits import Limits

FORMAT = 1
_ROWS_AT_ONCE = 2**16

Columns = dict[str, NDArray[Any]]


def check_name(file: Path) -> None:
    """Refuses a name under which a table could not be saved, or would be misread."""
    if file.suffix.lower() not in (".csv", ".npz", ".txt", ""):
        raise InputError(f"{file}: a table's name must end in .csv or .npz")
    if not file.parent.is_dir():
        raise InputError(f"{file}: the folder {file.parent} does not exist")


def write_table(columns: Columns, file: Path, limits: Limits) -> None:
    """Raises GaveUpError, and leaves the file as it was, if the time runs out."""
    check_name(file)
    content = io.BytesIO()
    if file.suffix.lower() == ".npz":
        # Python's integers would need pickling, so those go as decimal text.
        arrays: dict[str, Any] = {
            name: column.astype(str) if column.dtype == object else column
            for name, column in columns.items()
        }
        np.savez(content, **arrays, format=FORMAT)
    else:
        content.write(f"{','.join(columns)}\n".encode())
        for first in range(0, len(columns["x"]), _ROWS_AT_ONCE):
            if monotonic() > limits.deadline:
                raise GaveUpError(f"{limits.timed_out}, while writing {file}", Cause.TIMEOUT)
            content.write(
                _lines([part[first : first + _ROWS_AT_ONCE] for part in columns.values()])
            )
    write_bytes(file, content.getvalue())


def _lines(columns: list[NDArray[Any]]) -> bytes:
    """Each value is spelled once, padded with NULs that are dropped when the rows are joined."""
    ends = [*"," * (len(columns) - 1), "\n"]
    cells = []
    for column, end in zip(columns, ends, strict=True):
        low, high = int(column.min()), int(column.max())
        if column.dtype != object and high - low < len(column):
            numbers, places = np.arange(low, high + 1), column - low
        else:
            numbers, places = np.unique(column, return_inverse=True)
        spelled = np.array([f"{number}{end}" for number in numbers.tolist()], "S")
        cells.append(spelled[places])
    return np.rec.fromarrays(cells).tobytes().translate(None, b"\0")
