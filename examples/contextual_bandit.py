"""A game of one's own: contextual bandits with loss vectors, against a finite class of policies.

arena check examples/contextual_bandit.py:ContextualBandit
arena play examples/contextual_bandit.py:Exp4 examples/contextual_bandit.py:OneGoodPolicy
arena verify examples/contextual_bandit.py:Exp4 --theorem examples/contextual_bandit.py:EXP4
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

import arena
from proofs_check import lemma


@dataclass(frozen=True)
class ContextualBandit(arena.Rules):
    """The learner sees x, pulls an arm and hears that arm's loss. It is compared with the best of N policies."""

    horizon: int
    arms: Annotated[int, arena.Range(2, 100)] = 3
    policies: Annotated[int, arena.Range(2, 10_000)] = 8
    dim: int = 2

    kind = "contextual"

    @property
    def contexts(self):
        return arena.NormBall(self.dim)

    @property
    def outcomes(self):
        return arena.Box(0, 1, size=self.arms)

    @property
    def choices(self):
        return self.arms

    @property
    def comparators(self):
        return arena.Simplex(self.policies)

    @cached_property
    def matrices(self):
        return np.random.default_rng(0).normal(size=(self.policies, self.arms, self.dim))

    def advice(self, x):
        """The arm that each policy pulls."""
        return (self.matrices @ x).argmax(axis=1)

    def losses(self, x, y):
        return y

    def comparator_losses(self, x, y):
        return y[self.advice(x)]


class Exp4(arena.Learner):
    """Exponential weights over the policies, on importance-weighted losses."""

    plays = "contextual"

    def __init__(self, eta: Annotated[float | None, arena.Range(0, open_low=True)] = None):
        self.eta = eta

    def start(self, game, rng):
        self.game, self.totals = game, np.zeros(game.policies)
        self.step = self.tune("eta", np.sqrt(2 * np.log(game.policies) / (game.arms * game.horizon)))

    def mixture(self):
        weights = np.exp(-self.step * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def policy(self, x):
        return np.bincount(self.game.advice(x), self.mixture(), self.game.arms)

    def update(self, x, feedback):
        agreed = self.game.advice(x) == feedback.action
        self.totals += agreed * feedback.loss / feedback.probabilities[feedback.action]


class OneGoodPolicy(arena.Adversary):
    """Every loss is a fair coin, but the arm of one hidden policy is better by `gap`."""

    plays = "contextual"
    sight = "none"

    def __init__(self, gap: Annotated[float, arena.Range(0, 0.5)] = 0.1):
        self.gap = gap

    def start(self, game, rng):
        self.rng, self.good = rng, rng.integers(game.policies)

    def choose(self, view):
        x = view.game.contexts.sample(self.rng)
        means = 0.5 - self.gap * (np.arange(view.game.arms) == view.game.advice(x)[self.good])
        return x, self.rng.random(len(means)) < means


@lemma("==")
def unbiased(r):
    """Each policy's mean estimate is its loss."""
    return r.mean(lambda after: after.totals - r.learner.totals), r.y[r.game.advice(r.x)]


@lemma("<=")
def second_moment(r):
    """E Σ q_j·ℓ̂_j² ≤ K."""
    return r.mean(lambda after: r.learner.mixture() @ (after.totals - r.learner.totals) ** 2), r.values.K


EXP4 = arena.Theorem(name="exp4", regret="external", bound="log(N)/eta + eta*K*T/2", lemmas=[unbiased, second_moment])
