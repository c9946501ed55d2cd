import json
import math

import numpy as np
import pytest

import arena
import learners
import proofs_check
from arena.plugins.theorems import installed_theorems
from proofs_check.experiments.rates import bounds
from proofs_check.verification.witness import of_lemma


@pytest.mark.parametrize(
    "spec", ["exp3", "exp3:ix=true", "scrible", "geometric_hedge", "geometric_hedge:explore=design"]
)
def test_no_step_of_a_shipped_learners_proof_fails(spec):
    (proof,) = proofs_check.check_proofs(spec, effort=0.1)
    assert (proof.unmet, proof.first_failure) == (None, None)
    assert all(step.states > 25 for step in proof.steps)


class Overreaches(learners.Scrible):
    def _move(self):
        super()._move()
        self.points = 3 * self.points - 2 * self.points.mean(axis=0)


class ForgetsTheDimension(learners.Scrible):
    def update(self, x, feedback):
        super().update(x, feedback._replace(loss=feedback.loss / len(self.centre)))


class LagsBehind(learners.Scrible):
    def start(self, game, rng):
        super().start(game, rng)
        self._eta *= -1


class Unweighted(learners.Exp3):
    def update(self, x, feedback):
        super().update(x, feedback._replace(probabilities=np.ones(len(feedback.losses))))


@pytest.mark.parametrize(
    ("learner", "step"), [(ForgetsTheDimension(), "unbiased"), (LagsBehind(), "every_path"), (Unweighted(), "unbiased")]
)
def test_a_planted_fault_is_located_and_its_witness_replays_within_the_game_only(learner, step, tmp_path):
    (proof,) = proofs_check.check_proofs(learner)
    assert proof.first_failure.name == step
    saved, file = of_lemma(learner, installed_theorems()[proof.theorem], None, proof.first_failure), tmp_path / "w.json"
    file.write_text(json.dumps(saved))
    assert proofs_check.replay(file, learner=learner).violated
    saved["rounds"][0][0][0] = 100
    file.write_text(json.dumps(saved))
    with pytest.raises(arena.ArenaError, match="does not allow"):
        proofs_check.replay(file, learner=learner)


def test_a_point_outside_the_set_fails_the_first_lemma():
    assert proofs_check.check_proofs(Overreaches())[0].first_failure.name == "feasible"


def test_verify_takes_arms_and_its_witness_replays(cli):
    small = "--arms", 3, "--horizons", 512, "--workers", 1, "--effort", 0.05
    assert cli("verify", "exp3", *small)[0] == 0
    status, out, _ = cli("verify", "exp3", "--regret", "external", "--bound", "sqrt(T)/4", *small, "--json")
    assert (status, json.loads(out)["games"][0]["game"]["arms"]) == (1, 3)
    assert cli("replay", "witness.json")[0] == 1
    assert "The choices are: external" in cli("verify", "exp3", "--regret", "surrogate", "--bound", "T")[2]


def test_verify_takes_a_linear_game():
    found = proofs_check.verify("geometric_hedge", actions="corners:dim=2", horizons=[512], workers=1, effort=0.05)
    assert (found.verdict, found.games[0].bound) == ("holds", pytest.approx(2 * math.sqrt(10 * 512 * math.log(4))))
    with pytest.raises(arena.ArenaError, match="radius has no bearing"):
        proofs_check.verify("scrible", radius=2)


@pytest.mark.parametrize("T", [8, 100, 1000])
def test_the_revealing_floor_is_under_the_exact_bayes_regret(T):
    gap, lead = (9 * T) ** (-1 / 3), np.arange(-T, T + 1)
    belief = 1 / (1 + ((0.5 - gap) / (0.5 + gap)) ** lead)
    to_come = np.zeros(2 * T + 1)
    for _ in range(T):
        belief = belief[1:-1]
        rises = 0.5 + gap * (2 * belief - 1)
        look = 0.5 + gap + rises * to_come[2:] + (1 - rises) * to_come[:-2]
        to_come = np.minimum(2 * gap * np.minimum(belief, 1 - belief) + to_come[1:-1], look)
    assert 0.36 * T ** (2 / 3) < bounds.revealing_floor(T) <= to_come[0] < 0.41 * T ** (2 / 3)


def test_the_three_regimes(cli, tmp_path):
    report = json.loads(cli("regimes", "--quick", "--horizons", "128,1024,8192", "--json")[1])
    for curve, rate in zip(report["curves"].values(), (1 / 2, 2 / 3, 1), strict=True):
        low, high = curve["interval"]  # at 95%, so its width is about four standard errors
        assert abs(curve["exponent"] - rate) < 0.07 + (high - low) / 2
    assert report["curves"]["weakly observable"]["interval"][0] > report["curves"]["strongly observable"]["interval"][1]
    assert report["floor"]["holds"]
    assert (tmp_path / "regimes" / "regimes.pdf").exists()
