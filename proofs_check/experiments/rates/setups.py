"""The parts of the separation, and the three regimes: who plays, against which instances, for which regret."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

import arena
from adversaries import HiddenGap
from adversaries.hidden_gap import WIDEST, resolution
from arena import ArenaError, ArmGame, Experts, Game, Learner, LinearGame, Range, Rules
from arena.base.arrays import Floats
from arena.base.errors import unknown
from arena.base.parameters import declared_range, parameters_of
from arena.engine.match import Match
from arena.engine.opening import open_match, sparing_the_game
from arena.plugins.registry import make, name_of
from proofs_check.claims.axes import Axis

CLASSES, CONTEXTS, RADIUS = 3, 2, 2.0


def game_of(horizon: int) -> Game:
    return Game(CLASSES, CONTEXTS, horizon, RADIUS)


@functools.cache
def experts() -> Experts:
    """A real grid in the ball, reduced to its nine behaviours on the two contexts."""
    return Experts.grid(game_of(1), step=1.0).distinct_on(np.eye(CONTEXTS))


@dataclass(frozen=True)
class Setup:
    kind: str
    adversary: str
    axis: Axis
    explorer: tuple[str, str | None]  # a learner, and the parameter to tune
    reference: tuple[str, str | None]
    game: Callable[[int], Rules] = game_of  # from the horizon
    regret: str = "external"

    def instances(self, horizon: int) -> set[float]:
        """The values to start from: from the top of the range to below 1/√T, since the regret has several peaks."""
        top = self.axis.limits.high
        return self.axis.ladder(top, math.ceil(math.log2(top * math.sqrt(horizon))) + 1, 0) | self.axis.allowed([0])

    def instance(self, learner: Learner, instance: float, game: Rules) -> tuple[arena.Adversary, dict[str, float]]:
        """The adversary for a value on the axis, and the numbers that describe it."""
        if self.adversary != "hidden_gap":
            return make(arena.Adversary, self.adversary, **{self.axis.name: instance}), {self.axis.name: instance}
        # The search is over Δ, so that a learner cannot dodge it by its first distribution. Find the c for that.
        opening = Match(learner, HiddenGap(), game, 0, record=True, regret=False, inline=True)
        opening.advance(1)
        transcript = opening.result().transcript
        assert transcript is not None
        c = instance / resolution(float(transcript.probabilities.min()), CONTEXTS, game.horizon)
        return HiddenGap(c=c), {"gap": instance, "c": c}

    def regrets(
        self, learner: Learner, adversary: arena.Adversary, game: Rules, seeds: Sequence[int], compiled: bool = False
    ) -> Floats:
        """Each comparator is exact here: nine experts, a hinge that the ball does not constrain, or an action."""
        options = {"experts": experts()} if self.kind == "zero_one" else {}

        def play(seed: int, sides: tuple[str, ...]) -> arena.Result:
            (match := open_match(learner, adversary, game, seed, sides, inline=True)).advance_to(game.horizon)
            return match.result()

        games = (sparing_the_game(functools.partial(play, seed), compiled)[0] for seed in seeds)
        return np.array([result.regret(self.regret, **options).lower for result in games])  # type: ignore[arg-type]


_GAP = Axis("gap", Range(0, 0.5, open_low=True))
SETUPS = {
    "zero_one": Setup(
        "zero_one", "hidden_gap", Axis("gap", Range(0, WIDEST, open_low=True)),
        explorer=("epsilon_greedy", "epsilon"), reference=("exp4", "eta"), regret="zero_one",
    ),
    "surrogate": Setup(
        "surrogate", "two_front", Axis("q", Range(0, 1)),
        explorer=("banditron", "gamma"), reference=("gaptron", "gamma"), regret="surrogate",
    ),
    "linear": Setup(
        "linear", "hidden_signs", _GAP,
        explorer=("explore_or_exploit", "epsilon"), reference=("geometric_hedge", "eta"),
        game=functools.partial(LinearGame, "corners:dim=2"),
    ),
}  # fmt: skip
# The two free arms reveal themselves; or only the costly arm reveals them; or nothing does. Exp3.G's theorem ties η to
# γ, which would by itself give the three exponents. So one is searched, and the other is the same at every horizon.
_GRAPHS = (
    ("strongly observable", "bandit", ("exp3g:gamma=1e-9", "eta")),
    ("weakly observable", "revealing_action", ("exp3g:eta=1", "gamma")),
    ("unobservable", "edges:2>2", ("exp3g", None)),
)
REGIMES = [
    Setup(kind, "two_coins", _GAP, learner, learner, functools.partial(ArmGame, 3, feedback=feedback))
    for kind, feedback, learner in _GRAPHS
]
UNTUNED = Axis("", Range(1, 1))


@dataclass(frozen=True)
class Tunable:
    """A learner and the parameter to tune. If that declares no range, values may fail without ending the run."""

    name: str
    learner: Learner
    axis: Axis = UNTUNED
    centre: float | None = None
    declares_range: bool = True

    def tuned(self, value: float) -> Learner:
        return self.learner if self.axis == UNTUNED else make(Learner, self.learner, **{self.axis.name: value})

    def describe(self, value: float) -> dict[str, float]:
        return {} if self.axis == UNTUNED else {self.axis.name: value}

    def tunings(self, previous: float | None) -> set[float]:
        """The values to start from: around the last horizon's choice, or at first a thousandfold span."""
        if previous:
            return self.axis.ladder(previous, 2, 2)
        if self.centre is None and self.axis.limits.high < math.inf:
            return self.axis.ladder(self.axis.limits.high, 10, 0)
        return self.axis.ladder(self.centre or 1.0, 5, 5)


def contender(given: Learner | str, tune: str | None) -> Tunable:
    learner, name = make(Learner, given), name_of(Learner, given)
    parameters = parameters_of(type(learner))
    if "experts" in parameters and all(getattr(learner, key, None) is None for key in ("experts", "step")):
        learner = make(Learner, learner, experts=experts())
    if tune is None:
        return Tunable(name, learner)
    if tune not in parameters:
        raise unknown(f"parameter of {name}", tune, parameters)
    value, kind, limits = getattr(learner, tune, None), parameters[tune].kind, declared_range(type(learner), tune)
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if kind in (bool, str) or not (value is None or is_number) or limits.high <= 0:
        raise ArenaError(f"Only a parameter that takes positive numbers can be tuned, and {name}'s {tune} does not.")
    positive = limits if limits.low > 0 else Range(0, limits.high, True, limits.open_high)
    whole = kind is int or (kind is None and isinstance(value, int) and value > 1)
    centre = float(value) if value is not None and value > 0 else None
    return Tunable(name, learner, Axis(tune, positive, whole), centre, limits != Range())
