"""Learners on arms, on feedback graphs and in linear games, against literal transcriptions."""

import math

import networkx as nx
import numpy as np
import pytest
from helpers import noisy_rows, rounds_of, softmax
from scipy import optimize

import arena
import learners
from learners import _designs

K, T = 4, 800
E = np.eye(K)
RING = np.roll(E, 1, axis=1)  # each reveals only the next, so all four are weak and all four are needed
GRAPHS = {
    "bandit": E,
    "full": np.ones((K, K)),
    "revealing_action": E[:, [3] * K],
    "loopless_clique": 1 - E,
    "ring": RING,
}


def feedback_of(name):
    return nx.from_numpy_array(RING, create_using=nx.DiGraph) if name == "ring" else name


@pytest.mark.parametrize("ix", [False, True])
def test_exp3_is_its_formula_whatever_more_it_is_shown(ix):
    result = arena.play(learners.Exp3(ix=ix), "best_arm:gap=0.2", arena.ArmGame(K, T, "full"), record=True)
    L, eta = np.zeros(K), math.sqrt(2 * math.log(K) / (K * T))
    for losses, _, action, p in rounds_of(result):
        assert abs(p - softmax(-eta * L)).max() < 1e-12
        L[action] += losses[action] / (p[action] + ix * eta / 2)


@pytest.mark.parametrize(
    ("name", "gamma", "eta", "explored"),
    [
        ("bandit", (K * T) ** -0.5, 2 * (K * T) ** -0.5, 1 / K),
        ("full", T**-0.5, 2 * T**-0.5, 1 / K),
        ("loopless_clique", 2 * math.sqrt(math.log(K) / (2 * T)), math.sqrt(math.log(K) / (2 * T)), 1 / K),
        ("revealing_action", (math.log(K) / T) ** (1 / 3), (math.log(K) / T) ** (2 / 3), E[3]),
        ("ring", (K * math.log(K) / T) ** (1 / 3), (K * math.log(K) / T) ** (2 / 3) / K, 1 / K),
    ],
)
def test_exp3g_is_its_formula_with_the_graphs_tuning(name, gamma, eta, explored):
    result = arena.play("exp3g", "best_arm:gap=0.2", arena.ArmGame(K, T, feedback_of(name)), record=True)
    L, edges = np.zeros(K), GRAPHS[name]
    for losses, _, action, p in rounds_of(result):
        assert abs(p - (1 - gamma) * softmax(-eta * L) - gamma * explored).max() < 1e-12
        L += losses * edges[action] / (p @ edges)


def test_exp3_stays_finite_and_under_its_bound_for_a_million_rounds():
    result = arena.play("exp3", "best_arm:gap=0.3", arena.ArmGame(K, 10**6))
    assert 0 < result.regret().lower < math.sqrt(2e6 * K * math.log(K))


@pytest.mark.parametrize(("name", "S"), [("bandit", np.ones(K)), ("revealing_action", E[3]), ("ring", np.ones(K))])
@pytest.mark.parametrize("loss", ["smooth_hinge", "logistic"])
def test_gappletron_is_its_formula(loss, name, S):
    game, edges = arena.Game(K, 3, 3 * T, 1.5, 1.2, feedback_of(name)), GRAPHS[name]
    result, W = arena.play(learners.Gappletron(loss), noisy_rows(game), game, record=True), np.zeros((K, 3))
    scale = K * 1.2**2 * (4 if loss == "smooth_hinge" else 1 / math.log(2)) * S.sum()
    gamma = 1.5 * math.sqrt(scale / (6 * T))
    for x, y, action, p in rounds_of(result):
        s = W @ x
        rival, top = np.where(E[y], -np.inf, s).argmax(), np.sort(s)
        own = -math.log2(softmax(s).max()) if loss == "logistic" else max(0, 1 - top[-1] + top[-2]) ** 2
        a = min(1, own)
        assert abs(p - (1 - gamma) * ((1 - a) * E[s.argmax()] + a / K) - gamma * S / S.sum()).max() < 1e-9
        slopes = 2 * np.clip(1 - s[y] + s[rival], 0, 1) * (E[rival] - E[y])
        slopes = (softmax(s) - E[y]) / math.log(2) if loss == "logistic" else slopes
        W = W - edges[action, y] * gamma / scale * np.outer(slopes, x) / (p @ edges[:, y])
    assert result.learner.weights == pytest.approx(W)


# Twelve points that span only three of their four coordinates.
CLOUD = arena.Points(np.random.default_rng(0).normal(size=(12, 3)) @ np.random.default_rng(1).normal(size=(3, 4)))


