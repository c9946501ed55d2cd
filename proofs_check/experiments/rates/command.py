"""`arena separation`, `arena regimes` and `arena rate`."""

import contextlib
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli.options import Json, Scheduler, Seed, Workers, number_list
from arena.cli.output import console, progress_bar, to_json
from arena.cli.saving import Out, folder_for, save_findings


def _announce(seconds: float, horizons: tuple[int, ...]) -> None:
    taken = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
    hint = " To shorten it, give --budget SECONDS." if seconds > 600 else ""
    console(stderr=True).print(f"Estimated time: {taken}, for --horizons {','.join(map(str, horizons))}.{hint}")


@contextlib.contextmanager
def _resumable(name: str, out: Path | None, label: str) -> Iterator[tuple[Path, Callable[[float, str], None]]]:
    """The folder, and a progress bar's `report`. How to resume is said as play begins, since a kill leaves no time."""
    from proofs_check.experiments.rates.store import FILE

    folder, errors, told = folder_for(name, out), console(stderr=True), False
    again = f"the same command with --out {shlex.quote(str(folder))} goes on from"
    if out is None:
        for earlier in sorted(file.parent for file in Path().glob(f"{name}*/{FILE}")):
            if not (earlier / f"{name}.json").exists():
                errors.print(
                    f"{earlier} holds an unfinished run. To go on with it, add --out {earlier} to its command."
                )

    def report(share: float, label: str) -> None:
        nonlocal told
        if not told:
            told = True
            errors.print(f"Games are stored as they finish. After an interruption, {again} them.")
        show(share, label)

    try:
        with progress_bar(label) as show:
            yield folder, report
    except KeyboardInterrupt:
        errors.print(f"Stopped. The finished games are stored, and {again} there.")
        raise Exit(130) from None


def separation(
    quick: Annotated[bool, Option("--quick", help="Shorter horizons and fewer seeds.")] = False,
    out: Out = None,
    learner: Annotated[str | None, Option(metavar="SPEC", help="Your learner, in the ε-explorer's place.")] = None,
    tune: Annotated[str | None, Option(metavar="NAME", help="Its parameter to search at each horizon.")] = None,
    budget: Annotated[float | None, Option(metavar="SECONDS", help="Shrink the horizons to fit this time.")] = None,
    part: Annotated[
        list[str] | None, Option(metavar="KIND", help="zero_one, surrogate or linear. Default: the first two.")
    ] = None,
    horizons: Annotated[str | None, Option(metavar="T,T,T", help="Three or more, such as 2^10,2^13,2^16.")] = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Show T^(2/3) against √T: the best tuning against the worst instance, at each horizon."""
    from proofs_check.experiments.rates import experiment
    from proofs_check.experiments.rates.printing import print_part

    with _resumable("separation", out, "Compiling and timing") as (folder, report):
        found = experiment.separation(
            learner, tune, parts=part or (), quick=quick, horizons=number_list("--horizons", horizons),
            budget=budget, seed=seed, workers=workers, scheduler=scheduler, announce=_announce, progress=report,
            out=folder,
        )  # fmt: skip
    # Printed before it is written, so that a full disk does not lose it.
    if as_json:
        console().out(to_json(found.to_dict()))
    else:
        for each in found.parts.values():
            print_part(console(), each)
        if learner:
            console().print("A √(T ln T) rate, or a badly tuned T^(2/3) one, fits about 0.56: no evidence of √T.")
    console(stderr=as_json).print(save_findings("separation", found.to_dict(), found.figure(), folder, found.figure(1)))


def rate(
    game: Annotated[str, Argument(help="name:key=value,… or file.py:Class.")],
    learner: Annotated[str | None, Option(metavar="SPEC", help="Default: the one that the game names.")] = None,
    tune: Annotated[str | None, Option(metavar="NAME", help="Its parameter to search at each horizon.")] = None,
    adversary: Annotated[str | None, Option(metavar="SPEC", help="Its gap is searched. Default: the game's.")] = None,
    quick: Annotated[bool, Option("--quick", help="Shorter horizons and fewer seeds.")] = False,
    out: Out = None,
    horizons: Annotated[str | None, Option(metavar="T,T,T", help="Three or more.")] = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Measure a game's rate: the best tuning against the worst instance, at each horizon."""
    from proofs_check.experiments.rates.printing import print_curve
    from proofs_check.experiments.rates.rate import rate as measure

    with _resumable("rate", out, "Compiling") as (folder, report):
        found = measure(
            game, learner, tune, adversary, quick=quick, horizons=number_list("--horizons", horizons), seed=seed,
            workers=workers, scheduler=scheduler, progress=report, out=folder,
        )  # fmt: skip
    if as_json:
        console().out(to_json(found.to_dict()))
    else:
        print_curve(console(), f"{found.learner} against {found.adversary}", found.curve)
        for note in found.notes:
            console().print(f"Note: {note}")
    console(stderr=as_json).print(save_findings("rate", found.to_dict(), found.figure(), folder, found.figure(1)))


def regimes(
    quick: Annotated[bool, Option("--quick", help="Fewer horizons and seeds.")] = False,
    out: Out = None,
    horizons: Annotated[str | None, Option(metavar="T,T,T", help="Three or more.")] = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Show the three rates that feedback graphs allow: √T, T^(2/3) and T."""
    from proofs_check.experiments.rates.printing import print_check, print_curve
    from proofs_check.experiments.rates.regimes import regimes as measure

    with _resumable("regimes", out, "Compiling") as (folder, report):
        found = measure(
            quick=quick, horizons=number_list("--horizons", horizons), seed=seed, workers=workers, scheduler=scheduler,
            progress=report, out=folder,
        )  # fmt: skip
    if as_json:
        console().out(to_json(found.to_dict()))
    else:
        for name, curve in found.curves.items():
            print_curve(console(), name, curve)
        console().print()
        print_check(console(), found.floor)
        for note in found.notes:
            console().print(f"Note: {note}")
    console(stderr=as_json).print(save_findings("regimes", found.to_dict(), found.figure(), folder, found.figure(1)))
