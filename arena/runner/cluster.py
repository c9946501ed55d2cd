"""The same pool on Dask distributed.

Each thread of a Dask worker hands its jobs to a process of ours. A game that crashes or hangs therefore never harms the
cluster, and Dask itself runs again whatever a lost worker held.
"""

import contextlib
import dataclasses
import itertools
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

from arena.base.digests import edition
from arena.base.errors import ArenaError
from arena.runner.jobs import Failure, Finished, Job, Parcel
from arena.runner.worker import Worker

_CONNECT_SECONDS = 10
_processes: dict[int, tuple[str, Worker]] = {}  # on a Dask worker: for each thread, a run and its process


def _hold(parcel: Parcel) -> Parcel:
    return parcel


def _run(run: str, expected: str, job: Job, *parcels: Parcel) -> Any:
    thread = threading.get_ident()
    if _processes.get(thread, ("",))[0] != run:
        if earlier := _processes.get(thread):
            earlier[1].close()
        _processes[thread] = run, Worker(expected)
    full = {parcel.key: parcel for parcel in parcels}
    arguments = tuple(full[each.key] if isinstance(each, Parcel) else each for each in job.arguments)
    return _processes[thread][1].run(dataclasses.replace(job, arguments=arguments))


def _end(run: str) -> None:
    for owner, worker in list(_processes.values()):
        if owner == run:
            worker.close()


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise ArenaError('--scheduler needs Dask. From a clone, install it with `pip install ".[dask]"`.') from None
        self._dask, self._address, self._run = distributed, address, uuid.uuid4().hex
        self._parcels: dict[str, Any] = {}
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ArenaError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        if not self._client.nthreads():
            print(f"The scheduler at {address} has no workers yet. Waiting for one.", file=sys.stderr)

    @property
    def size(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def _submit(self, job: Job) -> Any:
        parcels = [each for each in job.arguments if isinstance(each, Parcel)]
        for parcel in parcels:
            if parcel.key not in self._parcels:
                # A task, not scattered data, so that it outlives the workers that hold it.
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    self._parcels[parcel.key] = self._client.submit(_hold, parcel, pure=False)
        light = tuple(Parcel(each.key) if isinstance(each, Parcel) else each for each in job.arguments)
        held = (self._parcels[parcel.key] for parcel in parcels)
        return self._client.submit(
            _run, self._run, edition(), dataclasses.replace(job, arguments=light), *held, pure=False
        )

    def _value(self, future: Any) -> Any:
        try:
            return future.result()
        except self._dask.KilledWorker as error:
            return Failure(f"Every Dask worker that tried it was lost. {error}")
        except ImportError as error:
            raise ArenaError(f"Install regret-arena for the scheduler and for each worker: {error}") from None

    def run(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        waiting, places = enumerate(jobs), dict[Any, int]()
        ending, window, counted = self._dask.as_completed(loop=self._client.loop), 0, -10.0
        try:
            while True:
                if time.monotonic() > counted + 5:  # workers come and go
                    window, counted = max(64, 8 * self.size), time.monotonic()
                for place, job in itertools.islice(waiting, max(0, window - len(places))):
                    places[future := self._submit(job)] = place
                    ending.add(future)
                if not places:
                    return
                # Each alone, so that a value is stored while a lost one is still being worked out again.
                for future in ending.next_batch():
                    yield [(places.pop(future), self._value(future))]
        except (CancelledError, OSError) as error:
            raise ArenaError(f"The Dask scheduler at {self._address} was lost or refused the work: {error}") from None

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(Exception):
                self._client.run(_end, self._run, on_error="ignore")
        self._client.close()
