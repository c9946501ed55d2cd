"""`Rules`: a game, with what the tools need to know of it."""

from __future__ import annotations

import dataclasses
import functools
import numbers
import sys
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from arena.base.arrays import Floats
from arena.base.errors import ArenaError, IllegalAction, unknown
from arena.base.parameters import MOST_CHOICES, check_whole, parameters_of
from arena.core.attacks import Attack
from arena.core.definition import as_json, as_tuples, check_definition
from arena.core.players import ANY_GAME, Adversary, Learner, Player
from arena.core.referee import Interpreted, OutcomeType, Referee, checked_referee
from arena.core.spaces import Choice, Simplex
from arena.core.statement import Statement
from arena.core.theorem import Theorem

MOST_ROUNDS = 10**15  # sums of floats still count every round


class Rules(Statement[OutcomeType]):
    """A game. Subclass it as a frozen dataclass, whose fields are the game's parameters and include `horizon`.

    In each round the adversary picks a context x among the `contexts` and an outcome y among the `outcomes`. The
    learner sees x and gives a distribution over its `choices`, from which the engine draws the action. It suffers
    that action's entry of `losses(x, y)`, and is told `observe(x, y, action, p)`.

    A game must give `kind`, `outcomes`, `choices` and `losses`. Those, and the other members that define a game,
    are in its base, `Statement`. The members here only guide the tools, and all have a default.

    >>> from dataclasses import dataclass
    >>> import arena
    >>> @dataclass(frozen=True)
    ... class Pennies(arena.Rules):
    ...     horizon: int
    ...     kind, outcomes, choices = "pennies", arena.Choice(2), 2
    ...
    ...     def losses(self, x, y):
    ...         return [y != 0, y != 1]
    >>> arena.play("uniform", "random_moves:gap=1", Pennies(horizon=100)).regret().lower
    50.0
    """

    outcome_name: ClassVar[str] = "outcome"
    choice_name: ClassVar[str] = "choice"
    choices_name: ClassVar[str] = "choices"
    loss_name: ClassVar[str] = "loss"
    """What messages and columns call y, one action, several, and the learner's total loss."""

    method: ClassVar[str] = (
        "The loss is its expectation over the learner's draw. The regret is against the best comparator in hindsight."
    )
    """How a report explains the game's numbers."""

    templates: ClassVar[str] = "arena.scaffold"
    """The package whose folder `templates` has the files for `arena new learner` and `arena new adversary`."""

    final_quantities: ClassVar[tuple[str, ...]] = ()
    """Names that a theorem's formulas may use, and whose values its results' `quantities` give."""

    _file: ClassVar[str | None]

    # How formulas and files name it.

    @property
    def symbols(self) -> dict[str, float]:
        """Its numbers as formulas name them: T, K for the choices, N for a finite class, and each numeric field."""
        named = {"T": self.horizon, "K": self.choices}
        if self.comparator_name != "action" and isinstance(self.comparators, Simplex):
            named["N"] = self.comparators.shape[0]
        named |= {name: value for name, value in self.to_dict().items() if name != "horizon"}
        return {name: value for name, value in named.items() if isinstance(value, numbers.Real)}  # type: ignore[misc]

    @property
    def lesser_symbols(self) -> dict[str, float]:
        """More numbers for formulas. A learner's parameter of the same name comes first."""
        return {}

    @property
    def sizes(self) -> dict[str, str]:
        """What tells it from the other games of its kind, as a table shows it."""
        symbols, fields = self.symbols, self.to_dict()
        derived = ("K", "N") if symbols.keys() & fields.keys() else ()  # they would repeat the fields
        sizes = {name: f"{value:,.10g}" for name, value in symbols.items() if name not in derived or name in fields}
        return sizes | {name: each for name, each in fields.items() if name != "feedback" and isinstance(each, str)}

    def describe(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.sizes.items())

    def to_dict(self) -> dict[str, Any]:
        """Its fields, as JSON holds them."""
        return {each.name: as_json(getattr(self, each.name)) for each in dataclasses.fields(self)}  # type: ignore[arg-type]

    @classmethod
    def fields_from(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The reverse of `to_dict`. What looks like a field's default becomes that, and any other list a tuple."""
        fields = {name: as_tuples(value) for name, value in stored.items()}
        for each in dataclasses.fields(cls):  # type: ignore[arg-type]
            default = each.default_factory() if callable(each.default_factory) else each.default
            if each.name in stored and as_json(default) == stored[each.name]:
                fields[each.name] = default
        return fields

    # Which games and opponents the tools choose when the user does not.

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        """Values that suit these players, for fields that are not `given`."""
        return {}

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        """The games that `verify` tries, as fields. The first is the usual game.

        By default, each whole-number field that has a `Range` is also set to half, twice and four times its default.
        """
        whole = [each for each in parameters_of(cls).values() if isinstance(each.default, int) and each.kind is int]
        tries = [(each, int(factor * each.default)) for each in whole for factor in (0.5, 2, 4)]
        return [{}, *({each.name: value} for each, value in tries if each.range and value in each.range)]

    @classmethod
    def variants_for(cls, theorem: Theorem, learner: Learner) -> list[dict[str, Any]]:
        """The same, if some fields matter only to some theorems."""
        return cls.variants(learner)

    @classmethod
    def small_games(cls, learner: Learner) -> list[dict[str, Any]]:
        """The games in which lemmas are checked, as fields that include the horizon."""
        return [fields | {"horizon": T} for fields, T in zip(cls.variants(learner), (200, 10_000, 1000), strict=False)]

    def attacks(self, theorem: Theorem, learner: Learner) -> list[Attack]:
        """The adversaries that `verify` tries. The default ones build their moves from the game's spaces."""
        gaps = sorted(
            {1.0, *(min(1.0, factor / self.horizon**power) for factor in (0, 1, 4) for power in (1 / 2, 1 / 3))}
        )
        return [
            Attack("random_moves", "oblivious", {"gap": gaps}),
            Attack("two_moves", "oblivious", {"share": (0.03, 0.1, 0.3)}),
            Attack("two_moves:repeat=true", "oblivious", {"share": (0.0, 0.01, 0.1)}),
            Attack("greedy_moves", "adaptive", {"spare": (0.0, 1.0)}),
        ]

    def attack_data(self) -> dict[str, Any]:
        """The X and y that `verify` gives to an adversary that plays a data set."""
        raise ArenaError(f"the {self.kind} game is not played on a data set.")

    def declarations(self) -> list[str]:
        """Lines for the head of an adversary that `attack` writes, which make commands choose a game of this size."""
        return []

    def reference_learners(self) -> tuple[str, str]:
        """Specs of two learners that play differently, against which an adversary is checked."""
        return "uniform", "uniform:lean=0.5"

    def reference_adversary(self) -> str:
        """The spec of an adversary that makes a learner learn."""
        return "random_moves:gap=0.3"

    def rate_players(self) -> tuple[str | None, str | None, str]:
        """For `arena rate`: a learner of the best rate, its parameter to tune, and an adversary that has a gap."""
        return None, None, "random_moves"

    def equip(self, learner: Learner) -> Learner:
        """The learner, with whatever it needs for a small game and was not given."""
        return learner

    def claim_names(self, theorem: Theorem, learner: Learner) -> list[str]:
        """What a theorem's formulas may name, beside the learner's parameters."""
        quantities = *self.final_quantities, *learner.final_quantities
        return [*self.symbols, *self.lesser_symbols, "t", "L", "C", "delta", "delay", *quantities]

    def claim_words(self, theorem: Theorem, learner: Learner) -> tuple[str, str]:
        """What a theorem charges the learner, and what it subtracts from that."""
        return "loss", f"the loss L of any one {self.comparator_name}"

    def regret_is_costly(self, adversary: Adversary) -> bool:
        """Whether the regret would take so much memory that `arena play` should wait to be asked for it."""
        return False

    # What follows from the above. No game overrides these.

    def choices_of(self, learner: Learner) -> int:
        """The length of a started learner's distribution."""
        if self.choices is not None:
            return check_whole(f"{type(self).__name__}'s choices", self.choices, 1, MOST_CHOICES)
        if learner.points is None or np.ndim(learner.points) != 2:
            raise IllegalAction("in this game it must offer `points`, the m×d array that its policy is over.")
        return len(learner.points)

    def python_referee(self, learner: Learner | None = None, rng: np.random.Generator | None = None) -> Referee:
        """A referee for Python to call. With no learner, any points are the landmarks of the comparators."""
        if learner is None:
            learner = Learner()
            learner.points = np.array(self.comparators.landmarks()) if self.choices is None else None
        referee = checked_referee(self.referee(learner, rng or np.random.default_rng(0)), self.feedback)
        if isinstance(referee, Referee):
            return referee
        owner = learner if self.choices is None else None
        return Interpreted(referee, self.choices_of(learner), self.totals_size, self.python_feedback, owner)

    def flatten(self, x: Floats, y: OutcomeType) -> tuple[Floats, int]:
        """A move as files and compiled adversaries hold it: its real numbers, and its whole number or else 0."""
        return (x, int(y)) if isinstance(self.outcomes, Choice) else (np.concatenate([x, y]), 0)

    def unflatten(self, vector: Floats, label: int) -> tuple[Floats, Any]:
        """The reverse of `flatten`."""
        size = self.contexts.shape[0]
        return (vector, label) if isinstance(self.outcomes, Choice) else (vector[:size], vector[size:])

    def move(self, x: Floats, y: OutcomeType) -> Any:
        """What an adversary's `choose` returns to play x and y."""
        return (x, y) if len(x) else y

    @classmethod
    def reported_regrets(cls, asked: Sequence[str] | None = None) -> list[str]:
        """The kinds of regret that were `asked` for, checked; or if that is None, the usual ones."""
        known = [kind for kind, regret in cls.regrets.items() if regret.reported]
        for kind in asked or ():
            if kind not in known:
                raise unknown(f"kind of regret in the {cls.kind} game", kind, known)
        return [kind for kind in known if cls.regrets[kind].usual] if asked is None else list(dict.fromkeys(asked))

    @classmethod
    def hosts(cls, kind: str) -> bool:
        """Whether players of that kind of game may play it: those of its own, and of those that it `also_hosts`."""
        return kind in (cls.kind, ANY_GAME, *cls.also_hosts)

    @classmethod
    def check_player(cls, player: Player) -> None:
        if not cls.hosts(player.plays):
            raise ArenaError(f"{type(player).__name__} plays the {player.plays} game, not the {cls.kind} game.")

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._file = getattr(sys.modules.get(cls.__module__), "__file__", None)

    def __post_init__(self) -> None:
        check_definition(type(self))
        object.__setattr__(self, "horizon", check_whole("horizon (T)", self.horizon, 1))
        if self.horizon > MOST_ROUNDS:
            raise ArenaError("horizon (T) may be 10^15 at most. Even that many compiled rounds would take years.")
        super().__post_init__()

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes

    def __getstate__(self) -> dict[str, Any]:
        """Without what `cached_property` has worked out, so that a game's digest does not depend on its use."""
        cached = {name for name in vars(self) if isinstance(getattr(type(self), name, None), functools.cached_property)}
        return {name: value for name, value in vars(self).items() if name not in cached}
