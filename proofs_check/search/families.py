"""Who may be played against the learner: a script, or a member of a family of adversaries with parameters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from arena import Adversary, ArenaError, Attack, Range, Rules, Theorem
from arena.base.parameters import parameters_of
from arena.base.specs import parse
from arena.plugins.registry import find, make, name_of, seated, takes_data
from proofs_check.claims.axes import Axis
from proofs_check.claims.faults import Unfit
from proofs_check.claims.specs import portable
from proofs_check.scripts.script import Script
from proofs_check.scripts.words import in_short

_KINDS = ("realisable", "oblivious", "adaptive")  # each is a special case of the next

Values = Mapping[str, float]


def admits(theorem: Theorem, kind: str) -> bool:
    """Whether an oblivious adversary is i.i.d. shows only once it has started."""
    return _KINDS.index(kind) <= _KINDS.index("oblivious" if theorem.adversary == "iid" else theorem.adversary)


class Contender(NamedTuple):
    """A script; or the name of a family, and values of its parameters."""

    family: str = ""
    values: tuple[tuple[str, float], ...] = ()
    script: Script | None = None

    def describe(self) -> str:
        if self.script:
            return in_short(self.script)
        text = ",".join(f"{name}={value:.4g}" for name, value in self.values)
        return self.family + ("," if "=" in self.family else ":") + text if text else self.family

    @property
    def niche(self) -> object:
        """What it has in common with its near relatives."""
        if not self.script:
            return self.family
        kinds = frozenset(rule.kind for rule in self.script.rules if len(rule.moves) > 1)
        return kinds, len(self.script.phases) > 1, bool(self.script.epochs)


@dataclass(frozen=True)
class Family:
    """An adversary, and for each parameter to search, the values to start from. See `arena.Attack` for the rest.

    `spec` makes it again, if there is one. It is also played as it stands if `with_default` is set.
    An `effort` of None is found by counting its lines of Python.
    """

    name: str
    source: Any
    spec: str | None
    kind: str = "adaptive"
    axes: Mapping[Axis, set[float]] = field(default_factory=dict)
    with_default: bool = True
    best_comparator: bool = False
    effort: float | None = 0.0
    is_own: bool = False

    @property
    def player(self) -> type[Adversary]:
        return find(Adversary, parse(self.source)[0]) if isinstance(self.source, str) else type(self.source)

    def make(self, values: Values, game: Rules) -> Adversary:
        try:
            data = game.attack_data() if isinstance(self.source, str) and takes_data(Adversary, self.source) else {}
            return make(Adversary, self.source, **values, **data)
        except ArenaError as error:
            raise Unfit(str(error)) from None

    def starts(self) -> Iterator[Contender]:
        if self.with_default:
            yield Contender(self.name)
        for axis, values in self.axes.items():
            yield from (Contender(self.name, ((axis.name, value),)) for value in sorted(values))

    def mutant(self, parent: Contender, rng: np.random.Generator) -> Contender:
        """With another value of one parameter: near the parent's, or between two of those that it started from."""
        if not self.axes:
            return parent
        values = dict(parent.values)
        axes = [*self.axes, *(each for each in self.axes for _ in range(2) if each.name in values)]
        axis = axes[rng.integers(len(axes))]  # most often one that has already made the parent a leader
        one, other = rng.choice(sorted(self.axes[axis]), 2)
        is_near = values.get(axis.name) and rng.random() < 0.7
        value = values[axis.name] * 2 ** rng.normal(0, 0.7) if is_near else one + rng.random() * (other - one)
        for allowed in axis.allowed([float(f"{value:.2g}")]):
            values[axis.name] = allowed
        return Contender(self.name, tuple(sorted(values.items())))


def of_game(attack: Attack) -> Family:
    """The search stays within the span of the values that the game gives."""
    axes = {
        Axis(name, Range(min(values), max(values)), all(isinstance(each, int) for each in values), True): set(values)
        for name, values in attack.grid.items()
    }
    spec = portable(Adversary, attack.spec)
    return Family(attack.spec, attack.spec, spec, attack.kind, axes, not axes, attack.best_comparator, attack.effort)


def of_user(given: Adversary | str) -> Family:
    """Each parameter that declares a range, and that a spec leaves out, is searched. An instance plays as it is."""
    spec = portable(Adversary, given := seated(given))
    if not isinstance(given, str):
        own = make(Adversary, given)
        kind = "oblivious" if own.sight == "none" else "adaptive"
        return Family(name_of(Adversary, own), own, spec, kind, effort=None, is_own=True)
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
    return Family(given, source, spec, "oblivious" if oblivious else "adaptive", starts, effort=None, is_own=True)


def of_users(given: Sequence[Adversary | str]) -> list[Family]:
    """Those of one name are numbered."""
    families = list(map(of_user, given))
    counts = [sum(other.name == each.name for other in families[: at + 1]) for at, each in enumerate(families)]
    return [
        replace(e, name=f"{e.name} ({count})") if count > 1 else e for e, count in zip(families, counts, strict=True)
    ]
