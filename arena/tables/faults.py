"""How a reader refuses a file."""

from collections.abc import Sequence

from arena.base.errors import ArenaError


class Ambiguous(ArenaError):
    """The file can be read in two ways. The caller, who knows how its `option` is spelt, says how to choose."""

    def __init__(self, line: int | None, what: str, option: str) -> None:
        super().__init__(f"line {line}: {what}" if line else what)
        self.option = option


def listed(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - 20:,} more" if len(lines) > 20 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:20]))}{more}"


def broken(line: int, what: str) -> ArenaError:
    return ArenaError(f"line {line}: {what}")
