"""What holds in every game: those that are registered, and those that users write."""

import json
import os
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import games
import numpy as np
import pytest
from helpers import Calls, Z, same_transcript

import adversaries._landmarks
import arena
from arena.plugins.games import game_spec

REGISTERED = [each.name for each in arena.list_games()]
MORE = ["multiclass:feedback=revealing_action", "arms:feedback=loopless_clique", "linear:actions=diamonds"]
MORE += ["convex:family=quadratic,domain=box", "convex:constrained=false", "spam:delay=2"]
EVERY = [*REGISTERED, *MORE, *games.EVERY]
every_game = pytest.mark.parametrize("given", EVERY, ids=lambda given: getattr(given, "__name__", given))
pytestmark = pytest.mark.usefixtures("short_long_run")


def small(given, horizon=60):
    return game_spec(given).build(horizon=horizon)


def anywhere(function, sight="none"):
    adversary = Calls(function, sight)
    adversary.plays = "any"
    return adversary


@every_game
def test_each_game_keeps_the_contract(given):
    report = arena.check(given, compile=False)
    assert report, report
    assert len(report.checks) == 8


@every_game
def test_the_losses_are_those_of_the_rules_replayed_over_the_transcript(given):
    game = small(given)
    result = arena.play("uniform:lean=0.3", "random_moves", game, record=True)
    referee, played, comparators = game.python_referee(), result.transcript, game.comparators.landmarks()
    expected, rivals = 0, 0
    for x, y, action, p in zip(played.x[:, : game.contexts.shape[0]], played.y, played.actions, played.probabilities):  # noqa: B905
        expected += p @ referee.losses(x, y)
        rivals += np.array(game.round_losses(referee, x, y, comparators, action, p))
        referee.commit(x, y, action)
    kind = game.reported_regrets()[0]
    assert result.expected_loss == pytest.approx(expected)
    assert [result.regret(kind, comparator=each).lower for each in comparators] == pytest.approx(expected - rivals)
    assert result.regret(kind).upper >= expected - rivals.min() - 1e-9
    assert type(game)(**game.fields_from(json.loads(json.dumps(game.to_dict())))) == game


@pytest.mark.parametrize("name", [each.name for each in arena.list_games() if each.name == each.plays])
@pytest.mark.parametrize("role", ["learner", "adversary"])
def test_a_new_player_of_each_registered_game_plays_and_passes(cli, name, role):
    status, out, _ = cli("new", role, f"my_{name}_{role}", "--game", name)
    commands = [line.split()[1:] for line in out.splitlines() if line.startswith("  arena ")]
    assert [status, cli(*commands[0], "-T", 50)[0], cli(*commands[1][:2])[0]] == [0, 0, 0]


@pytest.mark.parametrize(
    ("role", "game", "flags"),
    [
        ("learner", "Quadratic", ()),
        ("adversary", "Quadratic", ()),
        ("learner", "Delayed", ()),
        ("learner", "PartialMonitoring", ("--compiled",)),
        ("adversary", "PartialMonitoring", ("--compiled",)),
    ],
)
def test_a_new_player_of_a_users_game_finds_that_game_by_itself(cli, role, game, flags):
    Path("my_games.py").write_text(Path(games.__file__).read_text("utf-8"), "utf-8")
    spec = json.loads(cli("new", role, "mine", "--game", f"my_games.py:{game}", *flags, "--json")[1])["spec"]
    report = arena.check(spec)
    assert report, report


def test_a_game_in_plain_python_gives_the_built_in_game_round_for_round():
    moves = np.random.default_rng(0).random((200, 3))
    script = anywhere(lambda view: moves[view.t])
    built_in = arena.play("exp3", script, arena.ArmGame(3, 200), seed=4, record=True)
    for game in games.Arms(200), games.CompiledArms(200):
        result = arena.play(games.Exp3(), script, game, seed=4, record=True)
        assert same_transcript(result, built_in)
        assert (result.loss, result.regret().lower) == pytest.approx((built_in.loss, built_in.regret().lower))


@pytest.mark.parametrize("game", [games.Switching(300), games.CompiledSwitching(300)], ids=["plain", "compiled"])
def test_a_referee_with_a_memory_charges_each_switch_and_the_comparator_none(game):
    result = arena.play("uniform", "random_moves", game, record=True)
    y, actions = result.transcript.y, result.transcript.actions
    paid = y[np.arange(300), actions].sum() + np.count_nonzero(np.diff(actions))
    assert result.regret(realised=True).lower == pytest.approx(paid - y.sum(axis=0).min())


def test_a_referee_of_its_own_gives_the_games_feedback_and_a_player_may_name_the_class():
    class Seen(games.Switching):
        feedback = "full"

    class Listens(games.Leader):
        plays = Seen

        def update(self, x, feedback):
            self.heard = feedback.losses

    assert arena.play(Listens(), anywhere(lambda view: [0, 0.5, 1]), Seen(2)).learner.heard.tolist() == [0, 1.5, 2]


