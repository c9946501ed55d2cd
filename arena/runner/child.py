"""A worker process: reads jobs from standard input, and writes their values to standard output."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from typing import IO

from arena.base.blame import blame
from arena.base.digests import edition
from arena.base.errors import ArenaError
from arena.base.inputs import reading
from arena.jit.events import compiling
from arena.runner.jobs import Failure, Job, Parcel, receive, send


class _Watchdog:
    """Ends the process, with a traceback, when a job's time is up. It needs no GIL, and so stops compiled code too.

    Compiling is not counted, or the state of the cache would decide which games fail.
    """

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._since = pipe, 0.0
        self.left: float | None = None
        self.whole: float | None = None
        compiling.begins.append(self.pause)
        compiling.ends.append(self.resume)

    def resume(self) -> None:
        if self.left is not None:
            self._since = time.monotonic()
            faulthandler.dump_traceback_later(max(self.left, 1e-3), exit=True, file=self._pipe.fileno())

    def pause(self) -> None:
        if self.left is not None:
            faulthandler.cancel_dump_traceback_later()
            self.left -= time.monotonic() - self._since


_watchdogs: list[_Watchdog] = []  # a worker has one


def renew_timeout() -> None:
    """In a worker, give the running job its whole time again."""
    for each in _watchdogs:
        each.left = each.whole
        each.resume()


def _listen(pipe: IO[bytes], inbox: "queue.SimpleQueue[bytes]") -> None:
    try:
        while True:
            inbox.put(receive(pipe))
    finally:
        os._exit(0)  # the parent is gone, even if by kill -9


def _run(job: Job, parcels: dict[str, Parcel], watchdog: _Watchdog) -> object:
    arguments = [parcels[each.key].unpack() if isinstance(each, Parcel) else each for each in job.arguments]
    watchdog.whole = job.timeout
    renew_timeout()
    try:
        return job.function(*arguments)
    finally:
        watchdog.pause()
        watchdog.left = None


def _answer(message: bytes, parcels: dict[str, Parcel], watchdog: _Watchdog) -> bytes:
    try:
        job = pickle.loads(message)
        for each in job.arguments:
            if isinstance(each, Parcel):
                parcels.setdefault(each.key, each)
        with reading() as read:
            try:
                return pickle.dumps(_run(job, parcels, watchdog))
            finally:
                for name in read.imported():  # so that the next job that needs one is seen to read it
                    del sys.modules[name]
    except BaseException as error:
        kind = "" if isinstance(error, ArenaError) else f"{type(error).__name__}: "
        text = str(blame("A plugin failed", error)) if isinstance(error, SystemExit) else f"{kind}{error}"
        return pickle.dumps(Failure(text, traceback.format_exc()))


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C does
    # The pipes get descriptors of their own, so that a plugin may print, and cannot read the jobs.
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(answers.fileno(), all_threads=False)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, inbox), daemon=True).start()
    _watchdogs.append(watchdog := _Watchdog(answers))
    parcels: dict[str, Parcel] = {}
    try:
        send(answers, edition().encode())
        while True:
            send(answers, _answer(inbox.get(), parcels, watchdog))
    except OSError:
        os._exit(0)  # the parent is gone, and `_listen` has not yet noticed
