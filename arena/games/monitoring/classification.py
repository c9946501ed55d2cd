"""The cells of a game, their neighbours, and the minimax rate that follows.

Bartók, Foster, Pál, Rakhlin and Szepesvári, Partial monitoring: classification, regret bounds, and algorithms, Math.
Oper. Res. 2014. Lattimore and Szepesvári, Cleaning up the neighborhood, ALT 2019.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats
from arena.games.monitoring.margins import Clearance, margin_of
from arena.games.monitoring.tables import Matrices

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RATES = {0.0: "0", 1 / 2: "√T", 2 / 3: "T^(2/3)", 1.0: "T"}
_KINDS = {0.0: "trivial", 1 / 2: "locally observable", 2 / 3: "globally observable", 1.0: "hopeless"}
_REACHES = ("local", "global", "none")
_NUDGE = 1e-4  # of a degenerate action's losses, as a share of the span


class Tolerance(NamedTuple):
    """Shares of the losses' span that count as 0: in a cell's margin, and in what an estimator misses."""

    margin: float
    residual: float


FINE, COARSE = Tolerance(1e-12, 1e-10), Tolerance(1e-5, 2e-3)
Margins = Callable[[tuple[int, ...], tuple[int, ...]], Clearance]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Two actions whose cells share a face, the `point` well inside it, and the `actions` that are optimal on it.

    `observable` is "local" if those actions' signals show the difference of the two losses, "global" if it takes the
    others too, and else "none". The `estimator` has a number for each action and outcome that depends only on the
    signal, and each of its columns sums to that difference. The `direction` changes the difference by 1, and if the
    pair is not locally observable it changes no signal's chance: of those actions, or under "none" of any.
    """

    pair: tuple[int, int]
    point: Floats
    actions: tuple[int, ...]
    observable: str
    estimator: Floats | None
    direction: Floats


def _inequalities(tables: Matrices, own: tuple[int, ...], rivals: tuple[int, ...]) -> tuple[Floats, Floats]:
    """One action beats its rivals where the rows are positive. Two also tie, and do so inside the simplex."""
    losses = tables.scaled
    rows, level = losses[list(rivals)] - losses[own[0]], losses[own[0]] - losses[own[-1]]
    return (rows, level) if len(own) == 1 else (np.r_[rows, np.eye(len(level))], level / abs(level).max())


def _neighbours(tables: Matrices, pair: tuple[int, int], point: Floats, tolerance: Tolerance) -> Neighbours:
    losses, others = tables.scaled, tables.scaled - tables.scaled[pair[0]]
    difference = losses[pair[0]] - losses[pair[1]]
    # An action ties with the two on their whole face just if its losses are on the line through theirs.
    beside = others - np.outer(others @ difference, difference) / (difference @ difference)
    actions = tuple(np.flatnonzero(abs(beside).max(axis=1) <= 10 * tolerance.margin).tolist())
    unseen, reach, estimator = difference - difference.mean(), "none", None
    for name, used in ("local", actions), ("global", None):
        values, left = tables.estimate(difference, used)
        if abs(left).max() <= tolerance.residual:
            reach, estimator = name, tables.span * tables.by_outcome(values)
            break
        unseen = left
    return Neighbours(pair, point, actions, reach, estimator, unseen / (tables.span * unseen @ difference))


