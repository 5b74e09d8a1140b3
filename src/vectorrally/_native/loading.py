"""Loading a kernel that was compiled when the package was installed."""

import ctypes
from functools import cache
from pathlib import Path

from vectorrally._errors import InputError
from vectorrally._native.build import library_file


@cache
def library(module_file: str) -> ctypes.CDLL:
    """The kernel in the folder `kernel` beside a module, which passes its `__file__`."""
    file = library_file(Path(module_file).with_name("kernel"))
    if not file.exists():
        raise InputError(
            f"the sources in {file.parent} have not been compiled; install vectorrally again"
        )
    return ctypes.CDLL(str(file))
