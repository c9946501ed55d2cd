"""A game's two matrices, and the linear algebra of what its signals show."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.base.arrays import Floats, Ints


@dataclass(frozen=True)
class Matrices:
    """Equal tables are classified once."""

    losses: tuple[tuple[float, ...], ...]
    signals: tuple[tuple[int, ...], ...]

    @functools.cached_property
    def span(self) -> float:
        """The most by which two actions' losses differ."""
        return float(np.ptp(self.losses, axis=0).max()) or 1.0

    @functools.cached_property
    def scaled(self) -> Floats:
        """The losses from 0 to 1, with each outcome's least taken off. That changes no regret, but for its unit."""
        losses = np.array(self.losses)
        return (losses - losses.min(axis=0)) / self.span  # type: ignore[no-any-return]

    @functools.cached_property
    def _views(self) -> tuple[Ints, Floats]:
        pairs = [(a, signal) for a, row in enumerate(self.signals) for signal in dict.fromkeys(row)]
        return np.array([a for a, _ in pairs]), np.array([np.equal(self.signals[a], each) for a, each in pairs], float)

    @property
    def owners(self) -> Ints:
        """The action of each row of `views`."""
        return self._views[0]

    @property
    def views(self) -> Floats:
        """For each action and each of its signals, a row that has 1 for the outcomes which give that signal."""
        return self._views[1]

    def by_outcome(self, values: Floats) -> Floats:
        """From an entry for each row of `views`, a table with an entry for each action and outcome."""
        table = np.zeros((len(self.signals), self.views.shape[1], *values.shape[1:]))
        rows, outcomes = np.nonzero(self.views)
        table[self.owners[rows], outcomes] = values[rows]
        return table

    def estimate(self, targets: Floats, actions: Sequence[int] | None = None) -> tuple[Floats, Floats]:
        """The least values for these actions' signals that add up to the targets, and what is left of the targets.

        `targets` has a row for each outcome. So has what is left, to which every one of those signals is orthogonal.
        """
        used = np.isin(self.owners, actions) if actions is not None else np.ones(len(self.owners), bool)
        values = np.zeros((len(used), *targets.shape[1:]))
        values[used] = np.linalg.lstsq(self.views[used].T, targets, rcond=1e-10)[0]
        values[abs(values) < 1e-13 * abs(values).max()] = 0
        return values, targets - self.views.T @ values
