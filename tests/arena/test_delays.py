"""Delays and switching costs."""

import itertools
import json
import math
import pickle

import games
import numpy as np
import pytest
from helpers import Z, same_transcript

import adversaries
import arena
import learners
import proofs_check
from arena.base.digests import digest
from arena.engine.coins import stream
from arena.plugins.games import game_spec
from arena.runner.packing import round_trip


class Diary(arena.Learner):
    """Its distribution differs in every round. It notes what it hears, and in which round."""

    plays, feedback, takes_delays = "any", "graph", True

    def start(self, game, rng):
        self.points = np.array(game.comparators.landmarks()) if game.choices is None else None
        self.count, self.asked, self.heard = game.choices_of(self), 0, []

    def policy(self, x):
        self.asked += 1
        weights = 1 + np.arange(self.count) * self.asked / 100
        return weights / weights.sum()

    def update(self, x, feedback):
        self.heard.append((self.asked - 1, repr((x, feedback))))


@pytest.mark.parametrize("given", ["multiclass", "arms", "linear:actions=ball", "convex", "spam", games.Switching])
def test_the_late_feedback_is_that_of_its_own_round(given):
    game = game_spec(given).build(horizon=30)
    prompt, late = (arena.play(Diary(), "random_moves", each).learner.heard for each in (game, arena.delayed(game, 4)))
    assert late == [(t + 4, heard) for t, heard in prompt[:-4]]


@pytest.mark.parametrize(("law", "variance"), [("uniform", 4), ("geometric", 12)])
def test_a_random_delay_has_its_law_and_loses_nothing(law, variance):
    game = arena.ArmGame(3, 4000)
    sent = {heard: t for t, heard in arena.play(Diary(), "random_moves", game).learner.heard}
    late = [
        (t, sent[heard]) for t, heard in arena.play(Diary(), "random_moves", arena.delayed(game, 3, law)).learner.heard
    ]
    delays = np.array([t - s for t, s in sorted(late, key=lambda pair: pair[1])][:3800])
    assert late == sorted(late)
    assert sorted(s for _, s in late)[:3800] == list(range(3800))
    assert abs(delays.mean() - 3) < Z * math.sqrt(variance / 3800)
    share = {"uniform": 1 / 7, "geometric": 1 / 4}[law]
    assert abs(np.mean(delays == 0) - share) < Z * math.sqrt(share * (1 - share) / 3800)


class LateExp3(arena.Learner):
    plays, takes_delays = "arms", True

    def start(self, game, rng):
        self.totals = np.zeros(game.arms)
        self.eta = math.sqrt(2 * math.log(game.arms) / ((game.arms + 2 * game.delay) * game.horizon))

    def policy(self, x):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.totals[feedback.action] += feedback.loss / feedback.probabilities[feedback.action]


def test_exp3_divides_by_the_stored_probability_and_is_tuned_for_the_delay():
    result = arena.play("exp3", "best_arm", "arms:horizon=200,delay=7", record=True)
    played, eta = result.transcript, math.sqrt(2 * math.log(3) / (17 * 200))
    estimates = np.eye(3)[played.actions] * played.y / played.probabilities
    weights = np.exp(-eta * np.array([estimates[: max(0, t - 7)].sum(axis=0) for t in range(200)]))
    assert played.probabilities == pytest.approx(weights / weights.sum(axis=1, keepdims=True))


def test_a_users_learner_compiles_under_random_delays():
    game = arena.delayed(arena.ArmGame(3, 300), 5, "geometric")
    plain, quick = (arena.play(LateExp3(), "best_arm", game, compile=each, record=True) for each in (False, True))
    assert quick.transcript.probabilities == pytest.approx(plain.transcript.probabilities)


def test_a_learner_that_does_not_declare_delays_is_refused_and_so_is_a_subclass_that_plays_otherwise():
    class Other(LateExp3):
        def update(self, x, feedback):
            pass

    for learner, game in (Other(), "arms"), ("banditron", "multiclass"), ("batched_exp3", "switching_costs"):
        with pytest.raises(arena.ArenaError, match="takes_delays = True"):
            arena.play(learner, "random_moves", f"{game}:horizon=9,delay=2")
    same = (
        arena.play("banditron", "two_front", f"multiclass:horizon=50{each}", record=True) for each in ("", ",delay=0")
    )
    assert same_transcript(*same)


