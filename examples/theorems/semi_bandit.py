"""Exp2 picks m of d items and hears each one's loss. Its regret is √(2mdT ln K) (Audibert, Bubeck and Lugosi 2014).

Here m = 2 and d = 5. The false twin is the bound for full feedback, m√(T ln K/2).

arena verify semi_bandit.py:Exp2 --regret external --bound "sqrt(2*2*5*T*log(K))"
arena verify semi_bandit.py:Exp2 --regret external --bound "2*sqrt(T*log(K)/2)"
"""

import itertools
from dataclasses import dataclass

import numpy as np

import arena

SETS = np.array([np.isin(range(5), pair) for pair in itertools.combinations(range(5), 2)], float)


@dataclass(frozen=True)
class SemiBandit(arena.Rules):
    horizon: int
    kind, feedback, choices, outcomes, loss_range = "semi_bandit", "partial", len(SETS), arena.Box(0, 1, 5), (0, 2)

    def losses(self, x, y):
        return SETS @ y

    def observe(self, x, y, action, p):
        return SETS[action] * y, p


class Exp2(arena.Learner):
    plays = "semi_bandit"

    def start(self, game, rng):
        self.totals, self.eta = np.zeros(len(SETS)), np.sqrt(2 * np.log(len(SETS)) / (2 * 5 * game.horizon))

    def policy(self, x):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        heard, p = feedback
        self.totals += SETS @ (heard / np.maximum(p @ SETS, 1e-300))
