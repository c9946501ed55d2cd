"""Lower bounds: the search for a defence, the Bayes-optimal regret, and the values of finite games."""

import functools
import itertools
import json
import math
from dataclasses import dataclass
from pathlib import Path

import constructions
import numpy as np
import pytest
from scipy import optimize

import arena
import proofs_check
from arena.plugins.files import run_file
from arena.plugins.games import game_spec
from arena.plugins.registry import make
from proofs_check.claims.mirror import Mirror
from proofs_check.claims.samples import Comparator
from proofs_check.defending import candidates
from proofs_check.evidence.betting import bet_for
from proofs_check.exact.bayes import bayes
from proofs_check.scripts.defences import Commit, Echo, Leader, Stay, Tabulating, source_of

QUICK = {"horizons": [64], "effort": 0.1, "workers": 1}
EXPERTS = {"arms": 2, "feedback": "full"}


def typed(name):
    return f"{constructions.__file__}:{name}"


@pytest.fixture(autouse=True)
def _few_built_ins(monkeypatch):
    """Each built-in takes seconds to compile."""
    monkeypatch.setattr(candidates, "registered_names", lambda role: ["exp3"])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Sticky", {"bound": "0.25*sqrt(T)", **EXPERTS, "horizons": [16]}),
        ("Mirrored", {"bound": "0.2*sqrt(T)", **EXPERTS, "horizons": [256], "effort": 0.3}),
        ("AlwaysLast", {"bound": "sqrt(K*T)/20", "regret": "pseudo", "horizons": [16]}),
    ],
)
def test_a_leak_is_found_and_its_witness_and_its_plugin_show_it(name, options, tmp_path):
    found = proofs_check.defend(typed(name), out=tmp_path / "defence.py", **QUICK | options)
    assert found.verdict == "violated"
    found.save_witness(tmp_path / "w.json")
    again = proofs_check.replay(tmp_path / "w.json")
    assert (again.violated, again.as_recorded, again.measured < again.bound) == (True, True, True)
    played = [arena.play(found.learner, typed(name), found.game, seed=seed) for seed in range(0, 8, 2)]
    assert [each.regret(found.kind).upper for each in played] == pytest.approx(found.regrets[-1][:4])
    if name == "Sticky":
        assert not proofs_check.replay(tmp_path / "w.json", adversary=typed("FairCoins")).violated


def test_fair_coins_keep_their_bound(cli):
    """Every learner has the regret E|S|/2 ≈ 0.28√T, for a sum S of T differences of two coins."""
    claim = "--bound", "0.2*sqrt(T)", "--arms", 2, "--feedback", "full", "--horizons", "16,64", "--effort", 0.4
    status, out, _ = cli("defend", typed("FairCoins"), *claim, "--workers", 1, "--json")
    found, exact = json.loads(out), 64 * math.comb(128, 64) / 2**129
    assert (status, found["verdict"], found["proved"], found["witness"]) == (0, "holds", False, None)
    assert abs(found["regret"] - exact) < 4 * found["standard_error"]


def test_a_fixed_sequence_never_holds_for_every_learner_but_may_for_a_family():
    found = proofs_check.defend(typed("Alternating"), bound="T/4", **EXPERTS, **QUICK)
    assert found.verdict == "violated"
    assert any("by heart" in each for each in found.notes)
    assert proofs_check.defend(typed("Alternating"), bound="-T/2", **EXPERTS, **QUICK).verdict != "holds"
    assert (
        proofs_check.defend(typed("Alternating"), bound="T/5", learners=["ftl"], **EXPERTS, **QUICK).verdict == "holds"
    )


def test_a_family_is_searched_over_its_tunings():
    """Against a gap of ½, Hedge's regret falls towards 1 as its step grows."""
    claim = {"bound": "1.5", **EXPERTS, **QUICK, "effort": 0.3, "regret": "pseudo"}
    assert proofs_check.defend("stochastic:means=(0,1)", learners=["hedge:eta=0.3"], **claim).verdict == "holds"
    assert proofs_check.defend("stochastic:means=(0,1)", learners=["hedge"], **claim).verdict == "violated"


def test_a_payoff_is_never_under_minus_one_and_has_no_drift_at_the_bound():
    """The worst learner against this adversary has the regret T, which is the most that there can be."""
    game, adversary = arena.ArmGame(2, 8), make(arena.Adversary, "stochastic:means=(0,1)")
    for bound, learner, payoff in [("2", Stay(1), -1), ("2", Stay(0), 1 / 3), ("4", make(arena.Learner, "uniform"), 0)]:
        mirror = Mirror(adversary, theorem := arena.Theorem(name="c", regret="external", bound=bound), game, None)
        bet, sample = bet_for(mirror, "oblivious", Comparator("hindsight"), {}, 0), mirror.measure(learner, None, [0])
        assert bet.payoffs(theorem, sample) == pytest.approx([payoff], abs=1e-7)


