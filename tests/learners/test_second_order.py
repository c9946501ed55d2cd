"""SOBA, Newtron and FOLKLORE. The transcriptions hold A itself, and solve with it afresh in each round."""

import bisect
import copy
import math

import cvxpy as cp
import numpy as np
import pytest
from helpers import mean_over_draws, noisy_rows, rounds_of, softmax
from scipy import optimize

import adversaries
import arena
import learners

K, N, T, B, X = 3, 4, 600, 1.5, 1.3
E, D = np.eye(K), K * N
BANDIT, FULL = arena.Game(K, N, T, B, X), arena.Game(K, N, T, B, X, "full")
x0 = np.linspace(-0.5, 0.8, N)


def rival_of(s, y):
    return np.where(E[y], -np.inf, s).argmax()


@pytest.mark.parametrize("given", [{}, {"a": 0.3, "gamma": 0.2}], ids=str)
@pytest.mark.parametrize("diagonal", [False, True])
def test_soba_is_its_formula(diagonal, given):
    result = arena.play(learners.SOBA(diagonal=diagonal, **given), noisy_rows(BANDIT), BANDIT, record=True)
    a = given.get("a", X**2)
    gamma = given.get("gamma", K * math.sqrt(N * math.log(1 + 2 * X**2 * T / (a * D)) / T))
    A, theta, S, Q, guarded = a * np.eye(D), np.zeros(D), 0, 0, 0
    for x, y, action, p in rounds_of(result):
        w = np.linalg.solve(A, theta)
        s = w.reshape(K, N) @ x
        assert s[p.argmax()] == pytest.approx(s.max())
        assert p == pytest.approx((1 - gamma) * E[p.argmax()] + gamma / K)
        if action == y:
            g = np.kron(E[rival_of(s, y)] - E[y], x) / p[y]
            z = math.sqrt(p[y]) * g
            q = z @ np.linalg.solve(A, z)
            mu = ((w @ z) ** 2 + 2 * w @ g) / (1 + q)
            if S + mu >= 0:
                S, Q, theta = S + mu, Q + q / ((1 + q) * p[y]), theta - g
                A += np.diag(z * z) if diagonal else np.outer(z, z)
            else:
                guarded += 1
    state = result.learner.state
    assert guarded > 0
    assert state.weights.ravel() == pytest.approx(np.linalg.solve(A, theta))
    assert diagonal or state.theta @ state.weights.ravel() == pytest.approx(Q - state.credit[0])


@pytest.mark.parametrize("diagonal", [False, True])
def test_sobas_estimate_is_unbiased_on_a_mistake(diagonal):
    learner = arena.play(learners.SOBA(gamma=0.3, diagonal=diagonal), noisy_rows(BANDIT), BANDIT).learner
    theta, leader = learner.state.theta.copy(), (learner.weights @ x0).argmax()
    for y in set(range(K)) - {leader}:
        mean = mean_over_draws(learner, x0, y, lambda after: theta - after.state.theta)
        assert mean == pytest.approx(np.kron(E[leader] - E[y], x0))


def least_in_ball(A, b, radius):
    values, vectors = np.linalg.eigh(A)
    parts = vectors.T @ b

    def excess(mu):
        return np.linalg.norm(parts / (values + mu)) - radius

    mu = optimize.brentq(excess, 0, np.linalg.norm(b) / radius, xtol=1e-15) if excess(0) > 0 else 0
    return -vectors @ (parts / (values + mu)), mu > 0


