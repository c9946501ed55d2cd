from dataclasses import dataclass

import numpy as np

from adversaries._attack import LabelProgram
from adversaries._separator import draw_separator
from arena import Adversary, Game, View
from arena.base.arrays import Floats


@dataclass(eq=False)
class MaxLoss(Adversary[Game]):
    """Shows the example of greatest hinge loss for the learner's matrix, among those its own matrix separates.

    It fixes its `comparator` before play, and shows only examples to which that gives a margin of 1, so every
    mistake is regret. There is one cone program for each pair of true and rival label. The example is the worst
    for this round, not for the game: it also teaches the learner the most.

    >>> import arena
    >>> result = arena.play("banditron:gamma=0.05", MaxLoss(), arena.Game(3, 5, 50, radius=10), seed=0)
    >>> result.regret("surrogate", comparator=result.comparator).lower == result.expected_mistakes
    True
    """

    sight = "weights"
    memory = 0

    def start(self, game: Game, rng: np.random.Generator) -> None:
        separator = draw_separator(game, rng, lopsided=True)
        self.comparator, self._attack = separator.matrix, LabelProgram(separator, game.x_norm)

    def choose(self, view: View[Game]) -> tuple[Floats, int]:
        (example,) = self._attack.worst(view.weights, 1)
        return example.x, example.label
