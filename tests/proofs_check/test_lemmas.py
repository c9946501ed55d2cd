import dataclasses
import json

import faults
import networkx as nx
import numpy as np
import pytest

import arena
import learners
import proofs_check
from arena.plugins.theorems import installed_theorems
from proofs_check import lemma
from proofs_check.lemmas.checking import in_order
from proofs_check.proving.lemmas import proved_among
from proofs_check.verification.witness import of_lemma


@pytest.mark.parametrize(
    "spec",
    [
        "perceptron", "ogd", "ogd:loss=log,alpha=3,ball=rows", "banditron", "exp4", "exp4:ix=true", "gaptron",
        "gaptron:loss=smooth_hinge", "gaptron:loss=logistic", "soba", "newtron", "folklore",
        "gappletron", "ova_perceptron",
        "squarecb:oracle=ridge,schedule=theorem", "log_barrier", "exp3g", "hedge", "hedge:schedule=anytime",
        "hedge:schedule=small_loss", "ftl", "adahedge", "fixed_share", "blum_mansour", "ucb", "thompson", "tsallis_inf",
        "tsallis_inf:reduced_variance=false",
    ],
)  # fmt: skip
def test_no_step_of_a_shipped_learners_proof_fails(spec):
    for proof in proofs_check.check_proofs(spec, effort=0.1):
        assert (proof.unmet, proof.first_failure) == (None, None)
        assert all(step.states > 20 and step.statement for step in proof.steps)
        assert nx.is_directed_acyclic_graph(proof.graph)
        assert nx.ancestors(proof.graph, f"theorem {proof.theorem}") == {step.name for step in proof.steps}


PLANTED = [
    (faults.BanditronUnweighted(), "banditron", "unbiased", 1),
    (faults.BanditronSubtractsFromPlayed(), "banditron", "unbiased", 1),
    (faults.BanditronExploresHalf(), "banditron", "exploration", 1),
    (faults.Exp4WrongProbability(), "exp4", "unbiased", 2),
    (faults.Exp4IXWithoutGamma(ix=True), "exp4_ix", "unbiased", 1),
    (faults.GaptronTripled(), "gaptron_hinge", "unbiased", 1),
    (faults.GaptronNaturalLog(loss="logistic"), "gaptron_logistic", "unbiased", 1),
    (faults.GaptronUnweighted(), "gaptron_hinge", "unbiased", 1),
    (faults.GaptronNeverSkips(), "gaptron_hinge", "surrogate_gap", 6),
    (faults.SOBAUnguarded(), "soba", "guard", 2),
    (faults.NewtronRescales(), "newtron", "projection", 10),
    (faults.FolklorePrinted(), "folklore_full", "lower_bound", 1),
    (faults.FolkloreGradientOnly(), "folklore_full", "tangent", 2),
    (faults.PerceptronOnlyRewards(), "perceptron", "progress", 1),
    (faults.OGDIgnoresMargin(), "ogd", "subgradient", 1),
]


@pytest.mark.parametrize(("learner", "theorem", "step", "rounds"), PLANTED, ids=[type(p[0]).__name__ for p in PLANTED])
def test_a_planted_fault_is_caught_located_shrunk_and_replayed(learner, theorem, step, rounds, tmp_path):
    (proof,) = proofs_check.check_proofs(learner, theorem)
    assert (proof.unmet, proof.first_failure.name) == (None, step)
    assert len(proof.first_failure.counterexample.rounds) <= rounds
    witness = of_lemma(learner, installed_theorems()[theorem], theorem, proof.first_failure)
    (tmp_path / "w.json").write_text(json.dumps(witness))
    again = proofs_check.replay(tmp_path / "w.json", learner=learner)
    assert (again.violated, again.as_recorded) == (True, True)


@pytest.mark.parametrize("loss", ["hinge", "smooth_hinge", "logistic"])
def test_a_step_tuned_three_times_too_large_is_outside_the_theorem_and_breaks_the_gap(loss):
    class Bold(learners.Gaptron):
        def tune(self, name, default):
            return super().tune(name, default * (3 if name == "eta" else 1))

    (proof,) = proofs_check.check_proofs(Bold(loss=loss), f"gaptron_{loss}_full")
    assert (proof.unmet, proof.first_failure.name) == ("eta <= 1/(2*C)", "surrogate_gap")


def test_a_counterexample_is_one_by_hand():
    found = proofs_check.check_proofs(faults.BanditronUnweighted(gamma=0.2))[0].first_failure.counterexample
    ((x, y, _),) = found.rounds
    assert (found.game.classes, x) == (2, (1.0,))
    # From W = 0 it plays (0.9, 0.1), and so adds only p_y·x to row y.
    assert (found.left, found.right) == pytest.approx((-0.1, 0) if y == 0 else (0.1, 1))


