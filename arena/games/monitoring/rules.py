"""The rules of finite partial monitoring, and its named games."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, read_only
from arena.base.parameters import POSITIVE, Range, parameters_of
from arena.core.attacks import Attack
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.core.spaces import Choice
from arena.core.theorem import Theorem
from arena.games.matrices import MOST_ACTIONS, Matrix, as_losses, as_signals, numbered
from arena.games.monitoring.classification import Classification, classification_of
from arena.games.monitoring.tables import Matrices
from arena.jit.decorator import compiled

_GUESSES = (0.0, 1.0), (1.0, 0.0)
_BLIND, _SEEING = (0, 0), (1, 2)


class Signal(NamedTuple):
    """What the learner hears under partial monitoring: the `signal` of its action, which is a whole number."""

    action: int
    signal: int
    probabilities: Floats


@compiled
class MonitoringReferee(NamedTuple):
    costs: Floats
    signals: Ints

    def losses(self, x: Floats, y: int, out: Floats) -> None:
        for a in range(len(out)):
            out[a] = self.costs[a, y]

    def observe(self, x: Floats, y: int, action: int, p: Floats) -> Signal:
        return Signal(action, self.signals[action, y], p)


class Monitoring(Rules[int]):
    """Action a costs `loss_table[a, y]` against the outcome y, and the learner hears only `signal_table[a, y]`."""

    kind = "partial_monitoring"
    feedback = "partial"
    method = (
        "The loss is its expectation over the learner's draw. The regret is exact, and against the best fixed action "
        "in hindsight."
    )

    def matrices(self) -> tuple[Matrix, Matrix]:
        """The losses and the signals, each with a row for an action and a column for an outcome."""
        raise NotImplementedError

    @functools.cached_property
    def tables(self) -> Matrices:
        losses, signals = self.matrices()
        return Matrices(tuple(tuple(map(float, row)) for row in losses), tuple(map(tuple, numbered(signals).tolist())))

    @functools.cached_property
    def loss_table(self) -> Floats:
        return read_only(np.array(self.tables.losses))

    @functools.cached_property
    def signal_table(self) -> Ints:
        return read_only(np.array(self.tables.signals, np.int64))

    @property
    def classification(self) -> Classification:
        return classification_of(self.tables)

    @property
    def outcomes(self) -> Choice:
        return Choice(self.loss_table.shape[1])

    @property
    def choices(self) -> int:
        return len(self.loss_table)

    @property
    def loss_range(self) -> tuple[float, float]:  # type: ignore[override]
        return float(self.loss_table.min()), float(self.loss_table.max())

    def referee(self, learner: Learner, rng: np.random.Generator) -> MonitoringReferee:
        return MonitoringReferee(self.loss_table, self.signal_table)

    @property
    def _numbers(self) -> dict[str, float]:
        fields = {
            name: each for name, each in self.to_dict().items() if type(each) in (int, float) and name != "horizon"
        }
        return {"T": self.horizon, "K": self.choices, "d": self.outcomes.count, **fields}

    @property
    def symbols(self) -> dict[str, float]:
        """N counts the Pareto optimal actions, and B is the size of their estimator.

        A round's losses differ by `span`.
        """
        found, span = self.classification, float(np.ptp(self.loss_table, axis=0).max())
        size = float(abs(found.estimator).max(axis=(1, 2)).sum())
        return self._numbers | {"N": len(found.pareto), "B": size, "span": span, "exponent": found.exponent}

    @property
    def sizes(self) -> dict[str, str]:
        return {name: f"{value:,.10g}" for name, value in self._numbers.items()}

    def attacks(self, theorem: Theorem, learner: Learner) -> list[Attack]:
        scales = (factor / self.horizon**power for factor in (0, 1, 4) for power in (1 / 2, 1 / 3))
        return [Attack("hidden_side", "oblivious", {"gap": sorted({1.0, *(min(1.0, each) for each in scales)})})]

    def reference_learners(self) -> tuple[str, str]:
        return "forced_exploration", "uniform:lean=0.5"

    def reference_adversary(self) -> str:
        return "hidden_side:gap=0.3"

    def rate_players(self) -> tuple[str, str, str]:
        return "exploration_by_optimisation", "eta", "hidden_side"


@dataclass(frozen=True, init=False)
class PartialMonitoring(Monitoring):
    """Finite partial monitoring, from a matrix of losses and one of signals.

    Each has a row for an action and a column for an outcome. It is a list of rows, a text such as "0 1; 1 0", or the
    name of a table's file. `header`, `decimal` and `doubtful` say how to read an ambiguous file of losses.

    >>> PartialMonitoring("0 1; 1 0; 1 1", "- -; - -; ham spam", horizon=100).signal_table.tolist()
    [[0, 0], [0, 0], [1, 2]]
    """

    loss_matrix: Matrix
    signal_matrix: Matrix
    horizon: int

    def __init__(
        self, loss_matrix: Any, signal_matrix: Any, horizon: int, header: bool | None = None,
        decimal: Literal["comma", "point"] | None = None, doubtful: Literal["drop", "keep"] | None = None,
    ) -> None:  # fmt: skip
        for name, value in ("header", header), ("decimal", decimal), ("doubtful", doubtful):
            parameters_of(PartialMonitoring)[name].check(type(self).__name__, value)
        losses = as_losses(loss_matrix, header, decimal, doubtful)
        signals = as_signals(signal_matrix, (len(losses), len(losses[0])))
        vars(self).update(loss_matrix=losses, signal_matrix=signals, horizon=horizon)
        self.__post_init__()

    header = decimal = doubtful = None  # they are spent once the files are read

    def matrices(self) -> tuple[Matrix, Matrix]:
        return self.loss_matrix, self.signal_matrix

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        """With neither matrix, it is label-efficient prediction."""
        names = "loss_matrix", "signal_matrix"
        return {} if given.keys() & names else dict(zip(names, LabelEfficient(1).matrices(), strict=True))


@dataclass(frozen=True)
class AppleTasting(Monitoring):
    """Sell an apple unseen (action 0), or taste it and so waste it (1). Outcome 0 is a rotten apple. The rate is √T."""

    horizon: int

    def matrices(self) -> tuple[Matrix, Matrix]:
        return _GUESSES[::-1], (_BLIND, _SEEING)


@dataclass(frozen=True)
class LabelEfficient(Monitoring):
    """Guess a label unseen (actions 0 and 1), or pay 1 to see it (2). The rate is T^(2/3)."""

    horizon: int

    def matrices(self) -> tuple[Matrix, Matrix]:
        return Spam(self.horizon, 1.0).matrices()


@dataclass(frozen=True)
class Spam(Monitoring):
    """Guess a label unseen (actions 0 and 1), or pay `cost` to see it (2). Above a cost of ½, √T turns into T^(2/3)."""

    horizon: int
    cost: Annotated[float, Range(0)] = 0.4

    def matrices(self) -> tuple[Matrix, Matrix]:
        return (*_GUESSES, (self.cost, self.cost)), (_BLIND, _BLIND, _SEEING)

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        return [{}, {"cost": 0.1}, {"cost": 0.6}]


@dataclass(frozen=True)
class Pricing(Monitoring):
    """Post one of n `prices`, and hear only whether the buyer took it. From three prices on, the rate is T^(2/3).

    The price a against the value y loses (y − a)/n if it is taken, and else `cost`.
    """

    horizon: int
    prices: Annotated[int, Range(2, MOST_ACTIONS)] = 3
    cost: Annotated[float, POSITIVE] = 0.5

    def matrices(self) -> tuple[Matrix, Matrix]:
        levels = range(self.prices)
        losses = tuple(tuple((y - a) / self.prices if a <= y else self.cost for y in levels) for a in levels)
        return losses, tuple(tuple(int(a <= y) for y in levels) for a in levels)

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        return [{}, {"prices": 2}, {"prices": 5}]


@dataclass(frozen=True)
class Hopeless(Monitoring):
    """Guess a label, and never see it. The regret is linear in T."""

    horizon: int

    def matrices(self) -> tuple[Matrix, Matrix]:
        return _GUESSES, (_BLIND, _BLIND)
