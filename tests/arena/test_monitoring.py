"""Finite partial monitoring."""

import dataclasses
import itertools
import json
import math
from pathlib import Path

import games
import networkx as nx
import numpy as np
import pytest
from helpers import Z

import arena
import proofs_check
from arena.games.monitoring.figure import cell_corners
from arena.plugins.games import as_game

RATES = {
    "apple_tasting": 1 / 2, "label_efficient": 2 / 3, "hopeless": 1, "spam:cost=0": 0, "spam:cost=0.4": 1 / 2,
    "spam:cost=0.5": 1 / 2, "spam:cost=0.500000001": 2 / 3, "spam:cost=0.6": 2 / 3, "pricing:prices=2": 1 / 2,
    "pricing:prices=3": 2 / 3, "pricing:prices=5": 2 / 3,
}  # fmt: skip
DOUBTFUL = "spam:cost=0", "spam:cost=0.5", "spam:cost=0.500000001"


def classify(losses, signals):
    return arena.classify(arena.PartialMonitoring(losses, signals, 1))


@pytest.mark.parametrize("spec", RATES)
def test_the_named_games_have_their_known_rates(cli, spec):
    report = json.loads(cli("classify", spec, "--json")[1])
    assert (report["exponent"], report["checked"], report["hangs_on_round_off"]) == (
        RATES[spec],
        True,
        spec in DOUBTFUL,
    )
    if certificate := report["certificate"]:
        losses, signals = np.array(report["loss_matrix"]), np.array(report["signal_matrix"])
        difference = np.subtract(*losses[certificate["pair"]])
        assert (difference @ certificate["point"], difference @ certificate["direction"]) == pytest.approx((0, 1))
        if RATES[spec] < 1:
            assert np.sum(certificate["estimator"], axis=0) == pytest.approx(difference)
        for row in signals[{1 / 2: [], 2 / 3: certificate["actions"], 1: slice(None)}[RATES[spec]]]:
            assert (row[:, None] == row) @ certificate["direction"] == pytest.approx(0)


def test_in_pricing_all_prices_are_neighbours_and_only_adjacent_ones_locally_observable():
    graph = arena.classify("pricing:prices=4").graph
    assert {(a, b): way for a, b, way in graph.edges(data="observable")} == {
        (a, b): "local" if b == a + 1 else "global" for a, b in itertools.combinations(range(4), 2)
    }


def test_it_agrees_with_the_feedback_graphs_of_three_arms():
    outcomes = np.array(list(itertools.product((0, 1), repeat=3)))
    matrices = (np.reshape(bits, (3, 3)) for bits in itertools.product((0, 1), repeat=9))
    shapes = {min(m[np.ix_(o, o)].tobytes() for o in itertools.permutations(range(3))): m for m in matrices}
    assert len(shapes) == 104
    for edges in shapes.values():
        signals = [outcomes @ (row * [1, 2, 4]) for row in edges]
        known = arena.observability(nx.from_numpy_array(edges, create_using=nx.DiGraph))
        assert classify(outcomes.T, signals).exponent == known.exponent, edges


def test_the_cells_of_random_games_are_those_of_plane_geometry():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(25):
        losses = rng.integers(0, 4, (5, 3)) * 1.0
        found = classify(losses, rng.integers(0, 2, (5, 3)))
        assert found.check()
        for action, cell in enumerate(found.cells):
            corners = cell_corners(losses, action)
            rank = np.linalg.matrix_rank(corners, 1e-9) if len(corners) else 0
            assert cell in ("duplicate", ("dominated", "degenerate", "degenerate", "pareto")[rank])
            seen.add(cell)
        for a, b in itertools.combinations(found.pareto, 2):
            shared = [each for each in cell_corners(losses, a) if abs(each @ (losses[a] - losses[b])) < 1e-9]
            assert found.graph.has_edge(a, b) == (len(shared) > 1 and np.linalg.matrix_rank(shared, 1e-9) == 2)
    assert seen == {"duplicate", "dominated", "degenerate", "pareto"}


def test_a_tampered_certificate_fails_its_check():
    found = arena.classify("label_efficient")
    (pair,) = found.neighbours
    for change in {"estimator": 2 * pair.estimator}, {"observable": "local"}, {"observable": "none", "estimator": None}:
        assert not dataclasses.replace(found, neighbours=(dataclasses.replace(pair, **change),)).check()
    assert not dataclasses.replace(found, neighbours=()).check()
    assert not dataclasses.replace(found, cells=("pareto",) * 3).check()


def test_rounded_thirds_are_said_to_hang_on_round_off():
    exact, rounded = (classify(f"0 {each} 1; 1 0 1/3", "0 1 1; 0 0 0") for each in ("2/3", 0.667))
    assert (exact.exponent, exact.doubts, rounded.exponent) == (1 / 2, (), 1)
    assert "the rate is √T" in rounded.doubts[0]


def test_a_users_own_class_is_classified_and_other_games_are_refused():
    assert arena.classify(games.PartialMonitoring).exponent == 2 / 3
    with pytest.raises(arena.ArenaError, match="not one of finite partial monitoring"):
        arena.classify("arms")


