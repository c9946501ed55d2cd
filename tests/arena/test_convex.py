"""Online convex optimisation."""

import json
import math
from dataclasses import dataclass

import cvxpy as cp
import numpy as np
import pytest

import arena
import proofs_check
from arena.games.convex.referees import Domain
from arena.plugins.theorems import installed_theorems

QUICK = {"effort": 0.05, "workers": 1, "budget": 1e4}


class Repeats(arena.Adversary):
    plays, sight = "convex", "none"

    def __init__(self, *outcomes):
        self.outcomes = outcomes

    def choose(self, view):
        return self.outcomes[view.t % len(self.outcomes)]


class Wanders(arena.ConvexLearner):
    flips_coins = True

    def start(self, game, rng):
        self.game, self.rng, self.point = game, rng, [0] * game.dim

    def update(self, x, feedback):
        self.point = self.game.comparators.sample(self.rng)


@pytest.mark.parametrize("learner", ["gradient_descent", "adagrad:diagonal=true", "coin_betting", "amsgrad", Wanders()])
def test_every_learner_pays_the_minimax_value(learner):
    regrets = [arena.play(learner, "convex_minimax", arena.ConvexGame(n, 144, 2, 3)).regret().lower for n in (5, 3, 2)]
    assert regrets[:2] == pytest.approx([2 * 3 * 12] * 2)
    assert regrets[2] >= 72 - 1e-9


def test_on_quadratic_losses_descent_meets_its_identity_and_pays_the_value():
    game = arena.ConvexGame(2, 50, radius=2, family="quadratic", curvature=3)
    result = arena.play("gradient_descent:schedule=strongly_convex", "convex_minimax", game, record=True)
    gradients, shares = 3 * (result.points - result.transcript.y), [1 / 50]
    while len(shares) < 50:
        shares.append(shares[-1] + shares[-1] ** 2)
    assert result.regret().lower == pytest.approx(((gradients**2).sum(axis=1) / (6 * np.arange(1, 51))).sum())
    assert result.regret().lower >= 3 * 4 / 2 * sum(shares)
    assert result.quantities()["V"] == pytest.approx((gradients**2).sum())


def transcribed(name, gradients):
    """On the box [−1, 1]², straight from the papers."""
    w, m, v, top, points = *np.zeros((4, 2)), []
    for t, g in enumerate(gradients, 1):
        points.append(w)
        m, v = 0.7 * m + 0.3 * g, v + g * g if name == "adagrad" else 0.8 * v + 0.2 * g * g
        top = np.maximum(top, v)
        step = {
            "adagrad": math.sqrt(2) * g / np.sqrt(v),
            "adam": 0.5 / math.sqrt(t) * m / (1 - 0.7**t) / np.sqrt(v / (1 - 0.8**t)),
            "amsgrad": 0.5 / math.sqrt(t) * m / np.sqrt(top),
        }[name]
        w = np.clip(w - step, -1, 1)
    return np.array(points)


@pytest.mark.parametrize("spec", ["adagrad:diagonal=true", "adam:beta1=0.7,beta2=0.8", "amsgrad:beta1=0.7,beta2=0.8"])
def test_the_updates_are_the_papers(spec):
    gradients = np.random.default_rng(0).uniform(-1, 0.7, (80, 2))
    result = arena.play(spec, Repeats(*gradients), arena.ConvexGame(2, 80, domain="box"), record=True)
    assert result.points == pytest.approx(transcribed(spec.partition(":")[0], gradients))


def test_coin_betting_bets_as_krichevsky_and_trofimov_do():
    result = arena.play("coin_betting", Repeats(1, 1, -1, -1, -1), arena.ConvexGame(1, 5, constrained=False))
    assert 1 - result.loss == pytest.approx(2**5 * math.gamma(3.5) * math.gamma(2.5) / (math.pi * math.factorial(5)))


def test_the_weighted_projection_is_cvxpys():
    rng = np.random.default_rng(0)
    for _ in range(5):
        weights, point, nearest = 10 ** rng.uniform(-2, 2, 4), 3 * rng.normal(size=4), cp.Variable(4)
        least = cp.Problem(cp.Minimize(weights @ (nearest - point) ** 2), [cp.norm(nearest) <= 1]).solve(cp.CLARABEL)
        Domain(False, 1.0).project_weighted(weights, ours := point.copy())
        assert (weights @ (ours - point) ** 2, np.linalg.norm(ours)) == pytest.approx((least, 1), rel=1e-6)


@dataclass(frozen=True)
class Absolute(arena.ConvexGame):
    gradient_norm: float = 2.0

    def loss(self, point, y):
        return abs(point - y).sum()

    def gradient(self, point, y):
        return np.sign(point - y)


@pytest.mark.parametrize("domain", ["ball", "box"])
def test_the_comparator_of_a_users_losses_is_certified(domain):
    outcomes = np.random.default_rng(1).uniform(-0.2, 0.57, (41, 3))
    result = arena.play("adagrad", Repeats(*outcomes), Absolute(3, 41, domain=domain), record=True)
    regret = abs(result.points - outcomes).sum() - abs(outcomes - np.median(outcomes, axis=0)).sum()
    assert result.regret().lower - 1e-9 <= regret <= result.regret().upper + 1e-9 <= result.regret().lower + 0.04


