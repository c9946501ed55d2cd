"""Games that users might write, each in the public protocol alone, and a learner for each."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

import arena
import learners


class Signal(NamedTuple):
    action: int
    signal: int


@dataclass(frozen=True)
class PartialMonitoring(arena.Rules):
    """By default, label-efficient prediction: the first action costs 1 and reveals the outcome."""

    horizon: int
    costs: tuple = ((1, 1), (0, 1), (1, 0))
    signals: tuple = ((0, 1), (2, 2), (2, 2))

    kind, feedback = "monitoring", "partial"

    @property
    def outcomes(self):
        return arena.Choice(len(self.costs[0]))

    @property
    def choices(self):
        return len(self.costs)

    def losses(self, x, y):
        return [row[y] for row in self.costs]

    def observe(self, x, y, action, p):
        return Signal(action, self.signals[action][y])


@dataclass(frozen=True)
class Arms(arena.Rules):
    horizon: int
    arms: Annotated[int, arena.Range(2, 6)] = 3

    kind = "plain_arms"

    @property
    def outcomes(self):
        return arena.Box(0, 1, size=self.arms)

    @property
    def choices(self):
        return self.arms

    def losses(self, x, y):
        return y


class Exp3(learners.Exp3):
    plays = "plain_arms"


class Leader(arena.Learner):
    """Follows the leader on the losses that it has heard of."""

    plays = "plain_arms"

    def start(self, game, rng):
        self.totals = np.zeros(game.arms)

    def policy(self, x):
        return np.eye(len(self.totals))[self.totals.argmin()]

    def update(self, x, feedback):
        self.totals += np.nan_to_num(feedback.losses)


class Experts(Arms):
    feedback = "full"


@arena.compiled
class ArmState(NamedTuple):
    arms: int

    def losses(self, x, y, out):
        out[:] = y

    def observe(self, x, y, action, p):
        heard = np.full(self.arms, np.nan)  # made anew in each round, for the engine to free
        heard[action] = y[action]
        return arena.Observation(action, y[action], p, heard)


class CompiledArms(Arms):
    def referee(self, learner, rng):
        return ArmState(self.arms)


class SwitchCounter(arena.Referee):
    def __init__(self):
        self.last = None

    def losses(self, x, y):
        return y + (0 if self.last is None else np.arange(len(y)) != self.last)

    def comparator_losses(self, x, y):
        return y

    def commit(self, x, y, action):
        self.last = action


class Switching(Arms):
    loss_range = (0, 2)

    def referee(self, learner, rng):
        return SwitchCounter()


@arena.compiled
class SwitchState(NamedTuple):
    last: np.ndarray

    def losses(self, x, y, out):
        for k in range(len(y)):
            out[k] = y[k] + self.cost(k)

    def cost(self, k):
        return self.last[0] >= 0 and k != self.last[0]

    def observe(self, x, y, action, p):
        return arena.Observation(action, y[action] + self.cost(action), p, np.zeros(0))

    def comparator_losses(self, x, y, out):
        out += y

    def commit(self, x, y, action):
        self.last[0] = action


class CompiledSwitching(Switching):
    def referee(self, learner, rng):
        return SwitchState(np.array([-1]))


class Queue(arena.Referee):
    def __init__(self, delay):
        self.waiting = [None] * delay

    def losses(self, x, y):
        return y

    def observe(self, x, y, action, p):
        return self.waiting[0]

    def commit(self, x, y, action):
        self.waiting = [*self.waiting[1:], (action, float(y[action]))]


@dataclass(frozen=True)
class Delayed(Arms):
    delay: Annotated[int, arena.Range(1)] = 3

    def referee(self, learner, rng):
        return Queue(self.delay)


class Gradient(arena.Referee):
    def __init__(self, learner):
        self.learner = learner

    def losses(self, x, y):
        return ((self.learner.points - y) ** 2).sum(axis=1)

    def observe(self, x, y, action, p):
        return 2 * (self.learner.points[action] - y)

    def comparator_losses(self, x, y):
        return [*y, y @ y, 1]


@dataclass(frozen=True)
class Quadratic(arena.Rules):
    """The loss of a point w is ‖w − y‖², and the learner hears its gradient."""

    horizon: int

    kind, feedback, loss_range, choices = "quadratic", "gradient", (0, 4), None
    outcomes = comparators = arena.NormBall(2)

    def referee(self, learner, rng):
        return Gradient(learner)

    def best_comparator(self, totals):
        return totals[:2] / max(1, totals[3])

    def comparator_loss(self, totals, w):
        return totals[3] * (w @ w) - 2 * w @ totals[:2] + totals[2]


class Descent(arena.Learner):
    plays = "quadratic"

    def start(self, game, rng):
        self.points, self.t = np.zeros((1, 2)), 0

    def policy(self, x):
        return [1.0]

    def update(self, x, gradient):
        self.t += 1
        self.points = self.points - gradient / (2 * self.t)


EVERY = [PartialMonitoring, Arms, Experts, CompiledArms, Switching, CompiledSwitching, Delayed, Quadratic]
