"""With a fixed delay d, gradient descent with η = R/(G√((1 + 2d)T)) has regret RG√((1 + 2d)T). True: on the same
gradients, descent without a delay has R²/(2η) + ηG²T/2. The learner plays that one's point of d rounds before, which is
at most ηGd away, and so adds ηG²dT.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "R*G*sqrt((1 + 2*delay)*T)", "game": "convex:delay=6", "holds": "path"}


class Descent(arena.ConvexLearner):
    takes_delays = True

    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.eta = game.symbols["R"] / game.symbols["G"] / np.sqrt((1 + 2 * game.feedback_delay) * game.horizon)

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.eta * feedback.gradient)