@pytest.mark.parametrize(
    ("losses", "signals"),
    [
        ("0,1\n1,0\n0.4,0.4\n", "-,-\n-,-\nham,spam\n"),
        (
            "Losses\n;ham;spam\npass;0;1\nblock;1;0\nask;0,4;0,4\n",
            "Signals\n;ham;spam\npass;-;-\n\nblock;-;-\nask;ham;spam\n",
        ),
        ("action\tham\tspam\npass\t0\t1\nblock\t1\t0\nask\t0.4\t0.4\n", "y0 y1\n0 0\n0 0\n1.0 2\n"),
    ],
)
def test_matrices_are_read_from_files_as_people_save_them(tmp_path, losses, signals):
    (tmp_path / "l.csv").write_text(losses, "utf-16")
    (tmp_path / "s.csv").write_text(signals)
    game = as_game(f"partial_monitoring:loss_matrix={tmp_path / 'l.csv'},signal_matrix={tmp_path / 's.csv'},horizon=5")
    assert game.tables == as_game("spam:cost=0.4,horizon=5").tables


@pytest.mark.parametrize(
    ("losses", "signals", "cause"),
    [
        ("0 1; 1", "0 0; 0 0", "rows of 1 and 2 entries"),
        ("0 1; 1 x", "0 0; 0 0", "'x', which is no number"),
        ([[0, 1], [1, np.nan]], "0 0; 0 0", "must be finite"),
        ("0 1; 1 0", "0 0 0; 0 0 0", "signal_matrix is 2×3"),
        ("0 1; 1 0", "a A; b b", "only by letter case"),
        ("0 1; 1 0", "gone.csv", "there is no file"),
        ("0 1; 1 0", "three.csv", "looks like a row of the table"),
        (np.zeros((65, 2)), np.zeros((65, 2)), "2 to 64 actions"),
    ],
)
def test_a_bad_matrix_is_refused(cli, losses, signals, cause):
    Path("three.csv").write_text("a,b\na,a\nb,a\n")
    with pytest.raises(arena.ArenaError, match=cause):
        arena.PartialMonitoring(losses, signals, 5)


@pytest.mark.parametrize("spec", ["spam:cost=0.5", "pricing:prices=3", "pricing:prices=5", "hopeless", "spam:cost=0"])
def test_the_command_prints_and_draws(cli, spec):
    status, out, _ = cli("classify", spec, "--plot")
    assert (status, "minimax regret" in out, Path("cells.png").exists()) == (0, True, True)


def test_the_hard_instance_hides_its_side_from_the_cheap_actions():
    game = as_game("pricing:prices=3,horizon=20000")
    results = [arena.play("uniform", "hidden_side:gap=0.8", game, seed=seed, record=True) for seed in range(21)]
    sides, pair = np.unique([each.adversary.chances for each in results], axis=0), game.classification.hardest
    assert sorted(np.argmin(game.loss_table[list(pair.pair)] @ each) for each in sides) == [0, 1]
    for row in game.signal_table[list(pair.actions)]:
        assert (row[:, None] == row) @ (sides[0] - sides[1]) == pytest.approx(0)
    shares = np.bincount(results[0].transcript.y, minlength=3) / 20000
    assert abs(shares - results[0].adversary.chances).max() < Z * 0.5 / math.sqrt(20000)


def test_forced_exploration_has_the_textbook_tuning():
    tuning = arena.play("forced_exploration", "hidden_side", "label_efficient:horizon=1000").learner.tuning
    gamma = (0.25 * math.log(2) / 1000) ** (1 / 3)
    assert tuning == pytest.approx({"gamma": gamma, "eta": gamma**2 / 0.25})


@pytest.mark.parametrize("learner", ["forced_exploration", "exploration_by_optimisation"])
@pytest.mark.parametrize("game", ["spam:cost=0.4", "pricing:prices=3"])
def test_the_lemmas_hold(learner, game):
    (proof,) = proofs_check.check_proofs(learner, game=game, effort=0.1)
    assert (proof.unmet, proof.first_failure, min(step.states for step in proof.steps) > 50) == (None, None, True)


def test_solving_less_often_costs_at_most_its_slack_and_the_cache_changes_no_game():
    def objective(slack):
        learner = f"exploration_by_optimisation:eta=0.02,slack={slack}"
        return arena.play(learner, "hidden_side", "label_efficient:horizon=1").learner.objective

    assert objective(0) == pytest.approx(1 / math.sqrt(2 * 0.02), rel=1e-5)
    assert objective(0) < objective(0.2) < 1.2**2 * objective(0)
    losses = [
        arena.play("exploration_by_optimisation", "hidden_side", "spam:horizon=300", seed=s).loss for s in (1, 2, 1)
    ]
    assert losses[0] == losses[2]


def test_the_rate_of_a_game_in_a_users_file(cli):
    Path("mine.py").write_text(Path(games.__file__).read_text("utf-8"), "utf-8")
    options = "--quick", "--horizons", "16,32,64", "--workers", 1, "--json"
    status, out, _ = cli("rate", "hopeless", "--learner", "uniform", *options)
    assert (status, json.loads(out)["exponent"], Path("rate/rate.png").exists()) == (0, pytest.approx(1), True)
    status, out, _ = cli("rate", "mine.py:Arms", "--learner", "uniform", *options)
    found = json.loads(out)  # on arms a short script beats this learner, so its exponent is not given as the game's
    assert (status, found["local_slopes"], found["exponent"]) == (0, pytest.approx([1, 1]), None)
    assert "a short script has a regret of" in found["declined"]
    assert "uniform alone grows like T^1.000" in found["notes"][-1]
    assert "Give --learner" in cli("rate", "mine.py:Arms")[2]
