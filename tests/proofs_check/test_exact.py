import functools
import itertools
import json
import math

import numpy as np
import pytest
from helpers import Uniform, Z

import adversaries
import arena
import learners
import proofs_check
from proofs_check.exact import graph

E = np.eye(3)
solved = functools.cache(proofs_check.minimax)


@pytest.mark.parametrize(
    ("classes", "feedback", "values"),
    [
        (2, "bandit", [1 / 2, 1 / 2, 3 / 4, 3 / 4, 15 / 16]),
        (2, "full", [1 / 2, 1 / 2, 3 / 4, 3 / 4, 15 / 16]),
        (3, "bandit", [2 / 3, 1, 118 / 91]),
        (3, "full", [2 / 3, 2 / 3, 1]),
    ],
)
def test_the_known_values(classes, feedback, values):
    assert [solved(classes, T + 1, feedback).value for T in range(len(values))] == pytest.approx(values, abs=1e-9)


def test_two_classes_have_covers_value():
    assert solved(2, 40, "full").value == pytest.approx(40 * math.comb(40, 20) / 2**41, abs=1e-6)  # E|S_T|/2


def test_symmetry_reaches_six_rounds_of_three_classes():
    assert solved(3, 5).value < solved(3, 6).lower <= solved(3, 6).upper < solved(3, 5).value + 1


def best_answer(adversary, K, T, full):
    """The least regret of any learner, over whole histories with nothing merged."""

    def value(actions, chances):
        if len(actions) == T:
            return sum(
                chance * (max(map(labels.count, range(K))) - sum(np.equal(actions, labels)))
                for labels, chance in chances.items()
            )
        onward = {
            (*labels, y): chance * p
            for labels, chance in chances.items()
            for y, p in enumerate(adversary.distribution(actions, labels))
        }
        totals = []
        for action in range(K):
            heard = [[y] for y in range(K)] if full else [[action], set(range(K)) - {action}]
            parts = [{labels: chance for labels, chance in onward.items() if labels[-1] in each} for each in heard]
            totals.append(sum(value((*actions, action), part) for part in parts))
        return min(totals)

    return value((), {(): 1.0})


@pytest.mark.parametrize(("K", "T", "feedback"), [(3, 4, "bandit"), (4, 3, "bandit"), (3, 4, "full")])
def test_each_strategy_is_optimal_against_every_answer(K, T, feedback):
    found = solved(K, T, feedback)
    assert proofs_check.exploit(found.learner, found.game).value == pytest.approx(found.value)
    assert best_answer(found.adversary, K, T, feedback == "full") == pytest.approx(found.value)


def mean_regret_is(value, learner, adversary, game):
    games = (arena.play(learner, adversary, game, seed=seed, record=True) for seed in range(1000))
    regrets = [each.expected_mistakes - game.horizon + np.bincount(each.transcript.labels).max() for each in games]
    return abs(np.mean(regrets) - value) < Z * np.std(regrets) / math.sqrt(1000) + 1e-9


def test_the_strategies_play_in_the_engine():
    found = solved(3, 3)
    assert mean_regret_is(118 / 91, found.learner, found.adversary, found.game)
    with pytest.raises(arena.ArenaError, match="solved for 3 classes, 3 rounds"):
        arena.play(found.learner, found.adversary, arena.Game(3, 1, 4))


def test_the_worst_adversary_is_that_of_a_literal_recursion_and_forces_its_value():
    def worst(w, counts, left):
        if not left:
            return 0
        p = 0.7 * E[w.argmax()] + 0.1
        return max(
            (counts[y] == counts.max()) - p[y]
            + sum(
                p[a] * worst(w + (a == y) * E[a] / p[a] - E[w.argmax()], counts + E[y], left - 1)
                for a in range(3)
            )
            for y in range(3)
        )  # fmt: skip

    game = arena.Game(3, 1, 4)
    found = proofs_check.exploit("banditron:gamma=0.3", game)
    assert found.value == pytest.approx(worst(np.zeros(3), np.zeros(3), 4))
    assert found.value > solved(3, 4).value
    assert mean_regret_is(found.value, "banditron:gamma=0.3", found.adversary, game)


