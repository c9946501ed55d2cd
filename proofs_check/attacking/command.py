"""`arena attack`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from arena.cli.options import Json, Seed, Workers, number_list
from arena.cli.output import console, progress_bar, table, to_json
from arena.cli.saving import PlotColumns, check_figure_file, save_figure, unused
from proofs_check.claims.options import (
    Effort,
    GameOptions,
    LearnerSpec,
    Page,
    RegretOptions,
    ShowCoins,
    command_of,
    with_flags,
)

if TYPE_CHECKING:
    from proofs_check.attacking.results import FoundAttack


def _print(found: "FoundAttack") -> None:
    out, fit, seeds = console(), found.fit, found.seeds
    out.print(f"The worst {'oblivious ' * found.oblivious}attack found on {found.learner}, ", style="bold", end="")
    out.print(f"at {found.game.describe()}, under {found.game.feedback} feedback:", style="bold")
    out.print("\n".join(found.words) + "\n")
    means, (name, lasts) = found.regrets.mean(axis=1), found.last_column
    rows = [
        (f"{horizon:,}", f"{mean:,.2f}", f"{error:,.2f}", f"{last:,.3f}")
        for horizon, mean, error, last in zip(found.horizons, means, found.standard_errors, lasts, strict=True)
    ]
    out.print(table(("T", found.measure, "±", name), rows, {0, 1, 2, 3}))
    out.print(f"Means and standard errors over the seeds {seeds[0]} to {seeds[-1]}, which the search did not use.")
    if fit.exponent is None or fit.interval is None:
        out.print(f"No exponent is fitted: {fit.declined}.")
    else:
        what = found.measure if found.kind == "claim" else "regret"
        out.print(f"The {what} grows like T^{fit.exponent:.2f} [{fit.interval[0]:.2f}, {fit.interval[1]:.2f}].")
    for note in found.notes:
        out.print(f"Note: {note}")


@with_flags(RegretOptions)
def attack(
    context: Context,
    learner: LearnerSpec,
    horizons: Annotated[
        str | None, Option(metavar="T,T,…", help="It is made for the longest. Default: 2^8, 2^10, 2^12, 2^14.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE.py", help="For the plugin. Default: a new attack.py.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="For the figure. Default: beside the plugin.")] = None,
    show_coins: ShowCoins = False,
    effort: Effort = 1.0,
    page: Page = None,
    plot_columns: PlotColumns = 2,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Search for the worst adversary for one learner, and write it as a plugin."""
    from arena import Learner
    from arena.plugins.games import game_spec
    from arena.plugins.registry import make
    from proofs_check.attacking import experiment
    from proofs_check.attacking.results import check_page_file

    if page:
        check_page_file(page)
    out = out or unused("attack", ".py")
    if plot:
        check_figure_file(plot)
    elif (plot := out.with_suffix(".png")).exists() and not out.exists():  # so it is no earlier attack's figure
        plot = unused(str(out.with_suffix("")), ".png")
    with progress_bar("Compiling") as show:
        found = experiment.attack(
            learner, horizons=number_list("--horizons", horizons), out=out, show_coins=show_coins, effort=effort,
            seed=seed, workers=workers, progress=show, **options,
        )  # fmt: skip
    shown = {name: each for name, each in options.items() if name in (*GameOptions.__annotations__, "loss")}
    if options.get("regret") in found.game.regrets:
        shown["regret"] = options["regret"]
    if "horizon" not in game_spec(options.get("game"), make(Learner, learner)).fixed:
        shown["horizon"] = found.game.horizon
    if found.game.feedback == "full" and "feedback" in game_spec(found.game).fields:
        shown["feedback"] = "full"
    words = [word for name, value in shown.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    again = shlex.join(["arena", "play", learner, f"{out}:Attack", *words])
    if as_json:
        console().out(to_json(found.to_dict() | {"figure": str(plot), "page": page and str(page)}))
    else:
        _print(found)
        console().print(f"Wrote {out}. To play it: {again}", soft_wrap=True)
    save_figure(found.figure(plot_columns), plot, as_json)
    if page:
        found.save_page(page, [again, command_of(context, {"page": None, "as_json": False})])
        console(stderr=as_json).print(f"Wrote {page}")