@pytest.mark.parametrize(
    ("given", "binds"),
    [({}, True), ({"alpha": 5, "beta": 0.01, "gamma": 0.1}, True), ({"alpha": 8, "beta": 3, "gamma": 0}, False)],
    ids=str,
)
@pytest.mark.parametrize("diagonal", [False, True])
def test_newtron_is_its_formula(diagonal, given, binds):
    result = arena.play(learners.Newtron(diagonal=diagonal, **given), noisy_rows(BANDIT), BANDIT, record=True)
    alpha, beta, gamma = given.get("alpha", 1), result.learner.tuning["beta"], result.learner.tuning["gamma"]
    A, b, w, bound = np.eye(D) / B, np.zeros(D), np.zeros(D), []
    for x, y, action, played in rounds_of(result):
        p = softmax(alpha * w.reshape(K, N) @ x)
        assert abs(played - ((1 - gamma) * p + gamma / K)).max() < 1e-8
        if action == y:
            g, kappa = (1 - p[action]) / played[action] * np.kron(1 / K - E[action], x), played[action]
        else:
            g, kappa = p[action] / played[action] * np.kron(E[action] - 1 / K, x), 1
        A += kappa * beta * (np.diag(g * g) if diagonal else np.outer(g, g))
        b += (1 - kappa * beta * g @ w) * g
        w, binding = least_in_ball(A, b, B)
        bound.append(binding)
        if diagonal:
            w = -b / np.diag(A)
            w *= min(1, B / np.linalg.norm(w))
    assert result.learner.weights.ravel() == pytest.approx(w, abs=1e-8)
    assert diagonal or any(bound) == binds


@pytest.mark.parametrize(("dim", "beta"), [(1, 0.05), (4, 0.05), (30, 0.05), (30, 2.0)])
def test_newtrons_projection_is_cvxpys_and_not_a_rescaling(dim, beta):
    game = arena.Game(K, dim, 400, radius=0.3)
    state = arena.play(learners.Newtron(alpha=4, beta=beta, gamma=0.1), noisy_rows(game), game).learner.state
    v = cp.Variable(K * dim)
    cp.Problem(cp.Minimize(cp.quad_form(v, state.matrix) / 2 + state.b @ v), [cp.norm(v) <= 0.3]).solve("CLARABEL")
    free = -np.linalg.solve(state.matrix, state.b)
    assert np.linalg.norm(free) > 0.3
    assert abs(state.weights.ravel() - v.value).max() < 1e-4 < abs(0.3 * free / np.linalg.norm(free) - v.value).max()


@pytest.mark.parametrize("diagonal", [False, True])
def test_newtrons_estimate_is_unbiased(diagonal):
    given = learners.Newtron(alpha=2, beta=1e-12, gamma=0.2, diagonal=diagonal)  # so that b gains just ĝ
    learner = arena.play(given, noisy_rows(BANDIT), BANDIT).learner
    b, p = learner.state.b.copy(), softmax(2 * learner.weights @ x0)
    for y in range(K):
        assert mean_over_draws(learner, x0, y, lambda after: after.state.b - b) == pytest.approx(np.kron(p - E[y], x0))


def test_newtron_takes_the_tuning_that_suits_its_alpha():
    def tuned(alpha, horizon):
        learner = learners.Newtron(alpha=alpha)
        learner.start(arena.Game(K, N, horizon, B, X), None)
        return learner

    delta = math.exp(-math.sqrt(2) * 0.5 * B * X) / K
    assert tuned(0.5, 10**7).tuning == pytest.approx({"ridge": 1 / B, "beta": 0.5 * delta, "gamma": 0})
    for alpha in 10, 1000:  # at 1000, δ underflows
        large = tuned(alpha, 10**12).tuning
        log_det = math.log(1 + 3 * large["beta"] * X**2 * 10**12 * B / D)
        P = (3 * K**2 * N * log_det * B**2 * X**2 * math.log(K) / alpha) ** (1 / 3) * 10**8
        assert large["beta"] == pytest.approx(P / (6 * B**2 * X**2 * 10**12))
        assert large["gamma"] == pytest.approx(alpha * P / (10**12 * math.log(K)))
    assert tuned(10, 100).tuning["gamma"] == 0.5 < tuned(10, 100).clipped["gamma"]


C = 1 / (2 + 2 * B * X + math.log(K))


