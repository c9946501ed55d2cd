"""A folder's results.sqlite.

Nothing is ever deleted, and a finished game is never overwritten. It uses SQLite's rollback journal, which unlike the
write-ahead log needs no shared memory, and so works on a network disk. On one without locks, see `locking`.
"""

from __future__ import annotations

import contextlib
import dataclasses
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.base.errors import ArenaError
from arena.tournament.locking import PAUSE, has_locks, lock_file, wait_for
from arena.tournament.migrations import migrated_plan
from arena.tournament.records import Outcome, Outcomes, Plan

FILE = "results.sqlite"
FORMAT_VERSION = 3
_APPLICATION = int.from_bytes(b"rgrt")
_SCHEMA = (
    "CREATE TABLE plans (number INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, plan TEXT NOT NULL)",
    "CREATE TABLE matchups (key TEXT PRIMARY KEY, description TEXT NOT NULL)",
    "CREATE TABLE games (key TEXT NOT NULL, seed INTEGER NOT NULL, status TEXT NOT NULL, outcome TEXT NOT NULL,"
    " PRIMARY KEY (key, seed))",
    f"PRAGMA application_id = {_APPLICATION}",
)
_UPGRADE = (
    "CREATE TABLE IF NOT EXISTS superseded (key TEXT NOT NULL, seed INTEGER NOT NULL, status TEXT NOT NULL,"
    " outcome TEXT NOT NULL, retired TEXT NOT NULL)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_RETIRE = (
    "INSERT INTO superseded SELECT *, datetime('now') FROM games WHERE key = ? AND seed = ?",
    "DELETE FROM games WHERE key = ? AND seed = ?",
)
_SAVE = """INSERT INTO games VALUES (?, ?, ?, ?) ON CONFLICT (key, seed)
    DO UPDATE SET status = excluded.status, outcome = excluded.outcome WHERE status != 'finished'"""


class Store:
    def __init__(self, folder: Path, create: bool = False) -> None:
        self.file = folder / FILE
        if create:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise ArenaError(f"Cannot make the folder {folder}: {error.strerror}. Choose another --out.") from None
        elif not self.file.is_file():
            raise ArenaError(f"There is no {FILE} in {folder}. Give the folder that `arena run --out` wrote.")
        self._has_locks = has_locks(self.file)
        if create and not self._has_locks:
            logging.getLogger("arena").warning(f"The disk of {folder} has no file locks, so {FILE}.lock stands in.")
        with self._explained():
            name = self.file if self._has_locks else f"{self.file.absolute().as_uri()}?nolock=1"
            self._database = sqlite3.connect(name, timeout=PAUSE, isolation_level=None, uri=not self._has_locks)
        with self._transaction("EXCLUSIVE" if create else "") as database:
            application, version, tables = (
                database.execute(query).fetchone()[0]
                for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
            )
            if create and not tables:
                for statement in (*_SCHEMA, *_UPGRADE):
                    database.execute(statement)
            elif application != _APPLICATION:
                raise ArenaError(f"{self.file} holds no results of regret-arena. It was left as it is.")
            elif version > FORMAT_VERSION:
                raise ArenaError(
                    f"{self.file} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                    "Upgrade regret-arena."
                )

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            cause = "the disk's locks fail" if "LOCK" in error.sqlite_errorname else "the disk is full or read-only"
            raise ArenaError(
                f"Cannot use {self.file}: {error}. The games stored so far are safe. If {cause}, mend that, and the "
                "same command goes on from there."
            ) from None
        except sqlite3.DatabaseError as error:
            raise ArenaError(f"{self.file} is damaged, or is no database: {error}. It was left as it is.") from None

    def _begin(self, kind: str) -> bool:
        """Whether it got every lock that the transaction needs, so that no later statement has to wait."""
        try:
            self._database.execute(f"BEGIN {kind}")
            self._database.execute("SELECT count(*) FROM sqlite_master").fetchall()  # a reader locks as it first reads
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            self._database.rollback()
            return False
        return True

    @contextlib.contextmanager
    def _transaction(self, kind: str = "") -> Iterator[sqlite3.Connection]:
        held = f"Another program is using {self.file}. Let it finish, or close it."
        with contextlib.nullcontext() if self._has_locks else lock_file(self.file), self._explained(), self._database:
            wait_for(lambda: self._begin(kind), lambda: held)
            yield self._database

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """A file of an earlier format takes today's when it is first written to."""
        with self._transaction("EXCLUSIVE") as database:
            if database.execute("PRAGMA user_version").fetchone()[0] < FORMAT_VERSION:
                for statement in _UPGRADE:
                    database.execute(statement)
            yield database

    def close(self) -> None:
        self._database.close()

    def announce(self, plan: Plan) -> None:
        """Make this the plan that the folder shows."""
        text = json.dumps(plan.to_dict())
        described = [(each.key, json.dumps(dataclasses.asdict(each))) for each in plan.matchups]
        with self._writing() as database:
            if database.execute("SELECT plan FROM plans ORDER BY number DESC LIMIT 1").fetchone() != (text,):
                database.execute("INSERT INTO plans (started, plan) VALUES (datetime('now'), ?)", (text,))
                database.executemany("INSERT OR IGNORE INTO matchups VALUES (?, ?)", described)

    def plan(self) -> Plan:
        with self._transaction() as database:
            latest = database.execute("SELECT plan FROM plans ORDER BY number DESC LIMIT 1").fetchone()
        if latest is None:
            raise ArenaError(f"{self.file} holds no tournament yet. Run `arena run` again.")
        return Plan.from_dict(migrated_plan(json.loads(latest[0])))

    def save(self, outcomes: Outcomes) -> None:
        rows = [(*place, each.status, json.dumps(vars(each))) for place, each in outcomes.items()]
        with self._writing() as database:
            database.executemany(_SAVE, rows)

    def retire(self, places: Iterable[tuple[str, int]]) -> None:
        """Move the games of these keys and seeds to the table `superseded`, so that they can be played again."""
        distinct = list(dict.fromkeys(places))
        with self._writing() as database:
            for statement in _RETIRE:
                database.executemany(statement, distinct)

    def outcomes(self, plan: Plan) -> dict[tuple[str, int], Outcome]:
        seeds, query = {*plan.seeds, *plan.pilot_seeds}, "SELECT key, seed, outcome FROM games WHERE key = ?"
        with self._transaction() as database:
            rows = [row for each in plan.matchups for row in database.execute(query, (each.key,)) if row[1] in seeds]
        return {(key, seed): Outcome(**json.loads(text)) for key, seed, text in rows}
