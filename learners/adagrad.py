import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import CompiledLearner, ConvexGame, Gradient, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.games.convex.referees import Domain
from arena.jit.kernels import dot
from learners._convex import domain_of, first_points


@compiled
class State(NamedTuple):
    points: Floats
    squares: Floats
    roots: Floats  # h
    domain: Domain
    eta: float
    diagonal: bool

    def policy(self, x: Floats, p: Floats) -> None:
        p[0] = 1.0

    def update(self, x: Floats, feedback: Gradient) -> None:
        w, g = self.points[0], feedback.gradient
        whole = dot(g, g)
        for j in range(len(w)):
            self.squares[j] += g[j] ** 2 if self.diagonal else whole
            self.roots[j] = math.sqrt(self.squares[j])
            if self.roots[j] > 0:
                w[j] -= self.eta * g[j] / self.roots[j]
        self.domain.project_weighted(self.roots, w)


@dataclass(eq=False)
class AdaGrad(CompiledLearner[ConvexGame, State]):
    """Gradient descent whose step shrinks with the gradients so far, so that it needs neither T nor G.

    Play w, from 0. Update: h = √(Σ‖g_s‖²) over the rounds up to this one, and w ← Π(w − ηg/h). There is no step while h
    is 0. If it is `diagonal`, each entry has an h of its own, and Π is in the norm that those weight.

    On every sequence the regret is at most (D²/(2η) + η)·√V, for V = Σ‖g_t‖². The default η = D/√2 makes that D√(2V).
    For the diagonal form, read the domain's width along an axis for D, and Σ_j √(Σ_t g_tj²) for √V.

    Duchi, Hazan and Singer, Adaptive subgradient methods for online learning and stochastic optimization, JMLR 2011.

    >>> import arena
    >>> result = arena.play(AdaGrad(), "random_moves", ConvexGame(dim=2, horizon=400))
    >>> result.regret().upper <= 2 * math.sqrt(2 * result.quantities()["V"])
    True
    """

    eta: Annotated[float | None, POSITIVE] = None
    diagonal: bool = False

    plays = "convex"
    takes_any_domain = True
    takes_delays = True

    def initial_state(self, game: ConvexGame, rng: np.random.Generator) -> State:
        eta, n = self.tune("eta", game.symbols["D_inf" if self.diagonal else "D"] / math.sqrt(2)), game.dim
        return State(first_points(game), np.zeros(n), np.zeros(n), domain_of(game), eta, self.diagonal)
