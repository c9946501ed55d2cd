"""For each shape of claim, a true one that is not accused, and a false one that is refuted and replayed."""

import copy
import itertools
import json
import math

import numpy as np
import pytest

import arena
import proofs_check
from arena.plugins.games import game_spec
from arena.plugins.registry import make
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Sampler

QUICK = {"arms": 2, "effort": 0.1, "workers": 1}


def verdict(learner, tmp_path, **claim):
    found = proofs_check.verify(learner, **QUICK | {"horizons": [256]} | claim)
    if found.witness:
        found.save_witness(file := tmp_path / "witness.json")
        again = proofs_check.replay(file, learner=None if isinstance(learner, str) else learner)
        assert (again.violated, again.as_recorded) == (True, True)
    return found.games[-1]


@pytest.mark.parametrize(
    ("learner", "regret", "bound", "more", "wanted"),
    [
        ("hedge:schedule=anytime", "external", "sqrt(t*log(K))", {}, "holds"),
        ("hedge", "external", "sqrt(t*log(K)/2)+1", {}, "violated"),
        ("hedge", "external", "sqrt(t*log(K)/2)+1", {"holds": "path"}, "violated"),
        ("hedge", "external", "sqrt(T*log(K)/2)", {}, "holds"),
        ("exp3", "external", "sqrt(t)", {}, "violated"),
        ("fixed_share", "switching", "sqrt(T*(S+1)*log(3*K*T)/2)", {}, "holds"),
        ("hedge", "switching", "sqrt(T*(S+1)*log(3*K*T)/2)", {}, "violated"),
        ("exp3", "switching", "3*sqrt(T)", {}, "violated"),
        ("blum_mansour", "swap", "sqrt(T*K*log(K)/2)", {"arms": 3}, "holds"),
        ("hedge", "swap", "sqrt(T*K*log(K)/2)", {"arms": 3, "horizons": [1024]}, "violated"),
        ("exp3", "swap", "sqrt(T)/2", {}, "violated"),
        ("ucb", "pseudo", "sum(8*log(T)/gap + 4.3*gap)", {}, "holds"),
        ("ucb", "pseudo", "sum(log(T)/gap)/4", {}, "violated"),
        ("ftl", "external", "2/gap", {"iid": True}, "holds"),
        ("hedge", "external", "2/gap", {"iid": True}, "violated"),
    ],
)
def test_the_verdict(learner, regret, bound, more, wanted, tmp_path):
    assert verdict(learner, tmp_path, regret=regret, bound=bound, **more).verdict == wanted


class Lapses(arena.Learner):
    """Hedge with the anytime step, which plays its worst arm in rounds 150 to 169."""

    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.sums, self.t = np.zeros(game.arms), 1

    def policy(self, x):
        weights = np.exp((0.5 if 150 <= self.t < 170 else -2 / math.sqrt(self.t)) * self.sums)
        return weights / weights.sum()

    def update(self, x, feedback):
        self.sums, self.t = self.sums + feedback.losses, self.t + 1


def test_the_round_of_a_violation_is_the_worst_of_all_rounds():
    claim = arena.Theorem(name="c", regret="external", bound="sqrt(t)", holds="path", feedback="full")
    sampler = Sampler(Lapses(), claim, arena.ArmGame(2, 256, "full"))
    (result,) = sampler.play(make(arena.Adversary, "stochastic:means=(0,1)"), [0])
    regrets = result.transcript.probabilities[:, 1].cumsum()
    sample, t = sampler.sample([result], Comparator("hindsight")), np.argmax(regrets / np.sqrt(np.arange(1, 257))) + 1
    assert (sample.quantities[0]["t"], sample.regrets[0]) == (t, pytest.approx(regrets[t - 1]))
    assert 160 < t < 200


@pytest.mark.parametrize(
    ("learner", "adversary", "game", "regret"),
    [
        ("exp4", "hidden_gap", lambda T: arena.Game(3, 1, T), "zero_one"),
        ("forced_exploration", "random_moves", lambda T: game_spec("spam").build(horizon=T), "external"),
    ],
)
def test_other_games_follow_their_regret_round_by_round(learner, adversary, game, regret):
    theorem = arena.Theorem(name="c", regret=regret, bound="t")
    sampler = Sampler(make(arena.Learner, learner), theorem, game(40))
    match = sampler.open(make(arena.Adversary, adversary), 0)
    plays, comparison = [sampler.advance(match, t).result() for t in (5, 17, 40)], sampler.comparison
    wanted = [each.expected_loss - comparison.loss(comparison.best([each]), each) for each in plays]
    found = np.subtract(*comparison.by_round(comparison.best(plays[-1:]), plays[-1], True))
    assert found[[4, 16, 39]] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hedge --regret external --bound sqrt(T) --unknown-horizon", "otherwise when game.horizon is greater"),
        ("ucb --regret external --bound 1/gap", "Add --iid"),
        ("banditron --regret zero_one --bound T --iid", "for the game on arms"),
        ("ftl --regret external --bound t*changes", "known only at the end"),
    ],
)
def test_a_claim_that_cannot_be_meant_is_refused(cli, words, message):
    status, _, err = cli("verify", *words.split())
    assert (status, message in " ".join(err.split())) == (2, True)


