import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from arena import ArenaError, Learner, LinearGame, Observation
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.games.linear.action_sets import ConvexSet


@dataclass(eq=False)
class Scrible(Learner[LinearGame]):
    """Follows the leader under a self-concordant barrier R, and plays the ends of its Dikin ellipsoid's axes.

    Let x = argmin ηG·x + R(x), and (λ_i, v_i) be the eigenpairs of ∇²R(x). Play y = x ± v_i/√λ_i, each with probability
    1/(2d). Update: G += f̂ = ±d·loss·√λ_i·v_i. It plays on a ball, a polytope, or the paths of a graph, at md² + d³ a
    round for m constraints or edges. That is linear algebra, so it is plain numpy.

    If ηd ≤ ½, the expected regret to each point fixed before play is at most ϑ·ln T/η + ηd²T + 2, where ϑ is 1 on the
    ball and else m. The default η = √(ϑ·ln T/T)/d makes that 2d√(ϑT·ln T) + 2.

    Abernethy, Hazan and Rakhlin, Competing in the dark: an efficient algorithm for bandit linear optimization, COLT
    2008. The constants are for the algorithm as written here, and differ from the paper's.

    >>> import arena
    >>> result = arena.play(Scrible(), "hidden_signs:gap=0.5", arena.LinearGame("ball:dim=2", 1000), seed=0)
    >>> result.regret().upper < 4 * math.sqrt(1000 * math.log(1000)) + 2
    True
    """

    eta: Annotated[float | None, POSITIVE] = None

    plays = "linear"
    action_sets = ("ball:dim=2", "cube:dim=2", "diamonds:count=2")

    def start(self, game: LinearGame, rng: np.random.Generator) -> None:
        if not isinstance(game.actions, ConvexSet):
            raise ArenaError("it plays on a ball, a polytope or paths. On a finite set, try geometric_hedge.")
        self._set, d, horizon = game.actions, game.actions.free_dim, max(2, game.horizon)
        self._eta = self.tune("eta", math.sqrt(self._set.theta * math.log(horizon) / horizon) / d, most=1 / (2 * d))
        self.total, self.centre = np.zeros(d), np.zeros(d)  # G and x, in the set's own coordinates
        self._move()

    def _move(self) -> None:
        """Damped Newton steps from the last centre, which never leave the set."""
        for _ in range(10_000):
            _, gradient, hessian = self._set.barrier(self.centre)
            slope = self._eta * self.total + gradient
            step = np.linalg.solve(hessian, slope)
            if not (decrement := math.sqrt(max(0.0, float(slope @ step)))) > 1e-7:
                break
            self.centre = self.centre - step / (1 + decrement)
        else:
            raise ArenaError("Newton's method did not find its centre. Lower eta.")
        self._curvatures, self._axes = np.linalg.eigh(hessian)
        half = (self._axes / np.sqrt(self._curvatures)).T
        self.points = self._set.origin + (self.centre + np.r_[half, -half]) @ self._set.basis.T

    def policy(self, x: ArrayLike = ()) -> Floats:
        return np.full(2 * len(self.centre), 1 / (2 * len(self.centre)))

    def update(self, x: Floats, feedback: Observation) -> None:
        side, axis = divmod(feedback.action, len(self.centre))
        size = (-1) ** side * len(self.centre) * feedback.loss * math.sqrt(self._curvatures[axis])
        self.total = self.total + size * self._axes[:, axis]
        self._move()
