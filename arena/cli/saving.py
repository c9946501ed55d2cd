"""Where a command's numbers and figure go."""

import itertools
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from arena.cli.output import to_json
from arena.errors import ArenaError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Out = Annotated[
    Path | None, Option(metavar="DIR", help="Folder for the numbers and the figure. Default: a new one here.")
]


def folder_for(name: str, out: Path | None) -> Path:
    """Where to write, checked before minutes are spent. The default never overwrites an earlier run."""
    if out is None:
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        out = next(Path(each) for each in names if not Path(each).exists())
    existing = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise ArenaError(f"Cannot write to {out}: {existing} is not a writable folder. Choose another --out.")
    return out


def save_findings(name: str, numbers: Any, figure: "Figure", folder: Path) -> str:
    """Returns what to tell the user."""
    from arena.figures import save

    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.json").write_text(to_json(numbers) + "\n", encoding="utf-8")
    for suffix in "png", "pdf":
        save(figure, folder / f"{name}.{suffix}")
    return f"Wrote {name}.json, {name}.png and {name}.pdf to {folder}"
