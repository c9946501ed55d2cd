"""`arena play`."""

import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from arena.cli.options import Json, Seed, whole_number
from arena.cli.output import console, progress_bar, table, to_json
from arena.errors import ArenaError, unknown

if TYPE_CHECKING:
    from arena import Adversary, Result

_ROUNDS = 10_000


def _seat(adversary: str | None, data: str | None, shape: dict[str, Any]) -> tuple["Adversary | str", dict[str, Any]]:
    """The adversary, and the game's classes, dim and horizon, which a data set brings with it."""
    from arena import Adversary, load_data
    from arena.parameters import parameters_of
    from arena.registry import find, make
    from arena.specs import parse

    given = {name: value for name, value in shape.items() if value is not None}
    if data is None:
        if adversary is None:
            raise ArenaError("Name an adversary (see arena list), or give --data digits.")
        return adversary, {"classes": 3, "dim": 2, "horizon": _ROUNDS} | given
    adversary = adversary or "replay"
    if not {"X", "y"} <= parameters_of(find(Adversary, parse(adversary)[0])).keys():
        raise ArenaError(f"{adversary} makes its own examples. Leave out either it or --data.")
    loaded = load_data(data)
    own = {"classes": len(loaded.label_names), "dim": loaded.X.shape[1]}
    for name, value in own.items():
        if given.get(name, value) != value:
            raise ArenaError(f"{data} has {name} = {value}, not {given[name]}. Leave out --{name}.")
    return make(Adversary, adversary, X=loaded.X, y=loaded.y), own | {"horizon": loaded.X.shape[0]} | given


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


def _print(report: dict[str, Any]) -> None:
    out, rounds = console(), report["horizon"]
    out.print(f"{report['learner']} against {report['adversary']}", style="bold")
    out.print(
        "T = {horizon:,}, K = {classes}, n = {dim}, radius {radius:g}, {feedback} feedback, seed {seed}".format(
            **report
        )
    )
    if report["tuning"]:
        out.print("Tuning: " + ", ".join(f"{name} = {value:.4g}" for name, value in report["tuning"].items()))
    for name, asked in report["clipped"].items():
        out.print(f"Note: {name} is clipped. The theorem asks for {asked:.4g}, so its bound may say nothing at this T.")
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


def play(
    learner: Annotated[str, Argument(help="name:key=value,… or file.py:Class.")],
    adversary: Annotated[str | None, Argument(help="The same. With --data, it defaults to replay.")] = None,
    data: Annotated[str | None, Option(metavar="digits", help="A data set to replay.")] = None,
    classes: Annotated[int | None, Option(metavar="K", help="Default: 3, or the data's.")] = None,
    dim: Annotated[int | None, Option(metavar="N", help="Default: 2, or the data's.")] = None,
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
    radius: Annotated[float, Option(metavar="B", help="Of the comparator's ball.")] = 2.0,
    x_norm: Annotated[float, Option(metavar="X", help="The greatest norm of an example.")] = 1.0,
    feedback: Annotated[str, Option(metavar="bandit|full", help="What the learner hears.")] = "bandit",
    seed: Seed = 0,
    regret: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="zero_one, surrogate or convex; repeatable. Default: the first two."),
    ] = None,
    no_regret: Annotated[bool, Option("--no-regret", help="Count only mistakes, and keep no examples.")] = False,
    loss: Annotated[str | None, Option(metavar="SPEC", help="hinge, smooth_hinge or log:alpha=A,base=B.")] = None,
    ball: Annotated[str, Option(metavar="frobenius|rows", help="The comparator's ball.")] = "frobenius",
    as_json: Json = False,
) -> None:
    """Play one game, and print the mistakes and regrets."""
    import arena
    from arena.comparators.convex import BALLS
    from arena.losses import as_loss
    from arena.result import KINDS

    if regret and no_regret:
        raise ArenaError("Give either --regret or --no-regret.")
    kinds = [] if no_regret else regret or ["zero_one", "surrogate"]
    # Refused now, not after a long game.
    for what, value, known in [("ball", ball, BALLS), *(("kind of regret", kind, KINDS) for kind in kinds)]:
        if value not in known:
            raise unknown(what, value, known)
    chosen_loss = as_loss(loss) if loss else None

    with progress_bar("Compiling") as show:
        opponent, shape = _seat(adversary, data, {"classes": classes, "dim": dim, "horizon": horizon})
        game = arena.Game(**shape, radius=radius, x_norm=x_norm, feedback=feedback)  # type: ignore[arg-type]
        result = arena.play(
            learner, opponent, game, seed=seed, regret=bool(kinds), convex="convex" in kinds and (chosen_loss or True),
            progress=lambda rounds: show(rounds / game.horizon, "Playing"),
        )  # fmt: skip
        show(1, "Finding the comparators")
        report = {
            "learner": learner,
            "adversary": (adversary or "replay") + (f" on {data}" if data else ""),
            **dataclasses.asdict(game),
            "seed": seed,
            "tuning": dict(result.learner.tuning),
            "clipped": dict(result.learner.clipped),
            "mistakes": result.mistakes,
            "expected_mistakes": result.expected_mistakes,
            "regret": {kind: _regret(result, kind, loss, ball) for kind in kinds},
        }
    if as_json:
        console().out(to_json(report))
    else:
        _print(report)
