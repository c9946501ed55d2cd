"""`arena play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from arena.cli.options import Classes, Dim, Json, Radius, Seed, whole_number
from arena.cli.output import console, print_tuning, progress_bar, table, to_json
from arena.cli.play_vectors import play_vectors
from arena.cli.reading import describe, print_description, with_reading_options
from arena.cli.saving import check_figure_file
from arena.errors import ArenaError, unknown

if TYPE_CHECKING:
    from arena import Adversary, Game, Result
    from arena.data.loading import Data

_ROUNDS = 10_000
_MOST_KEPT = 2**24  # numbers, for a regret that was not asked for by name


def _seat(adversary: str | None, data: "Data | None", noise: float | None) -> "Adversary":
    from arena import Adversary
    from arena.registry import make, takes_data

    if data is None:
        if adversary is None:
            raise ArenaError("Name an adversary (see arena list), or give --data.")
        seated = make(Adversary, adversary)
    elif takes_data(Adversary, adversary or "replay"):
        seated = make(Adversary, adversary or "replay", X=data.X, y=data.y)
    else:
        raise ArenaError(f"{adversary} makes its own examples. Leave out either it or --data.")
    return seated if noise is None else make(Adversary, "label_noise", adversary=seated, rate=noise)


def _shape(adversary: "Adversary", data: "Data | None", passes: int | None, **given: int | None) -> dict[str, Any]:
    """The game's classes, dim and horizon. A data set brings its own."""
    chosen = {name: value for name, value in given.items() if value is not None}
    if passes is not None and (data is None or "horizon" in chosen or passes < 1):
        raise ArenaError("--passes goes with --data, in the place of -T, and is at least 1.")
    if data is None:
        classes, dim = adversary.shape or (3, 2)
        return {"classes": classes, "dim": dim, "horizon": _ROUNDS} | chosen
    game = data.game()
    for name in "classes", "dim":
        if chosen.setdefault(name, getattr(game, name)) != getattr(game, name):
            raise ArenaError(f"The data has {name} = {getattr(game, name)}, not {chosen[name]}. Leave out --{name}.")
    return {"horizon": game.horizon * (passes or 1)} | chosen


def _regret_is_costly(adversary: "Adversary", game: "Game") -> bool:
    """Whether it would mean keeping, and then fitting, a great many examples."""
    import numpy as np

    from arena import Adversary
    from arena.registry import make

    if game.horizon * (game.dim + game.classes) <= _MOST_KEPT:
        return False
    trial = make(Adversary, adversary)
    try:
        trial.start(game, np.random.default_rng(0))  # many have their rows only from then on
    except Exception:
        return True  # the game itself will report it
    return trial._fixed_rows() is None


def _regret(result: "Result", kind: str, loss: str | None, ball: str) -> dict[str, Any]:
    from arena.comparators.convex import TooWide
    from arena.losses import as_loss

    if kind == "zero_one":
        bracket, against = result.regret(kind), "mistakes of the best linear classifier"
        return {"lower": bracket.lower, "upper": bracket.upper, "against": against}
    used = as_loss(loss or (result.learner.convex_loss if kind == "convex" else "hinge"))
    against = f"least {used} loss, {ball} ball of radius {result.game.radius:g}"
    try:
        bracket = result.regret(kind, loss=used, ball=ball)
    except TooWide as error:
        bracket = error.bracket
        console(stderr=True).print(f"Note: the {kind} bracket is certified, but wider than 0.05·√T.")
    return {"lower": bracket.lower, "upper": bracket.upper, "against": against}


