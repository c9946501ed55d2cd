import pickle
import threading

import numpy as np
import pytest
from helpers import Calls, Random, Says, Uniform

import arena
import learners

GAME = arena.Game(classes=3, dim=2, horizon=20)


def refusal(learner, adversary, game=GAME, **options):
    with pytest.raises(arena.ArenaError) as caught:
        arena.play(learner, adversary, game, **options)
    return caught.value


@pytest.mark.parametrize(
    ("p", "cause"),
    [
        ([0, 0, 0], "sums to 0"),
        ([1.2, -0.2, 0], "negative"),
        ([np.nan, 0.5, 0.5], "not finite"),
        ([np.inf, 0, 0], "not finite"),
        ([0.5, 0.5], "shape (3,), not (2,)"),
        ([[0.5, 0.5, 0]], "shape (3,), not (1, 3)"),
        (1, "shape (3,), not ()"),
        ([0.5, 0.5, 1e-5], "sums to 1.00001"),
        (None, "real numbers, not None"),
        ({0: 1.0}, "real numbers"),
        ([1j, 0, 0], "real numbers"),
    ],
)
def test_a_bad_distribution_stops_the_game_and_keeps_its_rounds(p, cause):
    error = refusal(Says(p, after=7), Random(), record=True)
    assert "Learner Says failed in round 7" in str(error)
    assert cause in str(error)
    assert error.result.rounds == len(error.result.transcript) == 7
    assert error.result.expected_mistakes == pytest.approx(7 * 2 / 3)


@pytest.mark.parametrize("adversary", ["least_likely", Calls(lambda view: view.policy([1, 0]), "policy")])
def test_a_bad_answer_to_a_query_is_the_learners_fault(adversary):
    assert "Learner Says failed in round 0" in str(refusal(Says([0, 0, 0]), adversary))


def test_round_off_is_forgiven():
    p, x = np.array([0.3, 0.3, 0.4000001], np.float32), [1 + 5e-7, 0]
    seen = arena.play(Says(p), Calls(lambda view: (x, 0)), GAME, record=True).transcript
    assert abs(seen.probabilities.sum(axis=1) - 1).max() < 1e-15
    assert abs(seen.x[:, 0] - 1).max() < 1e-15


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (([1, 0], 3), "label 3 is no class"),
        (([1, 0], -1), "label -1 is no class"),
        (([1, 0], 0.5), "label 0.5 is no class"),
        (([1, 0], "0"), "label '0' is no class"),
        (([1, 0], None), "label None is no class"),
        (([1, 1], 0), "norm 1.414214, outside the ball"),
        (([1.00001, 0], 0), "outside the ball"),
        (([1e200, 0], 0), "outside the ball"),
        (([np.nan, 0], 0), "not finite"),
        (([np.inf, 0], 0), "not finite"),
        (([1, 0, 0], 0), "shape (2,), not (3,)"),
        ((0, [1, 0]), "label [1, 0] is no class"),
        (None, "must return the pair (x, y)"),
    ],
)
def test_a_bad_example_stops_the_game(choice, cause):
    message = str(refusal("banditron", Calls(lambda view: choice if view.t == 4 else ([1, 0], 0))))
    assert "Adversary Calls failed in round 4" in message
    assert cause in message


@pytest.mark.parametrize(
    ("choice", "rows", "cause"),
    [
        (([0, 1], 0), [[1, 0]], "none of its declared rows"),
        ((1, 0), [[1, 0]], "row 1, which is not among"),
        ((0, 0), [[1, 0], [2, 0]], "row 1 has norm 2"),
        ((0, 0), [[1, 0, 0]], "needs (m, 2)"),
    ],
)
def test_declared_rows_are_held_to(choice, rows, cause):
    assert cause in str(refusal("banditron", Calls(lambda view: choice, rows=rows)))


def test_an_error_in_a_plugin_shows_its_own_line():
    class Clumsy(Uniform):
        def update(self, x, feedback):
            np.linalg.inv(np.zeros((2, 2)))

    error = refusal(Clumsy(), Random())
    assert "Learner Clumsy failed in round 0: LinAlgError" in str(error)
    assert "np.linalg.inv(np.zeros((2, 2)))" in str(error)
    assert isinstance(error.__cause__, np.linalg.LinAlgError)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_an_error_after_a_query_is_the_adversarys():
    message = str(refusal("banditron", Calls(lambda view: view.policy([1, 0])[5], "policy")))
    assert "Adversary Calls failed in round 0: IndexError" in message


def test_an_interrupt_is_not_turned_into_a_refusal():
    def interrupt(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena.play("banditron", Calls(interrupt), GAME)


def test_a_player_that_cannot_be_copied_is_told_where_to_build():
    learner = Uniform()
    learner.lock = threading.Lock()
    assert "because of self.lock" in str(refusal(learner, Random()))


@pytest.mark.parametrize(
    ("learner", "adversary", "cause"),
    [
        ("perceptron", "two_front", "needs full feedback"),
        ("exp4", Calls(None, "weights"), "offers no weights"),
        ("banditron", Calls(None, "polcy"), "Did you mean 'policy'"),
        ("banditron", Calls(None, memory=-1), "memory must be a whole number"),
        (arena.Learner(), Random(), "must define policy"),
        (learners.Banditron, "two_front", "Give an instance"),
        (Random(), Uniform(), "The order is learner, adversary"),
        ("two_front", "banditron", "among the adversaries"),
    ],
)
def test_players_that_cannot_play_are_refused(learner, adversary, cause):
    assert cause in str(refusal(learner, adversary))


def test_a_transcript_too_large_is_refused_before_play():
    assert "GB" in str(refusal("banditron", "two_front", arena.Game(3, 2, 10**13), record=True))


def test_a_failing_watcher_keeps_the_game_so_far():
    error = refusal("banditron", "two_front", watch=lambda so_far: {"a": 1 / (10 - so_far.rounds)}, every=5)
    assert "watch failed after 10 rounds: ZeroDivisionError" in str(error)
    assert error.result.watched["a"].tolist() == [0.2]


@pytest.mark.parametrize(
    "wrong",
    [
        {"classes": 1},
        {"classes": 2.5},
        {"dim": 0},
        {"horizon": 0},
        {"horizon": "10"},
        {"horizon": True},
        {"radius": 0},
        {"radius": np.nan},
        {"x_norm": np.inf},
        {"feedback": "partial"},
    ],
)
def test_a_bad_game_is_refused(wrong):
    with pytest.raises(arena.ArenaError, match=next(iter(wrong))):
        arena.Game(**{"classes": 3, "dim": 2, "horizon": 5} | wrong)


@pytest.mark.parametrize("wrong", [{"seed": -1}, {"seed": None}, {"every": 0}])
def test_a_bad_option_is_refused(wrong):
    assert next(iter(wrong)) in str(refusal("banditron", "two_front", **wrong))
