import numpy as np
import pytest
from helpers import Z, mean_over_draws, noisy_rows, rounds_of

import adversaries
import arena

K, N = 4, 11
E = np.eye(K)


def test_the_perceptron_is_its_formula():
    game = arena.Game(K, N, 1000, feedback="full")
    result, W = arena.play("perceptron", noisy_rows(game), game, record=True), np.zeros((K, N))
    for x, y, _, p in rounds_of(result):
        leader = (W @ x).argmax()
        assert np.array_equal(p, E[leader])
        W += np.outer(E[y] - E[leader], x)
    assert result.learner.weights == pytest.approx(W)


@pytest.mark.parametrize("feedback", ["bandit", "full"])
def test_the_banditron_is_its_formula(feedback):
    game = arena.Game(K, N, 2000, radius=3, x_norm=2, feedback=feedback)
    result, W = arena.play("banditron", noisy_rows(game), game, record=True), np.zeros((K, N))
    gamma = min(0.5, (K * 2 * 2**2 * 3**2 / 2000) ** (1 / 3))
    for x, y, action, p in rounds_of(result):
        leader = (W @ x).argmax()
        assert p == pytest.approx((1 - gamma) * E[leader] + gamma / K)
        W += np.outer((action == y) * E[action] / p[action] - E[leader], x)
    assert result.learner.weights == pytest.approx(W)


def test_the_banditrons_update_is_unbiased():
    game = arena.Game(K, N, 100)
    learner, x = arena.play("banditron:gamma=0.2", noisy_rows(game), game).learner, np.full(N, 0.3)
    W, p = learner.weights.copy(), learner.policy(x)
    for y in range(K):
        mean = mean_over_draws(learner, x, y, lambda after: after.weights - W)
        assert mean == pytest.approx(np.outer(E[y] - E[p.argmax()], x))


def test_the_banditron_on_digits_errs_as_an_independent_implementation_does():
    data = arena.load_data("digits")
    rows, game = adversaries.Replay(data.X, data.y), arena.Game(10, 64, 100_000)
    errors = [arena.play("banditron:gamma=0.1", rows, game, seed=seed).mistakes / 100_000 for seed in range(10)]
    assert abs(np.mean(errors) - 0.24) < 0.01 + Z * np.std(errors, ddof=1) / np.sqrt(10)
