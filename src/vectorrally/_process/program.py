"""Running a solver program once, on one formula."""

import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import NamedTuple

from vectorrally._core.checker import GaveUpError

MAX_OUTPUT_BYTES = 256 * 2**20
_TICK = 0.05  # seconds between looks at the size of the output


class Finished(NamedTuple):
    code: int
    output: str
    errors: str


def run_on(arguments: Sequence[str], formula: str) -> Finished:
    """The formula is the program's standard input, which `{file}` names too.

    It is a real file, but in no folder, so nothing is left behind however this process ends. The
    program stays in the engine's process group, and so under its limits.
    """
    with TemporaryFile() as source, TemporaryFile() as output, TemporaryFile() as errors:
        source.write(formula.encode())
        source.seek(0)
        command = [argument.replace("{file}", "/dev/stdin") for argument in arguments]
        try:
            program = subprocess.Popen(command, stdin=source, stdout=output, stderr=errors)
        except OSError as error:
            raise GaveUpError(f"{shlex.quote(command[0])} cannot run: {error.strerror}") from None
        while program.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                program.wait(_TICK)
            if sum(os.fstat(file.fileno()).st_size for file in (output, errors)) > MAX_OUTPUT_BYTES:
                program.kill()
                program.wait()
                raise GaveUpError(f"the program printed over {MAX_OUTPUT_BYTES // 2**20} MB")
        if program.returncode < 0:
            raise GaveUpError(f"the program died ({signal.strsignal(-program.returncode)})")
        output.seek(0)
        errors.seek(0)
        printed = (file.read().decode(errors="replace") for file in (output, errors))
        return Finished(program.returncode, *printed)
