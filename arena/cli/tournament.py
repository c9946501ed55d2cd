"""`arena run`, `merge`, `export` and `report`."""

import io
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from arena.base.errors import ArenaError
from arena.cli.options import Compile, Json, Scheduler, Workers
from arena.cli.output import console, progress_bar, to_json

if TYPE_CHECKING:
    from arena import Tournament

Folder = Annotated[Path, Argument(metavar="DIR", help="A folder that arena run wrote.")]
Out = Annotated[Path, Option(metavar="DIR", help="The folder of results. What it already holds is kept.")]


def _summary(found: "Tournament") -> dict[str, Any]:
    counts = {name: getattr(found, name) for name in ("cells", "played", "reused", "failed", "missing")}
    lists = {"skipped": found.skipped.to_dict("records"), "failures": found.failures.to_dict("records")}
    return counts | lists | {"notes": list(found.notes)}


def _conclude(found: "Tournament", folder: Path, as_json: bool, is_shard: bool = False) -> None:
    """A shard may have no game to play, if there are many shards."""
    out, is_void = console(), not found.cells and not (is_shard and not found._ended)
    if as_json:
        out.out(to_json(_summary(found)))
        raise Exit(bool(found.failed) or is_void)
    for note in found.notes:
        out.print(f"Note: {note}")
    for (learner, reason), pairs in found.skipped.groupby(["learner", "reason"], sort=False):
        out.print(f"Cannot play: {learner} against {', '.join(pairs.adversary)}.", style="bold", end=" ")
        out.print(reason)
    ended = Counter((cell.learner, cell.matchup.adversary) for cell, each in found._ended if each.status != "refused")
    for (learner, adversary), games in found.failures.groupby(["learner", "adversary"], sort=False):
        first, share = games.iloc[0], f"{len(games):,} of {ended[learner, adversary]:,} games"
        out.print(f"Failed: {share} of {learner} against {adversary}.", style="bold", end=" ")
        out.print(f"At T = {first.horizon:,}, seed {first.seed}: {first.error}")
    missing = f", {found.missing:,} still to play" if found.missing else ""
    out.print(
        f"{found.cells:,} games: {found.played:,} played, {found.reused:,} reused, {found.failed:,} failed{missing}."
    )
    out.print("No game could be played." if is_void else f"Next: arena report {folder}, or arena export {folder}")
    raise Exit(bool(found.failed) or is_void)


def run(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The experiment.")],
    out: Out,
    workers: Workers = None,
    scheduler: Scheduler = None,
    shard: Annotated[str | None, Option(metavar="i/N", help="Play only this part, for a job array.")] = None,
    as_json: Json = False,
    compile: Compile = False,
) -> None:
    """Play a tournament, or go on with it. The exit status is 1 if a game failed, or if none could be played."""
    import arena

    try:
        with progress_bar("Checking the experiment") as show:
            found = arena.run(
                file, out, workers=workers, scheduler=scheduler, shard=shard, compile=compile, progress=show
            )
    except KeyboardInterrupt:
        console(stderr=True).print("Stopped. The finished games are stored, and the same command goes on from there.")
        raise Exit(130) from None
    _conclude(found, out, as_json, shard is not None)


def merge(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="The shards' folders.")],
    out: Out,
    as_json: Json = False,
) -> None:
    """Put the shards of one tournament together."""
    import arena

    _conclude(arena.merge(folders, out), out, as_json)


def export(
    folder: Folder,
    checkpoints: Annotated[bool, Option("--checkpoints", help="A row for each checkpoint of each game.")] = False,
    pilots: Annotated[bool, Option("--pilots", help='The games that select = "best" chose by.')] = False,
    as_json: Json = False,
) -> None:
    """Write a tournament's games to standard output as CSV, one a row."""
    import arena
    from arena.base.spreadsheets import as_csv

    if checkpoints and pilots:
        raise ArenaError("Give either --checkpoints or --pilots.")
    found = arena.load_tournament(folder)
    frame = found.checkpoints if checkpoints else found.pilots if pilots else found.table
    if found.missing or found.failed:
        console(stderr=True).print(
            f"Note: of {found.cells:,} games, {found.failed:,} failed and {found.missing:,} are missing. "
            "A mean of the remaining rows may be biased."
        )
    if as_json:
        console().out(to_json({"rows": frame.astype(object).where(frame.notna(), None).to_dict("records")}))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    sys.stdout.write(as_csv(frame))


def report(folder: Folder, as_json: Json = False) -> None:
    """Write DIR/report.html, DIR/summary.tex, and each figure as PDF and CSV to DIR/figures."""
    import arena

    with progress_bar("Drawing"):
        page = arena.load_tournament(folder).report(folder)
    figures = page.with_name("figures")
    if as_json:
        console().out(to_json({"report": str(page), "figures": sorted(map(str, figures.glob("*.pdf")))}))
    else:
        console().print(f"Wrote {page}, summary.tex beside it, and each figure as PDF and CSV to {figures}")
