"""Stored games: a seed gives the same game in every release.

Each file in playthroughs/ names two players, a game and a seed, and holds the rounds that they gave.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.plugins.registry import make

FOLDER = Path(__file__).with_name("playthroughs")
GAMES = {"multiclass": arena.Game, "arms": arena.ArmGame, "linear": arena.LinearGame}


class ThroughPython(arena.Adversary):
    """Plays as another adversary does, so that a learner needs no loop compiled for this pair alone."""

    def __init__(self, inner):
        self.inner, self.plays, self.sight = inner, inner.plays, inner.sight

    def start(self, game, rng):
        self.inner.start(game, rng)

    def choose(self, view):
        return self.inner.choose(view)


def played(setting):
    adversary = make(arena.Adversary, setting["adversary"], **setting.get("data", {}))
    adversary = ThroughPython(adversary) if setting["of"] == "learner" else adversary
    game = GAMES[setting["kind"]](**setting["game"])
    result = arena.play(setting["learner"], adversary, game, seed=setting["seed"], record=True)
    rounds = {name: getattr(result.transcript, name) for name in ("x", "labels", "actions", "probabilities")}
    regret = result.regret(setting["regret"])
    return rounds | {"loss": result.loss, "expected_loss": result.expected_loss, "regret": regret.upper}


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.json")), ids=lambda file: file.stem)
def test_the_seed_gives_the_stored_game(file):
    stored = json.loads(file.read_text())
    now = played(stored["setting"])
    for name, was in stored["played"].items():
        np.testing.assert_allclose(now[name], was, rtol=0, atol=stored["tolerance"], err_msg=name)


def test_every_registered_player_has_a_playthrough():
    names = [each.name for group in arena.list_players().values() for each in group]
    assert [name for name in names if not (FOLDER / f"{name}.json").exists()] == []
