"""`arena obstacle`."""

from typing import Annotated, Any

from typer import Option

from arena import ArenaError
from arena.cli.options import Json, Radius, Seed, number_list
from arena.cli.output import console, progress_bar, to_json
from arena.cli.saving import Out, folder_for, save_findings


def obstacle(
    out: Out = None,
    alphas: Annotated[str | None, Option(metavar="A,A,…", help="Of softmax. Default: 1,2,4,8.")] = None,
    horizons: Annotated[str | None, Option(metavar="T,T,…", help="Default: 2^10,2^12,…,2^18.")] = None,
    classes: Annotated[int, Option(metavar="K", help="Default: 3.")] = 3,
    radius: Radius = 2.0,
    seeds: Annotated[int, Option(metavar="N", help="Games for each number.")] = 24,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Show the variance that defeated the open problem's own attempt, and how other learners live with it."""
    from proofs_check.experiments.obstacle import experiment
    from proofs_check.experiments.obstacle.printing import print_obstacle

    given: dict[str, Any] = {} if horizons is None else {"horizons": number_list("--horizons", horizons)}
    try:
        given |= {} if alphas is None else {"alphas": [float(text) for text in alphas.split(",")]}
    except ValueError:
        raise ArenaError(f"--alphas takes numbers with commas between them, not {alphas!r}.") from None
    folder = folder_for("obstacle", out)
    with progress_bar("Compiling") as report:
        found = experiment.obstacle(**given, classes=classes, radius=radius, seeds=seeds, seed=seed, progress=report)
    if as_json:
        console().out(to_json(found.to_dict()))
    else:
        print_obstacle(console(), found)
    console(stderr=as_json).print(save_findings("obstacle", found.to_dict(), found.figure(), folder, found.figure(1)))
