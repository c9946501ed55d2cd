"""One worker process, seen from outside.

The usual pools lose every running job when one process dies, and cannot stop a job in compiled code. Here each
process has one job at a time, so a death or a timeout belongs to that job alone.
"""

import contextlib
import dataclasses
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from arena.base.errors import ArenaError
from arena.runner.jobs import Failure, Job, Parcel, receive, send

# One thread each: more would fight the other workers, and could change the last bits of a result.
_LIBRARIES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")
_ENVIRONMENT = {f"{name}_NUM_THREADS": "1" for name in _LIBRARIES} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from arena.runner.child import serve; serve()"


def _death(job: Job, status: int, last_words: str) -> Failure:
    if last_words.startswith("Timeout"):
        # Of the threads listed, the last is the job's.
        return Failure(f"It outlasted the timeout of {job.timeout:g} s.", last_words.rpartition("\n\n")[2], True)
    how = f"by signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"with status {status}"
    hint = " That is often the system, short of memory." if status == -9 else ""
    return Failure(f"Its worker process ended {how}.{hint}", last_words)


class Worker:
    """The process starts with the first job, and again after any death. Another thread may `close` it."""

    def __init__(self, expected: str, folder: Path | None = None) -> None:
        self._expected, self._folder = expected, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._held: set[str] = set()
        self._lock, self._closed = threading.Lock(), False

    def _start(self) -> None:
        with self._lock:
            if self._closed:
                raise ArenaError("The run has ended.")
            command = [
                sys.executable,
                "-c",
                _PROGRAM,
                *(os.path.join(os.getcwd(), folder or ".") for folder in sys.path),
            ]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | _ENVIRONMENT, cwd=self._folder
            )
        self._held = set()
        try:
            found = receive(self._process.stdout).decode()  # type: ignore[arg-type]
        except EOFError as error:
            raise ArenaError(f"A worker process could not start (status {self._reap()}). {error}") from None
        if found != self._expected:
            self._reap()
            raise ArenaError(
                f"A worker has other sources of regret-arena, or another Python ({found}), than this process "
                f"({self._expected}). Install the same everywhere; after an edit or an upgrade, restart Python."
            )

    def _reap(self) -> int:
        process, self._process = self._process, None
        assert process
        with contextlib.suppress(OSError):
            process.communicate()
        return process.wait()

    def run(self, job: Job) -> Any:
        """The job's value, or a `Failure`."""
        if self._process and self._process.poll() is not None:  # it died while idle, through no fault of this job
            self._reap()
        if self._process is None:
            self._start()
        process: Any = self._process
        sent = tuple(Parcel(a.key) if isinstance(a, Parcel) and a.key in self._held else a for a in job.arguments)
        try:
            send(process.stdin, pickle.dumps(dataclasses.replace(job, arguments=sent)))
            value = pickle.loads(receive(process.stdout))
        except (EOFError, OSError) as error:
            return _death(job, self._reap(), str(error))
        if not isinstance(value, Failure):
            self._held |= {each.key for each in sent if isinstance(each, Parcel)}
        return value

    def close(self) -> None:
        with self._lock:
            self._closed, process = True, self._process
        if process:
            process.kill()
            process.wait()