def _print(report: dict[str, Any], data: str | None) -> None:
    out, rounds = console(), report["horizon"]
    if data:
        print_description(data, report["data"])
        out.print()
    noise = f", with label noise {report['noise']:g}" if report["noise"] else ""
    out.print(f"{report['learner']} against {report['adversary']}{noise}", style="bold")
    out.print(
        "T = {horizon:,}, K = {classes}, n = {dim}, radius {radius:g}, {feedback} feedback, seed {seed}".format(
            **report
        )
    )
    print_tuning(out, report["tuning"], report["clipped"])
    out.print(f"\nMistakes: {report['mistakes']:,} (error {report['mistakes'] / rounds:.4f})")
    out.print(
        f"Expected mistakes: {report['expected_mistakes']:,.1f} (error {report['expected_mistakes'] / rounds:.4f})"
    )
    if report["regret"]:
        rows = [
            (kind, f"{found['lower']:,.1f}", f"{found['upper']:,.1f}", found["against"])
            for kind, found in report["regret"].items()
        ]
        out.print()
        out.print(table(("regret", "at least", "at most", "compared with"), rows, numeric=(1, 2)))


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
            help=f"Default: {_ROUNDS}, or one pass of the data.",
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
    import arena
    from arena.comparators.convex import BALLS
    from arena.games.feedback import size_of
    from arena.losses import as_loss
    from arena.registry import find
    from arena.result import KINDS
    from arena.specs import parse

    if plot:
        check_figure_file(plot)
    with progress_bar("Loading"):
        plays = find(arena.Learner, parse(learner)[0]).plays
    if plays != "multiclass":
        options: dict[str, Any] = {
            "data": data,
            "passes": passes,
            "noise": noise,
            "classes": classes,
            "dim": dim,
            "loss": loss,
        }
        options |= {"arms": arms, "actions": actions, "regret": None if regret == ["external"] else regret, **reading}
        usual = {
            "radius": (radius, 2.0),
            "x_norm": (x_norm, 1.0),
            "feedback": (feedback, "bandit"),
            "ball": (ball, "frobenius"),
        }
        given = {name: value for name, value in options.items() if value is not None}
        given |= {name: value for name, (value, default) in usual.items() if value != default}
        return play_vectors(
            learner, adversary, plays, given, _ROUNDS if horizon is None else horizon, seed, plot, as_json
        )
    if arms is not None or actions is not None:
        raise ArenaError(f"{learner} plays the multiclass game, on which --arms and --actions have no bearing.")
    if regret and no_regret:
        raise ArenaError("Give either --regret or --no-regret.")
    if reading and data is None:
        raise ArenaError(f"--{next(iter(reading)).replace('_', '-')} says how to read a file. Give --data too.")
    kinds = [] if no_regret else regret or ["zero_one", "surrogate"]
    # Refused now, not after a long game.
    for what, value, known in [("ball", ball, BALLS), *(("kind of regret", kind, KINDS) for kind in kinds)]:
        if value not in known:
            raise unknown(what, value, known)
    chosen_loss = as_loss(loss) if loss else None

    with progress_bar("Compiling") as show:
        loaded = None if data is None else arena.load_data(data, **reading)
        opponent = _seat(adversary, loaded, noise)
        classes = size_of(feedback) if classes is None and not (loaded or opponent.shape) else classes
        shape = _shape(opponent, loaded, passes, classes=classes, dim=dim, horizon=horizon)
        game = arena.Game(**shape, radius=radius, x_norm=x_norm, feedback=feedback)
        if kinds and not regret and not data and _regret_is_costly(opponent, game):
            kinds = []
            console(stderr=True).print(
                "Note: regrets need all examples kept, and are left out. Ask with --regret KIND."
            )
        result = arena.play(
            learner, opponent, game, seed=seed, regret=bool(kinds), convex="convex" in kinds and (chosen_loss or True),
            record=plot is not None, progress=lambda rounds: show(rounds / game.horizon, "Playing"),
        )  # fmt: skip
        show(1, "Finding the comparators")
        report = {
            "learner": learner,
            "adversary": (adversary or "replay") + (f" on {data}" if data else ""),
            "noise": noise or 0.0,
            **game.to_dict(),
            "seed": seed,
            "tuning": dict(result.learner.tuning),
            "clipped": dict(result.learner.clipped),
            "mistakes": result.mistakes,
            "expected_mistakes": result.expected_mistakes,
            "regret": {kind: _regret(result, kind, loss, ball) for kind in kinds},
        }
        if loaded:
            report["data"] = describe(loaded, radius if set(kinds) - {"zero_one"} else None)
            report["data"]["choices"]["passes"] = f"{game.horizon / len(loaded.y):.4g}"
    if as_json:
        console().out(to_json(report))
    else:
        _print(report, data)
    if plot:
        from arena.figures import save

        with progress_bar("Drawing"):
            drawn = [kind for kind in kinds if kind != "convex"]
            save(arena.plot_game(result, drawn, loss=chosen_loss or "hinge", ball=ball), plot)
        console(stderr=as_json).print(f"Wrote {plot}")
