"""On quadratic losses of curvature 1, descent with the step 1/t pays for a delay d only once: its regret is G²(1 + ln T
+ d)/2. False: the delay multiplies the logarithm, since the learner lags through each run of equal losses.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "G^2*(1 + log(T) + delay)/2",
    "game": "convex:family=quadratic,curvature=1,delay=16",
    "holds": "path",
}
WHERE = {"game": arena.delayed(arena.ConvexGame(dim=1, horizon=2**13, family="quadratic"), 16)}
GAMES = 1


class Descent(arena.ConvexLearner):
    takes_delays = True

    def start(self, game, rng):
        self.game, self.point, self.t = game, np.zeros(game.dim), 0

    def update(self, x, feedback):
        self.t += 1
        self.point = self.game.project(self.point - feedback.gradient / self.t)


class Runs(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.array([(-1.0) ** (view.t // 34)])
