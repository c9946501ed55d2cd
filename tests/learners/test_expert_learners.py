import math

import numpy as np
import pytest
from helpers import Z, mean_over_draws, noisy_rows, rounds_of, same_transcript, softmax

import adversaries
import arena
import learners

K = 3
E = np.eye(K)
GAME = arena.Game(K, 2, 1500)
MATRICES = np.random.default_rng(0).normal(size=(12, K, 2))


@pytest.mark.parametrize("rows", [2, 3, 200])
@pytest.mark.parametrize("experts", [MATRICES, None], ids=["given", "grid"])
def test_exp4_is_its_formula(experts, rows):
    result = arena.play(learners.Exp4(experts=experts), noisy_rows(GAME, rows, 0.5), GAME, record=True)
    matrices = arena.Experts.grid(GAME, 1.0).matrices if experts is None else experts
    L, eta = np.zeros(len(matrices)), math.sqrt(2 * math.log(len(matrices)) / (K * GAME.horizon))
    for x, y, action, p in rounds_of(result):
        advice = E[(matrices * x).sum(axis=2).argmax(axis=1)]
        assert abs(p - softmax(-eta * L) @ advice).max() < 1e-9
        L += advice[:, action] * (action != y) / p[action]


@pytest.mark.parametrize(
    ("given", "share"), [({"ix": True}, 0.5), ({"ix": True, "eta": 0.2}, 0.5), ({"gamma": 0.05}, 0)]
)
def test_exp4_ix_is_its_formula_and_meets_the_every_path_inequality(given, share):
    result = arena.play(learners.Exp4(experts=MATRICES, **given), noisy_rows(GAME, 200, 0.5), GAME, record=True)
    L, eta, total = np.zeros(12), given.get("eta", math.sqrt(2 * math.log(12) / (K * GAME.horizon))), 0
    gamma = given.get("gamma", share * eta)
    for x, y, action, p in rounds_of(result):
        advice, estimate = E[(MATRICES @ x).argmax(axis=1)], (action != y) / (p[action] + gamma)
        assert abs(p - softmax(-eta * L) @ advice).max() < 1e-9
        L, total = L + advice[:, action] * estimate, total + estimate
    assert result.mistakes - result.learner.state.losses.min() <= math.log(12) / eta + (gamma + eta / 2) * total


@pytest.mark.parametrize("gamma", [0, 0.1])
def test_exp4s_estimate_is_unbiased_and_the_ix_forms_is_low_by_its_factor(gamma):
    learner = arena.play(learners.Exp4(experts=MATRICES, eta=0.01, gamma=gamma), noisy_rows(GAME), GAME).learner
    x, L = np.array([0.6, -0.3]), learner.state.losses.copy()
    labels = (MATRICES @ x).argmax(axis=1)
    p = learner.policy(x)[labels]
    for y in range(K):
        mean = mean_over_draws(learner, x, y, lambda after: after.state.losses - L)
        assert mean == pytest.approx((labels != y) * p / (p + gamma))


def test_exp4_ix_meets_its_high_probability_bound_against_an_adaptive_adversary():
    game, delta = arena.Game(K, 2, 10**6), 1e-6
    nine = arena.Experts.grid(game, 1.0).distinct_on(np.eye(2))
    result = arena.play(learners.Exp4(experts=nine, ix=True), "two_front:q=0.5", game)
    bound = 2 * math.sqrt(2e6 * K * math.log(9)) + (1 + math.sqrt(1e6 * K / (2 * math.log(9)))) * math.log(2 / delta)
    assert result.regret("zero_one", experts=nine, realised=True).upper <= bound
    assert np.isfinite(result.learner.state.losses).all()


def test_epsilon_greedy_is_its_formula():
    result = arena.play(learners.EpsilonGreedy(experts=MATRICES), noisy_rows(GAME), GAME, seed=4, record=True)
    coins = np.random.default_rng(np.random.SeedSequence(4).spawn(3)[0])
    hits, epsilon = np.zeros(len(MATRICES)), GAME.horizon ** (-1 / 3)
    for x, y, action, p in rounds_of(result):
        labels = (MATRICES @ x).argmax(axis=1)
        assert p == pytest.approx((1 - epsilon) * E[labels[hits.argmax()]] + epsilon / K)
        if coins.random() < (epsilon / K) / p[action]:
            hits += (labels == action) * (action == y)
    assert np.array_equal(result.learner.state.hits, hits)


def test_epsilon_greedy_learns_nothing_from_greedy_rounds():
    game, rate = arena.Game(K, 2, 200_000), 0.06 / K
    result = arena.play(learners.EpsilonGreedy(epsilon=0.06), adversaries.Replay([[1, 0]], [1]), game)
    assert result.mistakes < 0.05 * game.horizon
    assert abs(result.learner.state.hits.max() - rate * game.horizon) < Z * math.sqrt(rate * game.horizon)


@pytest.mark.parametrize("cls", [learners.Exp4, learners.EpsilonGreedy])
def test_functions_serve_as_experts(cls):
    functions = [lambda x, U=U: int((U @ x).argmax()) for U in MATRICES]
    first = arena.play(cls(experts=functions), noisy_rows(GAME), GAME, record=True)
    second = arena.play(cls(experts=MATRICES), noisy_rows(GAME), GAME, record=True)
    assert same_transcript(first, second)
    assert first.regret("zero_one", experts=functions) == second.regret("zero_one", experts=MATRICES)


def test_exp4_stays_finite_for_a_million_rounds():
    game = arena.Game(K, 2, 10**6)
    nine = arena.Experts.grid(game, 1.0).distinct_on(np.eye(2))
    learner = arena.play(learners.Exp4(experts=nine, eta=0.5), "hidden_gap", game).learner
    assert learner.state.losses.min() * 0.5 > 10**4  # far past where exp underflows
    assert learner.policy([1, 0]).sum() == pytest.approx(1)


def test_an_expert_2000_nats_behind_recovers():
    class Behind(learners.Exp4):
        def start(self, game, rng):
            super().start(game, rng)
            self.state.losses[1] = 2000 / self.eta

    constants = np.eye(2).reshape(2, 2, 1)
    game, rows = arena.Game(2, 1, 2100), adversaries.Replay([[1]], [1])
    p = arena.play(Behind(experts=constants, eta=1.0), rows, game, record=True).transcript.probabilities
    assert p[500, 1] == 0
    assert p[-1, 1] > 0.9


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (learners.Exp4(experts=MATRICES, step=1), "either step or experts"),
        (learners.Exp4(experts=np.zeros((2, 4, 2))), "4×2, not 3×2"),
        (learners.EpsilonGreedy(step=0.001), r"about 3.31e\+20 matrices"),
    ],
)
def test_an_unusable_class_is_refused(learner, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.play(learner, "hidden_gap", GAME)
