import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import CompiledLearner, Feedback, Game, Range, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.jit.kernels import add, argmax, dot, greedy, score
from learners._curvature import Curvature, diagonal_curvature, difference, full_curvature
from learners._parts import importance, mix_with_uniform


@compiled
class State(NamedTuple):
    weights: Floats
    curvature: Curvature
    theta: Floats
    credit: Floats  # S
    scores: Floats  # scratch, like the next two
    z: Floats
    solved: Floats
    gamma: float

    def policy(self, x: Floats, p: Floats) -> None:
        mix_with_uniform(greedy(self.weights, x), self.gamma, p)

    def update(self, x: Floats, feedback: Feedback) -> None:
        if not feedback.correct:
            return
        s, y, weight = self.scores, feedback.action, importance(feedback)
        score(self.weights, x, s)
        rival = argmax(s, y)
        margin = s[y] - s[rival]
        difference(math.sqrt(weight), rival, y, x, self.z)
        self.curvature.solve(self.z, self.solved)
        mu = weight * margin * (margin - 2) / (1 + dot(self.z, self.solved))
        if self.credit[0] + mu >= 0:
            self.credit[0] += mu
            self.curvature.absorb(self.z, self.solved)
            add(-math.sqrt(weight), self.z, self.theta)
            self.curvature.solve(self.theta, self.weights.reshape(len(self.theta)))


@dataclass(eq=False)
class SOBA(CompiledLearner[Game, State]):
    """The second-order Banditron: √(T ln T) against losses between the hinge and its square, at (Kn)² a round.

    With W = A⁻¹θ, play ỹ ~ p = (1 − γ)e_ŷ + γu. Only if that is right: let g = (e_ȳ − e_y)⊗x/p_y, z = √p_y·g and
    μ = (⟨W, z⟩² + 2⟨W, g⟩)/(1 + zᵀA⁻¹z). If S + μ ≥ 0, then S += μ, A += zzᵀ and θ −= g. At first A = aI.

    Let ℓ_η(m) = (1 − m)(1 − ηm/(2 − η)) up to margin 1, and Λ = ln(1 + 2X²T/(aKn)). For each U fixed before play,
    and each 0 < η ≤ min(1, 2/(1 + 2X·max‖U_k‖)): E M ≤ L_η(U) + aη‖U‖²/(2 − η) + K²nΛ/(γη(2 − η)) + γT. The
    defaults are a = X² and γ = K√(nΛ/T). The bound is void at η = 0, the plain hinge.

    `diagonal=True` keeps only A's diagonal, at Kn a round. The theorem does not cover that.

    Beygelzimer, Orabona and Zhang, Efficient online bandit multiclass learning with Õ(√T) regret, ICML 2017.
    The constants are for the algorithm as written here, and may differ from the paper's.

    >>> import arena, adversaries
    >>> rows = adversaries.Replay([[1, 0], [0, 1]], [1, 2])
    >>> result = arena.play(SOBA(), rows, arena.Game(3, 2, 100_000), seed=0)
    >>> round(result.learner.tuning["gamma"], 3), round(result.expected_mistakes / 100_000, 2)
    (0.043, 0.03)
    """

    a: Annotated[float | None, POSITIVE] = None
    gamma: Annotated[float | None, Range(0, 1, open_low=True)] = None
    diagonal: bool = False

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        k, size = game.classes, game.classes * game.dim
        a = self.tune("a", game.x_norm**2)
        log_det = math.log1p(2 * game.x_norm**2 * game.horizon / (a * size))
        gamma = self.tune("gamma", k * math.sqrt(game.dim * log_det / game.horizon))
        mend = "Use its diagonal form, soba:diagonal=true."
        curvature = diagonal_curvature(a, size) if self.diagonal else full_curvature(a, size, mend)
        theta, z, solved = np.zeros((3, size))
        return State(np.zeros((k, game.dim)), curvature, theta, np.zeros(1), np.zeros(k), z, solved, gamma)
