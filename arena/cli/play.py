"""`arena play`: its options, and which kind of game they are for."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from arena.base.errors import ArenaError
from arena.cli.options import Classes, Dim, Json, Radius, Seed, whole_number
from arena.cli.output import progress_bar
from arena.cli.play_multiclass import ROUNDS, play_multiclass
from arena.cli.play_vectors import play_vectors
from arena.cli.reading import with_reading_options
from arena.cli.saving import check_figure_file


@with_reading_options
def play(
    learner: Annotated[str, Argument(help="name:key=value,… or file.py:Class.")],
    adversary: Annotated[str | None, Argument(help="The same. With --data, it defaults to replay.")] = None,
    data: Annotated[str | None, Option(metavar="FILE", help="A data file to replay, or digits.")] = None,
    passes: Annotated[int | None, Option(metavar="N", help="Over the data. Default: 1.")] = None,
    noise: Annotated[float | None, Option(metavar="RATE", help="Change this share of the labels.")] = None,
    classes: Classes = None,
    dim: Dim = None,
    horizon: Annotated[
        int | None,
        Option(
            "-T",
            "--horizon",
            metavar="T",
            parser=whole_number,
            help=f"Default: {ROUNDS}, or one pass of the data.",
        ),
    ] = None,
    radius: Radius = 2.0,
    x_norm: Annotated[float, Option(metavar="X", help="The greatest norm of an example.")] = 1.0,
    feedback: Annotated[
        str, Option(metavar="NAME|FILE", help="bandit, full, or a feedback graph: see arena graph.")
    ] = "bandit",
    arms: Annotated[int | None, Option(metavar="K", help="For a learner on arms. Default: 3.")] = None,
    actions: Annotated[str | None, Option(metavar="SPEC", help="For a linear learner, such as ball:dim=3.")] = None,
    seed: Seed = 0,
    regret: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="zero_one, surrogate or convex; repeatable. Default: the first two."),
    ] = None,
    no_regret: Annotated[bool, Option("--no-regret", help="Count only mistakes, and keep no examples.")] = False,
    loss: Annotated[str | None, Option(metavar="SPEC", help="hinge, smooth_hinge or log:alpha=A,base=B.")] = None,
    ball: Annotated[str, Option(metavar="frobenius|rows", help="The comparator's ball.")] = "frobenius",
    plot: Annotated[Path | None, Option(metavar="[FILE]", help="Draw the game. Default: a new game.png.")] = None,
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Play one game, and print the mistakes and regrets."""
    from arena import Learner
    from arena.base.specs import parse
    from arena.plugins.registry import find

    if plot:
        check_figure_file(plot)
    if regret and no_regret:
        raise ArenaError("Give either --regret or --no-regret.")
    with progress_bar("Loading"):
        plays = find(Learner, parse(learner)[0]).plays
    options: dict[str, Any] = {
        "data": data, "passes": passes, "noise": noise, "classes": classes, "dim": dim, "radius": radius,
        "x_norm": x_norm, "feedback": feedback, "regret": regret, "loss": loss, "ball": ball,
    }  # fmt: skip
    if plays == "multiclass":
        if arms is not None or actions is not None:
            raise ArenaError(f"{learner} plays the multiclass game, on which --arms and --actions have no bearing.")
        play_multiclass(learner, adversary, horizon, seed, plot, as_json, no_regret, reading, **options)
        return
    usual = {"radius": 2.0, "x_norm": 1.0, "feedback": "bandit", "ball": "frobenius", "regret": ["external"]}
    options |= {"arms": arms, "actions": actions, **reading}
    given = {name: value for name, value in options.items() if value not in (None, usual.get(name))}
    play_vectors(learner, adversary, plays, given, ROUNDS if horizon is None else horizon, seed, plot, as_json)