def with_lemmas(*lemmas):
    return dataclasses.replace(installed_theorems()["banditron"], lemmas=lemmas)


def test_a_users_lemma_rests_on_others_and_one_that_never_applies_says_so():
    @lemma("<=")
    def floor(r):
        return r.values.gamma / r.values.K, r.p

    @lemma("<=", over="path", uses=[floor])
    def bounded(path):
        return np.linalg.norm(path.learner.weights), path.values.B

    @lemma("==")
    def silent(r):
        return None

    (proof,) = proofs_check.check_proofs("banditron", with_lemmas(bounded, silent))
    steps = {step.name: step for step in proof.steps}
    assert list(steps).index("floor") < list(steps).index("bounded")
    assert (proof.first_failure.name, steps["silent"].states, steps["silent"].slack) == ("bounded", 0, None)
    assert steps["floor"].slack == pytest.approx(0)
    assert any("FAILS" in text.get_text() for text in proof.figure().axes[0].texts)


@pytest.mark.parametrize(
    ("function", "cause"), [(lambda r: r.learner.gone, "AttributeError"), (lambda r: True, "its two sides")]
)
def test_a_broken_lemma_is_an_error_and_no_verdict(function, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        proofs_check.check_proofs("banditron", with_lemmas(lemma("<=")(function)))


def test_a_side_that_is_not_a_number_fails():
    assert proofs_check.check_proofs("banditron", with_lemmas(lemma("<=")(lambda r: (np.nan, 1))))[0].first_failure


def test_a_function_without_the_decorator_is_refused():
    with pytest.raises(arena.ArenaError, match="lacks @lemma"):
        in_order(with_lemmas(len))


def test_the_command(cli, tmp_path):
    status, out, _ = cli("lemmas", f"{faults.__file__}:BanditronUnweighted", "--graph", "proof.pdf")
    assert status == 1
    assert "The first step that fails is unbiased" in out
    assert (tmp_path / "proof.pdf").read_bytes().startswith(b"%PDF")
    status, out, _ = cli("lemmas", "banditron", "--json")
    assert (status, json.loads(out)["passed"]) == (0, True)
    assert "has lemmas" in cli("lemmas", "softmax")[2]


def altered(base, change=lambda feedback: feedback, times=1, **parameters):
    """A built-in learner that hears other feedback, or learns from it several times."""

    class Altered(base):
        def update(self, x, feedback):
            for _ in range(times):
                super().update(x, change(feedback))

    return Altered(**parameters)


def as_rewards(feedback):
    return feedback._replace(loss=1 - feedback.loss, losses=1 - feedback.losses)


def unweighted(feedback):
    return feedback._replace(probabilities=np.ones_like(feedback.probabilities))


@pytest.mark.parametrize(
    ("learner", "step"),
    [
        (altered(learners.Hedge, as_rewards), "weights"),
        (altered(learners.FollowTheLeader, as_rewards), "leader_pays_for_changes"),
        (altered(learners.AdaHedge, times=2), "gap_sets_the_step"),
        (altered(learners.FixedShare, times=2), "sharing"),
        (altered(learners.BlumMansour, unweighted), "shares_of_the_loss"),
        (altered(learners.UCB, as_rewards), "tallies"),
        (altered(learners.Thompson, as_rewards), "posterior"),
        (altered(learners.TsallisInf, unweighted), "unbiased"),
        (altered(learners.LogBarrier, unweighted), "unbiased"),
        (altered(learners.Exp3G, unweighted), "unbiased_on_the_graph"),
        (altered(learners.Gappletron, unweighted), "unbiased"),
        (altered(learners.SquareCB, times=2, oracle="ridge", schedule="theorem"), "ridge_regression"),
        (altered(learners.OvaPerceptron, times=0), "mistakes_bring_updates"),
        (altered(learners.Folklore, unweighted), "learns_from_a_fair_sample"),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__base__.__name__,
)
def test_a_learner_that_hears_or_learns_amiss_fails_at_that_step(learner, step):
    proofs = proofs_check.check_proofs(learner, effort=0.1)
    assert next(each.first_failure for each in proofs if each.first_failure).name == step


def test_a_lemma_is_proved_only_if_it_is_true_of_the_code():
    @lemma("<=")
    def half_the_moment(r):
        return r.mean(lambda after: r.p @ (after.state.losses - r.learner.state.losses) ** 2), r.values.K / 2

    theorem, games = installed_theorems()["exp3"], [arena.ArmGame(2, 10)]
    assert proved_among([*theorem.lemmas, half_the_moment], learners.Exp3(), theorem, games) == list(theorem.lemmas)
