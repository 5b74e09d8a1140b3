"""Solver work in a child process, so that a timeout or an interrupt of the kernel ends it."""

from collections.abc import Callable
from time import monotonic
from typing import Any

from vectorrally._core.checker import GaveUpError
from vectorrally._process.race import Limits
from vectorrally._process.worker import Send, Worker


def gather(work: Callable[[Send], None], timeout: float | None) -> tuple[list[Any], str | None]:
    """What the work sent, and why it was cut short if it was. An interrupt is passed on."""
    Limits(timeout)  # refuses a bad timeout
    began, sent = monotonic(), list[Any]()

    def guarded(send: Send) -> None:
        try:
            work(send)
        except GaveUpError as error:
            send(error)

    worker = Worker(guarded)
    try:
        while timeout is None or monotonic() - began < timeout:
            if worker.messages.poll(0.05):
                message = worker.messages.recv()
                if isinstance(message, GaveUpError | MemoryError):
                    return sent, str(message) or "out of memory"
                if isinstance(message, Exception):
                    raise message
                sent.append(message)
        return sent, f"timeout after {timeout:g} s"
    except (EOFError, OSError):
        return sent, "the solver's process died" if worker.stop() else None
    finally:
        worker.stop()
