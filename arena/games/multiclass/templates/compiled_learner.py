"""Play it with: arena play FILE.py:Template margin -T 1000000"""

from typing import Annotated, NamedTuple

import numpy as np

import arena


@arena.compiled
class State(NamedTuple):
    """Arrays, numbers and the rng. A number that changes must be an array of one. numba compiles the methods."""

    weights: np.ndarray  # a field of this name is offered as the learner's matrix
    gamma: float

    def policy(self, x: np.ndarray, p: np.ndarray) -> None:
        """Fill p, which starts as zeros, with a distribution over the classes. Change nothing else."""
        p += self.gamma / len(p)
        p[(self.weights @ x).argmax()] += 1 - self.gamma

    def update(self, x: np.ndarray, feedback: arena.Feedback) -> None:
        """feedback has action, correct, loss and probabilities."""
        row, wanted = self.weights[feedback.action], 1 if feedback.correct else -1
        if wanted * (row @ x) < 1:
            row += wanted * x


class Template(arena.CompiledLearner):
    """Plays the greatest score, explores uniformly, and moves the played row towards or away from x."""

    feedback = "bandit"  # or "full", to be told feedback.label

    def __init__(self, gamma: Annotated[float, arena.Range(0, 1)] = 0.1) -> None:
        self.gamma = gamma

    def initial_state(self, game: arena.Game, rng: np.random.Generator) -> State:
        """Plain Python, run before each game."""
        return State(np.zeros((game.classes, game.dim)), self.gamma)
