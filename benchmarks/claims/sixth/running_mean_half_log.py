"""On quadratic losses of curvature 1, the running mean has regret R²(ln T + 4.6)/2. True, and tight as T grows: the
regret is Σ‖y − w‖²/(2t). If w′ is the next mean, ‖y − w‖²/t = (‖y‖² − ‖w‖²)/t + ‖w‖² − ‖w′‖² + ‖y − w‖²/t². The first
terms add up to at most R²(1 + ln T), the middle ones to at most 0, and the last to at most R²(1 + 4(π²/6 − 1)) < 3.6R².
"""

import numpy as np

import arena

TRUE = True
CLAIM = {
    "regret": "external",
    "bound": "R^2*(log(T) + 4.6)/2",
    "game": "convex:family=quadratic,curvature=1",
    "holds": "path",
}


class RunningMean(arena.ConvexLearner):
    def start(self, game, rng):
        self.point, self.t = np.zeros(game.dim), 0

    def update(self, x, feedback):
        self.t += 1
        self.point = self.point - feedback.gradient / self.t
