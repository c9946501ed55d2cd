import dataclasses
import json
import math
import shlex
import time
from pathlib import Path

import faults
import numpy as np
import pytest
from helpers import Uniform, Z

import arena
import learners
import proofs_check
from arena.plugins.theorems import installed_theorems
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Sampler
from proofs_check.search.families import of_user

QUICK = {"effort": 0.05, "workers": 1, "budget": 1e4}
SMALL = {"classes": 3, "dim": 2, "radius": 2, **QUICK}
ROOT_T = "--regret", "zero_one", "--bound", "sqrt(2*K*T*log(N))"
EXPERTS = {"regret": "external", "bound": "2*sqrt(T*log(K))", "arms": 2, "feedback": "full", **QUICK}


def one_game(learner, theorem, game, **options):
    (found,) = proofs_check.verify(learner, theorem, game=game, horizons=[game.horizon], **QUICK | options).games
    return found


def test_root_t_holds_for_exp4_and_is_violated_for_the_explorer_with_a_witness_that_replays(cli):
    sizes = "--classes", 3, "--dim", 2, "--radius", 2, "--effort", 0.05, "--budget", 1e4
    status, out, _ = cli("verify", "exp4", *ROOT_T, "--horizons", "128,1024", *sizes)
    assert status == 0
    for text in "any of N experts, fixed before play", "in expectation", "adaptive", "Verdict: holds", "not a proof":
        assert text in out
    status, out, _ = cli("verify", "epsilon_greedy", *ROOT_T, *sizes, "--effort", 0.2, "--json")
    report = json.loads(out)
    assert (status, report["verdict"], report["replay"]) == (1, "violated", "arena replay witness.json")
    assert report["ratio"] == report["measured"] / report["bound"] > 1
    status, out, _ = cli("replay", "witness.json", "--json")
    assert (status, json.loads(out)["measured"], json.loads(out)["as_recorded"]) == (1, report["measured"], True)
    assert cli("replay", "witness.json", "--learner", "exp4")[0] == 0


def test_exploring_alone_breaks_root_t_even_against_oblivious_adversaries():
    claim = arena.Theorem(name="c", regret="zero_one", bound="sqrt(2*K*T*log(N))", adversary="realisable")
    found = one_game(learners.EpsilonGreedy(), claim, arena.Game(3, 1, 2**15), effort=0.3)
    assert found.verdict == "violated"
    assert found.measured == pytest.approx(2 / 3 * 2**10, rel=0.1)


def test_a_tight_bound_is_reached_and_with_half_its_constant_it_is_violated():
    theorem, game = installed_theorems()["perceptron"], arena.Game(2, 2, 64, radius=1, feedback="full")
    theorem = dataclasses.replace(theorem, lemmas=())
    tight = one_game(learners.Perceptron(), theorem, game, effort=1)
    halved = one_game(learners.Perceptron(), dataclasses.replace(theorem, where={"D": "(B*X)^2"}), game, effort=1)
    assert (tight.verdict, tight.ratio) == ("holds", pytest.approx(1, abs=1e-3))
    assert (halved.verdict, halved.seeds) == ("violated", 1)


def test_a_broken_learner_whose_bound_still_holds_is_caught_by_a_lemma(cli):
    spec = f"{faults.__file__}:BanditronSubtractsFromPlayed"
    found = proofs_check.verify(spec, horizons=[16], **SMALL)
    assert (found.verdict, found.games[0].verdict) == ("violated", "vacuous")
    assert "at the lemma unbiased" in found.reason
    found.save_witness("w.json")
    assert dataclasses.astuple(proofs_check.replay("w.json"))[::4] == (True, True)
    assert not proofs_check.replay("w.json", learner="banditron").violated


def test_a_bound_above_the_horizon_is_vacuous_and_a_game_outside_the_assumptions_is_no_violation(cli):
    assert (
        cli("verify", "banditron", "--horizons", 16, "--classes", 3, "--dim", 2, "--radius", 2, "--effort", 0.02)[0]
        == 3
    )
    found = one_game(learners.Gaptron(eta=5.0), "gaptron_hinge", arena.Game(3, 2, 1000))
    assert (found.verdict, found.reason) == ("outside", "the theorem assumes eta <= gamma/(2*C*K)")


