"""`arena new` and `arena check`."""

import dataclasses
from typing import Annotated

from typer import Argument, Exit, Option

from arena.cli.options import Classes, Dim, Json, Radius, Seed
from arena.cli.output import console, progress_bar, to_json


def new(
    role: Annotated[str, Argument(metavar="learner|adversary")],
    name: Annotated[str, Argument(help="Writes NAME.py.")],
    compiled: Annotated[bool, Option("--compiled", help="The fast kind, in numba's subset of Python.")] = False,
    as_json: Json = False,
) -> None:
    """Write a short, working plugin to start from."""
    from arena import new_plugin

    spec = new_plugin(role, name, compiled=compiled)
    if as_json:
        console().out(to_json({"spec": spec}))
        return
    pair = f"{spec} margin" if role == "learner" else f"banditron {spec}"
    console().print(f"Wrote {spec.rpartition(':')[0]}. Try it:\n\n  arena play {pair}\n  arena check {spec}")


def check(
    spec: Annotated[str, Argument(help="A learner or an adversary: name:key=value,… or file.py:Class.")],
    classes: Classes = None,
    dim: Dim = None,
    radius: Radius = 2.0,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Test that a player keeps the contract. Exits with 1 if it does not."""
    import arena

    with progress_bar("Checking"):
        report = arena.check(spec, classes=classes, dim=dim, radius=radius, seed=seed)
    if as_json:
        console().out(to_json({"passed": report.passed, "checks": list(map(dataclasses.asdict, report.checks))}))
    else:
        console().print(str(report))
    raise Exit(0 if report.passed else 1)
