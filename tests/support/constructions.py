"""Lower-bound constructions as people type them, and their flawed twins."""

import numpy as np

import arena


class FairCoins(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.arms = rng, game.arms

    def choose(self, view):
        return 1.0 * (self.rng.random(self.arms) < 0.5)


class Sticky(FairCoins):
    """Each coin is fair, but mostly repeats the last."""

    def start(self, game, rng):
        super().start(game, rng)
        self.last = 1.0 * (rng.random(self.arms) < 0.5)

    def choose(self, view):
        self.last = np.where(self.rng.random(self.arms) < 0.2, 1 - self.last, self.last)
        return self.last


class Mirrored(FairCoins):
    """Each third round is the opposite of the one that came two rounds before it."""

    def start(self, game, rng):
        super().start(game, rng)
        self.kept = np.zeros(self.arms)

    def choose(self, view):
        y = 1 - self.kept if view.t % 3 == 2 else super().choose(view)
        self.kept = y if view.t % 3 == 0 else self.kept
        return y


class Alternating(FairCoins):
    def choose(self, view):
        return 1.0 * (np.arange(self.arms) != view.t % 2)


class HiddenArm(FairCoins):
    def start(self, game, rng):
        super().start(game, rng)
        self.gap = np.sqrt(game.arms / game.horizon) / 4
        self.means = 0.5 - self.gap * np.eye(game.arms)[self.best(rng)]

    def best(self, rng):
        return rng.integers(self.arms)

    def choose(self, view):
        return 1.0 * (self.rng.random(self.arms) < self.means)


class AlwaysLast(HiddenArm):
    def best(self, rng):
        return self.arms - 1


class Declared(HiddenArm):
    def law(self, game):
        return [(1 / game.arms, 0.5 - self.gap * each) for each in np.eye(game.arms)]


class Misdeclared(AlwaysLast, Declared):
    pass


class Grid(FairCoins):
    """Two Bernoulli arms, whose means are drawn from a grid."""

    LEVELS = 0.13, 0.41, 0.62, 0.87

    def start(self, game, rng):
        self.rng, self.means = rng, rng.choice(self.LEVELS, 2)

    def choose(self, view):
        return 1.0 * (self.rng.random(2) < self.means)

    def law(self, game):
        return [(1 / 16, [a, b]) for a in self.LEVELS for b in self.LEVELS]
