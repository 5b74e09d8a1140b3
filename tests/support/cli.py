"""Running the command as a user does."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "vectorrally"]


def run(*arguments, cwd=None):
    """The finished process, with `returncode`, `stdout` and `stderr`."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=600)
