"""A folder's lock has one holder, and a wait for it is announced and can be ended."""

import contextlib
import errno
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import arena
from arena.tournament import locking
from arena.tournament.records import Outcome
from arena.tournament.store import Store

FILE, LOCK = Path("results.sqlite"), Path("results.sqlite.lock")
HOLDS = """
import pathlib
from arena.tournament.locking import lock_file
with lock_file(pathlib.Path("results.sqlite")):
    print(flush=True)
    input()
"""


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(locking, "WAIT", 0.0)


@pytest.fixture
def other():
    """Another program's connection to a new store."""
    Store(Path(), create=True).close()
    with contextlib.closing(sqlite3.connect(FILE, isolation_level=None)) as database:
        yield database


def test_however_old_a_lock_is_it_is_not_taken_from_its_holder(impatient):
    with locking.lock_file(FILE):
        os.utime(LOCK, (0, 0))
        with pytest.raises(arena.ArenaError, match="Gave up waiting"), locking.lock_file(FILE):
            pass
        assert LOCK.exists()
    assert not LOCK.exists()


def test_a_holder_whose_lock_was_deleted_leaves_the_next_holders_alone():
    with contextlib.ExitStack() as second:
        with locking.lock_file(FILE):
            LOCK.unlink()
            second.enter_context(locking.lock_file(FILE))
        assert LOCK.exists()


def test_contenders_lose_no_update(monkeypatch):
    monkeypatch.setattr(locking, "PAUSE", 0.001)
    FILE.write_text("0")

    def count(_):
        with locking.lock_file(FILE):
            FILE.write_text(str(int(FILE.read_text()) + 1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count, range(300)))
    assert FILE.read_text() == "300"


@pytest.mark.posix
def test_a_killed_holder_is_named_and_the_advice_works(other, impatient, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.lockf", refuse)
    with subprocess.Popen([sys.executable, "-c", HOLDS], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        holder.kill()
    with pytest.raises(arena.ArenaError, match=f"{LOCK} is held by process {holder.pid} on .* delete the file"):
        Store(Path())
    LOCK.unlink()
    Store(Path()).close()


@pytest.mark.parametrize("holding", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT * FROM games"])
def test_a_write_that_waits_for_sqlites_lock_says_so_and_then_goes_on(other, holding, monkeypatch):
    said = []
    monkeypatch.setattr(locking, "PATIENCE", 0.0)
    monkeypatch.setattr(locking, "WAIT", 10.0)
    monkeypatch.setattr("logging.Logger.warning", lambda _, line: (said.append(line), other.rollback()))
    with contextlib.closing(Store(Path())) as store:
        other.executescript(holding)
        store.save({("key", 0): Outcome("finished")})
    assert [line.startswith("Waiting for a lock") and str(FILE) in line for line in said] == [True]
    assert other.execute("SELECT key FROM games").fetchall() == [("key",)]


@pytest.mark.posix
def test_ctrl_c_ends_a_wait_while_the_lock_is_still_held(other):
    other.execute("BEGIN EXCLUSIVE")
    with subprocess.Popen(
        [sys.executable, "-m", "arena", "export", "."], stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as waiting:  # fmt: skip
        try:
            assert "Waiting for a lock" in waiting.stderr.readline()
            waiting.send_signal(signal.SIGINT)
            assert ("Traceback" in waiting.stderr.read(), waiting.wait()) == (False, 130)
        finally:
            waiting.kill()
