"""Running a solver program once, on one formula."""

import shlex
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import NamedTuple

from vectorrally._failures import Cause, GaveUpError
from vectorrally._process.child import ending
from vectorrally._process.limits import Limits
from vectorrally._process.program import Program
from vectorrally._process.supervisor import Supervisor

MAX_OUTPUT_BYTES = 256 * 2**20


class Printed(NamedTuple):
    code: int
    output: str
    errors: str


def run_on(arguments: Sequence[str], formula: str) -> Printed:
    """The formula is the program's standard input, which `{file}` names too.

    It is a real file, but in no folder, so nothing is left behind however this process ends. The
    program stays in the engine's process group, and so under its limits.
    """
    command = [argument.replace("{file}", "/dev/stdin") for argument in arguments]
    with TemporaryFile() as source, Supervisor(Limits()) as supervisor:
        source.write(formula.encode())
        source.seek(0)
        try:
            program = supervisor.running["solver"] = Program(command, source, grouped=False)
        except OSError as error:
            message = f"{shlex.quote(command[0])} cannot run: {error.strerror}"
            raise GaveUpError(message, Cause.CRASH) from None
        while not list(supervisor.listen()):
            if program.printed_bytes() > MAX_OUTPUT_BYTES:
                message = f"the program printed over {MAX_OUTPUT_BYTES // 2**20} MB"
                raise GaveUpError(message, Cause.CRASH)
    if program.code < 0:
        raise GaveUpError(f"the program died ({ending(program.code)})", Cause.CRASH)
    return Printed(program.code, program.output, program.errors)
