"""`arena play`, for the games of loss vectors."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.base.errors import ArenaError
from arena.cli.output import console, print_tuning, progress_bar, to_json
from arena.cli.saving import save_figure

_OPTIONS = {"arms": ("arms", "feedback"), "linear": ("actions",)}


def play_vectors(
    learner: str, adversary: str | None, kind: str, given: Mapping[str, Any], horizon: int, seed: int,
    plot: Path | None, as_json: bool,
) -> None:  # fmt: skip
    """`given` has the game options that the user gave."""
    import arena
    from arena.games.rules import default_game

    for name in sorted(given.keys() - _OPTIONS[kind]):
        own = " and ".join(f"--{each}" for each in _OPTIONS[kind])
        raise ArenaError(f"--{name.replace('_', '-')} has no bearing on the {kind} game, which takes {own}.")
    if adversary is None:
        raise ArenaError("Name an adversary (see arena list).")
    game = default_game(learner, horizon, **given)
    with progress_bar("Compiling") as show:
        result = arena.play(
            learner, adversary, game, seed=seed, record=plot is not None,
            progress=lambda rounds: show(rounds / horizon, "Playing"),
        )  # fmt: skip
    regret, out = result.regret("external"), console()
    report = {
        "learner": learner, "adversary": adversary, **game.to_dict(), "seed": seed,
        "tuning": dict(result.learner.tuning), "clipped": dict(result.learner.clipped),
        "loss": result.loss, "expected_loss": result.expected_loss,
        "regret": {"external": {"lower": regret.lower, "upper": regret.upper, "against": "the best fixed action"}},
    }  # fmt: skip
    if as_json:
        out.out(to_json(report))
    else:
        out.print(f"{learner} against {adversary}", style="bold")
        out.print(", ".join(f"{name} {value}" for name, value in game.to_dict().items()) + f", seed {seed}")
        print_tuning(out, result.learner.tuning, result.learner.clipped)
        out.print(f"\nLoss: {result.loss:,.1f}\nExpected loss: {result.expected_loss:,.1f}")
        out.print(f"External regret, to the best fixed action in hindsight: {regret.lower:,.1f}")
    if plot:
        save_figure(arena.plot_game(result), plot, as_json)
