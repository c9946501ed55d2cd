import math

import numpy as np
import pytest
from helpers import noisy_rows, rounds_of, softmax

import arena
import learners

K, N, T, B, X = 3, 9, 4000, 2.5, 1.5
E = np.eye(K)
C = {"hinge": K**2 * X**2 / (2 * (K - 1)), "smooth_hinge": 2 * K * X**2, "logistic": K * X**2 / math.log(2)}


def gap_and_gradient(loss, W, x, y):
    s = W @ x
    top_gap, top_p = np.sort(s)[-1] - np.sort(s)[-2], softmax(s).max()
    rival = np.where(np.arange(K) == y, -np.inf, s).argmax()
    m, v = s[y] - s[rival], np.outer(E[rival] - E[y], x)
    if loss == "logistic":
        return (1 - top_p if top_p >= 0.5 else 1), np.outer(softmax(s) - E[y], x) / math.log(2)
    if loss == "hinge":
        return (1 - top_gap if top_gap <= 1 / K else 0), (0 * v if s.argmax() == y and top_gap > 1 / K else v)
    return (1 - min(1, top_gap)) ** 2, 2 * np.clip(1 - m, 0, 1) * v


@pytest.mark.parametrize(("feedback", "eta"), [("full", None), ("bandit", None), ("bandit", 0.2)])
@pytest.mark.parametrize("project", [True, False])
@pytest.mark.parametrize("loss", list(C))
def test_gaptron_is_its_formula(loss, project, feedback, eta):
    game = arena.Game(K, N, T, B, X, feedback)
    learner = learners.Gaptron(loss=loss, project=project, eta=eta)
    result, W = arena.play(learner, noisy_rows(game), game, record=True), np.zeros((K, N))
    gamma = 0 if feedback == "full" else min(1, K * B * math.sqrt(C[loss] / ((K - 1) * T)))
    eta = eta or (1 / (2 * C[loss]) if feedback == "full" else gamma / (2 * C[loss] * K))
    for x, y, action, p in rounds_of(result):
        a, gradient = gap_and_gradient(loss, W, x, y)
        b = max(a, gamma)
        assert abs(p - ((1 - b) * E[(W @ x).argmax()] + b / K)).max() < 1e-9
        W = W - eta * gradient * (1 if feedback == "full" else (action == y) / p[y])
        if project and np.linalg.norm(W) > B:
            W *= B / np.linalg.norm(W)
    assert result.learner.weights == pytest.approx(W)


@pytest.mark.parametrize("loss", list(C))
def test_the_full_feedback_bound_holds_on_a_separable_path(loss):
    game = arena.Game(K, 2, 100_000, B, X, "full")
    result = arena.play(learners.Gaptron(loss=loss), "two_front:q=0", game)
    assert result.regret("surrogate", loss=result.learner.convex_loss, tolerance=0.1).upper <= C[loss] * B**2


def test_a_step_of_zero_is_refused():
    with pytest.raises(arena.ArenaError, match="makes its step 0"):
        arena.play("gaptron:gamma=0", "two_front", arena.Game(3, 2, 10))
