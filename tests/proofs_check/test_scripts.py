"""Scripts: what they play, and that the plugin written for one is the same adversary."""

import dataclasses
from pathlib import Path

import games
import numpy as np
import pytest

import arena
from proofs_check.scripts.kinds import KINDS
from proofs_check.scripts.mutation import mutant, rescaled
from proofs_check.scripts.openings import openings
from proofs_check.scripts.palette import Chart, Palette
from proofs_check.scripts.script import Amount, Epochs, Event, Move, Phase, Rule, Script, record_of
from proofs_check.scripts.scripted import Scripted, flaw_of
from proofs_check.scripts.simpler import simpler
from proofs_check.scripts.source import source_of
from proofs_check.scripts.words import in_words

A, B = Move((), (1.0, 0.0)), Move((), (0.0, 1.0))
FIRST, SECOND = Rule("cycle", (0,)), Rule("cycle", (1,))
EXAMPLE = Path(__file__).parents[2] / "examples/contextual_bandit.py"
SETTINGS = {
    "arms": ("exp3", arena.ArmGame(3, 60), ["policy", "actions"]),
    "multiclass": ("banditron", arena.Game(3, 2, 60), ["policy", "actions"]),
    "corners": ("geometric_hedge", arena.LinearGame("corners:dim=2", 60), ["policy", "actions"]),
    "ball": ("scrible", arena.LinearGame("ball:dim=2", 60), ["points"]),
    "own": (f"{EXAMPLE}:Exp4", f"{EXAMPLE}:ContextualBandit:horizon=60", ["policy", "actions"]),
}


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.totals = np.zeros(game.arms)

    def policy(self, x):
        return np.exp(-self.totals) / np.exp(-self.totals).sum()

    def update(self, x, feedback):
        self.totals += feedback.losses


def letters(*phases, horizon=12, epochs=None):
    script = Script((A, B), phases, epochs=epochs)
    played = arena.play(Hedge(), Scripted(script), arena.ArmGame(2, horizon, "full"), record=True).transcript
    return "".join("AB"[int(y[1])] for y in played.y)


@pytest.mark.parametrize(
    ("phases", "expected"),
    [
        ([Phase(Rule("cycle", (0, 0, 1), Amount(2)))], "AAAABBAAAABB"),
        ([Phase(Rule("doubling", (0, 1)))], "ABBAAAABBBBB"),
        ([Phase(FIRST, Amount(0.25, 1)), Phase(SECOND, Amount(-2)), Phase(FIRST)], "AAABBBBBBBAA"),
        ([Phase(Rule("greedy", (0, 1), costs=(A.y, B.y)))], "ABABABABABAB"),
        # With a lead of 2, Hedge has 0.88 on the leader.
        ([Phase(Rule("swing", (0, 1), entry=1, low=0.2, high=0.8))], "AABBBBAAAABB"),
        ([Phase(FIRST, event=Event(0, 1, 0.9, True)), Phase(SECOND)], "AAABBBBBBBBB"),
        ([Phase(FIRST, aside=SECOND, chance=Amount(1))], "B" * 12),
        # The learner has moved further than a slower Hedge, so it pays to go back.
        ([Phase(Rule("outrun", (0, 1), Amount(5), (A.y, B.y)))], "ABABABABABAB"),
    ],
)
def test_each_rule_plays_what_it_says(phases, expected):
    assert letters(*phases) == expected


@pytest.mark.parametrize(
    ("epochs", "expected"),
    [
        (Epochs(Amount(0), Amount(1), 2), "A" + "AB" + "AABB" + "AAABB"),
        (Epochs(Amount(2), Amount(1 / 3, 1), 1), "AB" + "AABB" + "AABB" + "AB"),
    ],
)
def test_in_each_epoch_a_script_starts_afresh_with_that_length_as_its_horizon(epochs, expected):
    assert letters(Phase(FIRST, Amount(0.5, 1)), Phase(SECOND), epochs=epochs) == expected


def test_outrunning_a_slow_learner_repeats_one_move():
    script = Script((A, B), (Phase(Rule("outrun", (0, 1), Amount(1), (A.y, B.y))),))
    assert arena.play("uniform", Scripted(script), arena.ArmGame(2, 50)).regret().lower == 25


