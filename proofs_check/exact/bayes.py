"""The least regret that any learner can have against a mixture of i.i.d. instances, by dynamic programming.

The adversary declares that law. A state is the learner's posterior over the instances, and like states are merged.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from arena import Adversary, ArenaError, Box, Choice, Rules, Simplex, play
from arena.base.arrays import Floats, Ints, as_finite
from arena.base.blame import FAULTS, blame
from arena.engine.coins import started
from proofs_check.exact.finite import observed

MOST_STATES, _MOST_OUTCOMES = 6_000_000, 4096
_NEVER, _DIGITS = -600.0, 8  # a log posterior that counts as no chance, and the decimals by which states are merged
_GAMES, _ROUNDS, _SURPRISE = 200, 32, math.log(1e6)


class TooLarge(ArenaError):
    pass


class Law(NamedTuple):
    """Instance i has the prior `weights[i]`, and draws `outcomes[j]` with the chance `chances[i, j]`."""

    weights: Floats
    outcomes: list[Any]
    chances: Floats


class Bayes(NamedTuple):
    """No learner has less expected `regret` at that horizon. If it `is_attained`, one has just that."""

    horizon: int
    regret: float
    is_attained: bool

    def falls_short_of(self, bound: float) -> bool:
        """By more than the error of merging states."""
        return self.regret < bound - 1e-6 * self.horizon


def _pairs(instance: Any, game: Rules) -> list[tuple[float, Any]]:
    """A vector stands for the chances of a finite set of outcomes, or for the means of independent coins."""
    space = game.outcomes
    if not all(np.isscalar(each) for each in instance):
        return [(float(chance), y if isinstance(space, Choice) else tuple(map(float, y))) for chance, y in instance]
    if isinstance(space, Choice):
        return list(zip(as_finite(instance, "An instance", (space.count,)).tolist(), range(space.count), strict=True))
    means = as_finite(instance, "An instance", space.shape)
    if not isinstance(space, Box) or 2 ** len(means) > _MOST_OUTCOMES:
        raise TooLarge(f"a vector of means is for at most {_MOST_OUTCOMES.bit_length() - 1} coins.")
    return [(np.where(y, means, 1 - means).prod(), y) for y in itertools.product((0.0, 1.0), repeat=len(means))]


def law_of(adversary: Adversary, game: Rules) -> Law | None:
    if not callable(declare := getattr(ready := started(adversary, game, owner="adversary"), "law", None)):
        return None
    name = f"{type(ready).__name__}'s law"
    try:
        if (declared := declare(game)) is None:
            return None
        weights, instances = zip(*((float(weight), _pairs(each, game)) for weight, each in declared), strict=True)
    except TooLarge:
        raise
    except FAULTS as error:
        raise blame(f"{name} must give a list of pairs (weight, instance)", error) from error
    outcomes = list(dict.fromkeys(y for each in instances for chance, y in each if chance))
    chances = np.array([[sum(c for c, own in each if own == y) for y in outcomes] for each in instances])
    if min(*weights, chances.min()) < 0 or not np.allclose([sum(weights), *chances.sum(axis=1)], 1, rtol=0, atol=1e-9):
        raise ArenaError(f"In {name}, the weights must be a distribution, and so must each instance.")
    law = Law(np.array(weights), [y if isinstance(y, int) else np.array(y) for y in outcomes], chances)
    if not _is_played(law, adversary, game):
        raise ArenaError(f"{name} is not that of the moves which it plays.")
    return law


def _is_played(law: Law, adversary: Adversary, game: Rules) -> bool:
    """Unless a forecaster beats the law on some games, by so much that a true law loses with a chance of 10⁻⁶.

    The forecasters count outcomes: by themselves, after each outcome, and within each game.
    """
    places, gains, tallies = (
        {np.asarray(y, float).tobytes(): j for j, y in enumerate(law.outcomes)},
        np.zeros(3),
        Counter[Any](),
    )
    for seed in range(max(8, _GAMES * _ROUNDS // max(game.horizon, _ROUNDS))):
        played = play("uniform", adversary, game, seed=seed, record=True).transcript
        posterior, last = law.weights, None
        for y in played.y:  # type: ignore[union-attr]
            if (j := places.get(np.asarray(y, float).tobytes())) is None or not (
                chance := posterior @ law.chances[:, j]
            ):
                return False
            for place, key in enumerate(("all", ("after", last), ("in", seed))):
                gains[place] += math.log((tallies[key, j] + 8 * chance) / (tallies[key] + 8) / chance)
                tallies.update([key, (key, j)])
            posterior, last = posterior * law.chances[:, j] / chance, j
            if gains.max() > _SURPRISE + math.log(len(gains)):
                return False
    return adversary.sight == "none"


def _merged(states: Floats) -> tuple[Floats, Ints]:
    """The distinct rows, and each row's place among them."""
    codes = np.random.default_rng(0).integers(2**62, size=states.shape[1])
    keys = np.rint(states * 10**_DIGITS).astype(np.int64) @ codes
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return states[firsts], places.astype(np.int32)


