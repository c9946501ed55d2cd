"""Learners as people type them, with no thought of tracing."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.special import softmax

import arena


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.step = game.radius / (game.gradient_norm * math.sqrt(game.horizon))

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.step * feedback.gradient)


class AnyStep(Descent):
    def __init__(self, eta: Annotated[float, arena.Range(0, 10)] = 0.1):
        self.eta = eta

    def update(self, x, feedback):
        self.point -= self.eta * feedback.gradient
        self.point[:] = self.game.project(self.point)


class Lazy(Descent):
    def start(self, game, rng):
        super().start(game, rng)
        self.total = np.zeros_like(self.point)

    def update(self, x, feedback):
        self.total += feedback.gradient
        self.point = self.game.project(-self.step * self.total)


class Momentum(Lazy):
    def __init__(self, beta=0.5):
        self.beta = beta

    def update(self, x, feedback):
        self.total = self.beta * self.total + (1 - self.beta) * feedback.gradient
        self.point = self.game.project(self.point - self.step * self.total)


class Optimistic(Lazy):
    def update(self, x, feedback):
        self.total = self.game.project(self.total - self.step * feedback.gradient)
        self.point = self.game.project(self.total - self.step * feedback.gradient)


class Mutant(Lazy):
    def __init__(self, size=1.0, beta=0.0, hint=0.0, is_lazy=False):
        self.size, self.beta, self.hint, self.is_lazy = size, beta, hint, is_lazy

    def update(self, x, feedback):
        self.total = self.beta * self.total + feedback.gradient
        move = self.size * self.step * (self.total + self.hint * feedback.gradient)
        self.point = self.game.project(-move if self.is_lazy else self.point - move)


class Anytime(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point, self.t = game, np.zeros(game.dim), 0

    def update(self, x, feedback):
        self.t += 1
        step = 2 * self.game.radius / self.game.gradient_norm / np.sqrt(self.t)
        self.point = self.game.project(self.point - step * feedback.gradient)


class CountsAfter(Anytime):
    def update(self, x, feedback):
        step = self.game.radius / self.game.gradient_norm * (self.t + 1) ** -0.75
        self.point = self.game.project(self.point - step * feedback.gradient)
        self.t = self.t + 1


class StronglyConvex(Anytime):
    def update(self, x, feedback):
        self.t += 1
        self.point = self.game.project(self.point - feedback.gradient / (self.game.curvature * self.t))


class AdaGrad(Anytime):
    def start(self, game, rng):
        self.game, self.point, self.squares = game, np.zeros(game.dim), 1e-8

    def update(self, x, feedback):
        self.squares += np.linalg.norm(feedback.gradient) ** 2
        step = np.sqrt(2) * self.game.radius / np.sqrt(self.squares)
        self.point = self.game.project(self.point - step * feedback.gradient)


class Restarts(Anytime):
    def start(self, game, rng):
        super().start(game, rng)
        self.length = 1

    def update(self, x, feedback):
        self.t += 1
        self.point = self.game.project(self.point - feedback.gradient / np.sqrt(self.length))
        if self.t == self.length:
            self.t, self.length, self.point = 0, 2 * self.length, np.zeros_like(self.point)


class ByMax(Descent):
    def update(self, x, feedback):
        z = self.point - self.step * feedback.gradient
        self.point = z / max(1, np.linalg.norm(z) / self.game.radius)


class ByMin(Descent):
    def update(self, x, feedback):
        z = self.point - self.step * feedback.gradient
        self.point = z * min(1.0, self.game.radius / np.sqrt(z @ z))


class ByIf(Descent):
    def update(self, x, feedback):
        self.point -= self.step * feedback.gradient
        norm = np.linalg.norm(self.point)
        if norm > self.game.radius:
            self.point = self.game.radius * self.point / norm


def onto_ball(z, radius):
    if z.dot(z) <= radius**2:
        return z
    return z / np.linalg.norm(z) * radius


class TwiceByHand(Lazy):
    def update(self, x, feedback):
        self.total = onto_ball(self.total - self.step * feedback.gradient, self.game.radius)
        self.point = onto_ball(self.total - self.step * feedback.gradient, self.game.radius)


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.state, self.eta = np.zeros(game.arms), np.sqrt(8 * np.log(game.arms) / game.horizon)

    def policy(self, x):
        weights = np.exp(-self.eta * (self.state - self.state.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.state += feedback.losses


class WithPotential(Hedge):
    def potential(self):
        return np.log(np.exp(-self.eta * self.state).sum()) / self.eta


class Weights(Hedge):
    def start(self, game, rng):
        super().start(game, rng)
        self.state = np.ones(game.arms)

    def policy(self, x):
        return self.state / np.sum(self.state)

    def update(self, x, feedback):
        self.state *= np.exp(-self.eta * feedback.losses)


class Normalised(Weights):
    def start(self, game, rng):
        super().start(game, rng)
        self.state /= game.arms

    def policy(self, x):
        return self.state

    def update(self, x, feedback):
        weights = self.state * np.exp(self.eta * (1 - feedback.losses))
        self.state = weights / weights.sum()


class Stored(Hedge):
    def start(self, game, rng):
        super().start(game, rng)
        self.p = np.full(game.arms, 1 / game.arms)

    def policy(self, x):
        return self.p

    def update(self, x, feedback):
        self.state -= self.eta * (feedback.losses - self.p @ feedback.losses)
        self.p = softmax(self.state)


class Lists(Hedge):
    def start(self, game, rng):
        self.weights_, self.beta = [1.0] * game.arms, math.exp(-math.sqrt(8 * math.log(game.arms) / game.horizon))

    def policy(self, x):
        return [each / sum(self.weights_) for each in self.weights_]

    def update(self, x, feedback):
        for k, loss in enumerate(feedback.losses):
            self.weights_[k] *= self.beta**loss


@dataclass
class Prod(Weights):
    eta: Annotated[float, arena.Range(0, 0.5)] = 0.1

    def start(self, game, rng):
        self.state = np.ones(game.arms)

    def update(self, x, feedback):
        self.state *= 1 - self.eta * feedback.losses


class TunedProd(Weights):
    def update(self, x, feedback):
        self.state *= 1 - min(0.5, self.eta / np.sqrt(8)) * feedback.losses


class Exp3(Hedge):
    feedback = "bandit"

    def start(self, game, rng):
        self.state, self.eta = np.zeros(game.arms), np.sqrt(2 * np.log(game.arms) / (game.arms * game.horizon))

    def policy(self, x):
        self.p = super().policy(x)
        return self.p

    def update(self, x, feedback):
        self.state[feedback.action] += feedback.loss / self.p[feedback.action]


class Auer(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.K, self.w = game.arms, np.ones(game.arms)
        self.gamma = min(1, np.sqrt(self.K * np.log(self.K) / ((np.e - 1) * game.horizon)))

    def policy(self, x):
        return (1 - self.gamma) * self.w / self.w.sum() + self.gamma / self.K

    def update(self, x, feedback):
        a = feedback.action
        self.w[a] *= np.exp(self.gamma * (1 - feedback.loss) / feedback.probabilities[a] / self.K)


class Matching(Hedge):
    def policy(self, x):
        positive = np.maximum(self.state, 0)
        return positive / positive.sum() if positive.sum() > 0 else np.full(len(positive), 1 / len(positive))

    def update(self, x, feedback):
        self.state += feedback.probabilities @ feedback.losses - feedback.losses


class MatchingPlus(Hedge):
    def policy(self, x):
        if self.state.sum() == 0:
            return np.ones(self.state.size) / self.state.size
        return self.state / self.state.sum()

    def update(self, x, feedback):
        self.state = np.clip(self.state + np.dot(self.policy(x), feedback.losses) - feedback.losses, 0, None)


class MatchingByTotals(Hedge):
    def start(self, game, rng):
        self.state, self.paid = np.zeros(game.arms), 0

    def policy(self, x):
        regrets = self.paid - self.state
        positive = np.where(regrets > 0, regrets, 0)
        return positive / positive.sum() if positive.any() else np.eye(len(positive))[0]

    def update(self, x, feedback):
        self.state, self.paid = self.state + feedback.losses, self.paid + feedback.probabilities @ feedback.losses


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
