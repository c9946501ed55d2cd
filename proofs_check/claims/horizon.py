"""Whether a learner does without the horizon, as a claim may say."""

import dataclasses

import numpy as np

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.engine.match import Match
from arena.plugins.registry import make

_ROUNDS, _LONGER = 1000, (1.7, 50)


def _losses(learner: Learner, game: Rules, rounds: int, moves: Rules) -> np.ndarray:
    class Same(Adversary):
        """Plays the moves of the shortest game, whatever this one's horizon."""

        plays = "any"

        def __init__(self) -> None:
            self._own = make(Adversary, moves.reference_adversary())
            self.sight = self._own.sight

        def start(self, game: Rules, rng: np.random.Generator) -> None:
            self._own.start(moves, rng)

        def choose(self, view: object) -> object:
            return self._own.choose(view)  # type: ignore[arg-type]

    match = Match(game.equip(learner), Same(), game, 0, checkpoints=range(1, rounds + 1), regret=False)
    match.advance_to(rounds)
    return np.array(match.checkpoint_losses)


def check_not_told(learner: Learner, theorem: Theorem, game: Rules) -> None:
    """Refuse one that plays the same rounds otherwise when the game is longer."""
    if theorem.told_horizon:
        return
    games = [dataclasses.replace(game, horizon=int(each * _ROUNDS)) for each in (1, *_LONGER)]  # type: ignore[type-var]
    first, *others = (_losses(learner, each, _ROUNDS, games[0]) for each in games)
    if not all(np.allclose(first, each, rtol=1e-9, atol=1e-9) for each in others):
        raise ArenaError(
            f"The claim is for a learner that is not told the horizon, but {type(learner).__name__} plays its first "
            f"{_ROUNDS:,} rounds otherwise when game.horizon is greater, or does not repeat itself on one seed. Let it "
            "tune itself by the round, or give its parameters."
        )
