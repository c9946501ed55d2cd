from dataclasses import dataclass
from typing import Any

import numpy as np

from arena import Adversary, ArenaError, Learner, MatrixGame, View
from arena.base.arrays import Floats
from arena.base.building import fresh
from arena.engine.acting import policy_of
from arena.engine.buffers import as_distribution
from arena.plugins.registry import make


@dataclass(eq=False)
class SelfPlay(Adversary[MatrixGame]):
    """A learner on arms as the column player of a matrix game: the one given, or else a twin of the row player.

    It picks q before it sees the row player's p. Its columns then lose low + high − pᵀA, so both players' losses have
    the same range, and it hears those as the game's feedback allows. A learner that is named in an adversary's place
    takes this seat.

    >>> import arena
    >>> game = MatrixGame(loss_matrix="pennies", horizon=100, feedback="full")
    >>> arena.play("hedge", SelfPlay(), game).duality_gap  # both start at the equilibrium
    0.0
    """

    learner: Any = None

    plays = "matrix"
    sight = "policy"
    memory = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.player = None if self.learner is None else make(Learner, self.learner)

    def face(self, learner: Learner) -> None:
        """The game shows it the row player, before that starts."""
        self._own = fresh(self.player or learner)

    def start(self, game: MatrixGame, rng: np.random.Generator) -> None:
        side, own = game.side(game.columns), self._own
        if not game.hosts(own.plays):
            raise ArenaError(f"{type(own).__name__} plays the {own.plays} game, and a matrix game is one on arms.")
        side.admit(own)
        own.start(side, rng)
        self._policy, self._referee, self._rng = policy_of(own, side.arms), side.python_referee(own, rng), rng

    def choose(self, view: View[MatrixGame]) -> Floats:
        game, x = view.game, np.zeros(0)
        q = as_distribution(self._policy(x), game.columns)
        losses = sum(game.loss_range) - view.policy() @ game.matrix
        action = min(int(np.searchsorted(q.cumsum(), self._rng.random(), side="right")), int(np.flatnonzero(q)[-1]))
        self._own.update(x, self._referee.observe(x, losses, action, q.copy()))
        return q
