"""A claim is tried at every tuning, comparator and size that it covers, and round-off refutes none."""

import json
import math
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest

import arena
import proofs_check
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Sampler
from proofs_check.scripts.script import Move, record_of, table_of
from proofs_check.scripts.scripted import Scripted

QUICK = {"regret": "external", "horizons": [64], "effort": 0.1, "workers": 1, "budget": 1e4}
ROOT = {**QUICK, "bound": "2*sqrt(T*log(K))"}
FREE = "convex:constrained=false,family=linear,dim=1,gradient_norm=1"


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Weights(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.sums, self.t, self.T = np.zeros(game.arms), 0, game.horizon
        self.step = math.sqrt(8 * math.log(game.arms) / game.horizon)

    def policy(self, x):
        weights = np.exp(self.step * (self.sums.min() - self.sums))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.sums += self.heard(feedback.losses)
        self.t += 1

    def heard(self, losses):
        return losses


class Stepped(Weights):
    """Its bound is ln K/η + ηT/8, and not that with η capped at 1/2."""

    def __init__(self, eta: Annotated[float, arena.Range(0.1, 4)] = 0.3):
        self.eta = eta

    def start(self, game, rng):
        super().start(game, rng)
        self.step = self.eta


class Unranged(Weights):
    def __init__(self, eta=0.3):
        self.eta = eta

    def start(self, game, rng):
        super().start(game, rng)
        self.step = self.eta


def test_a_parameter_that_the_bound_names_is_searched_unless_it_is_given_or_has_no_range():
    claim = QUICK | {"bound": "log(K)/eta + min(eta, 0.5)*T/8", "arms": 2}
    found = proofs_check.verify(Stepped(), **claim)
    found.save_witness("w.json")
    assert (found.verdict, found.tightest.tuning["eta"] > 0.5) == ("violated", True)
    assert proofs_check.replay("w.json", learner=Stepped()).as_recorded
    assert proofs_check.verify(Stepped(0.4), **claim).verdict == "holds"
    found = proofs_check.verify(Unranged(), **claim)
    assert (found.verdict, "only at eta = 0.3" in found.notes[0]) == ("holds", True)
    found = proofs_check.verify(Stepped(), **claim | {"bound": "T", "effort": 0.01})
    assert found.notes == ("It was tried only at eta = 0.3. A parameter is searched if the bound names it.",)
    true = proofs_check.verify(Stepped(), **claim | {"bound": "log(K)/eta + eta*T/8"})
    assert (true.verdict, true.covered["eta"][0], true.covered["eta"][-1]) == ("holds", 0.1, 4)


class Calibrates(Weights):
    """It divides all losses by their greatest spread in its first five rounds."""

    def start(self, game, rng):
        super().start(game, rng)
        self.spreads = []

    def heard(self, losses):
        self.spreads = [*self.spreads, np.ptp(losses)][:5]
        return losses / (max(self.spreads) or 1)


def test_a_learner_that_is_tuned_by_its_first_losses_meets_faint_ones():
    assert proofs_check.verify(Calibrates(), arms=2, **ROOT).verdict == "violated"


class Truncates(Weights):
    def heard(self, losses):
        return losses * (len(losses) <= 150)


def test_a_size_past_a_threshold_in_the_code_is_tried():
    found = proofs_check.verify(Truncates(), **ROOT | {"effort": 0.5})
    assert (found.verdict, found.tightest.game.arms) == ("violated", 151)


class Cramped(Weights):
    def start(self, game, rng):
        super().start(game, rng)
        self.spare = np.zeros(20)[game.arms]


def test_a_learner_that_fails_only_at_a_great_size_gets_a_note_and_that_size_is_not_covered():
    found = proofs_check.verify(Cramped(), **ROOT)
    assert (found.verdict, found.covered["K"][-1]) == ("holds", 12)
    assert "could not be tried at T = 64, K = " in found.notes[0]


class Listens(Weights):
    """It learns only in the rounds of a fixed, irregular fifth, and scales those losses up."""

    ROUNDS = np.random.default_rng(7).random(256) < 0.2

    def heard(self, losses):
        return 5 * losses * self.ROUNDS[self.t]


class Pulses(Weights):
    def heard(self, losses):
        return losses * (2.0 if self.t * 14 // self.T % 2 else 0.1)


@pytest.mark.parametrize("cls", [Listens, Pulses])
def test_an_attack_is_timed_to_the_learners_schedule(cls):
    """The arm that looks good in the rounds that count is the bad one in the others."""
    found = proofs_check.attack(cls(), arms=2, oblivious=True, horizons=[256], effort=0.1, workers=1, out="a.py")
    assert found.regrets.mean() > {Listens: 0.5, Pulses: 0.2}[cls] * 256
    assert arena.play(cls(), "a.py:Attack", found.game).regret().lower == pytest.approx(found.regrets.mean())


class Descends(arena.ConvexLearner):
    def start(self, game, rng):
        self.point, self.step = np.zeros(game.dim), 1 / math.sqrt(game.horizon)

    def update(self, x, feedback):
        self.point = self.point - self.step * feedback.gradient


@pytest.mark.parametrize(("domain", "gradient"), [("ball", (0.6, -0.8)), ("box", (1.0, 0.1))])
def test_the_comparator_is_the_one_that_is_furthest_past_its_bound(domain, gradient):
    """Against the sum S of the gradients, −u·S − 2‖u‖² is greatest at −S/4, cut off at the box's edge."""
    theorem = arena.Theorem(name="c", regret="external", bound="2*U^2", holds="path")
    game = arena.ConvexGame(2, 64, radius=50 if domain == "ball" else 14, domain=domain, constrained=False)
    sampler = Sampler(Descends(), theorem, game)
    (result,) = sampler.play(Scripted(table_of([Move((), gradient)])), [0])
    wanted = np.clip(-16 * np.array(gradient), -game.radius, game.radius)
    assert sampler.comparator_in(result, Comparator("hindsight")) == pytest.approx(wanted, rel=0.03)


def test_a_bound_that_fails_only_for_a_comparator_of_middling_norm_is_refuted():
    claim = QUICK | {"holds": "path", "game": f"{FREE},radius=1000"}
    verdicts = [
        proofs_check.verify(Descends(), bound=f"sqrt(T)*(U^2/{each} + 1/2)", **claim).verdict for each in (2, 3)
    ]
    assert verdicts == ["holds", "violated"]


class Bets(arena.ConvexLearner):
    """It bets less than its wealth, so in fractions its loss is under 1. That wealth can pass 2^200 and be lost."""

    def start(self, game, rng):
        self.point, self.wealth, self.sum, self.t = np.zeros(1), 1.0, 0.0, 0

    def update(self, x, feedback):
        self.wealth -= feedback.gradient[0] * self.point[0]
        self.sum, self.t = self.sum - feedback.gradient[0], self.t + 1
        self.point = np.array([self.wealth * self.sum / (self.t + 1)])


class Underflows(Weights):
    """Hedge in real arithmetic. In floats, a weight that has reached 0 never comes back."""

    def start(self, game, rng):
        self.p = np.full(2, 0.5)

    def policy(self, x):
        return self.p

    def update(self, x, feedback):
        self.p = self.p * np.exp(-200 * feedback.losses)
        self.p /= self.p.sum()


def test_a_regret_that_is_made_by_cancellation_or_by_underflow_is_no_violation():
    found = proofs_check.verify(Bets(), **QUICK | {"horizons": [256]}, bound="1 + U*T", holds="path", game=FREE)
    assert found.verdict != "violated"
    lured = Scripted(table_of([Move((), (1.0, 0.0))] * 6 + [Move((), (0.0, 1.0))] * 58))
    assert arena.play(Underflows(), lured, arena.ArmGame(2, 64, "full")).regret().lower == pytest.approx(52.5)
    found = proofs_check.verify(Underflows(), **QUICK, bound="5", arms=2, adversaries=[lured], only_mine=True)
    assert (found.verdict, "round-off" in found.reason) == ("inconclusive", True)


@pytest.mark.parametrize("spec", ["hedge:eta=1000", "hedge:eta=1e-10", "soba:a=1e-10"])
def test_a_proved_lemma_does_not_fail_by_round_off(spec):
    proofs = proofs_check.check_proofs(spec)
    assert [each.first_failure for each in proofs] == [None] * len(proofs)
    assert any(step.is_unclear for each in proofs for step in each.steps)


class Leads(Weights):
    def policy(self, x):
        return np.eye(len(self.sums))[self.sums.argmin()]


def test_a_witness_in_the_folder_is_tried_before_any_search(monkeypatch):
    first = proofs_check.verify(Leads(), **ROOT, arms=2)
    first.save_witness("witness-3.json")
    for text in "[]", "{", json.dumps({"script": {"moves": 1}}):
        Path(f"witness-{len(text)}x.json").write_text(text)
    monkeypatch.setattr("proofs_check.verification.proposals.Proposals.glance", lambda *_: pytest.fail("it searched"))
    again = proofs_check.verify(Leads(), **ROOT | {"bound": "2.5*sqrt(T*log(K))"})
    assert (again.verdict, again.tightest.game) == ("violated", first.tightest.game)
    assert again.tightest.attack == first.tightest.attack


@pytest.mark.parametrize(
    ("labels", "kept"),
    [([2], 1), ([1] * 9, 1), ([1, 0] * 32, 2), ([2, 0, 1] * 9 + [2], 3), ([1, 0] * 31 + [1, 1], 64), ([1, 0, 1], 3)],
)
def test_a_record_plays_its_rounds_and_keeps_a_repeated_cycle_once(labels, kept):
    script = record_of(np.zeros((len(labels), 0)), np.array(labels))
    (rule,) = script.rules
    assert [script.moves[rule.moves[t % kept]].y for t in range(len(labels))] == labels
    assert len(rule.moves) == kept
    assert script == table_of([Move((), each) for each in labels])


@pytest.mark.fresh_workers
def test_a_violation_that_a_new_process_does_not_see_is_not_reported():
    Path("drifts.py").write_text(
        "import sys, numpy as np, arena\n"
        "class Drifts(arena.Learner):\n"
        "    plays, feedback = 'arms', 'full'\n"
        "    def start(self, game, rng):\n"
        "        self.sums, sys.games = np.zeros(2), getattr(sys, 'games', 0) + 1\n"
        "    def policy(self, x):\n"
        "        weights = np.exp(-0.3 * self.sums * (sys.games < 9))\n"
        "        return weights / weights.sum()\n"
        "    def update(self, x, feedback):\n"
        "        self.sums += feedback.losses\n"
    )
    found = proofs_check.verify("drifts.py:Drifts", **ROOT, arms=2, holds="path")
    assert (found.verdict, found.witness, "a new process did not" in found.reason) == ("inconclusive", None, True)


def test_the_default_output_is_short_and_the_table_is_for_verbose(cli, monkeypatch):
    monkeypatch.setattr("proofs_check.proving.certificates.quickly_proved", lambda *_: None)  # the search's own words
    options = "--horizons", "64,256", "--effort", 0.02, "--arms", 2, "--workers", 1
    (status, short, _), (_, long, _) = (cli("verify", "hedge", *options, *more) for more in ((), ("--verbose",)))
    assert (status, len(short.splitlines()) <= 14, "Covered: T = 64, 256; K = 2" in short) == (0, True, True)
    assert ("least slack" in short, "least slack" in long) == (False, True)