def _least_loss(law: Law, game: Rules, most: int) -> float:
    referee, x, count = game.python_referee(), np.zeros(0), game.choices or 0
    means = law.chances @ np.array([np.array(referee.losses(x, y), float) for y in law.outcomes])
    signals: dict[Any, Floats] = {}
    for action, (j, y) in itertools.product(range(count), enumerate(law.outcomes)):
        key = action, observed(referee, y, action, count)
        signals[key] = signals.get(key, 0) + law.chances[:, j]
    likelihoods, heard = np.array(list(signals.values())), np.eye(count)[[action for action, _ in signals]]
    kinds, which = _merged(np.log(np.maximum(likelihoods, 1e-300)))
    states, layers = np.log(np.maximum(law.weights, 1e-300))[None], []
    for _ in range(game.horizon):
        if (most := most - len(states) * max(1, kinds.size // 128)) < 0:
            raise TooLarge("the learner's posterior takes too many values.")
        after = (states[:, None] + kinds).reshape(-1, states.shape[1])
        after -= after.max(axis=1, keepdims=True)
        following, places = _merged(np.where(after > _NEVER, after, -1e4))
        posterior = np.exp(states) / np.exp(states).sum(axis=1, keepdims=True)
        layers.append((posterior @ means, posterior @ likelihoods.T, places.reshape(len(states), -1)))
        states = following
    values = np.zeros(len(states))
    for losses, chances, places in reversed(layers):
        values = (losses + (chances * values[places[:, which]]) @ heard).min(axis=1)
    return float(values[0])


def _best_in_hindsight(law: Law, totals: Floats, horizon: int, most: int) -> float:
    """The mean of the least total. A state is how far each comparator is behind the leader."""
    states, masses, least = np.zeros((1, totals.shape[1])), law.weights[None], 0.0
    for _ in range(horizon):
        if (most := most - len(states) * len(totals) // 2) < 0:
            raise TooLarge("the comparators' totals take too many values.")
        after = (states[:, None] + totals).reshape(-1, states.shape[1])
        moved, rises = (masses[:, None] * law.chances.T).reshape(len(after), -1), after.min(axis=1, keepdims=True)
        states, places = _merged(after - rises)
        least += float((moved * rises).sum())
        masses = np.array([np.bincount(places, each) for each in moved.T], float).T
        states, masses = (each[masses.sum(axis=1) > 1e-18] for each in (states, masses))
    return least


def bayes(adversary: Adversary, game: Rules, regret: str = "external", most: int = MOST_STATES) -> Bayes | None:
    """It is None unless the adversary declares its law, and the game has fixed actions, no contexts and no memory.

    Where the best comparator in hindsight is out of reach, each instance's best takes its place, which lowers the
    regret.
    """
    is_plain = game.choices and not game.contexts.shape[0] and regret in ("external", "pseudo")
    referee = game.python_referee()
    if not is_plain or referee._has_memory or referee._follows_learner or not (law := law_of(adversary, game)):
        return None
    loss = _least_loss(law, game, most)
    totals = np.array([np.array(referee.comparator_losses(np.zeros(0), y), float) for y in law.outcomes])
    if (
        regret == "external"
        and isinstance(game.comparators, Simplex)
        and type(game).comparator_loss is Rules.comparator_loss
    ):
        try:
            return Bayes(game.horizon, loss - _best_in_hindsight(law, totals, game.horizon, most), True)
        except TooLarge:
            pass
    bests = [game.comparator_loss(each, game.best_comparator(each)) for each in game.horizon * law.chances @ totals]
    return Bayes(game.horizon, loss - float(law.weights @ bests), regret == "pseudo")
