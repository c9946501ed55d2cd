"""One game, drawn."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arena.base.arrays import Floats
from arena.base.errors import ArenaError, unknown
from arena.base.figures import STYLES, as_text, dress
from arena.core.losses import Loss, as_loss
from arena.core.players import Adversary, Learner
from arena.core.view import Transcript
from arena.games.multiclass.examples import Examples
from arena.games.multiclass.result import Result, certified_regret
from arena.games.result import VectorResult, best_action
from arena.plugins.registry import name_of

_POINTS, _COLUMNS = 20, 300


def _regret_after(
    result: Result, played: Transcript, rounds: int, kind: str, loss: Loss, ball: str
) -> tuple[float, float]:
    """Against the best in hindsight for the first rounds alone."""
    labels = played.labels[:rounds]
    so_far = result if rounds == result.rounds else dataclasses.replace(
        result,
        rounds=rounds,
        expected_loss=float((1 - played.probabilities[np.arange(rounds), labels]).sum()),
        _examples=Examples(played.x[:rounds], labels, result.game.classes),
    )  # fmt: skip
    bracket = certified_regret(so_far, kind, loss, ball)
    return bracket.lower, bracket.upper


def _draw_distribution(axes: Axes, below: Axes, played: Transcript, paid: Floats | None) -> None:
    """`paid` is each round's loss, in a game of loss vectors."""
    rounds, classes = played.probabilities.shape
    edges = np.unique(np.linspace(0, rounds, _COLUMNS + 1).astype(int))

    def by_stretch(values: Floats) -> Floats:
        return np.add.reduceat(values, edges[:-1], axis=0).T / np.diff(edges)

    mesh = axes.pcolormesh(
        edges,
        np.arange(classes + 1) - 0.5,
        by_stretch(played.probabilities),
        cmap="Blues",
        vmin=0,
        vmax=1,
        rasterized=True,
    )
    title = "The learner's distribution, as the adversary saw it"
    name = "class" if paid is None else "action"
    if rounds <= _COLUMNS and paid is not None:
        dress(axes, title, "", name)
    elif rounds <= _COLUMNS:
        axes.plot(np.arange(rounds) + 0.5, played.labels, ".", color=STYLES[0][0], markersize=3)
        dress(axes, title + "; dots are the labels", "", name)
    else:
        dress(axes, f"{title} (means of about {rounds / _COLUMNS:,.0f} rounds)", "", name)
    axes.grid(False)
    axes.yaxis.set_major_locator(MaxNLocator(10, integer=True))
    axes.figure.colorbar(mesh, ax=axes, pad=0.01, aspect=10).ax.tick_params(labelsize=7)
    if paid is not None:
        below.stairs(by_stretch(paid), edges, baseline=None, color="black")
        dress(below, "Its loss a round", "round $t$", "loss")
        return
    below.stairs(
        by_stretch(played.probabilities[np.arange(rounds), played.labels]), edges, baseline=None, color="black"
    )
    below.set_ylim(-0.03, 1.03)
    dress(below, "Its probability of the true label", "round $t$", "$p_t(y_t)$")


def plot_game(
    result: Result,
    regret: Sequence[str] | str = ("zero_one", "surrogate"),
    *,
    loss: Loss | str = "hinge",
    ball: str = "frobenius",
) -> Figure:
    """A recorded game's regret over time, and the distributions that the learner played.

    Each point is the certified bracket of the regret of the rounds up to there. With no `regret`, it draws mistakes.
    A game of loss vectors has only the one regret.
    """
    played, kinds, loss = result.transcript, [regret] if isinstance(regret, str) else regret, as_loss(loss)
    if not played:
        raise ArenaError("Only a recorded game can be drawn. Play it with record=True.")
    figure = Figure(figsize=(7.5, 6.2), layout="constrained")
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=(2, 1.3, 1))
    stops = np.unique(np.linspace(0, result.rounds, _POINTS + 1).astype(int))
    title = as_text(
        f"{name_of(Learner, result.learner)} against {name_of(Adversary, result.adversary)}, seed {result.seed}"
    )
    if isinstance(result, VectorResult):
        vectors, points = played.losses, result.points
        paid = vectors[np.arange(result.rounds), played.actions] if points is None else (vectors * points).sum(axis=1)
        totals = vectors.cumsum(axis=0)[stops[1:] - 1]
        regrets = paid.cumsum()[stops[1:] - 1] - [total @ best_action(result.game, total) for total in totals]
        top.plot(stops, [0, *regrets], color=STYLES[0][0], marker=STYLES[0][1], markersize=3)
        dress(top, title, "", "realised external regret so far")
        _draw_distribution(middle, bottom, played, paid)
        return figure
    for kind, (colour, marker) in zip(kinds, STYLES, strict=False):
        if kind not in ("zero_one", "surrogate"):
            raise unknown("regret to draw over time", kind, ("zero_one", "surrogate"))
        ends = np.array([(0, 0), *(_regret_after(result, played, int(t), kind, loss, ball) for t in stops[1:])])
        name = "zero-one" if kind == "zero_one" else f"surrogate ({loss})"
        top.plot(
            stops, ends[:, 0], color=colour, marker=marker, markersize=3, label=f"{name}: at least, shaded to at most"
        )
        top.fill_between(stops, ends[:, 0], ends[:, 1], color=colour, alpha=0.2, linewidth=0)
    if kinds:
        top.legend(fontsize=7.5, frameon=False)
    else:
        errors = 1 - played.probabilities[np.arange(result.rounds), played.labels]
        top.plot(stops, np.append(0, errors.cumsum())[stops], color=STYLES[0][0])
    dress(top, title, "", "regret so far" if kinds else "expected mistakes")
    _draw_distribution(middle, bottom, played, None)
    return figure
