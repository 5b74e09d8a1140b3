"""Compiling each kernel into a shared library beside its sources.

The compiler is Zig's, which comes as a wheel, so installing needs none on the system. This file
imports nothing of the package, since it runs before that is installed. After a change to a kernel
in a checkout, run it as a script.
"""

import os
import sys
import zlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel may be copied to other machines, so it relies on no instruction newer than popcnt.
_PROCESSOR = "x86_64_v2" if os.uname().machine == "x86_64" else "baseline"
_FLAGS = ("-std=c11", "-O3", "-Wall", "-Wextra", "-shared", "-fPIC", "-pthread", "-g0")


def library_file(kernel: Path) -> Path:
    """Its name has a checksum of the sources, so a stale library is never loaded."""
    checksum = 0
    for source in sorted(kernel.glob("*.[ch]")):
        checksum = zlib.crc32(source.read_bytes(), checksum)
    return kernel / f"library-{checksum:08x}.so"


def build(package: Path = PACKAGE) -> list[Path]:
    """The library of every kernel in the package. Those that are missing are compiled first."""
    kernels = sorted({source.parent for source in package.glob("**/kernel/*.c")})
    for kernel in kernels:
        if not library_file(kernel).exists():
            _compile(kernel)
    return [library_file(kernel) for kernel in kernels]


def _compile(kernel: Path) -> None:
    import subprocess  # `loading` imports this file at every start, and compiles nothing

    target, draft = library_file(kernel), kernel / f"draft-{os.getpid()}.so"
    compiler = [sys.executable, "-m", "ziglang", "cc", f"-mcpu={_PROCESSOR}", *_FLAGS]
    subprocess.run([*compiler, "-o", draft, *sorted(kernel.glob("*.c")), "-lm"], check=True)
    for stale in set(kernel.glob("library-*.so")) - {target}:
        stale.unlink(missing_ok=True)
    draft.replace(target)


if __name__ == "__main__":
    build()
