"""The games and the adversaries that a bound is tried on.

On noisy labels a convex loss overcharges the comparator, and even a broken learner meets most bounds. So these are
mostly clean, or contested in a way that the comparator gains from.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena import Adversary, ArenaError, Learner, Theorem
from arena.base.parameters import Parameter, parameters_of
from arena.base.specs import parse
from arena.games.rules import AnyGame, game_from
from arena.plugins.registry import find, make, name_of, takes_data

BASE = {"classes": 3, "dim": 2, "radius": 2.0, "x_norm": 1.0}
_SHAPES: tuple[dict[str, Any], ...] = (
    {}, {"classes": 2, "radius": 1.0}, {"classes": 2, "radius": 0.5}, {"dim": 1}, {"dim": 4}, {"dim": 8},
    {"classes": 6}, {"classes": 12}, {"radius": 4.0}, {"radius": 1.0, "x_norm": 2.0},
)  # fmt: skip
_HORIZONS, _LONGEST = (2**7, 2**10, 2**13), 2**16  # the longest is for the first two shapes alone

Values = Mapping[str, float]


def _shapes(learner: Learner, feedback: str, fixed: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
    allowed = {"multiclass": BASE, "arms": ["arms"], "linear": ["actions"]}[learner.plays]
    for name in sorted(fixed.keys() - allowed):
        raise ArenaError(f"{name} has no bearing on the {learner.plays} game, which takes {', '.join(allowed)}.")
    if learner.plays == "linear":
        return [{"actions": actions} for actions in learner.action_sets]
    if learner.plays == "arms":
        return [{"arms": arms, "feedback": feedback} for arms in (3, 2, 6, 12)]
    return [BASE | shape | {"feedback": feedback} for shape in _SHAPES]


def cost_of(game: AnyGame) -> float:
    return game.horizon * game.dim * game.symbols.get("K", 1)


def games_for(
    learner: Learner, theorem: Theorem, horizons: Sequence[int] | None, fixed: Mapping[str, Any]
) -> list[AnyGame]:
    """A base game, and others that differ from it in one respect each. The cheapest come first."""
    shapes = _shapes(learner, theorem.feedback, fixed)
    pairs = [*itertools.product(horizons or _HORIZONS, shapes)]
    pairs += [] if horizons else [(_LONGEST, shape) for shape in shapes[:2]]
    return sorted(dict.fromkeys(game_from({**shape, **fixed, "horizon": T}) for T, shape in pairs), key=cost_of)


def _tries(parameter: Parameter, value: Any) -> list[float]:
    allowed = parameter.range
    if parameter.kind not in (float, int) or allowed is None:
        return []
    if allowed.high - allowed.low <= 100:
        tries = [allowed.low + share * (allowed.high - allowed.low) for share in (0, 0.03, 0.2, 0.5, 1)]
    else:
        tries = [factor * (value or 1.0) for factor in (1 / 16, 1 / 4, 4, 16)]
    tries = [round(each) if parameter.kind is int else each for each in tries]
    return [each for each in dict.fromkeys(tries) if each in allowed and each != value]


@dataclass(frozen=True)
class Family:
    """An adversary, and the parameters to search. `spec` makes it again, if there is one.

    It is "oblivious" if its examples do not depend on the learner, and "realisable" if also P(y | x) is linear in x.
    """

    name: str
    source: Any
    spec: str | None
    kind: str = "adaptive"
    grid: Mapping[str, Sequence[float]] = field(default_factory=dict)
    with_default: bool = False
    own_comparator: bool = False  # whether the one that it offers is known to be the best

    def admitted_by(self, theorem: Theorem) -> bool:
        kinds = ["realisable", "oblivious", "adaptive"]
        return kinds.index(self.kind) <= kinds.index(theorem.adversary)

    def candidates(self) -> list[Values]:
        tries: list[Values] = [{name: value} for name, values in self.grid.items() for value in values]
        return [{}, *tries] if self.with_default or not tries else tries

    def around(self, best: Values) -> list[Values]:
        """Halfway from the best value to its neighbours."""
        near: list[Values] = []
        for name, value in best.items():
            values = sorted(self.grid[name])
            neighbours = values[max(0, values.index(value) - 1) : values.index(value) + 2]
            near += [{name: (value + other) / 2} for other in neighbours if other != value and isinstance(other, float)]
        return near

    def make(self, values: Values, game: Any) -> Adversary:
        """One that takes data gets the basis vectors, none with the label that wins ties."""
        data = {}
        if isinstance(self.source, str) and takes_data(Adversary, self.source):
            data = {"X": game.x_norm * np.eye(game.dim), "y": 1 + np.arange(game.dim) % (game.classes - 1)}
        return make(Adversary, self.source, **values, **data)

    def describe(self, values: Values) -> str:
        text = ",".join(f"{name}={value:.4g}" for name, value in values.items())
        return self.name + ("," if "=" in self.name else ":") + text if text else self.name


def built_in(game: Any, with_experts: bool) -> list[Family]:
    gaps = sorted({0.5, *(min(0.5, factor * math.sqrt(game.dim / game.horizon)) for factor in (0.0, 1.5, 6))})
    if game.kind == "arms":
        oblivious = [Family(name, name, name, "oblivious", {"gap": gaps}) for name in ("best_arm", "two_coins")]
        return [*oblivious, Family("likeliest_arm", "likeliest_arm", "likeliest_arm")]
    if game.kind == "linear":
        signs = [
            Family(spec, spec, spec, "oblivious", {"gap": gaps}) for spec in ("hidden_signs", "hidden_signs:plain=0")
        ]
        return [*signs, Family("against_mean", "against_mean", "against_mean")]
    # The matrix of the labels' probabilities has a norm of at most √n/X.
    linear = "realisable" if math.sqrt(game.dim) <= game.radius * game.x_norm else "oblivious"
    families = [
        Family("two_front", "two_front", "two_front", grid={"q": (0.0, 0.05, 0.2, 0.6, 1.0)}),
        Family("hidden_gap", "hidden_gap", "hidden_gap", linear, {"gap": gaps}),
        Family("bait_and_switch", "bait_and_switch", "bait_and_switch", "oblivious", {"share": (0.1, 0.4)}),
        Family("hardest", "hardest", "hardest"),
    ]
    return (
        families
        if with_experts
        else [*families, Family("margin", "margin", "margin", "oblivious", own_comparator=True)]
    )


def of_user(given: Adversary | str, portable: str | None) -> Family:
    """Each parameter that declares a range, and that a spec leaves out, is searched. An instance plays as it is."""
    if not isinstance(given, str):
        own = make(Adversary, given)
        return Family(name_of(Adversary, own), own, portable, "oblivious" if own.sight == "none" else "adaptive")
    name, texts = parse(given)
    cls = find(Adversary, name)
    source: Any = given if takes_data(Adversary, given) else make(Adversary, given)
    sight = cls.sight if source is given else source.sight
    grid = {
        key: _tries(each, getattr(source, key, None)) for key, each in parameters_of(cls).items() if key not in texts
    }
    return Family(given, source, portable, "oblivious" if sight == "none" else "adaptive", grid, with_default=True)