def folklore_bound(ridge, horizon):
    return ridge * B**2 + (1 + C * X**2 / (2 * ridge)) / (4 * C) * D * math.log(1 + C * X**2 * horizon / (ridge * D))


@pytest.mark.parametrize(
    ("game", "given"), [(FULL, {}), (FULL, {"ridge": 0.01}), (BANDIT, {}), (BANDIT, {"gamma": 0.4})], ids=str
)
def test_folklore_is_its_formula(game, given):
    result = arena.play(learners.Folklore(**given), noisy_rows(game), game, seed=2, record=True)
    coins, ridge = np.random.default_rng(np.random.SeedSequence(2).spawn(3)[0]), given.get("ridge", X / B)
    gamma = 0 if game is FULL else given.get("gamma", min(1, math.sqrt(K * folklore_bound(ridge, T) / T)))
    A, G = ridge * np.eye(D), np.zeros(D)
    for x, y, action, played in rounds_of(result):
        Z = np.kron(E, x[:, None])
        M = Z.T @ np.linalg.solve(A, Z)
        target = -Z.T @ np.linalg.solve(A, G) / 2 + np.diag(M) / 4
        z = optimize.root(lambda z: z + M @ softmax(z) / 2 - target, target - M.mean(1) / 2, method="lm").x  # noqa: B023
        p = softmax(z)
        assert abs(played - ((1 - gamma) * p + gamma / K)).max() < 1e-7
        if game is FULL or (coins.random() < gamma / K / played[action] and action == y):
            H = np.diag(p) - np.outer(p, p)
            A += C * Z @ H @ Z.T
            G += Z @ (p - E[y] - 2 * C * H @ z)
    assert result.learner.state.gradients == pytest.approx(G, abs=1e-5)
    assert result.learner.flips_coins == (game is BANDIT)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_folklores_log_loss_regret_is_under_its_bound(noise):
    game = arena.Game(K, N, 20_000, B, X, "full")
    result = arena.play("folklore", noisy_rows(game, noise=noise), game, record=True)
    own = -np.log(result.transcript.probabilities[np.arange(20_000), result.transcript.labels]).sum()
    best = result.expected_mistakes - result.regret("surrogate", loss="log", tolerance=0.1).upper
    assert own - best <= folklore_bound(X / B, 20_000)


def test_the_reduction_passes_on_each_example_with_probability_gamma_over_k():
    learner = arena.play("folklore:gamma=0.3", noisy_rows(BANDIT), BANDIT).learner
    coins = sorted((np.random.default_rng(seed).random(), seed) for seed in range(3000))

    def ignores(seed, y):
        trial = copy.deepcopy(learner)
        trial.state = trial.state._replace(rng=np.random.default_rng(seed))
        trial.update(x0, arena.Feedback(y, True, 0.0, learner.policy(x0)))
        return np.array_equal(trial.state.gradients, learner.state.gradients)

    for y, p in enumerate(learner.policy(x0)):
        first = bisect.bisect(coins, False, key=lambda coin: ignores(coin[1], y))
        assert p * coins[first - 1][0] < 0.3 / K <= p * coins[first][0]


@pytest.mark.parametrize("ridge", [1e-5, 1e4])
def test_folklore_finds_its_scores_at_any_scale_and_at_x_0(ridge):
    rows = noisy_rows(FULL)
    rows.X[0] = 0
    result = arena.play(learners.Folklore(ridge=ridge), rows, FULL)
    state = result.learner.state
    assert result.learner.policy(np.zeros(N)) == pytest.approx(np.full(K, 1 / K))
    result.learner.policy(x0)
    assert state.scores.z + state.scores.m @ softmax(state.scores.z) / 2 == pytest.approx(state.scores.target)


LONG = arena.Game(3, 2, 10**6)


