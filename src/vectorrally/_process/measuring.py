"""Running a program under hard limits, and measuring it together with whatever it starts."""

import fcntl
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from math import inf
from tempfile import TemporaryFile
from threading import Event
from time import perf_counter

import psutil

_LONGEST_PAUSE = 0.05  # seconds between two looks at the processes
_GRACE = 1.0  # seconds in which a program that reached a limit may say what it has proved
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measured:
    code: int  # the exit code, or minus the signal
    limit: str | None  # "timeout" or "memout", if it reached one
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float  # resident; a page that two processes share counts twice
    output: str
    errors: str

    @property
    def complaint(self) -> str:
        """How it ended, and its last words."""
        ending = signal.strsignal(-self.code) if self.code < 0 else f"exit code {self.code}"
        return ": ".join([str(ending), *self.errors.strip().splitlines()[-1:]])[:500]


def measure(
    command: Sequence[str],
    *,
    timeout: float = inf,
    memory_mb: float = inf,
    cancelled: Event | None = None,
) -> Measured:
    """Run to the end or to a limit. No process outlives the call, or the caller."""
    with ExitStack() as stack:
        output, errors = (stack.enter_context(TemporaryFile()) for _ in range(2))
        waiter = stack.enter_context(ThreadPoolExecutor(1))
        lifeline, held = os.pipe()
        stack.callback(os.close, held)
        stack.callback(os.close, lifeline)
        began = perf_counter()
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            pass_fds=[lifeline],
            start_new_session=True,
        )
        # However this process dies, the pipe closes, and the kernel ends the group with SIGIO.
        with suppress(ProcessLookupError):
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -child.pid)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        tree = _Tree(child.pid)
        ended = waiter.submit(lambda: (os.wait4(child.pid, 0), perf_counter()))
        limit, pause = None, 0.001
        try:
            while not limit and not wait([ended], pause).done:
                tree.sample()
                left = began + timeout - perf_counter()
                if tree.peak > memory_mb * 2**20:
                    limit = "memout"
                elif left <= 0 or (cancelled and cancelled.is_set()):
                    limit = "timeout"
                pause = min(2 * pause, _LONGEST_PAUSE, left)
            if limit:
                tree.ask_to_stop()
                wait([ended], _GRACE)
        finally:
            tree.kill()
        (_, status, usage), end = ended.result()
        child.returncode = os.waitstatus_to_exitcode(status)
        # The kernel's peak is exact, but a child starts with its parent's.
        inherited = usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak = max(tree.peak, 0 if inherited else usage.ru_maxrss * _MAXRSS_UNIT)
        if not limit and (peak > memory_mb * 2**20 or end - began > timeout):
            limit = "timeout" if end - began > timeout else "memout"
        cpu = max(usage.ru_utime + usage.ru_stime, sum(tree.cpu.values()))
        output.seek(0)
        errors.seek(0)
        printed, complaints = (file.read().decode(errors="replace") for file in (output, errors))
    return Measured(child.returncode, limit, end - began, cpu, peak / 2**20, printed, complaints)


class _Tree:
    """A process and its descendants, as far as sampling has seen them."""

    def __init__(self, pid: int) -> None:
        self.root = psutil.Process(pid)
        self.peak = 0
        self.cpu: dict[psutil.Process, float] = {}

    def sample(self) -> None:
        resident = 0
        with suppress(psutil.Error):
            for process in (self.root, *self.root.children(recursive=True)):
                with suppress(psutil.Error):
                    resident += process.memory_info().rss
                    self.cpu[process] = sum(process.cpu_times()[:2])
        self.peak = max(self.peak, resident)

    def ask_to_stop(self) -> None:
        with suppress(psutil.Error):
            self.root.terminate()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.root.pid, signal.SIGKILL)
        for process in self.cpu:
            with suppress(psutil.Error):
                process.kill()