def test_an_installed_game_is_listed_and_found_by_its_name_or_its_players(tmp_path):
    (info := tmp_path / "shop-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shop\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[arena.games]\nplain_arms = games:Arms\n")
    script = (
        "import arena\nclass Mine(arena.Learner):\n    plays = 'plain_arms'\n"
        "    def policy(self, x): return [1, 0, 0]\n"
        "print(*{e.name for e in arena.list_games()} & {'plain_arms'},"
        " arena.check(Mine()).passed, arena.check('plain_arms:arms=2', compile=False).passed)"
    )
    path = os.pathsep.join([str(tmp_path), str(Path(games.__file__).parent)])
    shorter = "import arena.conformance.players as checks; checks.LONG_ROUNDS = 200\n"
    said = subprocess.check_output([sys.executable, "-c", shorter + script], env=os.environ | {"PYTHONPATH": path})
    assert said.split() == [b"plain_arms", b"True", b"True"]


def test_delayed_feedback_arrives_late():
    class Listens(games.Leader):
        def update(self, x, feedback):
            self.heard = [*getattr(self, "heard", []), feedback]

    result = arena.play(Listens(), "random_moves", games.Delayed(20, delay=4), record=True)
    assert result.learner.heard == [None] * 4 + [(0, loss) for loss in result.transcript.y[:16, 0]]


def test_a_point_for_an_action_follows_the_mean_and_is_compared_with_it():
    seen = []
    adversary = anywhere(lambda view: seen.append(view.weights[0]) or np.sin([view.t, 2.0 * view.t]) / 2, "weights")
    result = arena.play(games.Descent(), adversary, games.Quadratic(50), record=True)
    y = result.transcript.y
    means = np.r_[[[0, 0]], y.cumsum(axis=0)[:-1] / np.arange(1, 50)[:, None]]
    assert np.array(seen) == pytest.approx(means)
    assert result.regret().lower == pytest.approx(((means - y) ** 2).sum() - ((y - y.mean(axis=0)) ** 2).sum())
    assert arena.plot_game(result).axes[0].lines[0].get_ydata()[-1] == pytest.approx(result.regret().lower)


def test_an_array_that_a_compiled_referee_makes_is_freed():
    def peak(horizon):
        tracemalloc.start()
        arena.play("uniform", "random_moves", games.CompiledArms(horizon))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(20_000) - peak(2000) < 18_000 * 24  # the coins take 8 bytes a round, and a leak would take over 100


def test_the_landmarks_of_a_users_game_are_found_once_though_each_match_builds_it_anew(monkeypatch):
    met, landmarks = [], adversaries._landmarks.Landmarks
    monkeypatch.setattr("adversaries._landmarks.Landmarks", lambda game: met.append(game) or landmarks(game))
    for game in games.Arms(5), games.Arms(5):
        for seed in range(3):
            arena.play("uniform", "random_moves", game, seed=seed)
    assert len(met) == 2


def test_random_moves_hide_a_comparator_by_their_gap():
    result = arena.play("uniform", "random_moves:gap=0.2", arena.ArmGame(3, 5000), seed=2)
    best = result.comparator.argmax()
    assert abs(result.totals[best] / 5000 - 0.8 * 0.5) < Z * 0.5 / np.sqrt(5000)
    assert abs(np.delete(result.totals, best) / 5000 - (0.8 * 0.5 + 0.2)).max() < Z * 0.5 / np.sqrt(5000)


class Raises(games.Arms):
    def observe(self, x, y, action, p):
        return 1 / 0


class Overcharges(games.Arms):
    def losses(self, x, y):
        return 2 * y + 1.5


class Misshapen(games.Arms):
    def losses(self, x, y):
        return y[:2]


class Picky(games.Arms):
    def losses(self, x, y):
        raise arena.IllegalMove("its losses must add up to 7.")


class Forgetful(games.Arms):
    def comparator_losses(self, x, y):
        return y[:2]


class ChargesByItself(games.Arms):
    def referee(self, learner, rng):
        return arena.Game(3, 1, 1).referee(learner, rng)


class Sorted(arena.Box):
    def __contains__(self, value):
        return super().__contains__(value) and list(value) == sorted(value)


class Monotone(games.Arms):
    outcomes = Sorted(0, 1, size=3)


