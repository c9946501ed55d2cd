"""A folder's games.jsonl: a line that names the format, and then a line for each finished batch of games.

Lines are only ever appended, each with a checksum. A kill or a full disk can tear the last one, which is then dropped.
The line before a batch has no values, and its key lists the files that the batch read.
"""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena import ArenaError
from arena.base.inputs import Home

FILE = "games.jsonl"
FORMAT_VERSION = 1
_READ = "read "
_HEAD = {"format": "regret-arena games", "format_version": FORMAT_VERSION}


def _line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _sealed(key: str, values: Mapping[str, Any]) -> bytes:
    return _line([key, values, zlib.crc32(_line([key, values]))])


class Journal:
    """Named values under keys. With no folder they are only remembered, and a folder is made by the first `add`."""

    def __init__(self, folder: str | os.PathLike[str] | None) -> None:
        self._file = None if folder is None else Path(folder, FILE)
        self._known: dict[str, dict[str, Any]] = {}
        self._games: dict[str, dict[str, Any]] = {}
        self._home = Home(Path.cwd())
        try:
            if self._file and self._file.exists():
                self._read(self._file)
        except OSError as error:
            raise ArenaError(f"Cannot use {self._file}: {error.strerror}. Choose another --out.") from None

    def _read(self, file: Path) -> None:
        content = file.read_bytes()
        *ended, torn = content.split(b"\n")
        lines = [each.strip() for each in ended]  # an editor, or git on Windows, may have saved it
        if not _line(_HEAD).startswith(content):
            _check_head(file, lines[0] if lines else b"")
        before = ""
        for number, line in enumerate(lines[1:], 2):
            try:
                key, values, _ = json.loads(line)
                sound = _sealed(key, values) == line + b"\n"
            except (ValueError, TypeError):
                sound = False
            if sound:
                self._known.setdefault(key, {}).update(values)
                inputs = before.removeprefix(f"{_READ}{key} ")
                if inputs != before and self._home.still_has(json.loads(inputs)):
                    self._games.setdefault(key, {}).update(values)
                before = key
            elif line and line != lines[0]:  # two runs that begin at once may both write the head
                raise ArenaError(
                    f"{file} is damaged in line {number}. It was left as it is. Delete that line, and its games are "
                    "played again; or choose another --out."
                )
        if torn:
            os.truncate(file, len(content) - len(torn))

    def get(self, key: str) -> Mapping[str, Any]:
        return self._known.get(key, {})

    def games(self, key: str) -> dict[str, Any]:
        """Those that read only files which are still the same."""
        return dict(self._games.get(key, {}))

    def add_games(self, key: str, values: Mapping[str, Any], inputs: Mapping[str, str]) -> None:
        self._games.setdefault(key, {}).update(values)
        self._append(_sealed(f"{_READ}{key} {json.dumps(self._home.portable(inputs))}", {}) + _sealed(key, values))

    def add(self, key: str, values: Mapping[str, Any]) -> None:
        self._known.setdefault(key, {}).update(values)
        self._append(_sealed(key, values))

    def _append(self, lines: bytes) -> None:
        if self._file is None:
            return
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab") as file:
                file.write((b"" if file.tell() else _line(_HEAD)) + lines)
        except OSError as error:
            raise ArenaError(
                f"Cannot write {self._file}: {error.strerror}. The games stored so far are safe. Mend that, and the "
                f"same command with --out {self._file.parent} goes on from there."
            ) from None


def _check_head(file: Path, line: bytes) -> None:
    try:
        head = json.loads(line)
        ours, newer = head["format"] == _HEAD["format"], head["format_version"] > FORMAT_VERSION
    except (ValueError, TypeError, KeyError):
        ours = newer = False
    if not ours:
        raise ArenaError(
            f"{file} is damaged, or holds no games of regret-arena. It was left as it is. Choose another --out."
        )
    if newer:
        raise ArenaError(
            f"{file} has format version {head['format_version']}, and this release reads up to {FORMAT_VERSION}. "
            "It was left as it is. Upgrade regret-arena."
        )
