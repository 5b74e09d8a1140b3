"""Reading arrays of whole numbers from a file that is not trusted."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np

from vectorrally._errors import InputError, brief
from vectorrally._game.rules.arrays import Ints
from vectorrally._verifier import folder


def read_arrays(file: Path) -> dict[str, Ints]:
    """The arrays of an uncompressed .npz file, in their own integer types."""
    size, arrays = folder.size_of(file), {}
    try:
        with ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > size:
                raise ValueError("it is compressed")
            for name in archive.namelist():
                # Unlike np.load, this allots no more memory than the file has bytes.
                with archive.open(name) as stream:
                    np.lib.format.read_magic(stream)
                    shape, by_column, kind = np.lib.format.read_array_header_1_0(stream)
                    if kind.kind != "i" or by_column:
                        raise ValueError(f"{name} is not of signed integers, row by row")
                    array = np.frombuffer(stream.read(), kind).reshape(shape)
                arrays[name.removesuffix(".npy")] = array
    except MemoryError:
        raise
    except Exception as error:  # the readers of ZIP and of NumPy's header raise a dozen kinds
        raise InputError(f"is not a file of arrays: {brief(str(error))}") from None
    return arrays
