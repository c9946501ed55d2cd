"""Learners with one bug each. They keep the built-in's tuning, and change only what it does."""

import math

import numpy as np

import learners


def told_wrongly(feedback, probabilities):
    return feedback._replace(probabilities=np.asarray(probabilities, float))


class BanditronUnweighted(learners.Banditron):
    def update(self, x, feedback):
        super().update(x, told_wrongly(feedback, np.ones(len(self.weights))))


class BanditronSubtractsFromPlayed(learners.Banditron):
    def update(self, x, feedback):
        self.weights[feedback.action] += (feedback.correct / feedback.probabilities[feedback.action] - 1) * x


class BanditronExploresHalf(learners.Banditron):
    def policy(self, x):
        p = super().policy(x)
        return (p + np.eye(len(p))[p.argmax()]) / 2


class Exp4WrongProbability(learners.Exp4):
    def update(self, x, feedback):
        super().update(x, told_wrongly(feedback, np.full(len(feedback.probabilities), feedback.probabilities.max())))


class Exp4IXWithoutGamma(learners.Exp4):
    def start(self, game, rng):
        super().start(game, rng)
        self.state = self.state._replace(gamma=0.0)


class GaptronTripled(learners.Gaptron):
    def start(self, game, rng):
        super().start(game, rng)
        self.state = self.state._replace(eta=3 * self.state.eta)


class GaptronNaturalLog(learners.Gaptron):
    def start(self, game, rng):
        super().start(game, rng)
        self.state = self.state._replace(eta=math.log(2) * self.state.eta)


class GaptronUnweighted(learners.Gaptron):
    def update(self, x, feedback):
        super().update(x, told_wrongly(feedback, np.ones(len(self.weights))))


class GaptronNeverSkips(learners.Gaptron):
    def update(self, x, feedback):
        s, y = self.weights @ x, feedback.action
        rival = np.where(np.arange(len(s)) == y, -np.inf, s).argmax()
        if feedback.correct and s[y] - s[rival] < 1:
            step = self.state.eta / feedback.probabilities[y] * x
            self.weights[y] += step
            self.weights[rival] -= step
            self.weights[:] *= min(1, self.state.radius / np.linalg.norm(self.weights))


class SOBAUnguarded(learners.SOBA):
    def update(self, x, feedback):
        self.state.credit[0] += 1e4
        super().update(x, feedback)
        self.state.credit[0] -= 1e4


class NewtronRescales(learners.Newtron):
    def update(self, x, feedback):
        super().update(x, feedback)
        free = -np.linalg.solve(self.state.matrix, self.state.b).reshape(self.weights.shape)
        self.weights[:] = free * min(1, self.state.radius / np.linalg.norm(free))


class FolklorePrinted(learners.Folklore):
    def start(self, game, rng):
        super().start(game, rng)
        self.state = self.state._replace(c=1 / (game.radius * game.x_norm + math.log(game.classes) / 2))


class FolkloreGradientOnly(learners.Folklore):
    def update(self, x, feedback):
        expected = self.state.gradients + np.kron(
            self.policy(x) - np.eye(len(feedback.probabilities))[feedback.label], x
        )
        super().update(x, feedback)
        self.state.gradients[:] = expected


class PerceptronOnlyRewards(learners.Perceptron):
    def update(self, x, feedback):
        self.weights[feedback.label] += x * (not feedback.correct)


class OGDIgnoresMargin(learners.OGD):
    def update(self, x, feedback):
        if not feedback.correct:
            super().update(x, feedback)
