"""`arena defend`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option

from arena.cli.options import Json, Seed, Workers, number_list
from arena.cli.output import console, progress_bar, table, to_json
from arena.cli.saving import check_writable, unused
from proofs_check.claims.options import Budget, Effort, GameOptions, ShowCoins, Witness, command_of, with_flags
from proofs_check.verification.command import STATUS

if TYPE_CHECKING:
    from proofs_check.defending.results import Defence


def _print(found: "Defence") -> None:
    out, exact = console(), {each.horizon: f"{'≥ ' * (not each.is_attained)}{each.regret:,.4f}" for each in found.bayes}
    if found.verdict:
        out.print("Your claim:", style="bold", end=" ")
        out.print(found.claim)
        out.print(f"Verdict: {found.verdict}.", style="bold", end=" ")
        out.print(found.reason)
    out.print("The best defence:", style="bold", end=" ")
    out.print(found.words)
    columns = found.horizons, found.regrets.mean(axis=1), found.standard_errors
    rows = [
        (f"{T:,}", f"{mean:,.2f}", f"{error:,.2f}", exact.get(T, "")) for T, mean, error in zip(*columns, strict=True)
    ]
    head = ("T", f"{found.kind} regret", "standard error", "Bayes-optimal")[: 3 + bool(exact)]
    out.print(table(head, [row[: len(head)] for row in rows], numeric=range(len(head))))
    fit = found.fit
    if fit.interval:
        out.print(
            f"Its regret grows like T^{fit.exponent:.2f}, with the 95% interval {fit.interval[0]:.2f} to "
            f"{fit.interval[1]:.2f}."
        )
    else:
        out.print(f"There is no exponent, because {fit.declined}")
    for note in found.notes:
        out.print(f"Note: {note}")


@with_flags(GameOptions)
def defend(
    context: Context,
    adversary: Annotated[str, Argument(help="name:key=value,… or file.py:Class.")],
    bound: Annotated[
        str | None, Option(metavar="FORMULA", help="Every learner's expected regret is at least this.")
    ] = None,
    regret: Annotated[str | None, Option(metavar="KIND", help="Default: the game's first.")] = None,
    learner: Annotated[
        list[str] | None, Option(metavar="SPEC", help="Only this one, at each tuning; repeatable.")
    ] = None,
    first: Annotated[list[str] | None, Option(metavar="SPEC", help="Try this learner too, first; repeatable.")] = None,
    horizons: Annotated[
        str | None, Option(metavar="T,T,…", help="Default: 2^6 to 2^12, and on if the regret lags.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE.py", help="For the defence. Default: a new defence.py.")] = None,
    witness: Witness = None,
    show_coins: ShowCoins = False,
    effort: Effort = 1.0,
    budget: Budget = None,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Find the best learner against an adversary, and test its lower bound. The exit status is that of verify."""
    from proofs_check.defending import experiment
    from proofs_check.evidence.ledger import FALSE_ALARM
    from proofs_check.evidence.steps import EVIDENCE

    if witness:
        check_writable(witness)
    with progress_bar("Compiling") as show:
        found = experiment.defend(
            adversary, bound=bound, regret=regret, learners=learner or (), first=first or (),
            horizons=number_list("--horizons", horizons), out=out or unused("defence", ".py"), show_coins=show_coins,
            effort=effort, budget=budget, seed=seed, workers=workers, progress=show, **options,
        )  # fmt: skip
    if file := (witness or unused("witness", ".json")) if found.witness else None:
        found.save_witness(file)
    again, further = (
        file and f"arena replay {shlex.quote(str(file))}",
        command_of(context, found.to_try) if found.to_try else None,
    )
    if as_json:
        console().out(to_json(found.to_dict() | {"witness": file and str(file), "replay": again, "command": further}))
    else:
        _print(found)
        if isinstance(found.learner, str):
            console().print(f"The defence is the learner {found.learner}", soft_wrap=True)
        if further:
            console().print(f"To look further: {further}", soft_wrap=True)
        if found.witness:
            chance = f"A false alarm has a chance of at most {FALSE_ALARM}. " * ("seeds" in found.witness)
            console().print(f"{chance}To see it again: {again}")
        elif found.verdict and not found.proved:
            console().print(EVIDENCE)
    raise Exit(STATUS[found.verdict] if found.verdict else 0)
