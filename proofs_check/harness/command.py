"""`arena separation`."""

import itertools
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from arena.cli.options import Json, Seed, number_list
from arena.cli.output import console, progress_bar, to_json
from arena.errors import ArenaError

if TYPE_CHECKING:
    from proofs_check.harness.results import Separation


def _folder(out: Path | None) -> Path:
    """Where to write, checked before minutes are spent. The default never overwrites an earlier run."""
    if out is None:
        names = itertools.chain(["separation"], (f"separation-{number}" for number in itertools.count(2)))
        out = next(Path(name) for name in names if not Path(name).exists())
    existing = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise ArenaError(f"Cannot write to {out}: {existing} is not a writable folder. Choose another --out.")
    return out


def _write(found: "Separation", folder: Path) -> None:
    import matplotlib

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "separation.json").write_text(to_json(found.to_dict()) + "\n", encoding="utf-8")
    figure = found.figure()
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # publishers refuse Type 3 fonts
        for suffix in ("png", "pdf"):
            figure.savefig(folder / f"separation.{suffix}", dpi=200)


def _announce(seconds: float, horizons: tuple[int, ...]) -> None:
    taken = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
    hint = " To shorten it, give --budget SECONDS." if seconds > 600 else ""
    console(stderr=True).print(f"Estimated time: {taken}, for --horizons {','.join(map(str, horizons))}.{hint}")


def separation(
    quick: Annotated[bool, Option("--quick", help="Shorter horizons and fewer seeds.")] = False,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Folder for the numbers and the figure. Default: a new one here."),
    ] = None,
    learner: Annotated[str | None, Option(metavar="SPEC", help="Your learner, in the ε-explorer's place.")] = None,
    tune: Annotated[str | None, Option(metavar="NAME", help="Its parameter to search at each horizon.")] = None,
    budget: Annotated[float | None, Option(metavar="SECONDS", help="Shrink the horizons to fit this time.")] = None,
    part: Annotated[list[str] | None, Option(metavar="KIND", help="Only zero_one, or only surrogate.")] = None,
    horizons: Annotated[str | None, Option(metavar="T,T,T", help="Three or more, such as 2^10,2^13,2^16.")] = None,
    seed: Seed = 0,
    workers: Annotated[int | None, Option(metavar="N", help="Processes. Default: all cores.")] = None,
    as_json: Json = False,
) -> None:
    """Show T^(2/3) against √T: the best tuning against the worst instance, at each horizon."""
    from proofs_check.harness import experiment
    from proofs_check.harness.printing import print_part

    folder = _folder(out)
    with progress_bar("Compiling and timing") as report:
        found = experiment.separation(
            learner, tune, parts=part or (), quick=quick, horizons=number_list("--horizons", horizons),
            budget=budget, seed=seed, workers=workers, announce=_announce, progress=report,
        )  # fmt: skip
    # Printed before it is written, so that a full disk does not lose it.
    if as_json:
        console().out(to_json(found.to_dict()))
    else:
        for each in found.parts.values():
            print_part(console(), each)
        if learner:
            console().print("A √(T ln T) rate, or a badly tuned T^(2/3) one, fits about 0.56: no evidence of √T.")
    _write(found, folder)
    console(stderr=as_json).print(f"Wrote separation.json, separation.png and separation.pdf to {folder}")
