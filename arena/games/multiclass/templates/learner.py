"""Play it with: arena play FILE.py:Template margin"""

from typing import Annotated

import numpy as np

import arena


class Template(arena.Learner):
    """Plays the greatest score, explores uniformly, and moves the played row towards or away from x."""

    feedback = "bandit"  # or "full", to be told feedback.label

    # Keyword arguments are parameters: FILE.py:Template:gamma=0.2
    def __init__(self, gamma: Annotated[float, arena.Range(0, 1)] = 0.1) -> None:
        self.gamma = gamma

    def start(self, game: arena.Game, rng: np.random.Generator) -> None:
        """Runs before each game. Reset all state here. To use rng, declare flips_coins = True."""
        self.weights: np.ndarray = np.zeros((game.classes, game.dim))

    def policy(self, x: np.ndarray) -> np.ndarray:
        """Return a distribution over the classes, and change nothing. The engine draws the action."""
        p = np.full(len(self.weights), self.gamma / len(self.weights))
        p[(self.weights @ x).argmax()] += 1 - self.gamma
        return p

    def update(self, x: np.ndarray, feedback: arena.Feedback) -> None:
        """feedback has action, correct, loss and probabilities."""
        score, wanted = self.weights[feedback.action] @ x, 1 if feedback.correct else -1
        if wanted * score < 1:
            self.weights[feedback.action] += wanted * x