def test_a_delayed_game_travels_and_a_field_of_a_users_game_stays_its_own():
    game = arena.delayed(arena.LinearGame("corners", 9), 2, "uniform")
    assert pickle.loads(pickle.dumps(game)) == round_trip(game) == game != arena.delayed(game, 3, "uniform")
    assert digest(game) != digest(arena.delayed(game, 3, "uniform"))
    assert game_spec(games.Delayed).with_fields({"delay": 2}).build(horizon=5).feedback_delay == 0
    for bad, cause in ((-1, "fixed"), "in .0"), ((1.5, "fixed"), "whole"), ((1, "poisson"), "Unknown delay_law"):
        with pytest.raises(arena.ArenaError, match=cause):
            arena.delayed(game, *bad)


def test_a_tournament_draws_the_theorem_that_fits_each_delay(tmp_path):
    experiment = {"learners": "exp3", "adversaries": "best_arm", "horizons": 500, "seeds": 1, "game": {"delay": [0, 6]}}
    bounds = arena.run(experiment, tmp_path, workers=1).means().bound.tolist()
    assert bounds == pytest.approx([math.sqrt(2 * (3 + 2 * delay) * 500 * math.log(3)) for delay in (0, 6)])


def test_the_delayed_bound_holds_and_the_prompt_one_is_refuted_with_a_witness(cli):
    options = "--arms", 2, "--horizons", 1024, "--effort", 0.5, "--workers", 1, "--json"
    games = json.loads(cli("verify", "exp3", "--delay", 4, *options, "--effort", 0.05)[1])["games"]
    assert [(each["theorem"], each["verdict"]) for each in games] == [("exp3_delayed", "holds")]
    claim = "--regret", "external", "--bound", "sqrt(2*K*T*log(K))", "--oblivious"
    assert cli("verify", "exp3", "--delay", 200, *claim, *options)[0] == 1
    assert cli("replay", "witness.json")[0] == 1
    assert "no theorem about delayed feedback" in cli("verify", "exp4", "--delay", 4)[2]


def test_a_learner_that_divides_by_todays_probability_fails_the_lemma():
    class Stale(learners.Exp3):
        takes_delays = True

        def update(self, x, feedback):
            super().update(x, feedback._replace(probabilities=self.policy(x)))

    assert proofs_check.check_proofs(Stale(), game="arms", effort=0.1)[0].first_failure is None
    assert proofs_check.check_proofs(Stale(), game="arms:delay=2")[0].first_failure.name == "unbiased"


@pytest.mark.parametrize("learner", ["exp3", "batched_exp3"])
def test_the_regret_charges_each_switch_and_the_comparator_none(learner):
    result = arena.play(learner, "best_arm", arena.SwitchingCosts(3, 500, cost=0.7), record=True)
    y, actions = result.transcript.y, result.transcript.actions
    paid = y[np.arange(500), actions].sum() + 0.7 * np.count_nonzero(np.diff(actions))
    assert result.regret(realised=True).lower == pytest.approx(paid - y.sum(axis=0).min())


def test_batched_exp3_is_exp3_on_the_means_of_the_blocks():
    played = arena.play(
        "batched_exp3:block=5,eta=0.3", "best_arm", arena.SwitchingCosts(3, 100), record=True
    ).transcript
    totals = np.zeros(3)
    for t in range(0, 100, 5):
        q, arm = np.exp(-0.3 * totals) / np.exp(-0.3 * totals).sum(), played.actions[t]
        assert (played.probabilities[t], set(played.actions[t : t + 5])) == (pytest.approx(q), {arm})
        totals[arm] += played.y[t : t + 5, arm].mean() / q[arm]


def test_the_walk_adds_one_step_to_its_parent():
    played = arena.play("exp3", adversaries.RandomWalk(gap=0, step=0.01), arena.ArmGame(2, 300), seed=3, record=True)
    rng, walk = stream(3, "adversary"), [0.0]
    rng.integers(2)
    for t in range(1, 301):
        walk.append(
            walk[t - 2 ** next(b for b in itertools.count() if t % 2 ** (b + 1))] + 0.01 * rng.standard_normal()
        )
    assert played.transcript.y[:, 0] == pytest.approx(0.5 + np.array(walk[1:]))


def test_exp3s_theorem_is_not_about_switching_costs(tmp_path):
    with pytest.raises(arena.ArenaError, match="no theorem about the switching_costs game"):
        proofs_check.verify("exp3", game="switching_costs")
    experiment = {"learners": ["exp3", "batched_exp3"], "adversaries": "random_walk", "horizons": 200, "seeds": 1}
    assert arena.run(experiment, tmp_path, workers=1).means().bound.notna().tolist() == [False, True]
