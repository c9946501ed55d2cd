"""Measuring one learner's curve: at each horizon, search on pilot seeds, then measure on fresh ones."""

from __future__ import annotations

import functools
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena import Adversary, ArenaError
from arena.extend import REPLICATES, Failure, Floats, Job, Parcel, Pool, fit_exponent, interval, pack, run_in_order
from proofs_check.harness.pilot import Cell, run_pilot
from proofs_check.harness.plan import Cost, Plan
from proofs_check.harness.results import Curve, Point, Trial
from proofs_check.harness.setups import UNTUNED, Contender, Setup

_BATCH = 50  # the most seeds in one task


def _play(
    setup: Setup, contender: Contender, tuning: float | None, instance: float | Adversary, horizon: int,
    seeds: Sequence[int],
) -> Floats | ArenaError:  # fmt: skip
    try:
        learner, game = contender.learner if tuning is None else contender.tuned(tuning), setup.game(horizon)
        adversary = instance if isinstance(instance, Adversary) else setup.instance(learner, instance, game)[0]
        return setup.regrets(learner, adversary, game, seeds)
    except ArenaError as error:
        given = "" if tuning is None or contender.axis == UNTUNED else f" with {contender.axis.name} = {tuning:g}"
        return ArenaError(f"At T = {horizon:,}{given}: {error}")


@dataclass
class CurveRunner:
    """Plays one contender's games on the workers. `spent` is told the estimated seconds of each finished task."""

    cost: Cost
    plan: Plan
    seed: int
    pool: Pool
    spent: Callable[[float], None]
    failures: dict[float, ArenaError] = field(default_factory=dict)

    @functools.cached_property
    def _parcel(self) -> Parcel:
        return pack(self.cost.contender, self.cost.contender.name)

    def _stream(self, purpose: str, horizon: int) -> np.random.Generator:
        """Independent for each part, learner, purpose and horizon, whatever else is run."""
        label = f"{self.cost.setup.kind} {self.cost.contender.name} {purpose}"
        return np.random.default_rng([self.seed, zlib.crc32(label.encode()), horizon])

    def play(
        self, cells: Sequence[tuple[float | None, float | Adversary]], horizon: int, purpose: str, count: int
    ) -> list[Floats | ArenaError]:
        """Every cell meets the same seeds, which sharpens comparisons. A tuning of None is the learner's own."""
        seeds = self._stream(purpose, horizon).integers(2**62, size=count).tolist()
        size = min(_BATCH, math.ceil(count * len(cells) / self.pool.size), count) or 1
        batches = [seeds[first : first + size] for first in range(0, count, size)]
        jobs = [
            Job(_play, (self.cost.setup, self._parcel, *cell, horizon, batch)) for cell in cells for batch in batches
        ]
        pieces = run_in_order(self.pool, jobs, lambda: self.spent(count / len(batches) * self.cost.of_game(horizon)))
        pieces = [ArenaError(f"At T = {horizon:,}: {p.message}") if isinstance(p, Failure) else p for p in pieces]
        found: list[Floats | ArenaError] = []
        for first in range(0, len(pieces), len(batches)):
            own = pieces[first : first + len(batches)]
            errors = [piece for piece in own if isinstance(piece, ArenaError)]
            found.append(errors[0] if errors else np.concatenate(own))
        return found

    def play_or_raise(
        self, cells: Sequence[tuple[float | None, float | Adversary]], horizon: int, purpose: str, count: int
    ) -> list[Floats]:
        found = []
        for regrets in self.play(cells, horizon, purpose, count):
            if isinstance(regrets, ArenaError):
                raise regrets
            found.append(regrets)
        return found

    def _point(self, horizon: int, previous: float | None) -> tuple[Point, Floats, float]:
        setup, contender = self.cost.setup, self.cost.contender
        pilots, finals = self.plan.seeds(horizon)

        def measure(cells: Sequence[Cell]) -> Sequence[Floats | None]:
            if contender.declares_range:
                return self.play_or_raise(cells, horizon, "pilot", pilots)
            found = self.play(cells, horizon, "pilot", pilots)
            self.failures |= {c[0]: e for c, e in zip(cells, found, strict=True) if isinstance(e, ArenaError)}
            return [None if isinstance(regrets, ArenaError) else regrets for regrets in found]

        pilot = run_pilot(contender.axis, contender.tunings(previous), setup.axis, setup.instances(horizon), measure)
        if pilot is None:
            raise self.failures[min(self.failures)]
        tuning, instance = pilot.choice
        (final,) = self.play_or_raise([pilot.choice], horizon, "final", finals)
        replicates = pilot.resample(final, REPLICATES, self._stream("bootstrap", horizon))
        point = Point(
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
        )
        return point, replicates, tuning

    def curve(self, begin: Callable[[Cost, int], None]) -> Curve:
        """`begin` is told as each horizon starts."""
        points, replicates, tuning = [], [], None
        for horizon in self.plan.horizons:
            begin(self.cost, horizon)
            point, resampled, tuning = self._point(horizon, tuning)
            points.append(point)
            replicates.append(resampled)
        regrets = [point.regret for point in points]
        return Curve(tuple(points), fit_exponent(self.plan.horizons, regrets, np.array(replicates)))


class Meter:
    """The share of the work done. A search's size is not known ahead, so each point keeps its estimated share."""

    def __init__(self, plan: Plan, costs: Sequence[Cost], report: Callable[[float, str], object] | None) -> None:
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


def trial_at(
    runner: CurveRunner, point: Point, tuning: float | None, adversary: Adversary, value: float, bound: float
) -> Trial:
    """A mean within three standard errors of the bound, on either side, is measured anew on more seeds."""
    for count in (point.pilot_seeds, 4 * point.pilot_seeds, 16 * point.pilot_seeds):
        (regrets,) = runner.play_or_raise([(tuning, adversary)], point.horizon, f"check {count}", count)
        mean, error = float(regrets.mean()), float(regrets.std(ddof=1) / np.sqrt(count))
        if abs(mean - bound) > 3 * error:
            break
    return Trial(point.horizon, value, mean, error, bound)


def notes_on(runner: CurveRunner, curve: Curve) -> Iterator[str]:
    name, axis = runner.cost.contender.name, runner.cost.contender.axis
    for point in curve.points:
        for edge in point.edges:
            yield f"{name}: at T = {point.horizon:,} the search for {edge} ended on the edge of its grid."
    if runner.failures:
        values = ", ".join(f"{value:.3g}" for value in sorted(runner.failures))
        yield (
            f"{name} failed with {axis.name} = {values}, and the search went on without those. Declare an "
            f"arena.Range to rule them out. {runner.failures[min(runner.failures)]}"
        )