def test_the_spanner_is_barycentric_and_the_design_has_the_least_leverage():
    points, (design, leverage) = CLOUD.points, _designs.g_optimal(CLOUD)
    assert abs(points @ np.linalg.pinv(points[_designs.spanner(CLOUD)])).max() == pytest.approx(1)
    own = np.diag(points @ np.linalg.pinv(points.T * design @ points, 1e-10) @ points.T)
    assert own.max() == pytest.approx(leverage) == pytest.approx(3, rel=1e-3)  # Kiefer and Wolfowitz


@pytest.mark.parametrize(("explore", "reach"), [("spanner", 9), ("design", 3)])
def test_geometric_hedge_is_its_formula(explore, reach):
    result = arena.play(learners.GeometricHedge(explore), "hidden_signs", arena.LinearGame(CLOUD, T), record=True)
    points, (eta, gamma), L = CLOUD.points, result.learner.tuning.values(), np.zeros(12)
    assert (eta, gamma) == pytest.approx((math.sqrt(math.log(12) / ((2 * reach + 3) * T)), eta * reach), rel=1e-3)
    for losses, _, action, p in rounds_of(result):
        assert abs(p - (1 - gamma) * softmax(-eta * L) - gamma * result.learner.state.exploration).max() < 1e-9
        L += (losses @ points[action]) * points @ np.linalg.pinv(points.T * p @ points, 1e-10) @ points[action]


def test_explore_or_exploit_is_its_formula():
    result = arena.play("explore_or_exploit:epsilon=0.3", "hidden_signs", arena.LinearGame(CLOUD, T), record=True)
    coins, chosen = np.random.default_rng(np.random.SeedSequence(0).spawn(3)[0]), _designs.spanner(CLOUD).tolist()
    totals = np.zeros(3)
    for losses, _, action, p in rounds_of(result):
        estimates = CLOUD.points @ np.linalg.pinv(CLOUD.points[chosen]) @ totals
        assert estimates[p.argmax()] == pytest.approx(estimates.min())
        assert p == pytest.approx(0.7 * np.eye(12)[p.argmax()] + 0.1 * np.isin(range(12), chosen))
        if action in chosen and coins.random() < 0.1 / p[action]:
            totals[chosen.index(action)] += losses @ CLOUD.points[action]


def on_the_ball(G):
    x = -G / (1 + math.sqrt(1 + G @ G))
    return x, 2 * np.eye(3) / (1 - x @ x) + 4 * np.outer(x, x) / (1 - x @ x) ** 2


def on_the_cube(G):
    x = np.array([optimize.brentq(lambda v, g=g: g + 2 * v / (1 - v * v), -1 + 1e-12, 1 - 1e-12) for g in G])
    return x, np.diag(1 / (1 - x) ** 2 + 1 / (1 + x) ** 2)


@pytest.mark.parametrize(("spec", "theta", "solve"), [("ball:dim=3", 1, on_the_ball), ("cube:dim=3", 6, on_the_cube)])
def test_scrible_is_its_formula(spec, theta, solve):
    result = arena.play("scrible", "hidden_signs:gap=0.3", arena.LinearGame(spec, T), record=True)
    G, eta = np.zeros(3), math.sqrt(theta * math.log(T) / T) / 3
    for losses, y in zip(result.transcript.losses, result.points, strict=True):
        x, hessian = solve(eta * G)
        estimate = hessian @ (y - x)  # ±√λ·v, if y − x is ±v/√λ
        assert (y - x) @ estimate == pytest.approx(1, abs=1e-4)
        assert abs(np.cross(y - x, estimate)).max() < 1e-4
        G += 3 * (losses @ y) * estimate
    assert result.regret().lower < 6 * math.sqrt(theta * T * math.log(T)) + 2


def test_scrible_plays_a_graph_of_a_billion_paths_and_reports_a_clipped_step():
    game = arena.LinearGame("diamonds:count=30", 60)
    result = arena.play("scrible", "hidden_signs", game, record=True)
    assert (game.actions.count, game.actions.dim) == (2**30, 120)
    assert (result.points.sum(axis=1) == 60).all()
    assert result.learner.tuning["eta"] == 1 / 60 < result.learner.clipped["eta"]


def test_exp3_against_its_worst_gap_grows_like_root_t_under_its_bound():
    horizons, worst = [2**9, 2**12, 2**15], []
    for horizon in horizons:
        game, means = arena.ArmGame(K, horizon), []
        for gap in 0.5 ** np.arange(1, 8):
            regrets = [arena.play("exp3", f"best_arm:gap={gap}", game, seed=seed).regret().lower for seed in range(30)]
            means.append(np.mean(regrets))
        assert math.sqrt(K * horizon) / 20 < max(means) < math.sqrt(2 * K * horizon * math.log(K))
        worst.append(max(means))
    assert abs(np.polyfit(np.log(horizons), np.log(worst), 1)[0] - 1 / 2) < 0.07
