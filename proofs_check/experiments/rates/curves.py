"""Measuring one learner's curve: at each horizon, search on pilot seeds, then measure on fresh ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena import ArenaError
from arena.base.arrays import Floats
from arena.base.rates import REPLICATES, fit_exponent, interval
from proofs_check.experiments.rates.pilot import Cell, run_pilot
from proofs_check.experiments.rates.plan import Cost, Design
from proofs_check.experiments.rates.playing import Games
from proofs_check.experiments.rates.results import Curve, CurvePoint
from proofs_check.experiments.rates.setups import UNTUNED


@dataclass
class CurveRunner:
    """`failures` has the tunings that the search left out, each with its error."""

    games: Games
    plan: Design
    failures: dict[float, ArenaError] = field(default_factory=dict)

    def _point(self, horizon: int, previous: float | None) -> tuple[CurvePoint, Floats, float]:
        games, setup, contender = self.games, self.games.cost.setup, self.games.cost.contender
        pilots, finals = self.plan.seeds(horizon)

        def measure(cells: Sequence[Cell], seeds: int) -> Sequence[Floats | None]:
            if contender.declares_range:
                return games.play_or_raise(cells, horizon, "pilot", seeds)
            found = games.play(cells, horizon, "pilot", seeds)
            self.failures |= {c[0]: e for c, e in zip(cells, found, strict=True) if isinstance(e, ArenaError)}
            return [None if isinstance(regrets, ArenaError) else regrets for regrets in found]

        tunings, instances = contender.tunings(previous), setup.instances(horizon)
        pilot = run_pilot(contender.axis, tunings, setup.axis, instances, measure, pilots)
        if pilot is None:
            raise self.failures[min(self.failures)]
        tuning, instance = pilot.choice
        (final,) = games.play_or_raise([pilot.choice], horizon, "final", finals)
        replicates = pilot.resample(final, REPLICATES, games.stream("bootstrap", horizon))
        point = CurvePoint(
            horizon=horizon,
            regret=float(final.mean()),
            band=interval(replicates),
            tuning=contender.describe(tuning),
            instance=setup.instance(contender.tuned(tuning), instance, setup.game(horizon))[1],
            tunings_tried=() if contender.axis == UNTUNED else pilot.tunings,
            instances_tried=pilot.instances,
            edges=pilot.edges,
            pilot_seeds=pilots,
            final_seeds=finals,
            pilot_games=int(pilot.race.counts.sum()),
        )
        return point, replicates, tuning

    def curve(self, begin: Callable[[Cost, int], None]) -> Curve:
        """`begin` is told as each horizon starts."""
        points, replicates, tuning = [], [], None
        for horizon in self.plan.horizons:
            begin(self.games.cost, horizon)
            point, resampled, tuning = self._point(horizon, tuning)
            points.append(point)
            replicates.append(resampled)
        regrets = [point.regret for point in points]
        return Curve(tuple(points), fit_exponent(self.plan.horizons, regrets, np.array(replicates)))


class Meter:
    """The share of the work done. A search's size is not known ahead, so each point keeps its estimated share."""

    def __init__(self, plan: Design, costs: Sequence[Cost], report: Callable[[float, str], object] | None) -> None:
        self._plan, self._report = plan, report
        self._total = sum(cost.of_point(plan, horizon) for cost in costs for horizon in plan.horizons)
        self._done = self._end = 0.0
        self._label = ""

    def begin(self, cost: Cost, horizon: int) -> None:
        self._done, self._end = self._end, self._end + cost.of_point(self._plan, horizon)
        self._label = f"{cost.contender.name}, T = {horizon:,}"

    def spend(self, seconds: float) -> None:
        self._done = min(self._done + seconds, self._end)
        if self._report:
            self._report(min(1.0, self._done / self._total), self._label)


def notes_on(runner: CurveRunner, curve: Curve) -> Iterator[str]:
    name, axis = runner.games.cost.contender.name, runner.games.cost.contender.axis
    for point in curve.points:
        for edge in point.edges:
            yield f"{name}: at T = {point.horizon:,} the search for {edge} ended on the edge of its grid."
    if runner.failures:
        values = ", ".join(f"{value:.3g}" for value in sorted(runner.failures))
        yield (
            f"{name} failed with {axis.name} = {values}, and the search went on without those. Declare an "
            f"arena.Range to rule them out. {runner.failures[min(runner.failures)]}"
        )
