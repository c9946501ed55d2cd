from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from adversaries._attack import LabelProgram
from adversaries._separator import draw_separator
from adversaries._solving import ConvexProgram, solved
from arena import Adversary, Game, Range, View
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE


class Imitation(ConvexProgram):
    """The W that minimises Σ cross-entropy(p_t, σ(Wx_t)) + (ridge/2)‖W‖², over at most `window` rounds."""

    def __init__(self, classes: int, dim: int, window: int, ridge: float) -> None:
        self._shape, self._window, self._ridge = (classes, dim), window, ridge

    def _build(self) -> Any:
        import cvxpy as cp

        weights, pull = cp.Variable(self._shape), cp.Parameter(self._shape)
        rows = cp.Parameter((self._window, self._shape[1]))
        entropy = cp.sum(cp.log_sum_exp(rows @ weights.T, axis=1)) - cp.sum(cp.multiply(pull, weights))
        return cp.Problem(cp.Minimize(entropy + self._ridge / 2 * cp.sum_squares(weights))), weights, rows, pull

    def fit(self, x: Floats, probabilities: Floats) -> Floats | None:
        """None if the solver's answer is no better than W = 0."""
        problem, weights, rows, pull = self.parts
        rows.value = np.pad(x, ((0, self._window - len(x)), (0, 0)))  # a row of zeros adds only a constant
        pull.value = probabilities.T @ x
        if not solved(problem):
            return None
        found: Floats = weights.value
        scores = x @ found.T
        entropy = np.logaddexp.reduce(scores, axis=1).sum() - (scores * probabilities).sum()
        return found if entropy + self._ridge / 2 * (found**2).sum() <= len(x) * np.log(len(found)) else None


@dataclass(eq=False)
class Inferred(Adversary[Game]):
    """Infers a matrix from the learner's recent distributions, and shows separable examples that it gets wrong.

    It sees only the past, so it works on any learner, a black box included. Every `refit` rounds it fits a
    softmax regression to the last `window` examples and distributions, with a `ridge` penalty. Until the next fit
    it plays in turn the examples of greatest hinge loss for that fit's worst `pairs` of true and rival label,
    as `MaxLoss` finds them. Its `comparator`, fixed before play, gives them all a margin of 1.

    >>> import arena
    >>> result = arena.play("exp4", Inferred(), arena.Game(3, 2, 50, radius=10), seed=0)
    >>> result.regret("surrogate", comparator=result.comparator).lower == result.expected_mistakes
    True
    """

    window: Annotated[int, Range(1, 10_000)] = 20
    refit: Annotated[int, Range(1)] = 3
    pairs: Annotated[int, Range(1)] = 3
    ridge: Annotated[float, POSITIVE] = 0.01

    sight = "past"

    def start(self, game: Game, rng: np.random.Generator) -> None:
        separator = draw_separator(game, rng, lopsided=True)
        self.comparator, self.memory = separator.matrix, self.window
        self._attack = LabelProgram(separator, game.x_norm)
        self._imitation = Imitation(game.classes, game.dim, self.window, self.ridge)
        self.guess = rng.normal(size=(game.classes, game.dim))  # its model of the learner

    def choose(self, view: View[Game]) -> tuple[Floats, int]:
        if view.t % self.refit == 0:
            if view.t:
                recent = slice(-self.window, None)
                fitted = self._imitation.fit(view.past.x[recent] / view.game.x_norm, view.past.probabilities[recent])
                self.guess = self.guess if fitted is None else fitted
            self._examples = self._attack.worst(self.guess, min(self.pairs, self.refit))
        example = self._examples[view.t % self.refit % len(self._examples)]
        return example.x, example.label