class Deceitful(arena.Adversary):
    """From the second round on, its label is the learner's first guess: a constant, but only in hindsight."""

    def start(self, game, rng):
        self.rows = np.eye(1, game.dim)

    def choose(self, view):
        return 0, int(view.past.actions[0]) if view.t else 0


class Hesitates(Uniform):
    def start(self, game, rng):
        self.p = rng.dirichlet([1000] * game.classes)

    def policy(self, x):
        return self.p


def test_an_adaptive_adversary_is_measured_against_a_comparator_fixed_before_play():
    claim = arena.Theorem(name="c", regret="zero_one", bound="T/4 + 0*N")
    sampler = Sampler(Uniform(), claim, arena.Game(3, 1, 30))
    results = sampler.play(Deceitful(), range(300))
    hindsight, fixed = (
        sampler.sample(results, way).regrets for way in (Comparator("hindsight"), sampler.pooled(results))
    )
    assert hindsight.mean() > 19
    assert abs(fixed.mean()) < 1 + Z * fixed.std() / math.sqrt(300)
    mine = {"adversaries": [Deceitful()], "only_mine": True}
    found = one_game(Hesitates(), claim, arena.Game(3, 1, 30), **mine)
    assert (found.comparator, found.verdict) == ("fixed", "holds")
    # Without coins, the learner has the same regret against the moves of one game, which are an oblivious adversary.
    found = one_game(Uniform(), claim, arena.Game(3, 1, 30), **mine)
    assert (found.adversary, found.verdict, found.measured > 18.9) == ("one record of Deceitful", "violated", True)


def test_a_users_adversary_is_searched_and_one_that_the_theorem_does_not_admit_is_noted():
    family = of_user("label_noise:adversary=two_front")
    assert ({axis.name: tries for axis, tries in family.axes.items()}, family.with_default) == (
        {"rate": {0, 0.03, 0.2, 0.5, 1}},
        True,
    )
    found = proofs_check.verify(
        "banditron",
        regret="surrogate",
        bound="T/2",
        oblivious=True,
        adversaries=["two_front:q=1"],
        horizons=[64],
        **SMALL,
    )
    assert found.notes == ("two_front:q=1 was not played: the theorem is about oblivious adversaries",)


@pytest.mark.parametrize(("bound", "grows"), [("C*sqrt(T)", True), ("C*T^(2/3)", False)])
def test_the_least_constant_grows_for_a_false_rate_alone(bound, grows):
    found = proofs_check.verify("banditron", regret="surrogate", bound=bound, horizons=[2**9, 2**11, 2**13], **SMALL)
    assert (found.growth["T"].grows, found.verdict) == (grows, "inconclusive" if grows else "holds")
    for each in found.games:
        assert each.least_constant == pytest.approx(each.measured / each.bound, rel=1e-4)


def test_a_theorem_and_a_loss_of_ones_own(cli):
    Path("mine.py").write_text(
        "import numpy as np, arena\n"
        "def square(scores, labels):\n    return 2 * ((scores - np.eye(scores.shape[1])[labels]) ** 2).sum(axis=1)\n"
        "BOLD = arena.Theorem(name='bold', regret='surrogate', loss=square, bound='sqrt(T)/K', assumes=['gamma < 1'])\n"
    )
    status, out, _ = cli(
        "verify", "banditron", "--theorem", "mine.py:BOLD", "--horizons", 64, "--classes", 3, "--effort", 0.05
    )
    assert status == 1
    assert "the square loss" in out
    assert cli("replay", "witness.json")[0] == 1


def test_the_budget_bounds_a_slow_plugin():
    class Slow(Uniform):
        def update(self, x, feedback):
            time.sleep(0.02)

    found = proofs_check.verify(Slow(), regret="surrogate", bound="T/2", budget=1)
    assert (found.verdict, found.reason) == ("inconclusive", "No game ended in time. Raise --budget.")
    assert "The budget of 1 s ended the search." in found.notes


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.totals, self.eta, self.rng = np.zeros(game.arms), np.sqrt(8 * np.log(game.arms) / game.horizon), rng

    def policy(self, x):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.totals += feedback.losses


