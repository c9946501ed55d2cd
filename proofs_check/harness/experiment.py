"""The separation, from end to end."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from adversaries import HiddenGap
from arena import ArenaError, Learner
from arena.errors import unknown
from arena.parameters import POSITIVE, check_number, check_whole
from arena.runner.pool import open_pool
from arena.sources import versions
from proofs_check.harness import bounds
from proofs_check.harness.curves import Bench
from proofs_check.harness.plan import FULL, QUICK, Cost, Plan, estimate, shrink, time_games
from proofs_check.harness.results import BoundCheck, Bounds, Curve, Part, Point, Separation, Trial
from proofs_check.harness.setups import CLASSES, CONTEXTS, SETUPS, Contender, Setup, contender, experts

_BAYES_ROUNDS = 1000


class _Meter:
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


def _trial(bench: Bench, point: Point, tuning: float | None, gap: float, bound: float) -> Trial:
    """A mean within three standard errors of the bound, on either side, is measured anew on more seeds."""
    for count in (point.pilot_seeds, 4 * point.pilot_seeds, 16 * point.pilot_seeds):
        (regrets,) = bench.play_or_raise([(tuning, HiddenGap(gap=gap))], point.horizon, f"check {count}", count)
        mean, error = float(regrets.mean()), float(regrets.std(ddof=1) / np.sqrt(count))
        if abs(mean - bound) > 3 * error:
            break
    return Trial(point.horizon, gap if tuning is None else tuning, mean, error, bound)


def _check_floor(bench: Bench, curve: Curve) -> BoundCheck:
    trials = tuple(
        _trial(
            bench,
            point,
            epsilon,
            bounds.floor_gap(point.horizon, CONTEXTS),
            bounds.floor(point.horizon, CONTEXTS),
        )
        for point in curve.points
        for epsilon in point.tunings_tried
    )
    return BoundCheck("epsilon_greedy, at the floor's own gap, is above the floor for every ε tried", True, trials)


def _check_exp4(bench: Bench, curve: Curve) -> BoundCheck:
    trials = tuple(
        _trial(bench, point, None, gap, bounds.exp4_bound(point.horizon, CLASSES, len(experts())))
        for point in curve.points
        for gap in point.instances_tried
    )
    return BoundCheck("exp4, with its theorem's η, is below its bound for every gap tried", False, trials)


def _bounds(horizons: Sequence[int]) -> Bounds:
    gap = bounds.floor_gap(_BAYES_ROUNDS)
    return Bounds(
        floor=tuple(bounds.floor(horizon, CONTEXTS) for horizon in horizons),
        exp4_bound=tuple(bounds.exp4_bound(horizon, CLASSES, len(experts())) for horizon in horizons),
        crossing=bounds.crossing(CLASSES, CONTEXTS, len(experts())),
        bayes=Trial(_BAYES_ROUNDS, gap, bounds.bayes_regret(_BAYES_ROUNDS, gap), 0.0, bounds.floor(_BAYES_ROUNDS)),
    )


def _notes(bench: Bench, curve: Curve) -> Iterator[str]:
    name, axis = bench.cost.contender.name, bench.cost.contender.axis
    for point in curve.points:
        for edge in point.edges:
            yield f"{name}: at T = {point.horizon:,} the search for {edge} ended on the edge of its grid."
    if bench.failures:
        values = ", ".join(f"{value:.3g}" for value in sorted(bench.failures))
        yield (
            f"{name} failed with {axis.name} = {values}, and the search went on without those. Declare an "
            f"arena.Range to rule them out. {bench.failures[min(bench.failures)]}"
        )


def _part(setup: Setup, benches: Sequence[Bench], meter: _Meter, *, users_own: bool) -> Part:
    curves: dict[str, Curve] = {}
    checks: dict[str, BoundCheck] = {}
    notes: list[str] = []
    for bench in benches:
        name = bench.cost.contender.name
        curves[name] = bench.curve(meter.begin)
        notes += _notes(bench, curves[name])
        if setup.kind == "zero_one" and bench is benches[1]:
            checks["exp4_bound"] = _check_exp4(bench, curves[name])
        elif setup.kind == "zero_one" and not users_own:
            checks["floor"] = _check_floor(bench, curves[name])
    horizons = benches[0].plan.horizons
    proved = _bounds(horizons) if setup.kind == "zero_one" else None
    return Part(setup.kind, setup.adversary, horizons, curves, proved, checks, tuple(notes))


def _contenders(setup: Setup, learner: Learner | str | None, tune: str | None) -> tuple[Contender, Contender]:
    tested = contender(*setup.explorer) if learner is None else contender(learner, tune)
    reference = contender(*setup.reference)
    if tested.name == reference.name:
        tested = dataclasses.replace(tested, name=f"{tested.name} (yours)")
    return tested, reference


def separation(
    learner: Learner | str | None = None,
    tune: str | None = None,
    *,
    parts: Sequence[str] = tuple(SETUPS),
    quick: bool = False,
    horizons: Sequence[int] | None = None,
    budget: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    announce: Callable[[float, tuple[int, ...]], object] | None = None,
    progress: Callable[[float, str], object] | None = None,
) -> Separation:
    """Measure how regret grows for the best tuning against the worst instance, at each horizon.

    Each part sets an ε-explorer beside a √T learner. A `learner` of your own takes the explorer's place, with
    its parameter `tune` searched. A `budget` in seconds shrinks the horizons until the estimated time fits.
    `announce` is told that estimate and the horizons before play, and `progress` the share done and the curve
    at work. The numbers do not depend on `workers`, which defaults to all cores, or on a Dask `scheduler`.
    """
    if tune is not None and learner is None:
        raise ArenaError("--tune names a parameter of your own learner. Give --learner too.")
    parts = [parts] if isinstance(parts, str) else list(parts) or list(SETUPS)
    for kind in parts:
        if kind not in SETUPS:
            raise unknown("part", kind, SETUPS)
    seed = check_whole("seed", seed, 0)
    plan = QUICK if quick else FULL
    plan = plan if horizons is None else plan.over(horizons)
    if budget is not None:
        check_number("budget", budget, POSITIVE)

    setups = [setup for kind, setup in SETUPS.items() if kind in parts]
    with open_pool(workers, scheduler) as pool:
        costs = [time_games(setup, each) for setup in setups for each in _contenders(setup, learner, tune)]
        plan = plan if budget is None else shrink(plan, costs, pool.size, budget)
        if announce:
            announce(estimate(plan, costs, pool.size), plan.horizons)
        meter, found = _Meter(plan, costs, progress), {}
        for setup in setups:
            benches = [Bench(cost, plan, seed, pool, meter.spend) for cost in costs if cost.setup is setup]
            found[setup.kind] = _part(setup, benches, meter, users_own=learner is not None)
    return Separation(found, seed, versions())
