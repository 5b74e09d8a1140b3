"""Where work runs: a pool, and the local one, whose threads each watch a process."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from threading import Event
from typing import Any

Work = Callable[[Event | None], Any]  # is told, where that is possible, to stop early


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Work], Future[Any]]
    width: Callable[[], int]
    result: Callable[[Future[Any]], Any] = Future.result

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
                yield running.pop(future), self.result(future)


@contextmanager
def local_pool(jobs: int) -> Iterator[Pool]:
    cancelled = Event()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield Pool(lambda work: threads.submit(work, cancelled), lambda: jobs)
        finally:
            cancelled.set()
