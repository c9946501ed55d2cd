"""`arena new` and `arena check`."""

import dataclasses
import shlex
from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli.options import Classes, Dim, GameOption, Json, Seed
from arena.cli.output import console, progress_bar, to_json


def new(
    role: Annotated[str, Argument(metavar="learner|adversary|game")],
    name: Annotated[str, Argument(help="Writes NAME.py.")],
    compiled: Annotated[bool, Option("--compiled", help="The fast kind, in numba's subset of Python.")] = False,
    as_json: Json = False,
    game: Annotated[str | None, Option(metavar="SPEC", help="A new player's game. Default: multiclass.")] = None,
) -> None:
    """Write a short, working plugin to start from."""
    from arena.scaffold.writing import write_plugin

    with progress_bar("Writing"):
        spec, learner, adversary, option = write_plugin(role, name, compiled, game)
    if as_json:
        console().out(to_json({"spec": spec, "learner": learner, "adversary": adversary}))
        return
    commands = f"  arena play {shlex.join([learner, adversary])}{option}\n  arena check {shlex.quote(spec)}{option}"
    console().print(f"Wrote {spec.rpartition(':')[0]}. Try it:\n\n{commands}")


def check(
    spec: Annotated[str, Argument(help="A learner, an adversary or a game: name:key=value,… or file.py:Class.")],
    classes: Classes = None,
    dim: Dim = None,
    radius: Annotated[float | None, Option(metavar="B", help="Of the comparator's ball. Default: 2.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
    game: GameOption = None,
    compile: Annotated[bool, Option(help="Also say whether a class of your own compiles.")] = True,
) -> None:
    """Test that a player or a game keeps its contract. Exits with 1 if it does not."""
    import arena

    with progress_bar("Checking"):
        report = arena.check(spec, classes=classes, dim=dim, radius=radius, seed=seed, game=game, compile=compile)
    if as_json:
        console().out(to_json({"passed": report.passed, "checks": list(map(dataclasses.asdict, report.checks))}))
    else:
        console().print(str(report))
    raise Exit(0 if report.passed else 1)