@dataclass(frozen=True, eq=False)
class Classification:
    """`cells` says of each action whether it is "pareto", "degenerate", "dominated" or a "duplicate" of an earlier one.

    An action's cell is the set of distributions of the outcome under which it is optimal. That of a Pareto optimal
    action has full dimension, a degenerate one's is flat, and a dominated one's is empty.
    """

    cells: tuple[str, ...]
    neighbours: tuple[Neighbours, ...]
    tables: Matrices = field(repr=False)
    margins: Mapping[tuple[int, ...], Clearance] = field(repr=False)
    """For each action, and each pair of Pareto optimal ones, the proof of what was said of it."""

    @classmethod
    def of(cls, tables: Matrices, tolerance: Tolerance, solve: Margins) -> Classification:
        losses, cells, margins = tables.scaled, ["duplicate"] * len(tables.scaled), dict[tuple[int, ...], Clearance]()
        distinct = [a for a, row in enumerate(losses) if (abs(losses[:a] - row).max(axis=1) > tolerance.margin).all()]

        def sign(own: tuple[int, ...], among: Sequence[int]) -> int:
            rivals = tuple(each for each in among if each not in own)
            margins[own] = solve(own, rivals)
            lower, upper = margins[own].ends(*_inequalities(tables, own, rivals))
            return (lower > tolerance.margin) - (upper < -tolerance.margin)

        for a in distinct:
            cells[a] = ("degenerate", "pareto", "dominated")[sign((a,), distinct) if len(distinct) > 1 else 1]
        pareto = [a for a in distinct if cells[a] == "pareto"]
        pairs = [pair for pair in itertools.combinations(pareto, 2) if sign(pair, pareto) > 0]
        found = (_neighbours(tables, pair, margins[pair].point, tolerance) for pair in pairs)
        return cls(tuple(cells), tuple(found), tables, margins)

    @property
    def pareto(self) -> tuple[int, ...]:
        return tuple(a for a, cell in enumerate(self.cells) if cell == "pareto")

    @property
    def hardest(self) -> Neighbours | None:
        """The pair that is least observable; of several, that with the largest estimator."""

        def hardness(each: Neighbours) -> tuple[int, float]:
            size = 0.0 if each.estimator is None else abs(each.estimator).max(axis=1).sum()
            return _REACHES.index(each.observable), round(float(size) / self.tables.span, 9)

        return max(self.neighbours, key=hardness, default=None)

    @property
    def exponent(self) -> float:
        """Of T in the minimax regret, up to logarithms."""
        return (1 / 2, 2 / 3, 1.0)[_REACHES.index(self.hardest.observable)] if self.hardest else 0.0

    @property
    def rate(self) -> str:
        return RATES[self.exponent]

    @property
    def kind(self) -> str:
        return _KINDS[self.exponent]

    @functools.cached_property
    def estimator(self) -> Floats:
        """G[a, y, i] depends on y only through a's signal. Summed over a, it is the loss of the i-th Pareto optimal
        action, less the mean of those. In a hopeless game it is the part of that which the signals show."""
        losses = np.array(self.tables.losses)[list(self.pareto)]
        return self.tables.by_outcome(self.tables.estimate((losses - losses.mean(axis=0)).T)[0])

    @property
    def graph(self) -> Any:
        """A networkx graph of the Pareto optimal actions.

        An edge joins two neighbours, and says how `observable` they are.
        """
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.pareto)
        graph.add_edges_from((*each.pair, {"observable": each.observable}) for each in self.neighbours)
        return graph

    def _holds_for(self, each: Neighbours) -> bool:
        losses, signals = np.array(self.tables.losses), np.array(self.tables.signals)
        difference, slack = losses[each.pair[0]] - losses[each.pair[1]], 1e-9 * self.tables.span
        near, same = np.isin(range(len(losses)), each.actions), signals[:, :, None] == signals[:, None, :]
        if (estimator := each.estimator) is not None:
            by_signal = not (same & (abs(estimator[:, :, None] - estimator[:, None, :]) > slack)).any()
            is_local = each.observable == "global" or not estimator[~near].any()
            if not (by_signal and is_local and abs(estimator.sum(axis=0) - difference).max() <= slack):
                return False
        blind = same[near] if each.observable == "global" else same[: len(same) * (each.observable == "none")]
        is_unseen = (abs(blind @ each.direction) <= 1e-6 * abs(each.direction).max()).all()
        return bool(is_unseen and abs(difference @ each.direction - 1) <= 1e-6)

    def check(self) -> bool:
        """Go through the certificate again, with nothing but sums and products of its numbers and the game's."""
        try:
            again = Classification.of(self.tables, FINE, lambda own, _: self.margins[own])
        except KeyError:
            return False
        facts = [(each.cells, [(one.pair, one.actions) for one in each.neighbours]) for each in (self, again)]
        if facts[0] != facts[1]:
            return False
        distinct, pareto = [a for a, cell in enumerate(self.cells) if cell != "duplicate"], self.pareto
        for own, margin in self.margins.items():
            rivals = tuple(each for each in (distinct if len(own) == 1 else pareto) if each not in own)
            if not np.ptp(margin.ends(*_inequalities(self.tables, own, rivals))) < 1e-6:
                return False
        return all(map(self._holds_for, self.neighbours))

    def _doubts(self) -> Iterator[str]:
        if (rounded := classification_of(self.tables, COARSE)).exponent != self.exponent:
            yield (
                f"The answer hangs on round-off: if tiny differences between the losses count as 0, the rate is "
                f"{rounded.rate}. If two numbers are meant to be equal, give them to all their digits, or as fractions."
            )
        flat = [a for a, cell in enumerate(self.cells) if cell == "degenerate"]
        for word, change in (("more", _NUDGE), ("less", -_NUDGE)) if flat else ():
            losses = (
                np.array(self.tables.losses)
                + change * self.tables.span * np.isin(range(len(self.cells)), flat)[:, None]
            )
            nudged = classification_of(dataclasses.replace(self.tables, losses=tuple(map(tuple, losses.tolist()))))
            if nudged.exponent != self.exponent:
                yield (
                    f"The answer hangs on an exact tie, and so on round-off: if the degenerate actions "
                    f"({', '.join(map(str, flat))}) lost slightly {word}, the rate would be {nudged.rate}."
                )

    @functools.cached_property
    def doubts(self) -> tuple[str, ...]:
        """In sentences, how a very small change of the losses would change the rate."""
        return tuple(self._doubts())

    def to_dict(self) -> dict[str, Any]:
        def plain(each: Any) -> dict[str, Any]:
            return {name: np.asarray(value).tolist() for name, value in each.items()}

        return {
            "exponent": self.exponent, "rate": self.rate, "kind": self.kind, "cells": list(self.cells),
            "neighbours": [plain(vars(each)) for each in self.neighbours],
            "certificate": self.hardest and plain(vars(self.hardest)), "checked": self.check(),
            "hangs_on_round_off": bool(self.doubts), "notes": list(self.doubts),
            "margins": [plain({"actions": own, **each._asdict()}) for own, each in self.margins.items()],
            "loss_matrix": self.tables.losses, "signal_matrix": self.tables.signals,
        }  # fmt: skip

    def figure(self) -> Figure:
        """The cells, if there are two or three outcomes, and the graph of neighbours."""
        from arena.games.monitoring.figure import draw

        return draw(
            np.array(self.tables.losses),
            self.cells,
            self.graph,
            f"{self.kind.capitalize()}: regret of order {self.rate}",
        )


@functools.lru_cache(maxsize=8192)
def _solved(tables: Matrices, own: tuple[int, ...], rivals: tuple[int, ...]) -> Clearance:
    return margin_of(*_inequalities(tables, own, rivals))


@functools.lru_cache(maxsize=64)
def classification_of(tables: Matrices, tolerance: Tolerance = FINE) -> Classification:
    return Classification.of(tables, tolerance, functools.partial(_solved, tables))