def test_newtrons_inverse_does_not_drift_in_a_million_rounds():
    state = arena.play("newtron:alpha=3,beta=0.1,gamma=0.05", noisy_rows(LONG), LONG).learner.state
    assert np.linalg.cond(state.matrix) > 1000
    assert abs(state.matrix @ state.curvature.inverse - np.eye(6)).max() < 1e-7
    assert state.weights.ravel() == pytest.approx(least_in_ball(state.matrix, state.b, 2)[0], abs=1e-7)


def test_sobas_inverse_does_not_drift_in_a_million_rounds():
    """With K = 2 and a credit that never runs out, each right guess adds (e_0 − e_1)(e_0 − e_1)ᵀ⊗xxᵀ/p to A."""

    class Unguarded(learners.SOBA):
        def start(self, game, rng):
            super().start(game, rng)
            self.state.credit[0] = 1e30

    game = arena.Game(2, 3, 10**6)
    result = arena.play(Unguarded(gamma=0.05), noisy_rows(game), game, record=True)
    played = result.transcript
    weights = (played.actions == played.labels) / played.probabilities[np.arange(10**6), played.labels]
    A = np.eye(6) + np.kron([[1, -1], [-1, 1]], (played.x.T * weights) @ played.x)
    assert abs(A @ result.learner.state.curvature.inverse - np.eye(6)).max() < 1e-7


def test_folklores_inverse_does_not_drift_in_a_million_rounds():
    game = arena.Game(3, 2, 10**6, feedback="full")
    result = arena.play("folklore", noisy_rows(game), game, record=True)
    x, p = result.transcript.x, result.transcript.probabilities
    H = (p[:, :, None] * (E - p[:, None, :])).reshape(-1, 9)
    total = (H.T @ (x[:, :, None] * x[:, None, :]).reshape(-1, 4)).reshape(3, 3, 2, 2).transpose(0, 2, 1, 3)
    A = np.eye(6) / 2 + total.reshape(6, 6) / (6 + math.log(3))
    assert abs(A @ result.learner.state.inverse - np.eye(6)).max() < 1e-7


@pytest.mark.parametrize("spec", ["soba", "soba:diagonal=true", "newtron:diagonal=true,alpha=500", "folklore"])
def test_a_million_bandit_rounds_stay_finite(spec):
    result = arena.play(spec, noisy_rows(LONG), LONG)
    assert all(np.isfinite(part).all() for part in result.learner.state if isinstance(part, np.ndarray))
    assert result.expected_mistakes < 0.6 * LONG.horizon


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("soba", r"3,000,000×3,000,000 matrix would take 72,000.0 GB.*soba:diagonal=true"),
        ("newtron", r"216,000.0 GB.*newtron:diagonal=true"),
        ("folklore", r"72,000.0 GB.*no diagonal form"),
        ("squarecb:oracle=ridge", r"24,000.0 GB.*oracle=adagrad"),
    ],
)
def test_a_matrix_too_large_for_memory_is_refused(spec, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.play(spec, "bait_and_switch", arena.Game(3, 10**6, 10))


@pytest.mark.parametrize("name", ["soba", "newtron"])
def test_the_diagonal_form_plays_that_game(name):
    rows = adversaries.Replay(np.eye(1, 10**6), [1])
    assert arena.play(f"{name}:diagonal=true", rows, arena.Game(3, 10**6, 3)).rounds == 3


def test_an_inverse_spoilt_by_round_off_stops_the_game():
    with pytest.raises(arena.ArenaError, match=r"round-off has spoilt.*Raise"):
        arena.play("squarecb:oracle=ridge,ridge=1e-30", noisy_rows(BANDIT), BANDIT)


@pytest.mark.parametrize("name", ["soba", "folklore"])
def test_a_clipped_gamma_is_reported(name):
    learner = arena.play(name, noisy_rows(BANDIT), arena.Game(K, N, 20, B, X)).learner
    assert learner.tuning["gamma"] == 1 < learner.clipped["gamma"]
