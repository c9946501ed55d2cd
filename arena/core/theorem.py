"""A regret bound, as data."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from arena.base.arrays import Floats, Ints
from arena.base.errors import ArenaError, unknown
from arena.base.formulas import Formula
from arena.base.parameters import parameters_of
from arena.core.losses import FunctionLoss, Loss, as_loss
from arena.core.players import Learner

BALLS = ("frobenius", "rows")
_CHOICES = {
    "holds": ("path", "expectation", "high_probability"),
    "ball": BALLS,
    "adversary": ("adaptive", "oblivious", "realisable", "iid"),
}
_formula = functools.lru_cache(maxsize=1024)(Formula)


class Sized(Protocol):
    """All that a theorem needs of a game."""

    @property
    def symbols(self) -> Mapping[str, float]: ...


@dataclass(frozen=True, kw_only=True)
class Theorem:
    """The `regret` to any comparator in the `ball`, in that `loss`, is at most `bound`.

    It `holds` on every "path", in "expectation" for a comparator fixed before play, or with "high_probability"
    1 − delta. The "log_loss" regret charges the learner Σ −ln p_t(y_t). A `loss` is a spec, "own" for the learner's
    `convex_loss`, or a convex function of an m×K array of scores and m labels.

    Formulas may use T, K, n, B (the radius), X (the greatest norm), L (the comparator's loss), N (the number of
    experts), g (the comparator's strong margin), delta, the learner's numeric parameters as tuned, and the names that
    `where` defines. A C that it does not define is a free constant. In the other games the regret is
    "external", and the game's `symbols` stand for T, K, n, B and X: T, K and `span` on arms; T, d, and N or theta if
    linear.

    It speaks only of games with that `feedback` and kind of `adversary`, of a learner with those `parameters`, and
    where each condition that it `assumes` is true. `lemmas` are the steps of its proof. `learner` is a registered
    name, and matters only to an installed theorem.

    Formulas may also use the `delay` of the feedback, and the `final_quantities` of the game and of the learner. If it
    covers a range of some of the learner's parameters, `tunings` lists values of each, the most usual first. `verify`
    searches their combinations, for those parameters that the user has left open.

    A bound that names t holds after every round t at once. If the learner is not `told_horizon`, its play must not
    depend on T, and T too stands for each round. A bound in expectation with `hindsight` is about the best comparator
    of each game, even against an adaptive adversary. One about "iid" losses may name the arms' gaps: `gap_min`, the
    number of `best_arms`, and `gap`, which is the least gap, or within sum(…) each one that is not 0.

    Its formulas may name the adversary's parameters. `verify` lists those in `rival_names`, and plays no adversary that
    lacks one. A `claim` is a function of the finished game, which gives the left side in the place of the regret.

    A claim that is known to be false is `refuted`. `verify` still tests it, and no tournament shows its bound.
    """

    name: str
    regret: str
    bound: str
    holds: Literal["path", "expectation", "high_probability"] = "expectation"
    loss: Loss | str | Callable[[Floats, Ints], Floats] = "hinge"
    ball: Literal["frobenius", "rows"] = "frobenius"
    feedback: str = "bandit"
    adversary: Literal["adaptive", "oblivious", "realisable", "iid"] = "adaptive"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    assumes: Sequence[str] = ()
    where: Mapping[str, str] = field(default_factory=dict)
    lemmas: Sequence[Any] = field(default=(), repr=False)
    learner: str = ""
    tunings: Mapping[str, Sequence[float]] = field(default_factory=dict)
    told_horizon: bool = True
    hindsight: bool = False
    refuted: bool = False
    rival_names: Sequence[str] = ()
    claim: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for name, known in _CHOICES.items():
            if getattr(self, name) not in known:
                raise unknown(f"{name} of a theorem", getattr(self, name), known)
        if isinstance(self.assumes, str):
            raise ArenaError(f"assumes is a list of conditions, such as [{self.assumes!r}].")
        if self.regret == "pseudo" and self.adversary == "adaptive":  # the default, and means are declared before play
            object.__setattr__(self, "adversary", "iid")
        self.names()

    def names(self) -> set[str]:
        """The names that its formulas use and `where` does not define."""
        formulas = [*map(_formula, (self.bound, *self.where.values())), *(_formula(t, True) for t in self.assumes)]
        return set().union(*(each.names for each in formulas)) - self.where.keys()

    def values(self, learner: Learner, game: Sized) -> dict[str, float]:
        """What is known before play, for a learner that has been started in this game."""
        given = {name: getattr(learner, name, None) for name in parameters_of(type(learner))}
        values = {name: float(value) for name, value in given.items() if isinstance(value, numbers.Real)}
        lesser = {"delay": 0, "t": game.symbols.get("T", 0), **getattr(game, "lesser_symbols", {})}
        return {**lesser, **values, **learner.tuning, **game.symbols}

    def covers_every_round(self, learner: Learner) -> bool:
        own = {*parameters_of(type(learner)), *learner.tuning}
        return not self.told_horizon or "t" in self.names() - own

    def covers_hindsight(self, is_oblivious: bool) -> bool:
        """Whether it bounds the regret to each game's own best comparator, and not only to one fixed before play.

        A bound in expectation is on max_u E R(u), which can be far below E max_u R(u). The two are equal given the
        moves, if those and so the comparators' losses owe nothing to the learner: that is what `is_oblivious` says.
        Random moves are then covered one sequence at a time, unless the theorem itself needs them to be random.
        """
        is_of_each_sequence = self.adversary in ("adaptive", "oblivious")
        return self.holds != "expectation" or self.hindsight or (is_oblivious and is_of_each_sequence)

    def at_round(self, t: Any) -> dict[str, Any]:
        """The values that change, for a bound on every round."""
        return {"t": t} if self.told_horizon else {"t": t, "T": t}

    def defined(self, values: Mapping[str, float]) -> dict[str, float]:
        """The values, and each name of `where` that follows from them."""
        values = dict(values)
        for name, text in self.where.items():
            if _formula(text).names <= values.keys():
                values[name] = _formula(text)(values)
        return values

    def value(self, values: Mapping[str, float]) -> float:
        return _formula(self.bound)(self.defined(values))

    def loss_of(self, learner: Learner, game: Sized) -> Loss:
        """A spec may take a defined name in braces, as in "mixed_hinge:eta={h}"."""
        if not isinstance(self.loss, str):
            return self.loss if isinstance(self.loss, Loss) else FunctionLoss(self.loss)
        if self.loss == "own":
            return as_loss(learner.convex_loss)
        return as_loss(self.loss.format_map(self.defined(self.values(learner, game))))

    def is_about(self, learner: Learner) -> bool:
        return all(getattr(learner, name, value) == value for name, value in self.parameters.items())

    def unmet(self, values: Mapping[str, float]) -> str | None:
        """The first assumption that these values show to be false."""
        values = self.defined(values)
        conditions = (_formula(text, True) for text in self.assumes)
        return next((each.text for each in conditions if each.names <= values.keys() and not each(values)), None)