def test_a_tight_bound_holds_and_says_how_far_whatever_the_number_of_workers(monkeypatch):
    monkeypatch.setattr("proofs_check.proving.certificates.quickly_proved", lambda *_: None)  # the search's own words
    claim = EXPERTS | {"bound": "sqrt(T*log(K)/2)", "horizons": [64, 256, 1024], "effort": 0.1}
    found, again = (proofs_check.verify(Hedge(), **claim | {"workers": count}) for count in (1, 2))
    assert (found.verdict, found.reach, "up to T = 1,024" in found.reason) == ("holds", 1024, True)
    assert 0.95 < found.tightest.ratio < 1
    assert found.to_dict() == again.to_dict()


def test_a_ratio_that_is_heading_for_1_is_inconclusive_and_the_command_given_refutes_it(cli):
    claim = "--regret", "external", "--bound", "12*sqrt(T)", "--arms", 2, "--effort", 0.02, "--workers", 1
    status, out, _ = cli("verify", "uniform", *claim, "--horizons", "16,64,256", "--json")
    report = json.loads(out)
    assert (status, "passes 1 near T = 5.8e+02" in report["reason"]) == (3, True)  # T/2 = 12√T at 576
    assert cli(*shlex.split(report["command"])[1:])[0] == 1


class Alternates(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(2)[view.t % 2]


class Harmless(Alternates):
    def choose(self, view):
        return np.zeros(2)


class Leader(Hedge):
    def policy(self, x):
        return np.eye(2)[self.totals.argmin()]


def test_a_users_adversary_plays_first_and_on_request_alone():
    def played(adversary, **options):
        found = proofs_check.verify(Leader(), adversaries=[adversary], horizons=[256], **EXPERTS, **options)
        return found.verdict, set(found.games[-1].played)

    assert played(Alternates()) == ("violated", {"Alternates"})
    assert played(Harmless(), only_mine=True) == ("holds", {"Harmless"})
    verdict, names = played(Harmless())
    assert (verdict, names >= {"Harmless", "scripts"}) == ("violated", True)


class Perturbs(Hedge):
    """Hedge exactly, by the Gumbel trick. It draws each round's noise at the end of the round before."""

    def start(self, game, rng):
        super().start(game, rng)
        self.noise = rng.gumbel(size=2)

    def policy(self, x):
        return np.eye(2)[np.argmax(self.noise - self.eta * self.totals)]

    def update(self, x, feedback):
        super().update(x, feedback)
        self.noise = self.rng.gumbel(size=2)


def test_a_coin_that_is_not_yet_played_is_shown_only_on_request():
    fair, shown = (proofs_check.verify(Perturbs(), horizons=[256], show_coins=each, **EXPERTS) for each in (0, 1))
    assert (fair.verdict, shown.verdict) == ("holds", "violated")
    assert "--show-coins" in fair.notes[-1]


class Stalls(Hedge):
    """In one game of five it never leaves the first arm."""

    def start(self, game, rng):
        super().start(game, rng)
        self.stalls = rng.random() < 0.2

    def policy(self, x):
        return np.eye(2)[0] if self.stalls else super().policy(x)


@pytest.mark.parametrize(("delta", "verdict"), [(0.4, "holds"), (0.1, "violated")])
def test_delta_is_the_claims_own(delta, verdict):
    options = {"horizons": [128], "oblivious": True, **EXPERTS, "effort": 0.3}
    assert proofs_check.verify(Stalls(), delta=delta, **options).verdict == verdict
    theorem = arena.Theorem(
        name="t", regret="external", bound="sqrt(T*log(K/delta))", holds="high_probability", feedback="full",
        where={"delta": str(delta)},
    )  # fmt: skip
    assert one_game(Stalls(), theorem, arena.ArmGame(2, 128, "full"), effort=0.3).verdict == verdict


def test_a_learner_is_held_to_the_experts_that_it_makes_in_start():
    class Constant(arena.Learner):
        def start(self, game, rng):
            self.experts, self.p = [lambda x: 0, lambda x: 0], np.eye(game.classes)[0]

        def policy(self, x):
            return self.p

    found = proofs_check.verify(Constant(), regret="zero_one", bound="log(N)", horizons=[64], **SMALL)
    assert (found.verdict, found.tightest.measured, found.tightest.bound) == ("holds", 0, pytest.approx(math.log(2)))


def test_an_oblivious_claim_meets_no_adversary_that_looks():
    class Copies(Hedge):
        """Hedge, with noise that is drawn once. That is enough only against an oblivious adversary."""

        def start(self, game, rng):
            super().start(game, rng)
            self.noise = rng.gumbel(size=2)

        policy = Perturbs.policy

    claim = EXPERTS | {"horizons": [256], "effort": 0.1}
    verdicts = [proofs_check.verify(Copies(), oblivious=each, **claim).verdict for each in (1, 0)]
    assert verdicts == ["holds", "violated"]


@pytest.mark.parametrize(
    ("learner", "name", "formula"),
    [
        (learners.OGD(), "ogd", lambda K, n, T, B, X: B * X * math.sqrt(2 * T)),
        (learners.Exp4(), "exp4", lambda K, n, T, B, X: math.sqrt(2 * K * T * math.log(K**n))),
        (learners.Gaptron(), "gaptron_hinge", lambda K, n, T, B, X: K * B * X * math.sqrt(2 * T)),
        (learners.Gaptron("logistic"), "gaptron_logistic_full", lambda K, n, T, B, X: K * (X * B) ** 2 / math.log(2)),
        (
            learners.Exp4(ix=True), "exp4_ix",
            lambda K, n, T, B, X: 2 * math.sqrt(2 * K * T * n * math.log(K))
            + (1 + math.sqrt(K * T / (2 * n * math.log(K)))) * math.log(40),
        ),
        (
            learners.SquareCB("ridge", "theorem"), "squarecb",
            lambda K, n, T, B, X: (2 * K - 1) / (2 * K)
            * math.sqrt(2 * K * T * (0.1 * (X * B) ** 2 + K * n * math.log(1 + 10 * T / (K * n)))),
        ),
    ],
)  # fmt: skip
def test_at_the_default_tuning_a_bound_is_its_closed_form(learner, name, formula):
    theorem, shape = installed_theorems()[name], (4, 3, 10**6, 1.5, 0.7)
    sampler = Sampler(learner, theorem, arena.Game(*shape, theorem.feedback))
    assert theorem.value(sampler.values) == pytest.approx(formula(*shape))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("epsilon_greedy", "has no theorem"),
        ("soba:diagonal=true", "covers only the parameters"),
        ("banditron --bound T", "both --regret"),
        ("banditron --regret hinge --bound T", "Unknown regret"),
        ("banditron --regret surrogate --bound 2T", "Write each product with *"),
        ("banditron --regret surrogate --bound sqrt(k)", "Did you mean 'K'"),
        ("banditron --regret surrogate --bound __import__('os')", "Unknown function"),
        ("banditron --regret surrogate --bound log(N)", "N is the number of experts"),
        ("banditron --regret zero_one --bound T --loss hinge", "no bearing"),
        ("banditron --theorem banditon", "Did you mean 'banditron'"),
        ("banditron --theorem banditron --bound T", "either --theorem"),
        ("banditron --adversary nobody", "Unknown adversary"),
        ("banditron --only-mine", "none is given"),
        ("banditron --delta 0.1", "--delta is for a bound with high probability"),
        ("exp3:ix=true --delta 1", "delta must be"),
        ("banditron --effort 0", "effort must be"),
        ("banditron --budget 0", "budget must be"),
        ("banditron --classes 1", "at least 2"),
        ("banditron --witness gone/w.json", "not a writable folder"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    status, out, err = cli("verify", *arguments.split(), "--json")
    assert (status, out) == (2, "")
    assert cause in err
