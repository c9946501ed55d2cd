import dataclasses
import pickle
import tracemalloc

import numpy as np
import pytest
from helpers import Calls, Random, Says, Uniform, Z, noisy_rows, same_transcript

import adversaries
import arena
import learners

GAME = arena.Game(classes=3, dim=2, horizon=200)
E0 = np.array([1.0, 0.0])


def test_the_totals_are_those_of_the_transcript():
    result = arena.play("banditron:gamma=0.2", noisy_rows(GAME), GAME, record=True)
    seen = result.transcript
    assert len(seen) == result.rounds == 200
    assert result.mistakes == result.loss == (seen.actions != seen.labels).sum()
    assert result.expected_mistakes == pytest.approx((1 - seen.probabilities[np.arange(200), seen.labels]).sum())


def test_index_k_is_class_k_and_draws_follow_the_distribution():
    p, rounds = np.array([0.0, 0.7, 0.0, 0.1, 0.2, 0.0]), 20_000
    actions = arena.play(Says(p), Random(), arena.Game(6, 2, rounds), record=True).transcript.actions
    assert (abs(np.bincount(actions, minlength=6) - rounds * p) <= Z * np.sqrt(rounds * p * (1 - p))).all()


def test_uniform_against_uniform_errs_as_independent_coins_do():
    class Guesses(arena.Learner):
        flips_coins = True

        def start(self, game, rng):
            self.rng = rng
            self.update(None, None)

        def policy(self, x):
            return self.p

        def update(self, x, feedback):
            self.p = np.eye(3)[int(self.rng.random() * 3)]

    class Flips(Random):
        def choose(self, view):
            return E0, int(self.rng.random() * 3)

    rounds = 5000
    for learner in Uniform(), Guesses():
        mistakes = arena.play(learner, Flips(), arena.Game(3, 2, rounds)).mistakes
        assert abs(mistakes - rounds * 2 / 3) < Z * np.sqrt(rounds * 2 / 9)


def test_the_seed_alone_decides_the_game():
    def play(seed, global_seed):
        np.random.seed(global_seed)  # noqa: NPY002
        return arena.play("epsilon_greedy", "hidden_gap", GAME, seed=seed, record=True)

    assert same_transcript(play(5, 1), play(5, 2))
    assert not same_transcript(play(5, 1), play(6, 1))


def interpreted(cls, **parameters):
    """The same player, through Python, counting the calls."""

    class Through(cls):
        calls = 0

        def policy(self, x):
            self.calls += 1
            return super().policy(x)

        def choose(self, view):
            self.calls += 1
            return super().choose(view)

    return Through(**parameters)


WIDE = arena.Game(4, 19, 300)


@pytest.mark.parametrize(
    ("learner", "adversary", "parameters", "game"),
    [
        (learners.Banditron, adversaries.LeastLikely, {}, WIDE),
        (learners.Gaptron, adversaries.Replay, {"X": noisy_rows(WIDE).X, "y": noisy_rows(WIDE).y}, WIDE),
        (learners.Gaptron, adversaries.TwoFront, {"q": 0.5}, GAME),
        (learners.Exp4, adversaries.HiddenGap, {}, GAME),
        (learners.EpsilonGreedy, adversaries.HiddenGap, {}, GAME),
    ],
)
def test_compiled_and_python_players_give_one_transcript(learner, adversary, parameters, game):
    compiled = arena.play(learner(), adversary(**parameters), game, seed=3, record=True)
    half = arena.play(interpreted(learner), adversary(**parameters), game, seed=3, record=True)
    neither = arena.play(interpreted(learner), interpreted(adversary, **parameters), game, seed=3, record=True)
    assert min(half.learner.calls, neither.adversary.calls) >= game.horizon
    assert same_transcript(compiled, half)
    assert same_transcript(compiled, neither)
    assert compiled.expected_mistakes == neither.expected_mistakes


def test_two_built_ins_never_enter_python(monkeypatch):
    for cls, method in (arena.CompiledLearner, "policy"), (arena.CompiledAdversary, "choose"):
        monkeypatch.setattr(cls, method, None)
    assert arena.play("banditron", "two_front", GAME).rounds == 200


def test_an_override_changes_the_game():
    class Frozen(learners.Banditron):
        def update(self, x, feedback):
            pass

    class Halved(adversaries.TwoFront):
        def choose(self, view):
            x, y = super().choose(view)
            return x / 2, y

    result = arena.play(Frozen(), Halved(), GAME, record=True)
    assert not result.learner.weights.any()
    assert result.transcript.x.max() == 0.5


@pytest.mark.parametrize("feedback", ["bandit", "full"])
def test_the_learner_hears_what_the_feedback_allows(feedback):
    class Listens(Uniform):
        def __init__(self):
            self.heard = []

        def update(self, x, feedback):
            self.heard.append((x, feedback))

    result = arena.play(Listens(), Random(), dataclasses.replace(GAME, feedback=feedback), record=True)
    seen = result.transcript
    for t, (x, heard) in enumerate(result.learner.heard):
        assert heard.label == (seen.labels[t] if feedback == "full" else None)
        assert (heard.action, heard.correct) == (seen.actions[t], seen.actions[t] == seen.labels[t])
        assert heard.loss == 1 - heard.correct
        assert np.array_equal(x, seen.x[t])
        assert np.array_equal(heard.probabilities, seen.probabilities[t])
    assert t == 199