def test_a_users_game_keeps_the_contract_and_its_faults_are_named(short_long_run):
    class Concave(Absolute):
        def loss(self, point, y):
            return -super().loss(point, y)

    assert arena.check(Absolute)
    with pytest.raises(arena.ArenaError, match="not convex, or its gradient is wrong"):
        arena.play("adagrad", Repeats([0.3, 0.1], [-0.5, 0.2], [0.1, 0.4]), Concave(2, 9)).regret()
    with pytest.raises(arena.ArenaError, match="longer than its gradient_norm"):
        arena.play("adagrad", Repeats([0.3, 0.1]), Absolute(2, 9, gradient_norm=1))


@pytest.mark.parametrize("game", [arena.ConvexGame(2, 9), Absolute(2, 9)])
@pytest.mark.parametrize(
    ("point", "cause"), [([2, 0], "Learner .*not in the domain"), ([0] * 3, "vector of 2 numbers")]
)
def test_a_point_outside_the_domain_is_refused(game, point, cause):
    class Stays(arena.ConvexLearner):
        pass

    Stays.point = point
    with pytest.raises(arena.ArenaError, match=cause):
        arena.play(Stays(), Repeats([0.1, 0.1]), game)


@pytest.mark.parametrize(
    "spec",
    [
        "gradient_descent", "gradient_descent:schedule=strongly_convex", "adagrad", "adagrad:diagonal=true",
        "coin_betting", "amsgrad", "batched_exp3:block=3",
    ],
)  # fmt: skip
def test_no_step_of_a_true_theorem_fails(spec):
    (proof,) = proofs_check.check_proofs(spec, effort=0.1)
    assert (proof.unmet, proof.first_failure, min(step.states for step in proof.steps) > 50) == (None, None, True)


def test_the_search_refutes_adams_theorem_at_a_tuning_that_it_covers(cli):
    status, out, _ = cli("verify", "adam", "--dim", 1, "--effort", 0.1, "--budget", 1e4, "--json")
    report = json.loads(out)
    tuning = report["games"][-1]["tuning"]
    assert (status, report["games"][-1]["verdict"], report["ratio"] > 1) == (1, "violated", True)
    assert tuning["beta1"] ** 2 < math.sqrt(tuning["beta2"])
    assert 0 < tuning["decay"] < 1
    assert "fails at the lemma step_never_grows" in report["reason"]
    again = proofs_check.replay("witness.json")
    assert (again.violated, again.as_recorded, again.measured) == (True, True, report["measured"])
    assert not proofs_check.replay("witness.json", learner="amsgrad:decay=1", theorem="amsgrad").violated


def test_adams_theorem_fails_without_any_projection_too():
    @dataclass(frozen=True)
    class Penalised(arena.ConvexGame):
        outcomes = arena.Box(-1, 3)

        def loss(self, point, y):
            return point @ y + 3 * max(0, abs(point[0]) - 1)

        def gradient(self, point, y):
            return y + 3 * np.sign(point) * (abs(point) > 1)

    game, learner = (
        Penalised(1, 3000, gradient_norm=6, constrained=False),
        "adam:beta1=0,beta2=0.1,decay=0.5,project=false",
    )
    result, theorem = arena.play(learner, Repeats(3, -1, -1), game, record=True), installed_theorems()["adam"]
    width = np.ptp(np.append(result.points, -1))
    values = theorem.values(result.learner, game) | result.quantities() | {"D": width, "D_inf": width}
    assert (theorem.unmet(values), result.regret().lower > theorem.value(values)) == (None, True)


def test_a_claim_may_name_quantities_of_the_finished_game():
    claim = {"regret": "external", "dim": 1, "horizons": [256], "game": "convex:family=linear,radius=1", **QUICK}
    assert proofs_check.verify("adagrad", bound="D*sqrt(2*V)", holds="path", **claim).verdict == "holds"
    assert proofs_check.verify("adagrad", bound="0.3*D*sqrt(V)", **claim).verdict == "violated"


def test_a_learner_for_the_ball_is_not_accused_of_what_it_does_on_a_box():
    class OnTheBall(arena.ConvexLearner):
        def start(self, game, rng):
            self.radius, self.point = game.radius, np.zeros(game.dim)
            self.step = game.radius / game.gradient_norm / math.sqrt(game.horizon)

        def update(self, x, feedback):
            point = self.point - self.step * feedback.gradient
            self.point = point * self.radius / max(self.radius, np.linalg.norm(point))

    claim = {"regret": "external", "bound": "R*G*sqrt(T)", "horizons": [64], "game": "convex:family=linear", **QUICK}
    assert proofs_check.verify(OnTheBall(), **claim).verdict == "holds"
    OnTheBall.takes_any_domain = True
    assert proofs_check.verify(OnTheBall(), **claim).verdict == "violated"
