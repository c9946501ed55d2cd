"""From a file to its bytes, its text and its format. The name's extension plays no part."""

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

from arena.data import raw
from arena.errors import ArenaError

_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open}
_LIBSVM = re.compile(r"[^\s:|]+(\s+\w+:[^\s:;]+)+\s*(#.*)?")
_VW = re.compile(r"[-+\d.:,]+(\s[^|]*)?\|.*")


def read_bytes(path: Path) -> bytes:
    too_large = ArenaError(f"it holds more than {raw.MOST_BYTES / 2**30:g} GiB, which is the limit. Use part of it.")
    try:
        if path.stat().st_size > raw.MOST_BYTES:
            raise too_large
        content = path.read_bytes()
        for magic, unpack in _PACKED.items():
            if content.startswith(magic):
                with unpack(io.BytesIO(content)) as stream:
                    # Measured before it is held, since a small archive can unpack to any size.
                    if stream.seek(raw.MOST_BYTES + 1) > raw.MOST_BYTES:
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


def guess_format(text: str) -> str:
    lines = [line for line in map(str.strip, text[:1_000_000].split("\n")[:2000]) if line and line[0] not in "#%"]
    if any(re.match(r"@(relation|attribute)\s", line, re.IGNORECASE) for line in lines[:5]):
        return "arff"
    # A table divided by | has one bare value between the bars, not several or name:value.
    featured = [line for line in lines if _VW.fullmatch(line) and re.search(r"\|[^|]*(\S:\S|[^\s|]\s+[^\s|])", line)]
    if 2 * len(featured) > len(lines):
        return "vw"
    return "libsvm" if 2 * sum(bool(_LIBSVM.fullmatch(line)) for line in lines) > sum(map(_has_more, lines)) else "csv"


def _has_more(line: str) -> bool:
    """A LIBSVM row of zeros is only a label, and tells nothing."""
    return bool(re.search(r"[\s,;|]", line))
