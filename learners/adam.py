import math
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from arena import ArenaError, CompiledLearner, ConvexGame, Gradient, Range, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.games.convex.referees import Domain
from learners._convex import domain_of, first_points


@compiled
class State(NamedTuple):
    points: Floats
    m: Floats
    v: Floats
    roots: Floats  # √v̂
    rounds: Floats
    momenta: Floats  # Σ m̂²/√(t·v̂)
    domain: Domain
    alpha: float
    beta1: float
    beta2: float
    decay: float
    epsilon: float
    keeps_maximum: bool

    def policy(self, x: Floats, p: Floats) -> None:
        p[0] = 1.0

    def update(self, x: Floats, feedback: Gradient) -> None:
        self.rounds[0] += 1
        w, g, t = self.points[0], feedback.gradient, self.rounds[0]
        beta1 = self.beta1 * self.decay ** (t - 1)
        first, second = (1.0, 1.0) if self.keeps_maximum else (1 - self.beta1**t, 1 - self.beta2**t)
        for j in range(len(w)):
            self.m[j] = beta1 * self.m[j] + (1 - beta1) * g[j]
            self.v[j] = self.beta2 * self.v[j] + (1 - self.beta2) * g[j] ** 2
            root = math.sqrt(self.v[j] / second) + self.epsilon
            self.roots[j] = max(self.roots[j], root) if self.keeps_maximum else root
            if self.roots[j] > 0:
                step = self.m[j] / first / (math.sqrt(t) * self.roots[j])
                w[j] -= self.alpha * step
                self.momenta[0] += step * self.m[j] / first
        self.domain.project_weighted(self.roots, w)


@dataclass(eq=False)
class Adam(CompiledLearner[ConvexGame, State]):
    """Adam, as its regret was analysed. Its published bound is false, and its regret can be linear in T.

    Play w, from 0. Update each entry: m ← β₁,t·m + (1 − β₁,t)·g, with β₁,t = β₁·decay^(t−1), and v ← β₂v + (1 − β₂)g².
    Then w ← Π(w − (α/√t)·m̂/(√v̂ + ε)), for m̂ = m/(1 − β₁^t) and v̂ = v/(1 − β₂^t). There is no step where v̂ is 0.

    The paper has no Π, and assumes instead that the points stay within D of each other. Π makes that true. It projects
    onto the domain in the norm weighted by √v̂, as Reddi, Kale and Kumar do. With `project=False` there is none.

    Kingma and Ba, Adam: a method for stochastic optimization, ICLR 2015. Reddi, Kale and Kumar, On the convergence of
    Adam and beyond, ICLR 2018.

    >>> import arena
    >>> result = arena.play(Adam(alpha=0.25), "convex_minimax", ConvexGame(dim=1, horizon=2), record=True)
    >>> abs(result.points[:, 0]).round(9).tolist()  # its first step is α, whatever the gradient
    [0.0, 0.25]
    """

    alpha: Annotated[float | None, POSITIVE] = None
    beta1: Annotated[float, Range(0, 1, open_high=True)] = 0.9
    beta2: Annotated[float, Range(0, 1, open_high=True)] = 0.999
    decay: Annotated[float, Range(0, 1)] = 1.0
    epsilon: Annotated[float, Range(0)] = 0.0
    project: bool = True

    plays = "convex"
    takes_any_domain = True
    final_quantities = ("v_root", "momenta")
    _keeps_maximum: ClassVar[bool] = False

    @property
    def suited_game(self) -> dict[str, Any]:
        return {"constrained": self.project}

    @property
    def v_root(self) -> float:
        """Σ_j √v̂_j."""
        return float(self.state.roots.sum())

    @property
    def momenta(self) -> float:
        """The sum of m̂²/√(t·v̂), over the rounds and the entries."""
        return float(self.state.momenta[0])

    def initial_state(self, game: ConvexGame, rng: np.random.Generator) -> State:
        if game.constrained and not self.project:
            raise ArenaError("without a projection it leaves the domain. Play it with constrained=false in the game.")
        m, v, roots = np.zeros((3, game.dim))
        return State(
            first_points(game), m, v, roots, np.zeros(1), np.zeros(1), domain_of(game, self.project),
            self.tune("alpha", game.radius / 2), self.beta1, self.beta2, self.decay, self.epsilon, self._keeps_maximum,
        )  # fmt: skip


@dataclass(eq=False)
class AMSGrad(Adam):
    """Adam with a step that never grows, which mends its proof.

    It has m̂ = m, and v̂ is the greatest v so far. With a constant β₁, which is decay = 1, the regret on every sequence
    is at most D∞²·√T·Σ_j √v̂_j/(2α(1 − β₁)) + α(1 + β₁)/(2(1 − β₁))·Σ_t Σ_j m²/√(t·v̂), where D∞ is the domain's width.
    The published proof is for a β₁ that decays, and has a gap that Tran and Le found in 2019.

    Reddi, Kale and Kumar, On the convergence of Adam and beyond, ICLR 2018.

    >>> import arena
    >>> arena.play(AMSGrad(beta1=0), "random_moves", ConvexGame(dim=1, horizon=10_000)).regret().upper < 500
    True
    """

    _keeps_maximum: ClassVar[bool] = True
