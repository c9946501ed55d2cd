"""Many workers at once."""

import contextlib
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

from arena.base.digests import edition
from arena.base.errors import ArenaError
from arena.base.parameters import check_whole
from arena.jit.requirements import require_jit
from arena.runner.jobs import Finished, Job
from arena.runner.worker import Worker

_GATHER = 0.02  # seconds between yields: storing one quick job takes longer than running it
_Ended = queue.SimpleQueue[tuple[int, Any] | BaseException]


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs run at once."""

    def run(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        """Start the jobs in order, and yield them as they end. If the caller leaves early, no more are started."""

    def close(self) -> None: ...


def _gathered(ended: _Ended, left: int) -> Iterator[Finished]:
    """Every wait is short. A Ctrl-C that comes just before a wait does not end it, and is heeded only afterwards."""
    while left:
        news: list[tuple[int, Any] | BaseException] = []
        due = time.monotonic() + _GATHER
        with contextlib.suppress(queue.Empty):
            while len(news) < left:
                news.append(ended.get(timeout=max(0.0, due - time.monotonic())))
        if finished := [each for each in news if not isinstance(each, BaseException)]:
            yield finished
        left -= len(news)
        for each in news:
            if isinstance(each, BaseException):
                raise each


class LocalPool:
    def __init__(self, size: int, folder: Path | None) -> None:
        self.size = size
        self._workers = [Worker(edition(), folder) for _ in range(size)]
        self._threads, self._idle = ThreadPoolExecutor(size), queue.LifoQueue[Worker]()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        waiting = iter(list(enumerate(jobs)))  # a list's iterator can be shared among threads
        ended: _Ended = queue.SimpleQueue()

        def work() -> None:
            worker = self._idle.get()  # another may still be busy with a job of a run that was left early
            try:
                for place, job in waiting:
                    ended.put((place, worker.run(job)))
            except BaseException as error:
                ended.put(error)
            finally:
                self._idle.put(worker)

        for _ in self._workers:
            self._threads.submit(work)
        try:
            yield from _gathered(ended, len(jobs))
        finally:
            list(waiting)  # so that no more of them start

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()


def count_workers(workers: int | None) -> int:
    import joblib  # it counts only the cores that a container or a batch system allows

    return int(joblib.cpu_count()) if workers is None else check_whole("workers", workers, 1)


@contextlib.contextmanager
def open_pool(workers: int | None, scheduler: str | None, folder: Path | None = None) -> Iterator[Pool]:
    """Local processes that work in `folder`, by default one for each core; or the workers of a Dask scheduler."""
    pool: Pool
    require_jit()
    if scheduler is None:
        pool = LocalPool(count_workers(workers), folder)
    elif workers is None:
        from arena.runner.cluster import ClusterPool

        pool = ClusterPool(scheduler)
    else:
        raise ArenaError("Give either --workers or --scheduler. A scheduler's workers are all used.")
    with contextlib.closing(pool):
        yield pool


def run_in_order(pool: Pool, jobs: Sequence[Job], each_done: Callable[[], object] = lambda: None) -> list[Any]:
    """Every job's value or `Failure`, in the order of the jobs."""
    values: list[Any] = [None] * len(jobs)
    for finished in pool.run(jobs):
        for place, value in finished:
            values[place] = value
            each_done()
    return values
