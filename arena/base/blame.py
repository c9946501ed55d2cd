"""Turning an exception inside a plugin into a message that shows the plugin's own line."""

import re
import traceback
from pathlib import Path

from arena.base.errors import ArenaError
from arena.base.sources import FOLDERS, is_installed

FAULTS = Exception, SystemExit  # what a plugin's code may raise; Ctrl-C is not among them


def _is_ours(frame: traceback.FrameSummary) -> bool:
    return any(Path(frame.filename).is_relative_to(folder) for folder in FOLDERS)


def blame(where: str, error: BaseException, side: str = "") -> ArenaError:
    """A refusal that says `where` the `error` arose, and at which line of the user's code."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not _is_ours(frame) and not frame.filename.startswith("<frozen")
    ]
    # The deepest line outside all libraries; for an installed plugin, the line by which it was entered.
    shown = [frame for frame in frames if not is_installed(frame.filename)][-1:] or frames[:1]
    kind = "" if isinstance(error, ArenaError) else f"{type(error).__name__}: "
    what = f"it called sys.exit({error.code!r})." if isinstance(error, SystemExit) else f"{kind}{error}"
    blamed = ArenaError("\n".join([f"{where}: {what}", *traceback.format_list(shown)]).rstrip())
    blamed.side = side
    return blamed


def refusal(error: ArenaError) -> str:
    """Why the players do not fit the game or each other. If a player's code crashed instead, raise the error again."""
    if not isinstance(error.__cause__, ArenaError | None):
        raise error
    return str(error).partition("\n")[0]


def innermost(error: Exception) -> str:
    """From numba's account of a failed compile, which nests one level a call, the cause and its line."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    cause = re.search(r'File "[^"]*", line \d+:.*?\^', text, re.DOTALL)
    if cause is None:
        return text
    start = max((found.end() for found in re.finditer(r"Failed in .*\n", text[: cause.start()])), default=0)
    return text[start : cause.end()].strip()
