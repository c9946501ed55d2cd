import numpy as np
import pytest
from helpers import Calls, Uniform, same_transcript

import arena

GAME = arena.Game(classes=3, dim=2, horizon=60)


def circle(t):
    return np.array([np.cos(t), np.sin(t)]), t % 3


def views_of(sight, look=lambda view: view, memory=None, learner="banditron", game=GAME, record=True):
    found = []

    def choose(view):
        found.append(look(view))
        return circle(view.t)

    return arena.play(learner, Calls(choose, sight, memory), game, record=record, regret=False), found


@pytest.mark.parametrize(
    ("sight", "parts"),
    [("none", []), ("past", ["past"]), ("policy", ["past", "policy"]), ("weights", ["past", "policy", "weights"])],
)
def test_a_view_holds_its_sight_and_no_more(sight, parts):
    _, views = views_of(sight)
    assert [view.t for view in views] == list(range(60))
    assert [part for part in ("past", "policy", "weights") if hasattr(views[-1], part)] == parts
    assert not any(isinstance(held, arena.Learner | np.random.Generator) for held in vars(views[-1]).values())


def test_looking_too_far_names_the_mend():
    with pytest.raises(arena.ArenaError, match='Declare sight = "policy"'):
        views_of("past", lambda view: view.policy([1, 0]))


@pytest.mark.parametrize("memory", [None, 0, 1, 7])
def test_the_past_is_the_last_rounds_oldest_first(memory):
    game = arena.Game(3, 2, 60 if memory is None else 17_000)  # long enough for the log to be replaced
    whole, _ = views_of("none", game=game)
    _, pasts = views_of("past", lambda view: view.past, memory, game=game, record=False)
    for t in [*range(60), *range(16_370, min(game.horizon, 16_400))]:
        for name, column in vars(whole.transcript).items():
            assert np.array_equal(getattr(pasts[t], name), column[0 if memory is None else max(0, t - memory) : t])


def test_the_policy_and_weights_are_the_present_ones():
    result, found = views_of("weights", lambda view: (view.policy(circle(view.t)[0]), view.weights))
    assert np.array_equal([p for p, _ in found], result.transcript.probabilities)
    leaders = [(weights @ circle(t)[0]).argmax() for t, (_, weights) in enumerate(found)]
    assert leaders == result.transcript.probabilities.argmax(axis=1).tolist()


def test_a_python_learners_weights_are_followed_when_rebound():
    class Counts(Uniform):
        weights = np.zeros((3, 2))

        def update(self, x, feedback):
            self.weights = self.weights + 1

    _, found = views_of("weights", lambda view: view.weights[0, 0], learner=Counts())
    assert found == list(range(60))


def test_views_are_read_only():
    _, found = views_of("weights", lambda view: [*vars(view.past).values(), view.weights, view.policy([1, 0])])
    assert not any(array.flags.writeable for array in found[-1])
    with pytest.raises(arena.ArenaError, match="cannot assign"):
        views_of("past", lambda view: setattr(view, "t", 0))


@pytest.mark.parametrize("learner", ["banditron", "gaptron:loss=logistic", "exp4", "epsilon_greedy"])
def test_a_hundred_queries_leave_the_transcript_as_it_was(learner):
    asked, _ = views_of("policy", lambda view: [view.policy(circle(t)[0]) for t in range(100)], learner=learner)
    assert same_transcript(asked, views_of("policy", learner=learner)[0])