def test_an_iid_claim_plays_no_other_adversary():
    rivals = ["likeliest_arm", "two_moves", "stochastic:means=(0.2,0.4)"]
    found = proofs_check.verify("ucb", adversaries=rivals, only_mine=True, horizons=[64], **QUICK)
    assert found.games[0].played == (rivals[2],)
    assert found.games[0].bound == pytest.approx(8 * math.log(found.games[0].round) / 0.2 + 4.29 * 0.2)


@pytest.mark.parametrize("kind", ["pseudo", "switching", "swap"])
def test_an_attack_has_the_regret_that_play_reports(kind):
    found = proofs_check.attack("exp3", regret=kind, horizons=[64], arms=2, effort=0.01, workers=1)
    played = [arena.play("exp3", found.adversary, found.game, seed=seed).regret(kind).lower for seed in found.seeds]
    assert found.regrets[-1] == pytest.approx(played)


@pytest.mark.parametrize("horizon", [1, 2, 5, 8, 100])
def test_minimax_on_two_arms_is_covers_strategy(horizon):
    solved = proofs_check.minimax(arena.ArmGame(2, horizon, "full"))
    value = horizon * math.comb(horizon - 1, (horizon - 1) // 2) / 2**horizon
    assert (solved.lower, solved.upper) == pytest.approx((value, value))
    result = arena.play(solved.learner, "two_coins:gap=0", solved.game, record=True)
    assert result.regret().lower == pytest.approx(value)
    leads = np.append(0, np.diff(result.transcript.losses).cumsum())
    for t, (p, lead) in enumerate(zip(result.transcript.probabilities[:, 0], leads, strict=False)):
        left = horizon - t - 1
        ways = [math.comb(left, heads) * (np.sign(lead + 2 * heads - left) + 1) / 2 for heads in range(left + 1)]
        assert p == pytest.approx(sum(ways) / 2**left, abs=1e-7)


def test_on_three_arms_no_adversary_beats_the_minimax_learner_and_its_adversary_forces_the_value(cli):
    solved = proofs_check.minimax(arena.ArmGame(3, 4, "full"))
    assert proofs_check.exploit(solved.learner, solved.game).value == pytest.approx(solved.value)
    regrets = [arena.play("hedge", solved.adversary, solved.game, seed=seed).regret().lower for seed in range(400)]
    assert np.mean(regrets) > solved.value - 4.5 * np.std(regrets) / 20
    assert json.loads(cli("minimax", "--arms", 3, "-T", 4, "--json")[1])["value"] == solved.value
    assert cli("minimax", "--arms", 9, "-T", 10**6)[0] == 2


def by_recursion(learner, game, moves):
    """The definition, with nothing merged."""

    def value(own, referee, t, totals):
        if t == game.horizon:
            return -game.comparator_loss(totals, game.best_comparator(totals))
        worths, x = [], np.zeros(0)
        for y in moves:
            p, worth = np.asarray(own.policy(x), float), 0.0
            for action in np.flatnonzero(p).tolist():
                after, judge = copy.deepcopy((own, referee))
                loss, added = judge.losses(x, y)[action], judge.comparator_losses(x, y)
                after.update(x, judge.observe(x, y, action, p))
                judge.commit(x, y, action)
                worth += p[action] * (loss + value(after, judge, t + 1, totals + added))
            worths.append(worth)
        return max(worths)

    (own := make(arena.Learner, learner)).start(game, np.random.default_rng(0))
    return value(own, game.python_referee(own), 0, 0)


CORNERS = [np.array(each, float) for each in itertools.product((0, 1), repeat=2)]


@pytest.mark.parametrize(
    ("learner", "game", "moves"),
    [
        ("exp3:eta=1", arena.ArmGame(2, 3), CORNERS),
        ("ucb", arena.ArmGame(2, 5), CORNERS),
        ("exp3:eta=1", arena.SwitchingCosts(2, 3, cost=0.5), CORNERS),
        ("uniform:lean=0.5", game_spec("spam").build(horizon=3), [0, 1]),
        ("gradient_descent", game_spec("convex:dim=1").build(horizon=4), [np.ones(1), -np.ones(1)]),
    ],
)
def test_exploit_is_the_plain_recursion_in_any_game(learner, game, moves):
    found = proofs_check.exploit(learner, game, moves)
    assert found.value == pytest.approx(by_recursion(learner, game, moves))
    regrets = [arena.play(learner, found.adversary, game, seed=seed).regret().lower for seed in range(200)]
    assert abs(np.mean(regrets) - found.value) < 1e-9 + 4.5 * np.std(regrets) / math.sqrt(200)


def test_exploit_finds_hedges_known_worst_case_and_refuses_a_game_with_coins(cli):
    assert json.loads(cli("exploit", "hedge", "--arms", 2, "-T", 12, "--json")[1])["value"] == pytest.approx(
        hedge_worst(12)
    )
    with pytest.raises(arena.ArenaError, match="The arms game flips coins"):
        proofs_check.exploit("ucb", arena.ArmGame(2, 3, sigma=1))


def hedge_worst(horizon):
    """By the lead alone, on which Hedge's play depends."""
    leads, eta = np.arange(-horizon - 1, horizon + 2), math.sqrt(8 * math.log(2) / horizon)
    values, p = np.abs(leads) / 2, 1 / (1 + np.exp(-eta * leads))
    for _ in range(horizon):
        values = np.maximum.reduce([values, 0.5 - p + np.roll(values, -1), p - 0.5 + np.roll(values, 1)])
    return values[horizon + 1]
