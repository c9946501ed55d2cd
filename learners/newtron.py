import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import CompiledLearner, Feedback, Game, LogLoss, Range, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.jit.decorator import apart
from arena.jit.kernels import add, copy, dot, scale
from learners._ball import Lanczos
from learners._curvature import Curvature, add_square, diagonal_curvature, identities, outer
from learners._parts import least_softmax, mixed_softmax, project


@compiled
class State(NamedTuple):
    weights: Floats
    curvature: Curvature
    matrix: Floats  # A itself, which the projection needs; empty in the diagonal form
    b: Floats
    uniform: Floats
    lanczos: Lanczos  # scratch, like the next four
    p: Floats
    g: Floats
    z: Floats
    solved: Floats
    alpha: float
    beta: float
    gamma: float
    radius: float

    def policy(self, x: Floats, p: Floats) -> None:
        mixed_softmax(self.alpha, self.gamma, self.weights, x, p)

    @apart
    def update(self, x: Floats, feedback: Feedback) -> None:
        p, g, w = self.p, self.g, self.weights.reshape(len(self.b))
        action, played = feedback.action, feedback.probabilities[feedback.action]
        mixed_softmax(self.alpha, 0.0, self.weights, x, p)
        outer((p[action] - feedback.correct) / played, action, self.uniform, x, g)
        kappa = played if feedback.correct else 1.0
        add(1 - kappa * self.beta * dot(g, w), g, self.b)
        self.add_to_matrix(kappa * self.beta, g)
        self.minimise(w)

    def add_to_matrix(self, factor: float, g: Floats) -> None:
        """A += factor·ggᵀ."""
        copy(g, self.z)
        scale(math.sqrt(factor), self.z)
        self.curvature.solve(self.z, self.solved)
        self.curvature.absorb(self.z, self.solved)
        if len(self.matrix):
            add_square(1.0, self.z, self.matrix)

    def minimise(self, w: Floats) -> None:
        """W = argmin ½VᵀAV + bᵀV over the ball. The diagonal form only shrinks −A⁻¹b into it."""
        self.curvature.solve(self.b, w)
        scale(-1.0, w)
        if len(self.matrix) and dot(w, w) > self.radius**2:
            self.lanczos.minimise(self.matrix, self.b, self.radius, w)
        project(self.radius, self.weights)


@dataclass(eq=False)
class Newtron(CompiledLearner[Game, State]):
    """Online Newton steps on the open problem's log loss: ln T regret for a small α, and T^(2/3) for any.

    With p = σ(αWx), play ỹ ~ p' = (1 − γ)p + γu. Let ĝ = ((p_ỹ − 1[ỹ = y])/p'_ỹ)·(e_ỹ − u)⊗x, and κ = p'_ỹ if
    right, else 1. Update: A += κβĝĝᵀ, b += (1 − κβ⟨ĝ, W⟩)ĝ, and W = argmin ½VᵀAV + bᵀV over the ball. At first
    A = λI, where λ is `ridge`, by default 1/B.

    Let δ = e^(−√2·αBX)/K, π = (1 − γ)δ + γ/K and Λ = ln(1 + 3βX²T/(λKn)). For each U in the ball, fixed before play,
    the expected convex regret is at most λB²/2 + KnΛ/(2βπ) + 6B²X²T·max(0, β − (1 − γ)αδ), and exploring adds
    γT·ln K/α. The default is whichever of two tunings makes that less: γ = 0 and β = αδ; or β = P/(6B²X²T) and
    γ = αP/(T·ln K), with P = (3K²nΛB²X²·ln K/α)^(1/3)·T^(2/3).

    `diagonal=True` is PNewtron, a heuristic at Kn a round: A is its diagonal, and −A⁻¹b is shrunk into the ball.

    Hazan and Kale, Newtron: an efficient bandit algorithm for online multiclass prediction, NIPS 2011.
    The constants are for the algorithm as written here, and may differ from the paper's.

    >>> import arena, adversaries
    >>> rows = adversaries.Replay([[1, 0], [0, 1]], [1, 2])
    >>> result = arena.play(Newtron(alpha=0.5), rows, arena.Game(3, 2, 100_000), seed=0, convex=True)
    >>> result.learner.tuning["gamma"], result.regret("convex", tolerance=1).upper < 500
    (0.0, True)
    """

    alpha: Annotated[float, POSITIVE] = 1.0
    beta: Annotated[float | None, POSITIVE] = None
    gamma: Annotated[float | None, Range(0, 0.5)] = None
    ridge: Annotated[float | None, POSITIVE] = None
    diagonal: bool = False

    @property
    def convex_loss(self) -> LogLoss:  # type: ignore[override]
        return LogLoss(self.alpha)

    def _best_tuning(self, game: Game, ridge: float) -> tuple[float, float]:
        """The theorem's β and γ, with any that is given in its place."""
        k, horizon, alpha, delta = game.classes, game.horizon, self.alpha, least_softmax(self.alpha, game)
        size, cost = k * game.dim, 6 * (game.radius * game.x_norm) ** 2 * horizon

        def log_det(beta: float) -> float:
            return math.log1p(3 * beta * game.x_norm**2 * horizon / (ridge * size))

        def bound(tuning: tuple[float, float]) -> float:
            beta, gamma = tuning[0], min(0.5, tuning[1])
            least = beta * ((1 - gamma) * delta + gamma / k)
            excess = cost * max(0.0, beta - (1 - gamma) * alpha * delta) + gamma * horizon * math.log(k) / alpha
            return size * log_det(beta) / (2 * least) + excess if least else math.inf

        price = 1e100
        for _ in range(30):  # P depends on Λ, and Λ on P: from above, to their fixed point
            price = (k * size * log_det(price / cost) * cost * horizon * math.log(k) / (2 * alpha)) ** (1 / 3)
        small = (1 - (self.gamma or 0.0)) * alpha * delta, 0.0
        large = price / cost, alpha * price / (horizon * math.log(k))
        tunings = [(self.beta or beta, gamma if self.gamma is None else self.gamma) for beta, gamma in (large, small)]
        return min(tunings, key=bound)

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        k, size = game.classes, game.classes * game.dim
        ridge = self.tune("ridge", 1 / game.radius)
        beta, gamma = self._best_tuning(game, ridge)
        beta, gamma = self.tune("beta", beta), self.tune("gamma", gamma)
        mend = "Use its diagonal form, newtron:diagonal=true."
        matrix, inverse, basis = identities(1.0, 3, 0 if self.diagonal else size, mend)
        matrix *= ridge
        inverse /= ridge
        curvature = diagonal_curvature(ridge, size) if self.diagonal else Curvature(inverse, np.zeros(0))
        b, g, z, solved, *scratch = np.zeros((8, size))
        return State(
            np.zeros((k, game.dim)), curvature, matrix, b, np.full(k, 1 / k), Lanczos(basis, *scratch), np.zeros(k),
            g, z, solved, self.alpha, beta, gamma, game.radius,
        )  # fmt: skip
