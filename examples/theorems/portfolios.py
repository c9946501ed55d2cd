"""Online Newton Step has a regret of 5(1 + GD)·n ln T on portfolios (Hazan, Agarwal and Kale 2007, Theorem 2).

The false twin is the bound of Cover's universal portfolio, (n − 1)·ln(T + 1).

arena verify portfolios.py:NewtonStep --game convex:family=portfolio --regret external --bound "5*(1 + G*D)*n*log(T)"
arena verify portfolios.py:NewtonStep --game convex:family=portfolio --regret external --bound "(n - 1)*log(T + 1)"
"""

import numpy as np

import arena


class NewtonStep(arena.ConvexLearner):
    def start(self, game, rng):
        self.gamma = min(1 / (4 * game.symbols["G"] * game.symbols["D"]), 1) / 2
        self.point = np.full(game.dim, 1 / game.dim)
        self.A = np.eye(game.dim) / (self.gamma * game.symbols["D"]) ** 2

    def update(self, x, feedback):
        self.A += np.outer(feedback.gradient, feedback.gradient)
        self.point = nearest(self.A, self.A @ self.point - feedback.gradient / self.gamma, self.point)


def nearest(A, b, w):
    """The least of w·Aw/2 − b·w on the simplex, by an active set that starts from that of w."""
    free = w > 0
    while True:
        inverse = np.linalg.inv(A * np.outer(free, free) + np.diag(1.0 - free)) * np.outer(free, free)
        price = ((inverse @ b).sum() - 1) / inverse.sum()
        goal = inverse @ (b - price)
        if goal.min() < 0:  # walk towards it, as far as the first entry that reaches 0
            shares = np.where(goal < 0, w / np.maximum(w - goal, 1e-300), np.inf)
            w, free[shares.argmin()] = w + shares.min() * (goal - w), False
        elif (pulls := (b - price - A @ goal) * (1.0 - free)).max() > 1e-9 * np.abs(b).max():
            w, free[pulls.argmax()] = goal, True
        else:
            return goal
