"""Exponential weights over arms: Exp3, its IX form and Exp3.G are one algorithm."""

import math
from typing import Any, NamedTuple

import numpy as np

from arena import ArmGame, Observation, compiled
from arena.base.arrays import Floats
from learners._graph import chance_to_see, revealers
from learners._parts import blend, softmax


@compiled
class State(NamedTuple):
    losses: Floats  # L̂
    exploration: Floats
    revealing: Any
    eta: float
    share: float  # of exploration
    bias: float  # IX's γ

    def policy(self, x: Floats, p: Floats) -> None:
        softmax(-self.eta, self.losses, p)
        blend(self.share, self.exploration, p)

    def update(self, x: Floats, feedback: Observation) -> None:
        for k in range(len(self.losses)):
            if not math.isnan(feedback.losses[k]) and (len(self.revealing) or k == feedback.action):
                chance = chance_to_see(k, self.revealing, feedback.probabilities)
                self.losses[k] += feedback.losses[k] / (chance + self.bias)


def state_for(game: ArmGame, feedback: str, eta: float, share: float, exploration: Floats, bias: float) -> State:
    return State(np.zeros(game.arms), exploration, revealers(feedback, game.arms), eta, share, bias)
