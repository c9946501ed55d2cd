"""`arena play`, for the multiclass game."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.base.errors import ArenaError, unknown
from arena.cli.output import console, print_tuning, progress_bar, table, to_json
from arena.cli.reading import describe, print_description
from arena.cli.saving import save_figure

if TYPE_CHECKING:
    from arena import Adversary, Game, Result
    from arena.data.loading import Data

ROUNDS = 10_000
_MOST_KEPT = 2**24  # numbers, for a regret that was not asked for by name


def _seat(adversary: str | None, data: "Data | None", noise: float | None) -> "Adversary":
    from arena import Adversary
    from arena.plugins.registry import make, takes_data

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
        return {"classes": classes, "dim": dim, "horizon": ROUNDS} | chosen
    game = data.game()
    for name in "classes", "dim":
        if chosen.setdefault(name, getattr(game, name)) != getattr(game, name):
            raise ArenaError(f"The data has {name} = {getattr(game, name)}, not {chosen[name]}. Leave out --{name}.")
    return {"horizon": game.horizon * (passes or 1)} | chosen


def _regret_is_costly(adversary: "Adversary", game: "Game") -> bool:
    """Whether it would mean keeping, and then fitting, a great many examples."""
    import numpy as np

    from arena import Adversary
    from arena.plugins.registry import make

    if game.horizon * (game.dim + game.classes) <= _MOST_KEPT:
        return False
    trial = make(Adversary, adversary)
    try:
        trial.start(game, np.random.default_rng(0))  # many have their rows only from then on
    except Exception:
        return True  # the game itself will report it
    return trial._fixed_rows() is None


def _regret(result: "Result", kind: str, loss: str | None, ball: str) -> dict[str, Any]:
    from arena.core.losses import as_loss
    from arena.games.multiclass.result import certified_regret, default_tolerance

    used = as_loss(loss or (result.learner.convex_loss if kind == "convex" else "hinge"))
    bracket, against = certified_regret(result, kind, used, ball), "mistakes of the best linear classifier"
    if kind != "zero_one":
        against = f"least {used} loss, {ball} ball of radius {result.game.radius:g}"
        if bracket.width > default_tolerance(result.rounds):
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


def play_multiclass(
    learner: str, adversary: str | None, horizon: int | None, seed: int, plot: Path | None, as_json: bool,
    no_regret: bool, reading: dict[str, Any], *, data: str | None, passes: int | None, noise: float | None,
    classes: int | None, dim: int | None, radius: float, x_norm: float, feedback: str, regret: list[str] | None,
    loss: str | None, ball: str,
) -> None:  # fmt: skip
    import arena
    from arena.core.losses import as_loss
    from arena.games.graphs.feedback import size_of
    from arena.games.multiclass.least_loss import BALLS
    from arena.games.multiclass.result import KINDS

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
        with progress_bar("Drawing"):
            drawn = [kind for kind in kinds if kind != "convex"]
            figure = arena.plot_game(result, drawn, loss=chosen_loss or "hinge", ball=ball)
        save_figure(figure, plot, as_json)