def test_at_the_edge_the_perceptron_errs_in_every_round_on_examples_of_one_half_plane():
    moves = Move((1.0, 0.0), 1), Move((0.0, 1.0), 1), Move((0.0, -1.0), 1)
    game = arena.Game(2, 2, 200, feedback="full")
    script = Palette(game, Chart.of(game), ["policy"]).finished(Script(moves, (Phase(Rule("edge", (0, 1, 2))),)))
    result = arena.play("perceptron", Scripted(script), game, record=True)
    assert (result.mistakes, result.transcript.x[:, 0].min() >= 0) == (200, True)
    assert result.regret("surrogate").lower > 10


def population(name, count=150):
    learner, game, readings = SETTINGS[name]
    game = arena.play(learner, "random_moves", game).game
    palette, rng = Palette(game, Chart.of(game), readings), np.random.default_rng(0)
    palette.epochs = Epochs(Amount(0), Amount(2), 2) if name == "arms" else Epochs(Amount(3), Amount(2, 1 / 2), 1)
    scripts = openings(palette, rng)
    for _ in range(count):
        parent, mate = scripts[-1 - rng.integers(20)], scripts[rng.integers(len(scripts))]
        scripts += filter(None, [mutant(parent, mate, palette, rng)])
    return learner, game, palette, scripts


@pytest.mark.parametrize("name", SETTINGS)
def test_the_plugin_written_for_any_script_plays_the_same_game(name):
    learner, game, palette, scripts = population(name)
    assert {rule.kind for each in scripts for rule in each.rules} == set(filter(palette.allows, KINDS))
    for script in scripts:
        assert flaw_of(script, game) is None
        assert len(in_words(script, game)) == len(script.phases) + 1 + bool(script.epochs)
        exec(source_of(script, game, 'A """ \\N', game.declarations()), plugin := {"__name__": "plugin"})
        one, other = (
            arena.play(learner, each, game, seed=3, record=True).transcript
            for each in (Scripted(script), plugin["Attack"]())
        )
        assert np.allclose(np.c_[one.x, one.y], np.c_[other.x, other.y], rtol=0, atol=1e-12), script


@pytest.mark.parametrize("name", ["arms", "multiclass"])
def test_simplifying_comes_to_an_end_at_one_move(name):
    *_, palette, scripts = population(name)
    for script in scripts[-30:]:
        seen = {script}
        while options := simpler(script, palette):
            script = options[-1]
            assert script not in seen
            seen.add(script)
        assert (len(script.phases), len(script.moves)) == (1, 1)


def test_an_oblivious_palette_has_no_script_that_looks():
    palette, rng = Palette(game := arena.Game(3, 2, 100), Chart.of(game), []), np.random.default_rng(0)
    scripts = openings(palette, rng)
    scripts += filter(None, [mutant(each, each, palette, rng) for each in scripts * 5])
    assert {Scripted(each).sight for each in scripts} == {"none"}


def test_a_rescaled_script_differs_only_at_other_horizons():
    script = Script((A, B), (Phase(FIRST, Amount(2, 1 / 2)), Phase(SECOND)))
    ends = [[each.phases[0].last_round(horizon) for each in rescaled(script, 10_000)] for horizon in (10_000, 100)]
    assert ends == [[200, 200, 200], [200, 20, 2]]


def test_a_record_plays_the_same_rounds():
    game = arena.Game(3, 2, 40)
    played = arena.play("banditron", "least_likely", game, record=True).transcript
    again = arena.play("gaptron", Scripted(record_of(played.x, played.y)), game, record=True).transcript
    assert np.array_equal(np.c_[played.x, played.y], np.c_[again.x, again.y])


@pytest.mark.parametrize(
    "change",
    [
        {"moves": (A, Move((), (0.0, 2.0)))},
        {"moves": (A, Move((), 1))},
        {"moves": (A,)},
        {"phases": ()},
        {"epochs": Epochs(Amount(0), Amount(1), 0)},
        {"epochs": Epochs(Amount(-3), Amount(1), 1)},
        {"phases": (Phase(Rule("greedy", (0, 1))),)},
        {"phases": (Phase(Rule("swing", (0, 1), entry=2)),)},
        {"phases": (Phase(Rule("edge", (0, 1), costs=(A.y, B.y))),)},
        {"phases": (Phase(FIRST, event=Event(5, 0, 0.5, True)), Phase(SECOND))},
    ],
)
def test_a_script_that_compiled_code_could_not_play_safely_has_a_flaw(change):
    script, game = Script((A, B), (Phase(Rule("cycle", (0, 1))),)), games.Experts(10, arms=2)
    assert flaw_of(script, game) is None
    assert flaw_of(dataclasses.replace(script, **change), game)
