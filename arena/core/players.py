"""The contracts that learners and adversaries keep."""

from __future__ import annotations

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_floats, read_only
from arena.base.building import note_constructions
from arena.base.copying import copied
from arena.base.errors import ArenaError
from arena.base.parameters import Parametrised, declared_range
from arena.base.sources import is_built_in
from arena.core.losses import Hinge, Loss
from arena.core.view import GameType, View

ANY_GAME = "any"


class Feedback(NamedTuple):
    """What the learner hears in the multiclass game. Under bandit feedback `label` is None, or −1 in compiled code.

    Under a feedback graph it is the label if the action reveals that. If the learner cannot tell whether it was right,
    `loss` is NaN and `correct` is None, or False in compiled code.
    """

    action: int
    correct: Any
    loss: float
    probabilities: Floats
    label: Any = None


class NoReward(ArenaError, AttributeError):
    """`hasattr` on the feedback therefore works."""


class Observation(NamedTuple):
    """The loss that the learner hears of. `losses` has one for each action, which is NaN if it is not revealed."""

    action: int
    loss: float
    probabilities: Floats
    losses: Floats

    @property
    def reward(self) -> NoReturn:
        raise NoReward(
            "the feedback has a loss, which is to be made small, and no reward. For losses in [0, 1], the reward is "
            "1 - feedback.loss."
        )


def checked_observation(given: Observation, choices: int, losses: int) -> Observation:
    """One that a compiled learner can take, with that many probabilities and losses."""
    if given.action not in range(choices):
        raise ArenaError(f"The action in {given} must be from 0 to {choices - 1}.")
    p = read_only(as_floats(given.probabilities, "feedback.probabilities", (choices,)))
    heard = read_only(as_floats(given.losses, "feedback.losses", (losses,)))
    return Observation(int(given.action), float(given.loss), p, heard)


class Player(Parametrised, Generic[GameType]):
    """What learners and adversaries have in common. For a type checker, name the game: `Learner[arena.Game]`."""

    plays: str = "multiclass"
    """The `kind` of its game, such as "multiclass", "arms" or "linear"; or "any", if it can play every game."""

    action_sets: tuple[str, ...] = ("corners:dim=2", "corners:dim=4")
    """In a linear game, specs of small sets that it can play on, for commands to use unless they are given one."""

    tuning: Mapping[str, float] = MappingProxyType({})
    """The values that `tune` settled on for this game."""

    clipped: Mapping[str, float] = MappingProxyType({})
    """The values that a theorem asked for and a parameter's range did not allow. Its bound may then be void."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if isinstance(game := vars(cls).get("plays"), type):
            cls.plays = getattr(game, "kind", game.__name__)
        if not is_built_in(cls.__module__):  # a copy of an unstarted built-in is what its constructor gives
            note_constructions(cls)

    def start(self, game: GameType, rng: np.random.Generator) -> None:
        """Get ready for a new game, whose seed decides what `rng` draws."""

    def _runs_compiled(self) -> bool:
        """Whether the engine may inline `state`, and bypass the Python methods."""
        return False

    def tune(self, name: str, default: float, most: float = math.inf) -> float:
        """For `start`: the parameter as given, or if it is None the default, capped at `most` and its range's top.

        The parameter itself stays None, so that the player is tuned afresh for its next game.
        """
        value = getattr(self, name)
        self.clipped = {key: asked for key, asked in self.clipped.items() if key != name}
        if value is None:
            value = min(default, most, declared_range(type(self), name).high)
            if not math.isfinite(value):
                raise ArenaError(f"its usual {name} is {value} in this game. Give {name} a value.")
            if value < default:
                self.clipped = {**self.clipped, name: default}
        self.tuning = {**self.tuning, name: float(value)}
        return float(value)


class Learner(Player[GameType]):
    """Gives a distribution over its choices for each context x, and learns from the feedback."""

    feedback: str = "bandit"
    """The least feedback that it needs: "graph" for any graph, "bandit" or "full"."""

    flips_coins: bool = False
    """Whether `start` or `update` draws random numbers. `policy` never may, and `act` always may."""

    takes_delays: bool = False
    """Whether its `update` is right when it comes rounds late, out of order, or never.

    Else a delayed game refuses it.
    """

    final_quantities: tuple[str, ...] = ()
    """Attributes that a theorem's formulas may name. They are numbers, and are read at the end of each game."""

    weights: Floats | None = None
    """Its K×n matrix, if it has one."""

    points: Floats | None = None
    """In a game whose actions are points of a continuous set, the m×d points that its distribution is now over."""

    convex_loss: Loss = Hinge()
    """The loss that its "convex" regret is measured in, unless another is asked for."""

    def policy(self, x: Floats) -> ArrayLike:
        """The distribution for `x`; entry k is the probability of choice k. This must change nothing."""
        if type(self).act is not Learner.act:
            raise ArenaError(f"{type(self).__name__} draws its own action, and this needs a policy(self, x).")
        raise ArenaError(f"{type(self).__name__} must define policy(self, x), or act(self, x).")

    def act(self, x: Floats) -> int:
        """In the place of `policy`: the action for `x`, drawn from the `rng` of `start`. It is called once a round."""
        raise ArenaError(f"{type(self).__name__} does not define act(self, x).")

    def update(self, x: Floats, feedback: Any) -> None:
        """Learn from the round just played."""

    def snapshot(self) -> Any:
        """The whole state, coins included, for `restore`."""
        return copied(vars(self), {id(self): self})

    def restore(self, snapshot: Any) -> None:
        """Go back to a snapshot, which stays usable."""
        self.__dict__ = copied(snapshot, {id(self): self})


class Adversary(Player[GameType]):
    """Chooses each round's context x, which the learner is shown, and its outcome y, which decides the losses."""

    sight: str = "past"
    """What its view holds: "none", "past", "policy" or "weights"."""

    memory: int | None = None
    """How many past rounds its view holds. None is all of them."""

    estimate_copies: int = 32
    """How many copies of a learner that defines `act` are asked, for each estimate that `view.policy` gives."""

    rows: Any = None
    """The only x that it shows, if there is such a set: m×n, dense or sparse. The engine then keeps just counts."""

    shape: tuple[int, int] | None = None
    """The (classes, dim) that it is made for, if any. Commands then take these as their defaults."""

    comparator: Floats | None = None
    """A comparator that it fixed before play, if it offers one. In the multiclass game that is a K×n matrix."""

    def choose(self, view: View[GameType]) -> Any:
        """This round's pair (x, y), or y alone in a game without contexts.

        An adversary that has `rows` may give a row's index in the place of x.
        """
        raise ArenaError(f"{type(self).__name__} must define choose(self, view).")

    def _fixed_rows(self) -> Any:
        return self.rows


def usual_feedback(player: Player | None) -> str:
    """The feedback that a game gives when it is chosen to suit this player."""
    return "full" if isinstance(player, Learner) and player.feedback == "full" else "bandit"
