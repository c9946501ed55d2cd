"""The obstacle, from end to end."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import arena
from arena import ArenaError, Game, Learner, Result
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.base.rates import fit_exponent, interval, resampled_means
from arena.base.sources import versions
from learners import SOBA, Banditron, Gaptron, Softmax
from learners._parts import least_softmax
from proofs_check.experiments.obstacle import probes
from proofs_check.experiments.obstacle.results import Obstacle
from proofs_check.experiments.obstacle.series import Series

_OTHERS: dict[str, tuple[type[Learner], probes.Probe]] = {
    "banditron": (Banditron, probes.banditron),
    "soba": (SOBA, probes.soba),
    "gaptron": (Gaptron, probes.gaptron),
}


def _measure(name: str, alpha: Any, step: str, game: Game, seeds: Sequence[int]) -> dict[str, Floats]:
    """Each of the probe's numbers, for each seed."""
    if name == "softmax":
        eta = game.radius / math.sqrt(2 * game.horizon) if step == "full" else None
        learner: Learner = Softmax(alpha, eta)
        probe: probes.Probe = probes.softmax
    else:
        learner, probe = _OTHERS[name][0](), _OTHERS[name][1]
    switch, rows = game.horizon // 2, []

    def at_the_switch(so_far: Result) -> dict[str, float]:
        if so_far.rounds != switch:
            return {}
        return probe(so_far.learner, game, np.ones(1), 1) | {"before": so_far.expected_mistakes}

    for seed in seeds:
        result = arena.play(learner, "bait_and_switch", game, seed=seed, watch=at_the_switch, every=switch)
        row = {key: column[0] for key, column in result.watched.items()}
        rows.append(row | {"gamma": result.learner.tuning["gamma"], "after": result.expected_mistakes - row["before"]})
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def _series(
    name: str, alpha: float | None, step: str, horizons: Sequence[int], found: Sequence[dict[str, Floats]],
    rng: np.random.Generator,
) -> Series:  # fmt: skip
    def means(key: str) -> tuple[float, ...]:
        return tuple(float(each[key].mean()) for each in found)

    replicates = np.array([resampled_means(each["moment"], rng) for each in found])
    fit = fit_exponent(horizons, means("moment"), replicates)
    return Series(
        name, alpha, step, means("moment"), tuple(map(interval, replicates)), fit.exponent, fit.interval,
        means("held"), means("limit"), means("gamma"), means("after"),
    )  # fmt: skip


def obstacle(
    *,
    alphas: Sequence[float] = (1, 2, 4, 8),
    horizons: Sequence[int] = (2**10, 2**12, 2**14, 2**16, 2**18),
    classes: int = 3,
    radius: float = 2.0,
    seeds: int = 24,
    seed: int = 0,
    progress: Callable[[float, str], object] | None = None,
) -> Obstacle:
    """Measure the second moment of each learner's estimate, in the round in which `bait_and_switch` switches.

    `softmax` plays at each of the `alphas`, with two steps; the Banditron, SOBA and Gaptron play as their theorems
    tune them. Each moment is an exact sum over the K draws, at the state that play has reached.
    """
    alphas = sorted({check_number("alpha", alpha, POSITIVE) for alpha in alphas})
    horizons = sorted({check_whole("A horizon", horizon, 2) for horizon in horizons})
    seeds, seed = check_whole("seeds", seeds, 2, 10**6), check_whole("seed", seed, 0)
    if not alphas or len(horizons) < 2:
        raise ArenaError("Give at least one alpha, and two different horizons.")
    games = [Game(classes, 1, horizon, radius) for horizon in horizons]
    if least_softmax(alphas[-1], games[0]) < 1e-150:
        raise ArenaError(f"At alpha = {alphas[-1]:g} and radius {radius:g} the moments can overflow. Lower either.")

    rng = np.random.default_rng(seed)
    drawn = rng.integers(2**62, size=(len(games), seeds)).tolist()
    settings: list[tuple[str, float | None, str]] = [("softmax", a, s) for s in ("full", "theorem") for a in alphas]
    settings += [(name, None, "theorem") for name in _OTHERS]
    series, checked = [], []
    for done, setting in enumerate(settings):
        if progress:
            progress(done / len(settings), setting[0])
        found = [_measure(*setting, game, own) for game, own in zip(games, drawn, strict=True)]
        series.append(_series(*setting, horizons, found, rng))
        checked += found if setting[0] == "softmax" else []
    bias, error = (float(np.max([each[key] for each in checked])) for key in ("bias", "formula_error"))
    game = games[0]
    return Obstacle(game.classes, game.radius, tuple(horizons), seeds, seed, bias, error, tuple(series), versions())
