"""The simplex, the whole space, portfolios, matrix games, and referees that forbid actions or follow the learner."""

import json
from dataclasses import dataclass

import cvxpy as cp
import numpy as np
import pytest

import arena
from arena.games.convex.referees import Domain


class Table(arena.Adversary):
    plays, sight = "any", "none"

    def __init__(self, moves):
        self.moves = moves

    def choose(self, view):
        return self.moves[view.t]


@pytest.mark.parametrize("seed", range(5))
def test_the_projections_onto_the_simplex_are_cvxpy_s(seed):
    rng, game = np.random.default_rng(seed), arena.ConvexGame(5, 1, domain="simplex")
    point, w = rng.normal(size=5), cp.Variable(5)
    for weights in np.ones(5), rng.uniform(0.1, 3, 5):
        cp.Problem(cp.Minimize(weights @ (w - point) ** 2), [w >= 0, cp.sum(w) == 1]).solve(cp.CLARABEL)
        Domain(True, 1.0, True).project_weighted(weights, own := point.copy())
        assert own == pytest.approx(w.value, abs=1e-4)
    Domain(True, 1.0, True).project(own := point.copy())
    assert own == pytest.approx(game.project(point))


def test_the_regret_of_a_portfolio_is_against_the_best_rebalanced_one():
    game, w = arena.ConvexGame(3, 60, domain="simplex", family="portfolio", gradient_norm=4), cp.Variable(3)
    prices = np.random.default_rng(0).choice([0.25, 1.0], (60, 3))
    result = arena.play("gradient_descent", Table(prices), game, record=True)
    least = cp.Problem(cp.Minimize(-cp.sum(cp.log(prices @ w))), [w >= 0, cp.sum(w) == 1]).solve(cp.CLARABEL)
    assert result.loss == pytest.approx(-np.log((result.points * prices).sum(axis=1)).sum())
    assert result.regret().lower - 1e-6 <= result.loss - least <= result.regret().upper + 1e-6
    assert result.regret().width < 0.06
    assert result.points[1] == pytest.approx(
        game.project(1 / 3 + result.learner.tuning["eta"] * prices[0] / prices[0].mean())
    )


def test_a_point_off_the_simplex_is_refused():
    class Zero(arena.ConvexLearner):
        point = np.zeros(2)

    with pytest.raises(arena.ArenaError, match="not in the domain"):
        arena.play(Zero(), "random_moves", arena.ConvexGame(2, 3, domain="simplex"))


def test_with_no_domain_the_regret_to_the_best_point_is_infinite(cli):
    result = arena.play("coin_betting", Table([[1.0, 0.0]] * 9), arena.ConvexGame(2, 9, radius=np.inf))
    assert result.regret().lower == np.inf
    assert result.regret(comparator=[-50, 0]).lower == pytest.approx(result.loss + 450)
    report = json.loads(cli("play", "coin_betting", "random_moves", "--radius", "inf", "-T", 9, "--json")[1])
    assert "norm at most 1" in report["regret"]["external"]["against"]
    assert "Give eta a value" in cli("play", "gradient_descent", "random_moves", "--radius", "inf")[2]


@pytest.mark.parametrize(
    "spec",
    ["radius=inf,family=quadratic", "domain=simplex,radius=2", "domain=simplex,dim=1", "family=portfolio,domain=ball"],
)
def test_fields_that_do_not_fit_each_other_are_refused(spec):
    with pytest.raises(arena.ArenaError, match=r"linear|simplex"):
        arena.play("coin_betting", "random_moves", f"convex:horizon=2,{spec}")


def test_self_play_is_two_learners_that_move_at_once(cli):
    A, eta, totals, means = np.array([[0, 1, 0.3], [0.8, 0.2, 0.9]]), 0.4, [np.zeros(2), np.zeros(3)], [0, 0]
    paid = 0
    for _ in range(50):
        p, q = (np.exp(-eta * each) / np.exp(-eta * each).sum() for each in totals)
        totals, means = [totals[0] + A @ q, totals[1] + 1 - p @ A], [means[0] + p / 50, means[1] + q / 50]
        paid += p @ A @ q
    game = "matrix:loss_matrix=(0 1 0.3; 0.8 0.2 0.9)"
    for rival in "hedge:eta=0.4", "self_play":
        report = json.loads(cli("play", "hedge:eta=0.4", rival, "--game", game, "-T", 50, "--json")[1])
        assert report["regret"]["external"]["lower"] == pytest.approx(paid - totals[0].min())
        assert report["column_regret"] == pytest.approx(50 - paid - totals[1].min())
        assert report["duality_gap"] == pytest.approx((means[0] @ A).max() - (A @ means[1]).min())
    assert "Duality gap" in cli("play", "exp3", "ucb", "-T", 20)[1]


@dataclass(frozen=True)
class Sleeping(arena.Rules):
    horizon: int
    kind, feedback, choices, contexts, outcomes = "sleeping", "full", 3, arena.Box(0, 1, 3), arena.Box(0, 1, 3)

    def allowed(self, x):
        return x >= min(0.5, x.max())

    def losses(self, x, y):
        return y

    def comparator_charge(self, x, y, action, p):
        return np.where(self.allowed(x), y, p @ y)


def test_a_comparator_can_be_charged_by_the_learner_s_distribution():
    moves = [([1, 1, 0], [1, 0, 0]), ([0, 1, 1], [0, 1, 0.5]), ([1, 0, 0], [1, 0, 0])]
    result = arena.play("uniform", Table(moves), Sleeping(3))
    assert result.totals == pytest.approx([1 + 0.75 + 1, 0 + 1 + 1, 0.5 + 0.5 + 1])
    assert arena.check(Sleeping)


def test_a_forbidden_action_is_the_learner_s_fault():
    class Careless(arena.Learner):
        plays = "sleeping"

        def policy(self, x):
            return np.full(3, 1 / 3)

    with pytest.raises(arena.ArenaError, match=r"Learner Careless failed in round 1: .*choice 2.*forbids"):
        arena.play(Careless(), Table([([1, 1, 1], [0, 0, 0]), ([1, 1, 0], [0, 0, 0])]), Sleeping(2))
