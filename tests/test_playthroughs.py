"""Stored games: a seed gives the same game in every release.

Each file in playthroughs/ names two players, a game and a seed, and holds the rounds that they gave. A player or a
game that is registered and has no file gets one written, which is then to be committed.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.core.players import usual_feedback
from arena.plugins.games import game_spec
from arena.plugins.registry import find, make, registered_names

FOLDER = Path(__file__).with_name("playthroughs")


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
    rules = find(arena.Rules, setting["kind"])
    game = rules(**rules.fields_from(setting["game"]))
    result = arena.play(setting["learner"], adversary, game, seed=setting["seed"], record=True)
    rounds = {name: getattr(result.transcript, name) for name in vars(result.transcript)}
    regret = result.regret(setting["regret"])
    return rounds | {"loss": result.loss, "expected_loss": result.expected_loss, "regret": regret.upper}


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.json")), ids=lambda file: file.stem)
def test_the_seed_gives_the_stored_game(file):
    stored = json.loads(file.read_text())
    now = played(stored["setting"])
    for name, was in stored["played"].items():
        np.testing.assert_allclose(now[name], was, rtol=0, atol=stored["tolerance"], err_msg=name)


def usual_setting(role, name):
    """It meets its game's own reference player, or if it is a game, both of those."""
    player = None if role is arena.Rules else make(role, name)
    spec = game_spec(None, player) if player else game_spec(name)
    learner, adversary = (player if role is each else None for each in (arena.Learner, arena.Adversary))
    game = spec.build(learner, adversary, horizon=24, **spec.suiting(usual_feedback(player)))
    return {
        "of": "learner" if learner else "adversary",
        "learner": name if learner else game.reference_learners()[0],
        "adversary": name if adversary else game.reference_adversary(),
        "kind": game.kind if player else name,
        "game": game.to_dict(),
        "seed": 1,
        "regret": game.reported_regrets()[0],
    }


@pytest.mark.parametrize("role", [arena.Learner, arena.Adversary, arena.Rules])
def test_everything_that_is_registered_has_a_playthrough(role):
    missing = [name for name in registered_names(role) if not (FOLDER / f"{name}.json").exists()]
    for name in missing:
        setting = usual_setting(role, name)
        rounds = {key: np.round(value, 12).tolist() for key, value in played(setting).items()}
        (FOLDER / f"{name}.json").write_text(
            json.dumps({"setting": setting, "tolerance": 1e-9, "played": rounds}) + "\n"
        )
    assert missing == [], "Their playthroughs have now been written. Look at them, and commit them."