@pytest.mark.parametrize(
    ("game", "y", "cause"),
    [
        (Raises, [0, 0, 0], r"(?s)Game Raises failed in round 0: ZeroDivisionError.*return 1 / 0"),
        (Overcharges, [0, 0, 0], r"Game Overcharges failed in round 0: a loss of 1.5 is outside its loss_range"),
        (Misshapen, [0, 0, 0], r"Game Misshapen failed.*must have shape \(3,\)"),
        (Forgetful, [0, 0, 0], r"comparator_losses have shape \(2,\)"),
        (ChargesByItself, [0, 0, 0], "Game ChargesByItself cannot start.*cannot define charge"),
        (Picky, [0, 0, 0], "Adversary Calls failed in round 0: its losses must add up to 7"),
        (Monotone, [1, 0, 0], "Adversary Calls failed in round 0: its outcome .* is out of range"),
        (games.Arms, [0, 0, 2], r"Adversary Calls failed.*must lie in \[0, 1\]"),
        (games.PartialMonitoring, 2, "Adversary Calls failed.*whole number from 0 to 1"),
        (games.Quadratic, [1, 1], "Adversary Calls failed.*norm of at most 1"),
    ],
)
def test_the_blame_goes_to_whoever_broke_the_rules(game, y, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.play("uniform", anywhere(lambda view: y), game(5)).regret()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("class G(arena.Rules):\n horizon: int", "Put @dataclass"),
        ("@dataclass\nclass G(arena.Rules):\n horizon: int", "Put @dataclass"),
        ("class G(games.Arms):\n cost: float = 1", "Put @dataclass"),
        ("@frozen\nclass G(arena.Rules):\n T: int", "needs the field `horizon: int`"),
        ("@frozen\nclass G(arena.Rules):\n horizon: int", "needs a name"),
        ("@frozen\nclass G(arena.Rules):\n horizon: int\n kind = 'g'", "must give its outcomes"),
        ("@frozen\nclass G(arena.Rules):\n horizon: int\n kind, outcomes = 'g', 2", "must be spaces"),
        ("@frozen\nclass G(arena.Rules):\n horizon: int\n kind, outcomes = 'g', arena.Choice(2)", "number of choices"),
        ("@frozen\nclass G(games.Arms):\n seed: int = 0", "field called seed"),
        ("@frozen\nclass G(arena.Rules):\n horizon: int\n size: int\n kind = 'g'", "needs a value for size"),
        ("class G(arena.ArmGame):\n def losses(self, x, y): return y / 2", "would ignore"),
        ("class G(games.Arms):\n def referee(self, learner, rng): return 3", "referee must be"),
        ("class G(arena.Learner): pass", "must be a subclass of arena.Rules"),
    ],
)
def test_a_class_that_is_no_game_is_told_what_it_lacks(cli, body, cause):
    head = "import arena, games\nfrom dataclasses import dataclass\nfrozen = dataclass(frozen=True)\n"
    Path("g.py").write_text(head + body + "\n")
    status, out, err = cli("play", "uniform", "random_moves", "--game", "g.py:G", "-T", 5)
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("exp3 best_arm --game armz", "Did you mean 'arms'"),
        ("exp3 best_arm --game linear", "Exp3 plays the arms game, not the linear game"),
        ("exp3 best_arm --game arms:arms=4 --arms 5", "--arms is given twice"),
        ("exp3 best_arm --game arms:horizon=4 -T 5", "--horizon is given twice"),
        ("exp3 best_arm --game arms:arm=4", "Unknown parameter of arms"),
        ("exp3 best_arm --game exp3", "is among the learners"),
        ("exp3 best_arm --loss hinge", "--loss has no bearing"),
        ("exp3 best_arm --regret surrogate", "Unknown kind of regret in the arms game"),
        ("exp3 --data digits", "Replay plays the multiclass game"),
        ("uniform greedy_moves --game linear:actions=ball", "needs a game with fixed choices"),
    ],
)
def test_a_game_that_does_not_fit_is_refused(cli, arguments, cause):
    status, out, err = cli("play", *arguments.split(), "--json")
    assert (status, out) == (2, "")
    assert cause in err


def test_a_spec_and_the_older_flags_name_the_same_game(cli):
    reports = [
        json.loads(cli("play", "exp3", "best_arm", *words.split(), "--json")[1])
        for words in ("--arms 4 -T 50", "--game arms:arms=4,horizon=50", "--game arms --arms 4 -T 50 --radius 2")
    ]
    assert reports[0] == reports[1] == reports[2]
    assert reports[0]["loss"] == arena.play("exp3", "best_arm", "arms:arms=4,horizon=50").loss
    listed = json.loads(cli("list", "--json")[1])["games"]
    assert {each["name"]: each["plays"] for each in listed} == {name: game_spec(name).rules.kind for name in REGISTERED}


@dataclass(frozen=True)
class Tilted(games.Arms):
    tilt: object = abs


def test_two_games_that_a_table_could_not_tell_apart_are_refused(tmp_path):
    game = {"name": Tilted, "tilt": [lambda y: y, lambda y: -y]}
    with pytest.raises(arena.ArenaError, match="two different games both show as"):
        arena.run({"learners": "uniform", "adversaries": "random_moves", "horizons": 5, "game": game}, tmp_path)
