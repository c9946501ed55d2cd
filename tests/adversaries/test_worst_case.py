import itertools
import math
import pickle

import cvxpy as cp
import numpy as np
import pytest
from helpers import Calls, Says, Uniform, hinge, rounds_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

import adversaries
import arena
from adversaries import _attack
from adversaries._separator import draw_separator
from adversaries.inferred import Imitation

LEARNER = "banditron:gamma=0.05"


@pytest.mark.parametrize("name", ["margin", "max_loss", "inferred"])
@pytest.mark.parametrize(
    ("classes", "dim", "radius", "x_norm"),
    [(3, 5, 10, 1), (2, 1, 2, 1), (3, 2, 1.156, 1), (5, 2, 4, 1), (6, 3, 2, 3), (4, 60, 3, 0.7)],
)
def test_the_comparator_has_no_hinge_loss(name, classes, dim, radius, x_norm):
    result = arena.play(LEARNER, name, arena.Game(classes, dim, 25, radius, x_norm), record=True)
    assert np.linalg.norm(result.comparator) <= radius
    assert max(hinge(result.comparator, x, y) for x, y, _, _ in rounds_of(result)) < 1e-12
    assert np.array_equal(pickle.loads(pickle.dumps(result)).adversary.comparator, result.comparator)


@pytest.mark.parametrize(
    ("name", "game", "cause"),
    [
        ("margin", arena.Game(3, 2, 5, 1.15), "Raise the radius to 1.156"),
        ("max_loss", arena.Game(3, 5, 5, 0.5), "Raise the radius to 1.156"),
        ("inferred", arena.Game(3, 1, 5, 50), "only two classes"),
        ("version_space", arena.Game(2, 2, 5, 0.7), "Raise the radius to 0.7078"),
    ],
)
def test_a_radius_that_allows_no_example_is_refused(name, game, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.play(LEARNER, name, game)


@settings(max_examples=15)
@given(seed=st.integers(0, 2**32), classes=st.integers(2, 4), radius=st.sampled_from([3.0, 10.0]))
def test_the_worst_example_is_that_of_a_dense_search(seed, classes, radius):
    rng = np.random.default_rng(seed)
    separator = draw_separator(arena.Game(classes, 2, 1, radius), rng)
    attack, W = _attack.LabelProgram(separator, 1.0), rng.normal(size=(classes, 2))
    points = np.array(list(itertools.product(np.linspace(-1, 1, 401), repeat=2)))
    points = points[np.linalg.norm(points, axis=1) <= 1]
    ranked = np.sort(points @ separator.matrix.T)
    points = points[ranked[:, -1] - ranked[:, -2] >= 1]
    own = np.eye(classes, dtype=bool)[(points @ separator.matrix.T).argmax(axis=1)]
    for _ in range(4):  # later rounds start from the earlier answers
        scores = points @ W.T
        searched = (np.where(own, -np.inf, scores).max(axis=1) - scores[own]).max()
        (found,) = attack.worst(W, 1)
        lead = np.delete(W @ found.x, found.label).max() - W[found.label] @ found.x
        # Within four grid steps of any corner there is a feasible grid point.
        assert searched - 1e-4 <= lead <= searched + 4 * 0.005 * math.sqrt(2) * np.linalg.norm(W)
        W += 0.3 * rng.normal(size=W.shape)


def test_pruning_never_loses_a_worse_pair():
    rng = np.random.default_rng(0)
    separator = draw_separator(arena.Game(3, 5, 1, 4), rng)
    attack, U, W = _attack.LabelProgram(separator, 1.0), separator.matrix, rng.normal(size=(3, 5))
    for _ in range(8):
        values = []
        for y, r in itertools.permutations(range(3), 2):
            x = cp.Variable(5)
            limits = [cp.norm(x) <= 1, (U[y] - np.delete(U, y, axis=0)) @ x >= 1]
            values.append(cp.Problem(cp.Maximize((W[r] - W[y]) @ x), limits).solve())
        assert [each.lead for each in attack.worst(W, 3)] == pytest.approx(sorted(values)[:2:-1], abs=1e-4)
        W += 0.2 * rng.normal(size=W.shape)


def test_a_solvers_wrong_answer_is_not_passed_on(monkeypatch):
    solved = _attack.solved

    def lies(problem):
        status = solved(problem)
        problem.variables()[0].value = -problem.variables()[0].value
        return status

    monkeypatch.setattr(_attack, "solved", lies)
    with pytest.raises(arena.ArenaError, match="failed its recheck"):
        arena.play(LEARNER, "max_loss", arena.Game(3, 5, 20, 10))


def test_the_imitation_is_the_regularised_softmax_regression():
    rng = np.random.default_rng(0)
    x, p = rng.normal(size=(7, 4)) / 2, rng.dirichlet(np.ones(3), size=7)

    def objective(flat):
        return -(p * special.log_softmax(x @ flat.reshape(3, 4).T, axis=1)).sum() + 0.1 * flat @ flat

    expected = optimize.minimize(objective, np.zeros(12)).x.reshape(3, 4)
    assert Imitation(3, 4, window=10, ridge=0.2).fit(x, p) == pytest.approx(expected, abs=1e-3)


def test_inferred_learns_a_black_box_from_its_past_alone():
    class Stubborn(arena.Learner):
        """Never learns, and offers no weights."""

        def __init__(self, matrix):
            self.matrix = matrix

        def policy(self, x):
            return special.softmax(self.matrix @ x)

    game = arena.Game(3, 5, 100, 10)
    U = arena.play(Uniform(), "inferred:refit=100", game).comparator
    box = Stubborn(U + np.random.default_rng(1).normal(size=U.shape) * 2)
    attacked = arena.play(box, "inferred", game)
    assert np.corrcoef(attacked.adversary.guess.ravel(), (box.matrix - box.matrix.mean(axis=0)).ravel())[0, 1] > 0.5
    blind = arena.play(box, "inferred:refit=100,pairs=6", game)  # never fits, and so plays all pairs of a random guess
    assert attacked.expected_mistakes > blind.expected_mistakes


def test_margin_is_uniform_where_rejection_works():
    result = arena.play(LEARNER, "margin", arena.Game(2, 3, 5000, 3), record=True)
    gap = result.comparator[0] - result.comparator[1]
    # On a sphere in three dimensions, the height is uniform.
    heights, least = abs(result.transcript.x @ gap) / np.linalg.norm(gap), 1 / np.linalg.norm(gap)
    assert stats.kstest(heights, stats.uniform(least, 1 - least).cdf).pvalue > 1e-6
    assert np.linalg.norm(result.transcript.x, axis=1) == pytest.approx(1)


@pytest.mark.parametrize(("radius", "dim"), [(1, 2), (math.sqrt(5), 10), (2.3, 11), (2.3, 14), (3, 25)])
def test_version_space_makes_the_perceptron_meet_its_bound(radius, dim):
    result = arena.play("perceptron", "version_space", arena.Game(2, dim, 80, radius, feedback="full"))
    assert result.mistakes == math.floor(2 * radius**2 + 1e-9)


def least_norm(rows, labels):
    U = cp.Variable((3, 3))
    limits = [(U[y] - U[k]) @ x >= 1 for x, y in zip(rows, labels, strict=True) for k in range(3) if k != y]
    return cp.Problem(cp.Minimize(cp.norm(U, "fro")), limits).solve(cp.CLARABEL)


def test_version_spaces_shortcuts_refuse_no_label_that_fits():
    refused = []
    for seed in range(25):
        seen = arena.play(
            Says([0.2, 0.3, 0.5]), "version_space", arena.Game(3, 3, 4, 2), seed=seed, record=True
        ).transcript
        rng = np.random.default_rng(np.random.SeedSequence(seed).spawn(3)[1])
        x = rng.normal(size=3)
        rows = [*np.eye(3), x / np.linalg.norm(x)]
        fitting = [k for k in range(3) if least_norm(rows, [0, 0, 0, k]) <= 2]
        assert np.allclose(seen.x[3], rows[3]) == bool(fitting)
        assert seen.labels[3] == min(fitting, default=0)
        refused.append(0 not in fitting)
    assert 0 < sum(refused) < 25


def test_version_space_gives_the_least_likely_label_that_fits():
    game = arena.Game(3, 3, 30, 3)
    result = arena.play(Says([0.2, 0.3, 0.5]), "version_space", game, record=True)
    seen = result.transcript

    assert np.array_equal(seen.x[:3], np.eye(3))
    assert np.linalg.norm(result.adversary.separator) == pytest.approx(least_norm(seen.x, seen.labels), rel=1e-5)
    assert np.linalg.norm(result.adversary.separator) <= 3 * (1 + 1e-6)
    assert max(hinge(result.adversary.separator, x, y) for x, y, _, _ in rounds_of(result)) < 1e-12
    fresh = [t for t in range(30) if not (seen.x[:t] == seen.x[t]).all(axis=1).any()]
    passed_over = [
        (t, k) for t in fresh for k in range(3) if seen.probabilities[t, k] < seen.probabilities[t, seen.labels[t]]
    ]
    assert 3 < len(fresh) < 30
    assert passed_over
    assert all(least_norm(seen.x[: t + 1], [*seen.labels[:t], k]) > 3 for t, k in passed_over)


def test_label_noise_leaves_a_bad_label_for_the_engine_to_refuse():
    with pytest.raises(arena.ArenaError, match="label 3 is no class"):
        arena.play(LEARNER, adversaries.LabelNoise(Calls(lambda view: ([1, 0], 3)), rate=1), arena.Game(3, 2, 5))
