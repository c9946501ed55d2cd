import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from adversaries._parts import deal, flip, random_below
from arena import ArenaError, CompiledAdversary, CompiledView, Game, Range, compiled
from arena.base.arrays import Floats, Ints

CLASSES, TOPICAL, COMMON = 9, 120, 280
FEWEST, MOST, CLEARED, ADDED = 20, 40, 5, 20


@compiled
class State(NamedTuple):
    prototypes: Ints  # row k begins with the sizes[k] words of class k
    sizes: Ints
    common: Ints
    value: float
    rate: float
    rng: np.random.Generator

    def choose(self, view: CompiledView, x: Floats) -> int:
        label = random_below(self.rng, CLASSES)
        words = self.prototypes[label, : self.sizes[label]]
        for place in range(CLEARED):
            deal(self.rng, place, words)
        for word in words[CLEARED:]:
            x[word] = self.value
        for place in range(ADDED):
            deal(self.rng, place, self.common)
            x[self.common[place]] = self.value
        return flip(self.rng.random(), self.rate, CLASSES, label)


@dataclass(eq=False)
class SynSep(CompiledAdversary[Game, State]):
    """The Banditron paper's separable stream of synthetic documents: 9 classes, 400 words.

    Each class has a prototype of 20 to 40 of the first 120 words. An example takes a uniform class's prototype,
    clears 5 of its words, and adds 20 of the last 280. So it has at most 55 words. Each counts 1 if the game's
    x_norm is at least √55 ≈ 7.42, and otherwise x_norm/√55.

    After Kakade, Shalev-Shwartz and Tewari, ICML 2008; the details follow public reimplementations.

    >>> import arena
    >>> x = arena.play("banditron", SynSep(), arena.Game(9, 400, 10, x_norm=8), record=True).transcript.x
    >>> x[:, 120:].sum(axis=1).tolist() == [20] * 10
    True
    """

    sight = "none"
    shape = CLASSES, TOPICAL + COMMON

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        if (game.classes, game.dim) != self.shape:
            raise ArenaError(f"it needs a game of {CLASSES} classes and dim {TOPICAL + COMMON}.")
        prototypes = np.array([rng.permutation(TOPICAL) for _ in range(CLASSES)])
        sizes = rng.integers(FEWEST, MOST + 1, size=CLASSES)
        value = min(1.0, game.x_norm / math.sqrt(MOST - CLEARED + ADDED))
        return State(prototypes, sizes, np.arange(TOPICAL, TOPICAL + COMMON), value, 0.0, rng)


@dataclass(eq=False)
class SynNonSep(SynSep):
    """The Banditron paper's noisy stream: syn_sep, with 5% of the labels changed to another class."""

    rate: Annotated[float, Range(0, 1)] = 0.05

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        return super().initial_state(game, rng)._replace(rate=self.rate)
