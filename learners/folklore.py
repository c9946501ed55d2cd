import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import ArenaError, CompiledLearner, Feedback, Game, LogLoss, Range, compiled
from arena.base.arrays import Floats
from arena.base.parameters import POSITIVE
from arena.jit.decorator import apart, inner
from arena.jit.kernels import add, copy, dot
from learners._curvature import identities, outer, sherman_morrison, times
from learners._parts import blend_with_uniform, explored, softmax


@inner
@apart
def _add_hessian(factor: float, p: Floats, x: Floats, inverse: Floats, z: Floats, solved: Floats) -> None:
    """A += factor·H⊗xxᵀ, where H = diag(p) − ppᵀ = Σ p_k(e_k − p)(e_k − p)ᵀ."""
    for k in range(len(p)):
        outer(math.sqrt(factor * p[k]), k, p, x, z)
        times(inverse, z, solved)
        sherman_morrison(z, solved, inverse)


@compiled
class Scores(NamedTuple):
    """Scratch for the equation z + ½Mσ(z) = target, in K unknowns."""

    one: Floats  # as an x, it makes H⊗xxᵀ just H
    m: Floats
    shrunk: Floats
    target: Floats
    z: Floats
    p: Floats
    residual: Floats
    step: Floats
    spare: Floats

    @apart
    def miss(self) -> float:
        """Set p = σ(z), and the residual. Returns its norm."""
        softmax(1.0, self.z, self.p)
        for k in range(len(self.z)):
            self.residual[k] = self.z[k] + 0.5 * dot(self.m[k], self.p) - self.target[k]
        return math.sqrt(dot(self.residual, self.residual))

    def newton_step(self) -> None:
        """step = (I + ½MH)⁻¹·residual, which is residual − ½(M⁻¹ + ½H)⁻¹H·residual."""
        p, residual = self.p, self.residual
        for k in range(len(p)):
            copy(self.m[k], self.shrunk[k])
        _add_hessian(0.5, p, self.one, self.shrunk, self.spare, self.step)
        mean = dot(p, residual)
        for k in range(len(p)):
            self.spare[k] = p[k] * (residual[k] - mean)
        for k in range(len(p)):
            self.step[k] = residual[k] - 0.5 * dot(self.shrunk[k], self.spare)

    def settle(self) -> None:
        """Newton's method, with each step halved until it helps."""
        copy(self.target, self.z)
        miss = self.miss()
        size = 1 + miss + math.sqrt(dot(self.target, self.target))
        for _ in range(200):
            if miss <= 1e-14 * size:
                return
            self.newton_step()
            length, before = 1.0, miss
            add(-length, self.step, self.z)
            miss = self.miss()
            while not miss < (1 - length / 4) * before and length > 1e-12:
                length /= 2
                add(length, self.step, self.z)
                miss = self.miss()
            if length <= 1e-12:  # round-off allows no better
                break
        if not miss <= 1e-9 * size:
            raise ArenaError("Newton's method did not find its scores. Raise ridge.")


@compiled
class State(NamedTuple):
    inverse: Floats
    gradients: Floats  # G
    scores: Scores  # scratch, like the next two
    z: Floats
    solved: Floats
    c: float
    gamma: float
    full: bool
    rng: np.random.Generator

    @apart
    def policy(self, x: Floats, p: Floats) -> None:
        """It leaves z and σ(z) in `scores`, for the update."""
        scores, solved, n = self.scores, self.solved, len(x)
        for k in range(len(scores.z)):
            times(self.inverse[k * n : (k + 1) * n], x, solved)  # column k of A⁻¹Z
            for other in range(k + 1):
                scores.m[k, other] = scores.m[other, k] = dot(solved[other * n : (other + 1) * n], x)
            scores.target[k] = scores.m[k, k] / 4 - dot(solved, self.gradients) / 2
        scores.settle()
        copy(scores.p, p)
        blend_with_uniform(self.gamma, p)

    def update(self, x: Floats, feedback: Feedback) -> None:
        if not (self.full or (explored(self.gamma, feedback, self.rng) and feedback.correct)):
            return
        y = feedback.label if self.full else feedback.action
        z, p, n = self.scores.z, self.scores.p, len(x)
        mean = dot(p, z)
        for k in range(len(p)):
            add(p[k] - (k == y) - 2 * self.c * p[k] * (z[k] - mean), x, self.gradients[k * n : (k + 1) * n])
        _add_hessian(self.c, p, x, self.inverse, self.z, self.solved)


@dataclass(eq=False)
class Folklore(CompiledLearner[Game, State]):
    """Improper logistic regression with ln T regret, and from it a √(T ln T) bandit learner, at n²K³ a round.

    Let Z = I_K⊗x and M = ZᵀA⁻¹Z. Solve z + ½Mσ(z) = −½ZᵀA⁻¹G + ¼·diag(M), and predict p = σ(z). Update, with
    H = diag(p) − ppᵀ: A += c·ZHZᵀ and G += Z(p − e_y − 2cHz). At first A = λI, where λ is `ridge`, by default
    X/B. Here c = 1/(2 + 2BX + ln K). No matrix gives these predictions, so it offers no `weights`.

    Full feedback: on every sequence, and for every U whose rows are no longer than B, Σ −ln p_t(y_t) exceeds U's log
    loss by at most R = λ‖U‖² + ((1 + cX²/(2λ))/(4c))·Kn·ln(1 + cX²T/(λKn)).
    Bandit feedback: play (1 − γ)p + γu, and update only when a uniform guess was right. For each U fixed before
    play, E M ≤ L(U) + KR/γ + γT. The default γ = √(KR/T), at ‖U‖ = B, makes the excess 2√(KRT).

    Agarwal, Kale and Zimmert, Efficient methods for online multiclass logistic regression, ALT 2022. This c is
    smaller than the paper's, with which its Lemma 1 fails, and G has the term −2cHz that its pseudocode leaves out.

    >>> import arena, adversaries
    >>> rows, game = adversaries.Replay([[1, 0], [0, 1]], [1, 2]), arena.Game(3, 2, 10_000, feedback="full")
    >>> arena.play(Folklore(), rows, game, seed=0).regret("surrogate", loss="log").upper < 0
    True
    """

    ridge: Annotated[float | None, POSITIVE] = None
    gamma: Annotated[float | None, Range(0, 1)] = None

    flips_coins = True
    convex_loss = LogLoss()

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        k, size, full = game.classes, game.classes * game.dim, game.feedback == "full"
        self.flips_coins = not full
        c = 1 / (2 + 2 * game.radius * game.x_norm + math.log(k))
        ridge = self.tune("ridge", game.x_norm / game.radius)
        growth = c * game.x_norm**2 / ridge
        regret = ridge * game.radius**2 + (1 + growth / 2) / (4 * c) * size * math.log1p(growth * game.horizon / size)
        gamma = self.tune("gamma", 0.0 if full else math.sqrt(k * regret / game.horizon))
        if gamma == 0 and not full:
            raise ArenaError("under bandit feedback it learns only by exploring. Raise gamma above 0.")
        mend = "It has no diagonal form; soba:diagonal=true is the nearest learner that has one."
        (inverse,) = identities(1 / ridge, 1, size, mend)
        gradients, z, solved = np.zeros((3, size))
        scores = Scores(np.ones(1), *np.zeros((2, k, k)), *np.zeros((6, k)))
        return State(inverse, gradients, scores, z, solved, c, gamma, full, rng)
