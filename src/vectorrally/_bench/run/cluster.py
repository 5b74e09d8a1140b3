"""A pool of Dask workers. When one dies, the scheduler gives its work to another."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from vectorrally._bench.run.pool import Pool, Work
from vectorrally._errors import InputError, brief
from vectorrally._version import __version__

_CONNECT_SECONDS = 10


@contextmanager
def cluster_pool(address: str, warn: Callable[[str], None]) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        hint = 'pip install ".[cluster]" (in a clone of vectorrally)'
        raise InputError(f"--scheduler needs Dask; get it with: {hint}") from None

    def perform(version: str, work: bytes | None = None) -> tuple[str | None, Any]:
        """Why this worker is unfit, or else the result.

        It is nested, and its work is opaque, so that both can travel through a scheduler and to a
        worker that lack the package. Dask would wait for ever on a task that it cannot unpickle.
        """
        from distributed import get_worker

        try:
            found = __import__("vectorrally").__version__
        except (ImportError, AttributeError):
            found = "none"
        if found != version:
            name = f"the worker {get_worker().address}" if work else "it"
            return f"{name} needs vectorrally {version}, and has {found}", None
        return None, work and pickle.loads(work)(None)

    def result(future: Future[Any]) -> Any:
        objection, value = future.result()
        if objection:
            raise InputError(f"{objection}; install it there, and the same command resumes")
        return value

    def submit(work: Work) -> Future[Any]:
        check_connection()
        future: Future[Any] = executor.submit(perform, __version__, pickle.dumps(work))
        return future

    def width() -> int:
        check_connection()
        return 2 * int(sum(client.nthreads().values())) + 1

    def check_connection() -> None:
        if client.status != "running":
            raise ConnectionError

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {brief(address)}: {error}") from None
    # It would tell of a lost scheduler in tracebacks.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        with client:
            executor, workers = client.get_executor(pure=False), client.run(perform, __version__)
            if not workers:
                warn("the cluster has no worker yet; waiting for one")
            for worker, (objection, _) in workers.items():
                if objection:
                    raise InputError(f"the worker {worker}: {objection}")
            yield Pool(submit, width, result)
    except KilledWorker as error:
        raise InputError(f"the cluster failed ({error}); the same command resumes") from None
    except (OSError, CancelledError):
        raise InputError(
            f"the Dask scheduler at {brief(address)} was lost; "
            "the finished runs are kept, and the same command resumes"
        ) from None
