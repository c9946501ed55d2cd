"""Waiting for a folder's lock, which is SQLite's own, or a file on a disk whose locks do not work."""

from __future__ import annotations

import contextlib
import logging
import os
import platform
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arena.base.errors import ArenaError

PAUSE = 0.05  # seconds between attempts
PATIENCE = 2.0  # after which a wait is announced
WAIT = 300.0  # after which it is given up


def has_locks(file: Path) -> bool:
    """Whether the disk grants a shared lock that nobody can be holding against it."""
    if sys.platform == "win32":
        return True
    import fcntl

    with contextlib.ExitStack() as stack:
        try:
            # Closing the database's own file would drop this process's locks on it.
            if os.access(file.parent, os.W_OK):
                probe: Any = stack.enter_context(tempfile.TemporaryFile(dir=file.parent))
            else:
                probe = stack.enter_context(file.open("rb"))
        except OSError:
            return True  # SQLite will meet the same fault, and name it
        try:
            fcntl.lockf(probe, fcntl.LOCK_SH | fcntl.LOCK_NB, 1)
        except OSError:
            return False
    return True


def wait_for(take: Callable[[], bool], obstacle: Callable[[], str]) -> None:
    """Try to `take` a lock until that works. The waiting is done in Python, where Ctrl-C can end it."""
    began, is_announced = time.monotonic(), False
    while not take():
        waited = time.monotonic() - began
        if waited >= WAIT:
            raise ArenaError(
                f"Gave up waiting after {WAIT:g} s. {obstacle()} The games stored so far are safe, and the same "
                "command goes on from there."
            )
        if waited >= PATIENCE and not is_announced:
            is_announced = True
            logging.getLogger("arena").warning(f"Waiting for a lock; Ctrl-C stops. {obstacle()}")
        time.sleep(PAUSE)


def _make(lock: Path, signature: str) -> None:
    made = lock.open("x", encoding="utf-8")
    try:
        with made:
            made.write(signature)
    except BaseException:  # a full disk, or Ctrl-C
        lock.unlink()
        raise


def _signature(lock: Path) -> str:
    try:
        return lock.read_text("utf-8", "replace")
    except OSError:
        return ""


@contextlib.contextmanager
def lock_file(file: Path) -> Iterator[None]:
    """Hold FILE.lock, whose existence is the lock. In a folder that cannot be written, it holds nothing.

    Only its maker removes it. From another machine, a holder that was killed looks the same as one that is slow.
    """
    if not os.access(file.parent, os.W_OK):
        yield
        return
    lock, mine = Path(f"{file}.lock"), f"process {os.getpid()} on {platform.node()}\n{uuid.uuid4()}\n"

    def take() -> bool:
        try:
            _make(lock, mine)
        except FileExistsError:
            return False
        except OSError as error:
            raise ArenaError(
                f"The disk of {file} has no working file locks, and {lock} cannot be written in their place: "
                f"{error.strerror}. The games stored so far are safe."
            ) from None
        return True

    def obstacle() -> str:
        holder = " ".join(_signature(lock).split("\n")[0].split()) or "another process"
        return f"{lock} is held by {holder}. If that was killed, and no other run uses the folder, delete the file."

    try:
        wait_for(take, obstacle)
        yield
    finally:
        if _signature(lock) == mine:
            lock.unlink(missing_ok=True)
