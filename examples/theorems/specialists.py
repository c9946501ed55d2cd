"""Against each expert, over the rounds in which it is awake, the regret is ln K/η + ηT/8 (Freund et al. 1997).

A sleeping expert is charged the learner's own loss, in the game as in the update. The false twin is the same bound for
a Hedge that charges it nothing.

arena verify specialists.py:Specialists --regret external --holds path --bound "sqrt(T*log(K)/2)"
arena verify specialists.py:Forgetful --regret external --holds path --bound "sqrt(T*log(K)/2)"
"""

from dataclasses import dataclass

import numpy as np

import arena


@dataclass(frozen=True)
class Sleeping(arena.Rules):
    horizon: int
    kind, feedback, choices, contexts, outcomes = "sleeping", "full", 3, arena.Box(0, 1, 3), arena.Box(0, 1, 3)

    def allowed(self, x):
        return x >= min(0.5, x.max())

    def losses(self, x, y):
        return y

    def comparator_charge(self, x, y, action, p):
        return np.where(self.allowed(x), y, p @ y)


class Specialists(arena.Learner):
    plays, feedback = "sleeping", "full"

    def start(self, game, rng):
        self.game, self.totals = game, np.zeros(game.choices)
        self.eta = np.sqrt(8 * np.log(game.choices) / game.horizon)

    def policy(self, x):
        totals = np.where(self.game.allowed(x), self.totals, np.inf)
        weights = np.exp(-self.eta * (totals - totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.totals += np.where(self.game.allowed(x), feedback.losses, feedback.probabilities @ feedback.losses)


class Forgetful(Specialists):
    def update(self, x, feedback):
        self.totals += self.game.allowed(x) * feedback.losses
