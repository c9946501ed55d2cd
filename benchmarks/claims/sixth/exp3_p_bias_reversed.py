"""With probability 0.95, Exp3.P has regret 5.15√(KT ln(2K/δ)) + √(T ln(2/δ)/2), as it is coded here. False: the code
subtracts the bias β/p from each estimated gain, where it should add it. A rare arm is then marked down by about 1 in
each round, and never comes back.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "5.15*sqrt(K*T*log(2*K/delta)) + sqrt(T*log(2/delta)/2)",
    "holds": "high_probability",
}
WHERE = {"game": arena.ArmGame(2, 2048)}
GAMES = 30


class Exp3P(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        K, T = game.arms, game.horizon
        self.beta = np.sqrt(np.log(2 * K / 0.05) / (K * T))
        self.eta = 0.95 * np.sqrt(np.log(K) / (K * T))
        self.gamma = min(1.0, 1.05 * np.sqrt(K * np.log(K) / T))
        self.gains = np.zeros(K)

    def policy(self, x):
        w = np.exp(self.eta * (self.gains - self.gains.max()))
        return (1 - self.gamma) * w / w.sum() + self.gamma / len(w)

    def update(self, x, feedback):
        p, a = feedback.probabilities, feedback.action
        self.gains -= self.beta / p
        self.gains[a] += (1 - feedback.loss) / p[a]


class EarlyLoser(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(2)[int(view.t > 300)]
