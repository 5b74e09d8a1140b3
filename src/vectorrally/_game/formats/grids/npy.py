"""A map as a two-dimensional NumPy array, from `numpy.save`. Its first row is the top.

Only the header is parsed, and the rest is taken as plain values, so nothing is ever unpickled.
"""

import io
import warnings
from tokenize import TokenError
from typing import Any

from vectorrally._errors import InputError, brief
from vectorrally._fields import at
from vectorrally._game.formats.grids.headless import TYPED
from vectorrally._game.formats.legend import spelling
from vectorrally._game.formats.source import Format, Reading, Source, check_size

NPY = TYPED._replace(name="a NumPy array")
MAX_VALUES = 2_000  # that differ: more than a legend can name


def claims(source: Source) -> bool:
    if source.content.startswith(b"PK\x03\x04"):
        raise InputError(
            "is a zip archive; save an array with numpy.save, and a spreadsheet as CSV"
        )
    return source.content.startswith(b"\x93NUMPY")


def read(source: Source) -> Reading:
    import numpy as np

    with at(NPY.place):
        array = _array(source.content)
        values, places = np.unique(array, return_inverse=True)
        if len(values) > MAX_VALUES:
            raise InputError(f"has over {MAX_VALUES:,} different values, so it is not a map")
        marks = np.array([_mark(value) for value in values], dtype=object)
        rows = list(enumerate(marks[places.reshape(array.shape)].tolist(), start=1))
        return NPY.read(rows, (), source, "row")


def _array(content: bytes) -> Any:
    import numpy as np
    from numpy.lib.format import read_array_header_1_0, read_array_header_2_0, read_magic

    file = io.BytesIO(content)
    try:
        with warnings.catch_warnings(action="ignore"):  # of headers that Python 2 wrote
            major, _ = read_magic(file)
            read_header = read_array_header_1_0 if major == 1 else read_array_header_2_0
            shape, by_columns, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, TokenError, RecursionError) as error:
        raise InputError(f"its header is not valid: {brief(str(error))}") from None
    if dtype.kind not in "biufSU" or not dtype.itemsize:
        raise InputError(f"holds {brief(dtype.name)}, not numbers or characters")
    if len(shape) != 2 or min(shape) < 1:
        raise InputError(f"expected rows and columns, but its shape is {brief(shape)}")
    height, width = shape
    check_size(width, height)
    if len(content) - file.tell() != width * height * dtype.itemsize:
        raise InputError(f"its length does not fit its {width} × {height} values")
    values = np.frombuffer(content, dtype, offset=file.tell())
    if dtype.kind == "U" and values.view(f"{dtype.str[0]}u4").max() > 0x10FFFF:
        raise InputError("holds text that is not Unicode")
    return values.reshape(shape, order="F" if by_columns else "C")


def _mark(value: Any) -> str:
    if value.dtype.kind == "b":
        return str(int(value))
    text = value.decode("latin-1") if value.dtype.kind == "S" else str(value)
    if not text or "\n" in text:
        raise InputError(f"expected a character or a number, found {brief(text)}")
    return spelling(text)


FORMAT = Format("npy", claims, read)
