"""A function in a child process that can be killed, together with whatever it started.

Solvers overrun their own timeouts, or cannot be interrupted at all, so limits are enforced from
outside. The child is forked: it needs no `__main__` guard, and sees classes defined in a notebook.
"""

import fcntl
import os
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from vectorrally._errors import InputError, InternalError

Send = Callable[[Any], None]


class Worker:
    """Runs `work(send)`. The parent reads what it sends from `messages`, until EOFError.

    An exception in the child arrives as a message: InputError, MemoryError or InternalError.
    """

    def __init__(self, work: Callable[[Send], None]) -> None:
        reading, writing = os.pipe()
        lifeline, self._lifeline = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            _serve(work, writing, lifeline, unused=(reading, self._lifeline))
        with suppress(OSError):  # the child does this too; whichever is first, `stop` finds it
            os.setpgid(self.pid, self.pid)
        os.close(writing)
        os.close(lifeline)
        self.messages: Connection[Any, Any] = Connection(reading, writable=False)
        self._status: int | None = None

    def memory(self) -> int:
        """Resident bytes of the child and its descendants."""
        import psutil

        total = 0
        with suppress(psutil.Error):
            child = psutil.Process(self.pid)
            for process in (child, *child.children(recursive=True)):
                total += process.memory_info().rss
        return total

    def stop(self) -> int:
        """Kill what is left. Gives the child's exit code, or minus the signal that ended it."""
        if self._status is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            self.messages.close()
            os.close(self._lifeline)
        return self._status


def _serve(
    work: Callable[[Send], None], writing: int, lifeline: int, unused: tuple[int, ...]
) -> NoReturn:
    code = 1
    try:
        os.setpgid(0, 0)
        for descriptor in unused:
            os.close(descriptor)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGIO):
            signal.signal(number, signal.SIG_DFL)
        # However the parent dies, this pipe closes, and the kernel ends the group with SIGIO.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        # A talkative solver must not spoil the JSON on standard output.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        connection: Connection[Any, Any] = Connection(writing, readable=False)
        try:
            work(connection.send)
        except InputError as error:
            connection.send(error)
        except MemoryError:
            connection.send(MemoryError())
        except Exception:
            connection.send(InternalError(traceback.format_exc()))
        code = 0
    finally:
        os._exit(code)
