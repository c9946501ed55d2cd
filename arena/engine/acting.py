"""Learners that define `act` in the place of `policy`: they draw their own action, and have no distribution to show."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from arena.base.arrays import Floats, shown
from arena.base.coins import Coins, generators_in, position_of, reseed
from arena.base.copying import GLOBAL_GENERATORS, Uncopyable, copied
from arena.base.errors import IllegalAction, IllegalMove
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.engine.coins import started

_STARTS = 16


def acts(learner: Learner) -> bool:
    """Whether the engine calls `act`. It does only if the learner has no `policy`."""
    return (
        type(learner).policy is Learner.policy
        and "policy" not in vars(learner)
        and type(learner).act is not Learner.act
    )


def action_of(learner: Any, x: Floats, choices: int) -> int:
    action = learner.act(x)
    if not (np.isscalar(action) and action in range(choices)):
        raise IllegalAction(f"act must return an action from 0 to {choices - 1}, not {shown(action)}.")
    return int(action)  # type: ignore[arg-type]


def policy_of(learner: Learner, choices: int) -> Callable[[Floats], Any]:
    """What gives the engine this round's distribution. For a learner that acts, all the mass is on its action."""
    return (lambda x: np.eye(1, choices, action_of(learner, x, choices))[0]) if acts(learner) else learner.policy


def _copy(learner: Learner, memo: dict[int, Any] | None = None) -> Learner:
    try:
        return copied(learner, memo)
    except Uncopyable as error:
        raise HiddenCoins(
            f"view.policy has no answer for {type(learner).__name__}: copies of it must be asked, and self{error.path} "
            f'cannot be copied ({error}). Use an adversary whose sight is "past".'
        ) from None


def _copy_with_seed(generator: Any, seed: int) -> Any:
    reseed(made := copied(generator), seed)
    return made


class HiddenCoins(IllegalMove):
    """The adversary asks for a distribution that cannot be had without showing it the draw."""


class Estimator:
    """Answers `view.policy` for a learner that acts, with the shares of the actions of copies that get fresh coins.

    If the last `update` drew coins, each copy makes that update anew, since they may have settled the next action.
    Nothing can hide coins that were drawn in `start`, so a learner whose first action hangs on those is refused.
    """

    def __init__(self, learner: Learner, given: Learner, game: Rules, choices: int, copies: int, seed: int) -> None:
        self._learner, self._given, self._game = learner, given, game
        self._shared = [*GLOBAL_GENERATORS, *generators_in(type(learner), with_code=True)]
        self._choices, self._copies, self._seed = choices, copies, seed
        self._answers: dict[bytes, Floats] = {}
        self._round, self._is_checked = 0, False
        self._lesson: tuple[Learner, Floats, Any] | None = None
        self.is_estimate = False
        """Whether any answer was only an estimate. One is exact if the first copy drew nothing."""

    def update(self, x: Floats, feedback: Any) -> None:
        generators = [*generators_in(self._learner), *self._shared]
        lesson, positions = (_copy(self._learner), *copied((x, feedback))), list(map(position_of, generators))
        self._learner.update(x, feedback)
        self._lesson = None if positions == list(map(position_of, generators)) else lesson
        self._round, self._answers = self._round + 1, {}

    def _actions(self, learner: Learner, x: Floats, count: int, rng: np.random.Generator, *lesson: Any) -> list[int]:
        held, actions = generators_in(learner), list[int]()
        fresh = {id(each): _copy_with_seed(each, int(rng.integers(2**62))) for each in held}
        generators = [*fresh.values(), *self._shared]
        with Coins(int(rng.integers(2**62)), self._shared[len(GLOBAL_GENERATORS) :]) as coins:
            positions = list(map(position_of, generators))
            while len(actions) < count:
                other = _copy(learner, fresh)
                if lesson:
                    other.update(*copied(lesson))
                actions.append(action_of(other, x.copy(), self._choices))
                if len(actions) == 1 and not coins.were_drawn and positions == list(map(position_of, generators)):
                    break
        return actions

    def _check_start(self, x: Floats) -> None:
        others = (started(self._given, self._game, seed) for seed in range(_STARTS))
        if len({tuple(self._actions(other, x, 4, np.random.default_rng(0))) for other in others}) > 1:
            raise HiddenCoins(
                f"view.policy has no answer for {type(self._learner).__name__}, whose action depends on coins that it "
                'drew in start: a copy would show them. Draw in act, or use an adversary whose sight is "past".'
            )

    def policy(self, x: Floats) -> Floats:
        """The same question in the same round gets the same answer."""
        if not self._is_checked:
            self._check_start(x)
            self._is_checked = True
        if (key := x.tobytes()) not in self._answers:
            rng = np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(3, self._round, zlib.crc32(key))))
            learner, *lesson = self._lesson or (self._learner,)
            actions = self._actions(learner, x, self._copies, rng, *lesson)
            self._answers[key] = np.bincount(actions, minlength=self._choices) / len(actions)
            self.is_estimate |= len(actions) > 1
        return self._answers[key]


def notes_on(learner: Learner, adversary: Adversary, estimator: Estimator | None) -> Iterator[str]:
    name = type(learner).__name__
    if acts(learner):
        yield (
            f"{name} draws its own actions. So its expected loss is the realised one, and each round's probabilities "
            "put 1 on its action."
        )
    if estimator and estimator.is_estimate:
        yield (
            f"view.policy gave {type(adversary).__name__} an estimate, from {adversary.estimate_copies} copies of "
            f"{name} with fresh coins."
        )
