"""The games and the adversaries that a bound is tried on."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arena import Adversary, Attack, Learner, Range, Rules, Theorem
from arena.extend import GameSpec, find, make, name_of, parameters_of, parse, takes_data
from proofs_check.claims import games_for
from proofs_check.search import Axis

_HORIZONS, _LONGEST = (2**7, 2**10, 2**13), 2**16  # the longest is for the first two variants alone
_KINDS = ("realisable", "oblivious", "adaptive")  # each is a special case of the next

Values = Mapping[str, float]


def cost_of(game: Rules) -> float:
    return game.horizon * max(1, game.contexts.shape[0] + game.outcomes.shape[0]) * game.symbols.get("K", 1)


def games_to_try(spec: GameSpec, learner: Learner, theorem: Theorem, horizons: Sequence[int] | None) -> list[Rules]:
    """The game's variants at each horizon, the cheapest first."""
    variants = spec.rules.variants(learner)
    pairs = [*itertools.product(horizons or _HORIZONS, variants)]
    pairs += [] if horizons else [(_LONGEST, fields) for fields in variants[:2]]
    return sorted(games_for(spec, learner, theorem, [fields | {"horizon": T} for T, fields in pairs]), key=cost_of)


@dataclass(frozen=True)
class Family:
    """An adversary, and for each parameter to search, the values to start from. See `arena.Attack` for the rest.

    `spec` makes it again, if there is one. It is also played as it stands if `with_default` is set.
    """

    name: str
    source: Any
    spec: str | None
    kind: str = "adaptive"
    axes: Mapping[Axis, set[float]] = field(default_factory=dict)
    with_default: bool = True
    best_comparator: bool = False

    def admitted_by(self, theorem: Theorem) -> bool:
        return _KINDS.index(self.kind) <= _KINDS.index(theorem.adversary)

    def make(self, values: Values, game: Rules) -> Adversary:
        data = game.attack_data() if isinstance(self.source, str) and takes_data(Adversary, self.source) else {}
        return make(Adversary, self.source, **values, **data)

    def describe(self, values: Values) -> str:
        text = ",".join(f"{name}={value:.4g}" for name, value in values.items())
        return self.name + ("," if "=" in self.name else ":") + text if text else self.name


def of_game(attack: Attack, portable: str | None) -> Family:
    """The search stays within the span of the values that the game gives."""
    axes = {
        Axis(name, Range(min(values), max(values)), all(isinstance(each, int) for each in values), True): set(values)
        for name, values in attack.grid.items()
    }
    return Family(attack.spec, attack.spec, portable, attack.kind, axes, not axes, attack.best_comparator)


def of_user(given: Adversary | str, portable: str | None) -> Family:
    """Each parameter that declares a range, and that a spec leaves out, is searched. An instance plays as it is."""
    if not isinstance(given, str):
        own = make(Adversary, given)
        return Family(name_of(Adversary, own), own, portable, "oblivious" if own.sight == "none" else "adaptive")
    name, texts = parse(given)
    cls = find(Adversary, name)
    source: Any = given if takes_data(Adversary, given) else make(Adversary, given)
    axes = [
        Axis(key, each.range, each.kind is int, linear=True)
        for key, each in parameters_of(cls).items()
        if key not in texts and each.range and each.kind in (float, int)
    ]
    starts = {axis: values for axis in axes if (values := axis.spread(getattr(source, axis.name, None)))}
    oblivious = (cls.sight if source is given else source.sight) == "none"
    return Family(given, source, portable, "oblivious" if oblivious else "adaptive", starts)
