"""The `vectorrally` command: its process, and the exit codes that all its subcommands share."""

import atexit
import gc
import os
import signal
import sys
import traceback
from contextlib import suppress
from io import TextIOWrapper
from typing import NoReturn

from vectorrally._errors import InputError
from vectorrally._failures import SHORTAGES, GaveUpError

BAD_INPUT, LIMIT_REACHED, INTERNAL_FAULT, BROKEN_PIPE = 2, 3, 4, 141


def main() -> None:
    try:
        _prepare()
        from vectorrally._cli.app import run  # here, so that Ctrl-C during the imports is caught

        run()
    except BrokenPipeError:
        os._exit(BROKEN_PIPE)  # a normal exit would try to flush again, and complain
    except InputError as error:
        _leave(BAD_INPUT, f"error: {error}")
    except KeyboardInterrupt:
        _leave(LIMIT_REACHED, "interrupted, with no answer")
    except GaveUpError as error:
        _leave(LIMIT_REACHED, f"no answer: {error}")
    except MemoryError:
        _leave(LIMIT_REACHED, "no answer: out of memory")
    except Exception as error:
        if isinstance(error, OSError) and error.errno in SHORTAGES:
            _leave(BAD_INPUT, f"error: {error.filename or 'cannot go on'}: {error.strerror}")
        fault = "error: this is an internal fault in vectorrally, not an answer"
        _leave(INTERNAL_FAULT, traceback.format_exc() + fault)


def _prepare() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy starts faster, and needs no more
    gc.set_threshold(50_000)  # imports make many objects, and almost no garbage
    atexit.register(gc.freeze)  # nor is any worth collecting on the way out
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # were it ignored, exit codes would be lost
    for request in (signal.SIGTERM, signal.SIGHUP):  # end as on Ctrl-C, leaving nothing behind
        if signal.getsignal(request) == signal.SIG_DFL:
            signal.signal(request, signal.default_int_handler)
    if not sys.stdout:
        raise InputError("standard output is closed")
    if isinstance(sys.stdout, TextIOWrapper):  # a name may hold what the terminal cannot show
        sys.stdout.reconfigure(errors="backslashreplace")


def _leave(code: int, message: str) -> NoReturn:
    """Even where the output is full, the exit code is this one."""
    with suppress(OSError):
        print(message, file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
