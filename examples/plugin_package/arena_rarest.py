from typing import Annotated

import numpy as np

import arena


class Rarest(arena.Adversary):
    """Labels one fixed example with the class that the learner has played least of late."""

    def __init__(self, window: Annotated[int, arena.Range(1)] = 20):
        self.window = self.memory = window

    def choose(self, view):
        played = np.bincount(view.past.actions, minlength=view.game.classes)
        return view.game.x_norm * np.eye(view.game.dim)[0], played.argmin()
