"""Exponential weights on the corners of a cube keeps the regret 2√(3dT ln N) if a ridge of up to 0.3 is added to the
covariance before it is inverted. False for a large ridge: the estimate shrinks in the directions that are only
explored, so a coordinate that turns bad is hardly noticed while the favourite corner still gains.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2*sqrt(3*d*T*log(N))"}
WHERE = {"game": arena.LinearGame("corners:dim=2", 4096), "parameters": {"ridge": 0.3}}
GAMES = 20


class Exp2(arena.Learner):
    plays = "linear"
    action_sets = ("corners:dim=2", "corners:dim=3")

    def __init__(self, ridge: Annotated[float, arena.Range(0, 0.3)] = 0.001):
        self.ridge = ridge

    def start(self, game, rng):
        self.corners = np.array(game.actions.points)
        N, d = self.corners.shape
        self.eta = np.sqrt(np.log(N) / (3 * d * game.horizon))
        self.gamma, self.L = min(1.0, self.eta * d), np.zeros(N)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return (1 - self.gamma) * w / w.sum() + self.gamma / len(w)

    def update(self, x, feedback):
        A = self.corners
        covariance = (A.T * feedback.probabilities) @ A + self.ridge * np.eye(A.shape[1])
        self.L += feedback.loss * (A @ np.linalg.solve(covariance, A[feedback.action]))


class OneCoordinateTurns(arena.Adversary):
    plays, sight = "linear", "none"

    def choose(self, view):
        return np.array([-0.5, -0.5] if view.t < view.game.horizon / 8 else [0.35, -0.65])