def test_equal_states_are_merged():
    assert proofs_check.exploit(Uniform(), arena.Game(3, 1, 40)).value == pytest.approx(40 * 2 / 3)


class SecretCoins(Uniform):
    def start(self, game, rng):
        self.p = rng.dirichlet(np.ones(game.classes))


@pytest.mark.parametrize(
    ("learner", "cause"),
    [("epsilon_greedy", "flips coins"), (SecretCoins(), "flips coins"), ("perceptron", "needs full feedback")],
)
def test_a_learner_that_cannot_be_solved_is_refused(learner, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        proofs_check.exploit(learner, arena.Game(3, 1, 3))


def test_a_game_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(graph, "MOST_STATES", 500)
    monkeypatch.setattr("proofs_check.exact.exploit.MOST_UPDATES", 300)
    with pytest.raises(arena.ArenaError, match="more than 500 states"):
        proofs_check.minimax(3, 10**6)
    with pytest.raises(arena.ArenaError, match=r"too large.*Use T = \d or less"):
        proofs_check.exploit("banditron", arena.Game(3, 1, 10**6))


@pytest.mark.parametrize(
    ("T", "eta", "B", "G"), [(9, 1 / 3, 1, 1), (50, 50**-0.5, 1, 1), (6, 0.9, 2, 0.7), (1, 1, 3, 2)]
)
def test_a_constant_step_has_its_closed_form(T, eta, B, G):
    found = proofs_check.worst_descent([eta] * T, B, G)
    exact = B**2 / (2 * eta) + eta * T * G**2 / 2 if T > 1 else B * G
    assert (found.value, found.upper) == pytest.approx((exact, exact), rel=1e-5)
    assert np.linalg.norm(found.gradients, axis=1).max() <= G * (1 + 1e-12)
    assert np.linalg.norm(found.comparator) <= B * (1 + 1e-12)


def test_the_worst_sequence_gives_the_shipped_ogd_that_regret():
    """With two classes and small scores, the hinge is linear in w = (W_1 − W_0)/√2."""
    found, small = proofs_check.worst_descent([1 / 4] * 16), 0.05
    rows = adversaries.Replay(-found.gradients / math.sqrt(2), np.ones(16, int), shuffle=False)
    game = arena.Game(2, len(found.comparator), 16, feedback="full")
    result = arena.play(learners.OGD(eta=small / 4, project=False), rows, game, convex=True)
    comparator = small * np.outer([-1, 1], found.comparator) / math.sqrt(2)
    assert result.regret("convex", comparator=comparator).lower / small == pytest.approx(4, rel=1e-6)


def test_no_sequence_of_signs_beats_the_program_for_a_falling_step():
    steps = 1 / np.sqrt(np.arange(1, 9))
    signs = np.array(list(itertools.product([-1, 1], repeat=8)))
    regrets = -(signs * (np.cumsum(signs * steps, axis=1) - signs * steps)).sum(axis=1) + abs(signs.sum(axis=1))
    found = proofs_check.worst_descent(steps)
    assert regrets.max() <= found.value + 1e-6
    assert found.value <= found.upper < found.value + 1e-5


def test_the_commands(cli):
    assert "= 118/91" in cli("minimax", "--classes", 3, "-T", 3)[1]
    report = json.loads(cli("minimax", "-T", 2, "--feedback", "full", "--json")[1])
    assert (report["value"], len(report["learner"]), len(report["adversary"])) == (pytest.approx(2 / 3), 2, 2)
    assert json.loads(cli("exploit", "perceptron", "--classes", 2, "-T", 6, "--json")[1])["value"] == 3
    assert json.loads(cli("descent", "-T", 16, "--json")[1])["value"] == pytest.approx(4)
    assert "none negative" in cli("descent", "-T", 3, "--step", "1 - t")[2]
