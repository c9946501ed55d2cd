"""From a file to its bytes and its text. The name's extension plays no part."""

import bz2
import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import Any

import chardet

from arena.base.errors import ArenaError

MOST_BYTES = 2**31  # once unpacked
_PACKED: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open}
_ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"


def read_bytes(path: Path) -> bytes:
    too_large = ArenaError(f"it holds more than {MOST_BYTES / 2**30:g} GiB, which is the limit. Use part of it.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise too_large
        content = path.read_bytes()
        for magic, unpack in _PACKED.items():
            if re.match(magic, content):
                with unpack(io.BytesIO(content)) as stream:
                    # Measured before it is held, since a small archive can unpack to any size.
                    if stream.seek(MOST_BYTES + 1) > MOST_BYTES:
                        raise too_large
                    stream.seek(0)
                    return bytes(stream.read())
    except (OSError, EOFError, zlib.error) as error:
        raise ArenaError(f"it cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    return content


def archive_members(content: bytes) -> list[str]:
    """The names in a zip archive, which is refused if it unpacks to more than the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise ArenaError(f"it is a damaged .xlsx, .npz or zip archive: {error}") from None
    if sum(each.file_size for each in members) > MOST_BYTES:
        raise ArenaError(f"it unpacks to more than {MOST_BYTES / 2**30:g} GiB, which is the limit.")
    return [each.filename for each in members]


def tidied(text: str) -> str:
    """With every line ending in \\n, and one spelling for each space and each accent."""
    text = text.replace("\ufeff", "").replace("\u00a0", " ")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text))


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and its encoding."""
    options: Any = {"max_bytes": len(content) + 1, "include_encodings": _ENCODINGS, "compat_names": False}
    if not (name := encoding or chardet.detect(content, **options)["encoding"]):
        raise ArenaError(
            "it has control characters, or is not UTF-8, UTF-16 or Windows-1252 text. Save it as CSV in UTF-8."
        )
    try:
        return tidied(content.decode(name)), name
    except (UnicodeError, LookupError) as error:
        raise ArenaError(f"it is not {name} text: {error}.") from None
