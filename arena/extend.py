"""What a tool that is built on arena may use, beyond the public names. `proofs_check` uses nothing else.

The names are in extend.pyi, and each is imported on first use, so that commands start fast. Unlike the public names,
they may change between releases.
"""

import importlib
import re
from pathlib import Path
from typing import Any

# lazy_loader, which serves the packages, can only attach a package's own submodules.
_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as", _STUB, re.MULTILINE)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"arena.extend has no {name}")
    return getattr(importlib.import_module(_HOMES[name], "arena"), name)
