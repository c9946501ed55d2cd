"""The learners that `defend` tries, as families of the search."""

from __future__ import annotations

import contextlib
import math
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena import Adversary, ArenaError, Learner, Range, Rules, Theorem, play
from arena.base.blame import FAULTS
from arena.base.parameters import declared_range, parameters_of
from arena.base.specs import parse
from arena.engine.coins import started
from arena.engine.comparison import comparison_for
from arena.plugins.registry import make, name_of, registered_names
from proofs_check.claims.axes import Axis
from proofs_check.claims.faults import Unfit
from proofs_check.claims.specs import portable
from proofs_check.scripts.defences import DEFENCES, ByHeart, Stay, Watching, in_words, source_of, starts_of
from proofs_check.search.families import Family, Values

_FACTORS, _OWN_FACTORS = {1 / 6, 6.0}, {1 / 64, 1 / 8, 1 / 2, 2.0, 8.0, 64.0}
_SPAN = Range(1e-6, 1e6)


@dataclass(frozen=True)
class Candidate(Family):
    """A script, by its name; or a learner, for which the search's values are factors on its own tuning in each game."""

    def parameters(self, values: Values, game: Rules) -> dict[str, Any]:
        if self.is_script:
            return dict(values)
        usual = _usual(self.source, game) if values else {}
        cls, found = type(make(Learner, self.source)), dict[str, Any]()
        for name, factor in values.items():
            axis = Axis(name, declared_range(cls, name), parameters_of(cls)[name].kind is int)
            found |= dict.fromkeys([name], *axis.allowed([float(f"{factor * usual[name]:.3g}")]) or [usual[name]])
        return found

    def make(self, values: Values, game: Rules) -> Any:
        try:
            given = self.parameters(values, game)
            return DEFENCES[self.name](**given) if self.is_script else make(Learner, self.source, **given)
        except ArenaError as error:
            raise Unfit(str(error)) from None

    @property
    def is_script(self) -> bool:
        return self.spec is None and isinstance(self.source, str)

    def named(self, values: Values, game: Rules) -> str:
        text = ",".join(
            f"{name}={each:g}" for name, each in self.parameters(values, game).items() if not isinstance(each, tuple)
        )
        return self.name + ("," if "=" in self.name else ":") * bool(text) + text

    def words(self, values: Values, game: Rules) -> str:
        own = self.make(values, game)
        return in_words(own) if self.is_script else f"It is {self.named(values, game)}, at T = {game.horizon:,}."

    def plugin(self, values: Values, game: Rules) -> str | None:
        """A learner of the user's own needs none."""
        if isinstance(own := self.make(values, game), Watching):
            return source_of(own)
        cls, given = type(own), ", ".join(f"{name}={each!r}" for name, each in self.parameters(values, game).items())
        body = f"    def __init__(self):\n        super().__init__({given})\n"
        return (
            None
            if self.is_own
            else f"from {cls.__module__} import {cls.__name__}\n\n\nclass Defence({cls.__name__}):\n{body}"
        )


@dataclass(frozen=True)
class Memorised(Candidate):
    """It has played the `adversary` before, and that is a fixed sequence."""

    adversary: Any = None

    def parameters(self, values: Values, game: Rules) -> dict[str, Any]:
        result: Any = play(Stay(), self.adversary, game, record=True)
        if game.choices is None:
            return {"point": tuple(np.ravel(result.regret().comparator).tolist())}
        theorem = Theorem(name="by heart", regret=game.reported_regrets()[0], bound="0")
        losses = comparison_for(game, theorem, result.learner).choice_losses(result)
        plan = (
            [int(losses.sum(axis=0).argmin())] if game.python_referee()._has_memory else losses.argmin(axis=1).tolist()
        )
        return {"plan": tuple(plan)}


def _usual(given: Learner | str, game: Rules) -> dict[str, float]:
    """Each parameter that declares a range and is not given: as it is played, or else the top of that range."""
    ready, found = started(game.equip(make(Learner, given)), game), {}
    for name, each in parameters_of(type(ready)).items() if isinstance(given, str) else ():
        value = ready.tuning.get(name, getattr(ready, name, None))
        if each.range and name not in parse(given)[1] and isinstance(value, numbers.Real):  # type: ignore[arg-type]
            found[name] = float(value) or (each.range.high if each.range.high < math.inf else 1.0)
    return found


def _tuned(given: Learner | str, game: Rules, is_own: bool) -> Candidate:
    game.check_player(learner := make(Learner, given))
    game.admit(learner)
    axes = {Axis(name, _SPAN): _OWN_FACTORS if is_own else _FACTORS for name in _usual(given, game)}
    name = given if isinstance(given, str) else name_of(Learner, given)
    return Candidate(name, given, portable(Learner, given), "oblivious", axes, effort=None, is_own=is_own)


def of_users(given: Sequence[Learner | str], game: Rules) -> list[Candidate]:
    found = [_tuned(each, game, True) for each in given]
    if len({each.name for each in found}) < len(found):
        raise ArenaError("Two of the learners have one name. Give them as specs, or as different classes.")
    return found


def scripts(game: Rules) -> Iterator[Candidate]:
    for name, grid in starts_of(len(started(Stay(), game).actions)).items():
        axes = {
            Axis(key, Range(min(each), max(each)), all(isinstance(e, int) for e in each), True): set(each)
            for key, each in grid.items()
            if len(each) > 1
        }
        yield Candidate(name, name, None, "oblivious", axes, not axes, effort=None)


def built_ins(game: Rules) -> Iterator[Candidate]:
    for name in registered_names(Learner):
        with contextlib.suppress(*FAULTS):
            yield _tuned(name, game, False)


def memorised(adversary: Adversary, game: Rules) -> Memorised | None:
    """If it plays the same moves on two seeds, and against learners that differ."""
    with contextlib.suppress(ArenaError):
        rivals: Any = enumerate((Stay(), Stay(1), "uniform", Stay()))
        played: Any = [play(rival, adversary, game, seed=seed, record=True).transcript for seed, rival in rivals]
        if all(np.array_equal(each.y, played[0].y) and np.array_equal(each.x, played[0].x) for each in played):
            return Memorised(
                ByHeart.__name__, ByHeart.__name__, None, "oblivious", effort=0.0, is_own=True, adversary=adversary
            )
    return None
