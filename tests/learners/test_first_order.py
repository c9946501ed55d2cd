"""OGD, softmax, the one-against-all Perceptron and SquareCB."""

import math

import numpy as np
import pytest
from helpers import Z, mean_over_draws, noisy_rows, rounds_of, softmax

import adversaries
import arena
import learners

K, N, T, B, X = 4, 9, 1500, 1.5, 1.3
E = np.eye(K)
BANDIT, FULL = arena.Game(K, N, T, B, X), arena.Game(K, N, T, B, X, "full")
x0 = np.linspace(-0.5, 0.6, N)


def into_ball(W, axis=None):
    return W * B / np.maximum(B, np.linalg.norm(W, axis=axis, keepdims=True))


@pytest.mark.parametrize(("ball", "project"), [("frobenius", True), ("rows", True), ("frobenius", False)])
@pytest.mark.parametrize(("loss", "alpha"), [("hinge", 1), ("log", 3)])
def test_ogd_is_its_formula_and_meets_its_bound(loss, alpha, ball, project):
    learner = learners.OGD(loss=loss, alpha=alpha, ball=ball, project=project)
    result, W = arena.play(learner, noisy_rows(FULL), FULL, record=True, convex=True), np.zeros((K, N))
    longest, projected = B * (math.sqrt(K) if ball == "rows" else 1), 0
    for x, y, _, p in rounds_of(result):
        s = W @ x
        assert s[p.argmax()] == pytest.approx(s.max())
        assert p.max() == 1
        rival = np.where(E[y], -np.inf, s).argmax()
        slopes = softmax(alpha * s) - E[y] if loss == "log" else (E[rival] - E[y]) * (s[y] - s[rival] < 1)
        free = W - longest / (X * math.sqrt(2 * T)) * np.outer(slopes, x)
        W = into_ball(free, 1 if ball == "rows" else None) if project else free
        projected += not np.allclose(W, free)
    assert result.learner.weights == pytest.approx(W)
    assert (projected > 0) == project
    assert result.regret("convex", ball=ball).upper <= longest * X * math.sqrt(2 * T)


@pytest.mark.parametrize(("mix", "eta"), [(False, None), (False, 0.1), (True, None), (True, 0.1)])
def test_softmax_is_its_formula(mix, eta):
    result = arena.play(learners.Softmax(alpha=1.5, mix=mix, eta=eta), noisy_rows(BANDIT), BANDIT, record=True)
    gamma = (K * B**2 * X**2 / (4 * T)) ** (1 / 3) if mix else 0
    moment = X**2 * (1 + K / gamma if mix else K * math.exp(math.sqrt(2) * 1.5 * B * X) - 1)
    W, eta = np.zeros((K, N)), eta or B / math.sqrt(moment * T)
    for x, y, action, played in rounds_of(result):
        p = softmax(1.5 * W @ x)
        assert abs(played - ((1 - gamma) * p + gamma / K)).max() < 1e-9
        right = (action == y) / played[action]
        W = into_ball(W - eta * np.outer(p - right * E[y] if mix else (1 - right) * E[action], x))
    assert result.learner.weights == pytest.approx(W)


@pytest.mark.parametrize("gamma", [0, 0.2])
def test_softmaxs_estimate_is_unbiased_with_the_stated_moment(gamma):
    given = learners.Softmax(alpha=2, eta=0.05, gamma=gamma, project=False)
    learner = arena.play(given, noisy_rows(BANDIT), BANDIT).learner
    W, p = learner.weights.copy(), softmax(2 * learner.weights @ x0)
    for y in range(K):
        mean = mean_over_draws(learner, x0, y, lambda after: (W - after.weights) / 0.05)
        moment = mean_over_draws(learner, x0, y, lambda after: np.square((W - after.weights) / 0.05).sum())
        assert mean == pytest.approx(np.outer(p - E[y], x0))
        if gamma:
            assert moment <= (x0 @ x0) * (1 + K / gamma)
        else:
            assert moment == pytest.approx((x0 @ x0) * (1 - p[y]) / p[y])


def test_the_ova_perceptron_is_its_formula():
    result, W = arena.play("ova_perceptron", noisy_rows(BANDIT), BANDIT, record=True), np.zeros((K, N))
    claims = []
    for x, y, action, p in rounds_of(result):
        claims.append((W @ x).max() >= 0)
        if claims[-1]:
            assert np.array_equal(p, E[(W @ x).argmax()])
            W[action] -= x * (action != y)
        else:
            assert np.array_equal(p, np.full(K, 1 / K))
            W[action] += x * (action == y)
    assert 0 < sum(claims) < T
    assert result.learner.weights == pytest.approx(W)


