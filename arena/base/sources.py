"""Whose code a module is: the product's, an installed library's, or the user's."""

import functools
import importlib.metadata
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

PACKAGES = ("arena", "learners", "adversaries", "proofs_check")
FOLDERS = [Path(__file__).parents[2] / package for package in PACKAGES]
_LIBRARIES = [*map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")), *site.getsitepackages()]


@functools.cache
def is_built_in(module: str) -> bool:
    """Whether a loaded module is ours. A user's own learners.py has the name, but not the place."""
    file = getattr(sys.modules.get(module), "__file__", None)
    return file is not None and any(Path(file).is_relative_to(folder) for folder in FOLDERS)


@functools.cache
def _put_in(folder: Path) -> set[str]:
    """The names that an installer has put in this folder, by its own records."""
    with suppress(OSError):
        records = [each.read_text("utf-8") for each in folder.glob("*.dist-info/RECORD")]
        return {line.partition(",")[0].partition("/")[0] for each in records for line in each.splitlines()}
    return set()


@functools.cache
def is_installed(file: str) -> bool:
    """Whether a file is ours or a library's, however Python was told where that is."""
    path = Path(os.path.realpath(file))
    if any(path.is_relative_to(os.path.realpath(folder)) for folder in (*map(str, FOLDERS), *_LIBRARIES)):
        return True
    return any(
        each.name in ("site-packages", "dist-packages") or each.name in _put_in(each.parent)
        for each in (path, *path.parents)
    )


def is_users(module: str | None) -> bool:
    """Whether a module is a script, a notebook or a plugin's file: neither ours nor an installed library."""
    if module in (None, "__main__") or module not in sys.modules:
        return True
    file = getattr(sys.modules[module], "__file__", None)
    if file is None:
        return getattr(sys.modules[module], "__spec__", None) is None
    return file.endswith(".py") and not is_installed(file)


_version = functools.cache(importlib.metadata.version)


def changed_versions(stored: Iterable[Mapping[str, str]]) -> list[str]:
    """Each library, with its version, that is among those `stored` and is not the one installed."""
    changed = []
    for name, version in sorted({pair for each in stored for pair in each.items()}):
        with suppress(importlib.metadata.PackageNotFoundError):
            changed += [f"{name} {version} (now {_version(name)})"] * (version != _version(name))
    return changed


def versions() -> dict[str, str]:
    """The versions of the packages that a game's numbers depend on."""
    used = [name for name in ("cvxpy", "vowpalwabbit") if name in sys.modules]
    return {name: _version(name) for name in ("regret-arena", "numpy", "numba", "scipy", *used)}