def test_play_works_on_copies():
    learner, adversary = learners.Banditron(), adversaries.TwoFront()
    result = arena.play(learner, adversary, GAME, record=True)
    assert learner.weights is None
    assert adversary.state is None
    assert same_transcript(result, arena.play(result.learner, result.adversary, GAME, record=True))


def test_a_reused_learner_is_tuned_for_its_new_game():
    first = arena.play("banditron", "two_front", arena.Game(3, 2, 10)).learner
    second = arena.play(first, "two_front", arena.Game(3, 2, 24_000)).learner
    assert (first.tuning, first.clipped) == ({"gamma": 0.5}, {"gamma": pytest.approx(2.4 ** (1 / 3))})
    assert (second.tuning, second.clipped) == ({"gamma": pytest.approx(0.1)}, {})


def test_a_result_pickles():
    result = arena.play("epsilon_greedy", "hidden_gap", GAME, record=True)
    again = pickle.loads(pickle.dumps(result))
    assert same_transcript(result, again)
    assert again.regret("zero_one") == result.regret("zero_one")
    assert np.array_equal(again.learner.policy(E0), result.learner.policy(E0))


def test_a_snapshot_restores_state_and_coins():
    learner = arena.play("epsilon_greedy:epsilon=0.5", "hidden_gap", GAME).learner
    saved = learner.snapshot()

    def go_on():
        for _ in range(30):
            p = learner.policy(E0)
            learner.update(E0, arena.Feedback(int(p.argmax()), True, 0.0, p))
        return learner.state.hits.copy()

    before, after = learner.state.hits.copy(), go_on()
    assert not np.array_equal(before, after)
    for _ in range(2):
        learner.restore(saved)
        assert np.array_equal(learner.state.hits, before)
        assert np.array_equal(go_on(), after)


def test_players_cannot_alter_the_record_through_their_own_arrays():
    class Scribbles(Uniform):
        def policy(self, x):
            x[:] = 9
            return self.p

        def update(self, x, feedback):
            assert np.array_equal(x, E0)
            x[:] = feedback.probabilities[:] = 9

    seen = arena.play(Scribbles(), Calls(lambda view: (E0, 0)), GAME, record=True).transcript
    assert (seen.x == E0).all()
    assert (seen.probabilities == 1 / 3).all()


def test_watch_records_named_numbers_and_changes_nothing():
    def watch(so_far):
        return {"mistakes": so_far.mistakes, "norm": np.linalg.norm(so_far.learner.weights)}

    plain = arena.play("banditron", "two_front", GAME, record=True)
    result = arena.play("banditron", "two_front", GAME, record=True, watch=watch, every=60)
    wrong = np.cumsum(plain.transcript.actions != plain.transcript.labels)
    assert same_transcript(plain, result)
    assert result.watched["rounds"].tolist() == [60, 120, 180, 200]
    assert result.watched["mistakes"].tolist() == wrong[[59, 119, 179, 199]].tolist()
    assert result.watched["norm"][-1] == np.linalg.norm(plain.learner.weights)


@pytest.mark.parametrize(
    ("adversary", "regret", "grows"),
    [
        ("two_front", True, False),
        ("hidden_gap", True, False),
        ("least_likely", False, False),
        ("least_likely", True, True),
    ],
)
def test_memory_grows_only_when_something_needs_the_rounds(adversary, regret, grows):
    def peak(horizon):
        tracemalloc.start()
        arena.play("banditron", adversary, arena.Game(3, 2, horizon), regret=regret)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10**5)  # this compiles
    # Python's own free lists fill by some 50 kB. One byte a round would be 1 MB.
    assert (peak(10**6) > 2 * peak(10**5)) == grows


def test_the_expected_mistakes_do_not_drift():
    result = arena.play("banditron:gamma=0.3", "least_likely", arena.Game(3, 2, 10**6), regret=False)
    assert result.expected_mistakes == pytest.approx(900_000, abs=1e-9)


def test_fixed_rows_may_be_given_as_vectors_or_indices():
    rows = np.array([[1.0, 0.0], [0.0, 1.0]])
    vectors = arena.play("banditron", Calls(lambda view: (rows[view.t % 2], 1), rows=rows), GAME, record=True)
    indices = arena.play("banditron", Calls(lambda view: (view.t % 2, 1), rows=rows), GAME, record=True)
    undeclared = arena.play("banditron", Calls(lambda view: (rows[view.t % 2], 1)), GAME, record=True)
    assert same_transcript(vectors, indices)
    assert same_transcript(vectors, undeclared)
    assert vectors.regret("surrogate") == undeclared.regret("surrogate")