@pytest.mark.parametrize("game", ["arms", "multiclass:classes=3,dim=2", "spam", "convex", "linear", "switching_costs"])
def test_each_script_plays_any_game_as_its_plugin_does(game, tmp_path):
    rules = game_spec(game).build(horizon=20)
    for place, script in enumerate([Stay(1), Commit(0.3), Echo(1), Leader(0.2, 0.7), Tabulating(2, 3)]):
        (file := tmp_path / f"d{place}.py").write_text(source_of(script), encoding="utf-8")
        both = [arena.play(each, "random_moves", rules, record=True) for each in (script, run_file(file).Defence())]
        assert both[0].transcript.actions.tolist() == both[1].transcript.actions.tolist()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["exp3"], "adversary"),
        (["best_arm", "--bound", "C*sqrt(T)"], "name in the lower bound"),
        (["best_arm", "--learner", "hedge", "--feedback", "bandit"], "full feedback"),
        ([typed("Misdeclared"), "--horizons", "16"], "not that of the moves"),
    ],
)
def test_bad_input_gets_an_error_and_no_verdict(cli, words, message):
    status, _, err = cli("defend", *words)
    assert (status, message in " ".join(err.split())) == (2, True)


def by_recursion(means, horizon):
    """The least expected loss on Bernoulli arms, by every history."""

    @functools.cache
    def value(weights, left):
        costs = []
        for arm in means.T if left else ():
            heard = [np.array(weights) * each for each in (arm, 1 - arm)]
            costs.append(heard[0].sum() + sum(value(tuple(each), left - 1) for each in heard))
        return min(costs, default=0.0)

    return value((1 / len(means),) * len(means), horizon)


def test_the_bayes_optimal_regret_is_that_of_a_plain_recursion():
    means = np.array(list(itertools.product(constructions.Grid.LEVELS, repeat=2)))
    found = bayes(constructions.Grid(), arena.ArmGame(2, 6), "pseudo")
    assert found.regret == pytest.approx(by_recursion(means, 6) - 6 * means.min(axis=1).mean())


def test_against_one_fair_coin_it_is_covers_value():
    found = bayes(make(arena.Adversary, "two_coins:gap=0"), arena.ArmGame(2, 7, "full"))
    assert (found.regret, found.is_attained) == (pytest.approx(35 / 32), True)


def test_a_declared_law_proves_a_bound_or_refutes_it_exactly(tmp_path):
    exact = bayes(constructions.Declared(), arena.ArmGame(2, 16), "pseudo").regret
    options = {**QUICK, "horizons": [16], "effort": 0.01, "arms": 2, "regret": "pseudo"}
    under, over = (proofs_check.defend(typed("Declared"), bound=f"{exact + each}", **options) for each in (-1e-4, 1e-4))
    assert (under.verdict, under.proved, over.verdict) == ("holds", True, "violated")
    over.save_witness(tmp_path / "w.json")
    assert proofs_check.replay(tmp_path / "w.json").violated


@dataclass(frozen=True)
class Blind(arena.Rules):
    """The first action hears nothing."""

    horizon: int
    kind, outcomes, choices = "blind", arena.Choice(2), 2

    def losses(self, x, y):
        return [y, 0.7 * (1 - y)]

    def observe(self, x, y, action, p):
        return arena.Signal(action, y * action, p)


def test_two_rounds_have_the_value_of_their_matrix_of_pure_strategies():
    game, rows = Blind(2), []
    for first, *then in itertools.product((0, 1), repeat=3):
        rows.append([])
        for y, *answers in itertools.product((0, 1), repeat=3):
            losses = np.array([game.losses((), y), game.losses((), answers[first])])
            rows[-1].append(losses[0, first] + losses[1, then[y * first]] - losses.sum(axis=0).min())
    beats, limits = np.c_[np.transpose(rows), -np.ones(8)], [(0, 1)] * 8 + [(None, None)]
    value = optimize.linprog([0] * 8 + [1], beats, np.zeros(8), [[1] * 8 + [0]], [1], limits).fun
    assert proofs_check.minimax(game).value == pytest.approx(value)


def test_bandit_arms_are_harder_than_experts_and_the_strategies_play():
    solved = proofs_check.minimax(arena.ArmGame(2, 3))
    assert proofs_check.minimax(arena.ArmGame(2, 3, "full", high=2)).value == pytest.approx(2 * 3 / 4)
    assert solved.value > 3 / 4
    regrets = [arena.play(solved.learner, solved.adversary, solved.game, seed=e).regret().lower for e in range(300)]
    assert abs(np.mean(regrets) - solved.value) < 4 * np.std(regrets) / math.sqrt(300)


FLAWED = """
from typing import Annotated
import arena

class Known(arena.Adversary):
    plays, sight = "arms", "none"

    def __init__(self, gap: Annotated[float, arena.Range(0, 0.5)] = 0.1):
        self.gap = gap

    def start(self, game, rng):
        self.rng = rng

    def choose(self, view):
        coin = float(self.rng.random() < 0.5 + self.gap)
        return [coin, 1 - coin]
"""


def test_rate_gives_no_exponent_that_a_short_script_beats(tmp_path):
    (file := Path(tmp_path, "known.py")).write_text(FLAWED)
    options = {"quick": True, "horizons": [16, 32, 64], "workers": 1}
    found = proofs_check.rate("arms:arms=2", "uniform", adversary=f"{file}:Known", **options)
    assert found.exponent is None
    assert "a short script has a regret of" in found.curve.fit.declined
