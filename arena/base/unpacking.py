"""From a file to its bytes and its text. The name's extension plays no part."""

import bz2
import contextlib
import gzip
import io
import re
import unicodedata
import zlib
from pathlib import Path
from typing import Any

import charset_normalizer

from arena.base.errors import ArenaError

MOST_BYTES = 2**31  # once unpacked
_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open}


def read_bytes(path: Path) -> bytes:
    too_large = ArenaError(f"it holds more than {MOST_BYTES / 2**30:g} GiB, which is the limit. Use part of it.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise too_large
        content = path.read_bytes()
        for magic, unpack in _PACKED.items():
            if content.startswith(magic):
                with unpack(io.BytesIO(content)) as stream:
                    # Measured before it is held, since a small archive can unpack to any size.
                    if stream.seek(MOST_BYTES + 1) > MOST_BYTES:
                        raise too_large
                    stream.seek(0)
                    return bytes(stream.read())
    except (OSError, EOFError, zlib.error) as error:
        raise ArenaError(f"it cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    return content


def _encodings_for(content: bytes) -> list[str]:
    """Left to choose, the detector takes some valid UTF-8 for UTF-16 or Windows-1252."""
    with contextlib.suppress(UnicodeDecodeError):
        if "\0" not in content.decode():
            return ["ascii", "utf_8"]
    return ["utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with every line ending in \\n, and its encoding."""
    encodings = [encoding] if encoding else _encodings_for(content)
    match = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=1.0).best()
    if match is None or "\0" in str(match):
        kinds = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise ArenaError(f"it is not {kinds} text. Give its --encoding, or save it as CSV.")
    text = str(match).replace("\ufeff", "").replace("\u00a0", " ")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text)), match.encoding
