"""New plugin files."""

import importlib.resources
import importlib.util
import keyword
import os
import re
import sys
from pathlib import Path

from arena.base.errors import ArenaError, unknown


def new_plugin(role: str, name: str | os.PathLike[str], *, compiled: bool = False) -> str:
    """Write NAME.py, a working "learner" or "adversary", and return its spec. It never overwrites a file."""
    if role not in ("learner", "adversary"):
        raise unknown("kind of player", role, ["learner", "adversary"])
    path = Path(os.fspath(name).removesuffix(".py") + ".py")
    cls = "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", path.stem))
    if not cls.isidentifier() or keyword.iskeyword(cls) or cls in ("State", "NamedTuple", "Annotated"):
        raise ArenaError(f"{path.stem!r} makes no class name. Use letters, digits and _, starting with a letter.")
    if path.exists():
        raise ArenaError(f"{path} exists already. Choose another name.")
    if path.stem in sys.modules or importlib.util.find_spec(path.stem):
        raise ArenaError(f"{path.name} would hide the Python module {path.stem}. Try my_{path.stem}.")
    template = importlib.resources.files("arena.games.multiclass") / "templates" / f"{'compiled_' * compiled}{role}.py"
    text = template.read_text("utf-8").replace("Template", cls).replace("FILE.py", path.name)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise ArenaError(f"Cannot write {path}: {error.strerror}.") from None
    return f"{path}:{cls}"
