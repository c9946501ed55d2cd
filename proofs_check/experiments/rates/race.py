"""The race over a grid: a pair's seeds are doubled only while it may be the best tuning's worst instance.

Arrays are tunings × instances, with NaN for a pair that was not played. The bootstrap puts its replicates on an axis
before those, and so goes through the very rule that chose the games.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.base.arrays import Floats, Ints

_NARROWING = 0.8  # of the margin, in standard errors, each time that the seeds double
_SCRUTINY = 3.0  # times the margin, within which an instance may yet be the winner's worst


def stages_of(seeds: int) -> tuple[int, ...]:
    """The numbers of seeds that a pair may have: all, and up to three halvings."""
    return tuple(seeds // share for share in (8, 4, 2, 1) if seeds % share == 0 and seeds // share > 1)


def _worst(values: Floats) -> Floats:
    return np.fmax.reduce(values, axis=-1, keepdims=True)


def minimax(means: Floats) -> tuple[Any, Any]:
    """The row whose worst column is least, and that column."""
    played = np.where(np.isnan(means), -np.inf, means)
    row = played.max(axis=-1).argmin(axis=-1)
    return row, np.take_along_axis(played.argmax(axis=-1), row[..., None], axis=-1)[..., 0]


def contending(means: Floats, margins: Floats) -> tuple[Any, Any]:
    """Within the margins: whether each row may be the best, and whether each pair may be the worst of its row."""
    least, most = _worst(means - margins), _worst(means + margins)
    return ~(least > np.fmin.reduce(most, axis=-2, keepdims=True)), means + margins >= least


@dataclass(frozen=True, eq=False)
class Race:
    """`played` has, for each pair, its regrets on the first so many of the common seeds: none, or one of `stages`."""

    played: Sequence[Sequence[Floats]]
    stages: tuple[int, ...]

    @functools.cached_property
    def counts(self) -> Ints:
        return np.array([[len(regrets) for regrets in row] for row in self.played])

    @property
    def _bessel(self) -> Floats:
        return self.counts / np.maximum(1, self.counts - 1)

    @functools.cached_property
    def _repeated(self) -> Floats:
        return np.array([[np.resize(r if len(r) else np.nan, self.stages[-1]) for r in row] for row in self.played])

    @functools.cached_property
    def regrets(self) -> Floats:
        """Pairs × all seeds. A pair with fewer repeats its own, with the luck of the seeds that it stands in for.

        A seed can be hard for all pairs at once. The pairs that went further show by how much.
        """
        regrets, counts = self._repeated.copy(), self.counts
        spreads = regrets.std(axis=2, keepdims=True)
        scores = (regrets - regrets.mean(axis=2, keepdims=True)) / np.where(spreads > 0, spreads, np.inf)
        for count in self.stages[:-1]:
            if len(further := scores[counts > count]) > 1 and (luck := further.mean(axis=0)).any():
                common = max(0.0, 1 - further.var(axis=0, ddof=1).mean() / len(further) / luck.var())
                regrets[counts == count] += (
                    common * spreads[counts == count] * (luck - np.resize(luck[:count], len(luck)))
                )
        return regrets

    @functools.cached_property
    def means(self) -> Floats:
        return self.regrets.mean(axis=2)  # type: ignore[no-any-return]

    @functools.cached_property
    def _spreads(self) -> Floats:
        """One game's deviation. A few seeds can miss a rare large regret, so noisier neighbours count too."""
        own = self._repeated.var(axis=2) * self._bessel
        wider = np.pad(own, 1, mode="edge")
        around = wider[1:-1, :-2], wider[1:-1, 2:], wider[:-2, 1:-1], wider[2:, 1:-1]
        return np.sqrt(np.fmax(around, own).mean(axis=0))  # type: ignore[no-any-return]

    def margins(self, counts: Ints) -> Floats:
        """One standard error at the first stage, and less later, when a wrong call costs less."""
        seeds = np.arange(self.stages[-1] + 1).clip(1)
        factors = _NARROWING ** np.log2(seeds / self.stages[0]) / np.sqrt(seeds)
        return self._spreads * factors[counts]  # type: ignore[no-any-return]

    def to_double(self, means: Floats, counts: Ints) -> Any:
        """Of the pairs in contention, those with the fewest seeds. One that was dropped can come back.

        When none is left, the leading tuning meets its instances again, lest it win by a few lucky seeds.
        """
        grid, margins, unfinished = (-2, -1), self.margins(counts), counts < self.stages[-1]
        rows, worst = contending(means, margins)
        alive, values = rows & worst & unfinished, _worst(means)
        leads = values == values.min(axis=grid, keepdims=True)
        doubted = leads & unfinished & (means + _SCRUTINY * margins >= _worst(means - margins))
        alive |= doubted & ~alive.any(axis=grid, keepdims=True)
        return alive & (counts == np.where(alive, counts, self.stages[-1]).min(axis=grid, keepdims=True))

    def rerun(self, replicates: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """The row and the column that win each of so many races from the first stage, on resampled seeds."""
        seeds, steps = self.stages[-1], np.diff(self.stages, prepend=0)[:, None]
        drawn = rng.multinomial(steps, np.full(seeds, 1 / seeds), size=(len(steps), replicates)).cumsum(axis=0)
        deviations = (self.regrets - self.means[..., None]) * np.sqrt(self._bessel)[..., None]
        staged = self.means + np.tensordot(drawn / steps.cumsum(axis=0)[..., None], deviations, axes=(2, 2))
        means, counts = staged[0].copy(), np.full(staged[0].shape, self.stages[0])
        running = np.arange(replicates)
        while len(running):
            # In Fortran order, numpy reduces over the short axes of the grid many times faster.
            doubled = self.to_double(np.asfortranarray(means[running]), np.asfortranarray(counts[running]))
            which, row, column = np.nonzero(doubled)
            places = running[which], row, column
            counts[places] *= 2
            means[places] = staged[np.searchsorted(self.stages, counts[places]), *places]
            running = running[doubled.any(axis=(1, 2))]
        return minimax(means)
