"""The learners of the stored certificates."""

import math

import numpy as np

import arena


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.step = game.radius / (game.gradient_norm * math.sqrt(game.horizon))

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.step * feedback.gradient)


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.state, self.eta = np.zeros(game.arms), np.sqrt(8 * np.log(game.arms) / game.horizon)

    def policy(self, x):
        weights = np.exp(-self.eta * (self.state - self.state.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.state += feedback.losses


class Perceptron(arena.Learner):
    feedback = "full"

    def start(self, game, rng):
        self.W = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.W))[np.argmax(self.W @ x)]

    def update(self, x, feedback):
        if feedback.label != feedback.action:
            self.W[feedback.label] += x / 2
            self.W[feedback.action] -= x / 2