def test_the_ova_perceptron_stops_updating_on_strongly_separable_data():
    rng = np.random.default_rng(0)
    y = rng.integers(K, size=500)
    rows = np.hstack([2 * E[y] - 1 + rng.uniform(-0.5, 0.5, (500, K)), rng.uniform(-1, 1, (500, N - K))])
    rows /= np.linalg.norm(rows, axis=1).max()
    gap = 2 * abs(rows[:, :K]).min() / math.sqrt(K)  # of U = [I, 0]/√K
    result = arena.play("ova_perceptron", adversaries.Replay(rows, y), arena.Game(K, N, 100_000), record=True)
    played = result.transcript
    updates = ((played.probabilities.max(axis=1) == 1) != (played.actions == played.labels)).sum()
    assert 0 < updates <= 4 / gap**2 < 10_000
    assert result.expected_mistakes <= (K - 1) * 4 / gap**2


@pytest.mark.parametrize("given", [{}, {"c": 0.5}, {"gamma": 30}, {"schedule": "theorem"}], ids=str)
@pytest.mark.parametrize("oracle", ["adagrad", "ridge"])
def test_squarecb_is_its_formula(oracle, given):
    result = arena.play(learners.SquareCB(oracle=oracle, **given), noisy_rows(BANDIT), BANDIT, record=True)
    ridge = X**2 * (0.1 if oracle == "ridge" else 1e-6)
    W, squares = np.zeros((K, N)), np.full((K, N), ridge)
    A, b = np.tile(ridge * np.eye(N), (K, 1, 1)), np.zeros((K, N))
    theorem = math.sqrt(8 * K * T / (ridge * B**2 + K * N * math.log(1 + X**2 * T / (ridge * K * N))))
    for t, (x, y, k, p) in enumerate(rounds_of(result), 1):
        gamma = theorem if "schedule" in given else given.get("gamma", given.get("c", 10) * math.sqrt(t))
        h, best = np.clip(1 - W @ x, 0, 1), (W @ x).argmax()
        others = (1 - E[best]) / (K + gamma * (h - h[best]))
        assert abs(p - (others + (1 - others.sum()) * E[best])).max() < 1e-9
        if oracle == "ridge":
            A[k] += np.outer(x, x)
            b[k] += (k == y) * x
            W[k] = np.linalg.solve(A[k], b[k])
        else:
            gradient = (W[k] @ x - (k == y)) * x
            squares[k] += gradient**2
            W[k] -= 0.3 / X * gradient / np.sqrt(squares[k])
    assert result.learner.weights == pytest.approx(W)


def test_squarecbs_distribution_meets_the_one_round_inequality_for_the_worst_true_losses():
    learner = arena.play("squarecb:gamma=40", noisy_rows(BANDIT), BANDIT).learner
    for x in np.random.default_rng(0).normal(size=(50, N)) / 3:
        p, h = learner.policy(x), np.clip(1 - learner.weights @ x, 0, 1)
        for best in range(K):
            f = h + 2 * (p - E[best]) / (40 * p)  # where the two sides' difference, a concave quadratic, peaks
            assert p @ f - f[best] <= 40 / 4 * p @ (h - f) ** 2 + 2 * (K - 1) / 40


@pytest.mark.parametrize("oracle", ["adagrad", "ridge"])
def test_squarecb_on_digits_errs_no_more_than_vowpal_wabbits(oracle):
    data = arena.load_data("digits")
    rows, game = adversaries.Replay(data.X, data.y), data.game(100_000)
    errors = [arena.play(f"squarecb:oracle={oracle}", rows, game, seed=seed).mistakes / 100_000 for seed in range(30)]
    assert np.mean(errors) + Z * np.std(errors, ddof=1) / math.sqrt(30) <= 0.041


@pytest.mark.parametrize(
    "spec",
    [
        "ogd:project=false", "ogd:loss=log,alpha=500", "softmax", "softmax:alpha=500,eta=1,project=false",
        "softmax:mix=true", "ova_perceptron", "squarecb", "squarecb:oracle=ridge",
    ],
)  # fmt: skip
def test_a_million_rounds_stay_finite(spec):
    game = arena.Game(3, 3, 10**6, feedback="full" if "ogd" in spec else "bandit")
    result = arena.play(spec, noisy_rows(game), game)
    assert np.isfinite(result.learner.weights).all()
    assert 0 < result.expected_mistakes < game.horizon


def test_ridge_regressions_inverses_do_not_drift():
    game = arena.Game(3, 3, 10**6)
    result = arena.play("squarecb:oracle=ridge", noisy_rows(game), game, record=True)
    played, state = result.transcript, result.learner.state
    for k in range(3):
        x, right = played.x[played.actions == k], played.labels[played.actions == k] == k
        A = 0.1 * np.eye(3) + x.T @ x
        assert abs(A @ state.inverses[k] - np.eye(3)).max() < 1e-9
        assert state.weights[k] == pytest.approx(np.linalg.solve(A, x.T @ right), rel=1e-9)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("ogd:alpha=2", "belongs to the log loss"),
        ("softmax:alpha=1000", "step rounds to 0"),
        ("squarecb:c=2,gamma=5", "without gamma"),
        ("squarecb:oracle=ridge,eta=1", "step of the adagrad oracle"),
    ],
)
def test_a_parameter_that_would_be_ignored_is_refused(spec, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.play(spec, noisy_rows(FULL), FULL)
