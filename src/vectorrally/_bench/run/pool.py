"""Where work runs: in threads that watch processes here, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from threading import Event
from typing import Any

from vectorrally._errors import InputError, brief
from vectorrally._version import __version__

Work = Callable[[Event | None], Any]  # is told, where that is possible, to stop early
_CONNECT_SECONDS = 10


class Pool:
    def __init__(self, submit: Callable[[Work], Future[Any]], width: Callable[[], int]) -> None:
        self.submit, self.width = submit, width

    def each(self, works: Iterable[Work], width: int | None = None) -> Iterator[tuple[Any, Any]]:
        """Each work with its result, as it finishes. Only a few are taken up at a time."""
        waiting = iter(works)
        running: dict[Future[Any], Work] = {}
        while True:
            room = max((width or self.width()) - len(running), 0)
            running |= {self.submit(work): work for work in islice(waiting, room)}
            if not running:
                return
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextmanager
def local_pool(jobs: int) -> Iterator[Pool]:
    cancelled = Event()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield Pool(lambda work: threads.submit(work, cancelled), lambda: jobs)
        finally:
            cancelled.set()


@contextmanager
def cluster_pool(address: str, warn: Callable[[str], None]) -> Iterator[Pool]:
    """When a worker dies, the scheduler gives its work to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        hint = 'pip install ".[cluster]" (in a clone of vectorrally)'
        raise InputError(f"--scheduler needs Dask; get it with: {hint}") from None

    def version_there() -> str:
        # Nested, so that it travels whole, to a worker that may not have the package.
        from importlib.util import find_spec

        return str(__import__("vectorrally").__version__) if find_spec("vectorrally") else "none"

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {brief(address)}: {error}") from None
    with client:
        versions = client.run(version_there)
        if not versions:
            warn("the cluster has no worker yet; waiting for one")
        for worker, version in versions.items():
            if version != __version__:
                raise InputError(f"{worker} needs vectorrally {__version__}, and has {version}")
        executor = client.get_executor(pure=False)
        try:
            yield Pool(
                lambda work: executor.submit(_perform, work),
                lambda: 2 * sum(client.nthreads().values()) + 1,
            )
        except (KilledWorker, OSError) as error:
            raise InputError(f"the cluster failed ({error}); the same command resumes") from None


def _perform(work: Work) -> Any:
    return work(None)
