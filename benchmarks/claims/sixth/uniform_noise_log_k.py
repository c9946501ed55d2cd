"""Following the leader under fresh uniform noise of the width √T has regret √(T ln K) against oblivious adversaries.
False for many experts: the greatest of K uniform numbers leads by only √T/K, so the leader changes often. A logarithm
needs noise with exponential tails.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "sqrt(T*log(K))", "feedback": "full", "oblivious": True}
WHERE = {"game": arena.ArmGame(12, 1024, "full")}
GAMES = 160


class PerturbedLeader(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.rng, self.width, self.L = rng, np.sqrt(game.horizon), np.zeros(game.arms)

    def act(self, x):
        return int(np.argmin(self.L - self.width * self.rng.random(len(self.L))))

    def update(self, x, feedback):
        self.L += feedback.losses


class HalvesThenWinner(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        arms = np.arange(view.game.arms)
        if view.t < view.game.horizon - 24:
            return 1.0 * ((arms + view.t) % 2)
        return 1.0 * (arms > 0)
