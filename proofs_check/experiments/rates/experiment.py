"""The separation, from end to end."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from adversaries import HiddenGap
from arena import ArenaError, Learner
from arena.base.errors import unknown
from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.base.sources import versions
from arena.engine.opening import compiled_or_not, sides_that_pay
from arena.plugins.registry import make
from arena.runner.packing import pack
from arena.runner.pool import open_pool
from proofs_check.experiments.rates import bounds
from proofs_check.experiments.rates.curves import CurveRunner, Meter, notes_on
from proofs_check.experiments.rates.plan import FULL, QUICK, Entered, estimate, time_games, within_budget
from proofs_check.experiments.rates.playing import Games
from proofs_check.experiments.rates.results import FORMAT_VERSION, BesideBound, BoundCheck, Bounds, Curve, Part
from proofs_check.experiments.rates.setups import CLASSES, CONTEXTS, SETUPS, Setup, Tunable, contender, experts
from proofs_check.experiments.rates.store import Journal
from proofs_check.experiments.rates.trials import trials_at

_BAYES_ROUNDS = 1000


@dataclass(frozen=True)
class Separation:
    """`parts` holds those of "zero_one", "surrogate" and "linear" that were run."""

    parts: dict[str, Part]
    seed: int
    versions: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        parts = {kind: part.to_dict() for kind, part in self.parts.items()}
        return {"format_version": FORMAT_VERSION, "seed": self.seed, "versions": self.versions, **parts}

    def figure(self, columns: int = 2) -> Any:
        """The log-log figure, as a matplotlib Figure, for so many `columns` of a two-column page."""
        from proofs_check.experiments.rates.figure import draw

        return draw(list(self.parts.values()), columns)


def _check_floor(runner: CurveRunner, curve: Curve) -> BoundCheck:
    trials: list[BesideBound] = []
    for point in curve.points:
        adversary = HiddenGap(gap=bounds.floor_gap(point.horizon, CONTEXTS))
        pairs = {epsilon: (epsilon, adversary) for epsilon in point.tunings_tried}
        trials += trials_at(runner, point.horizon, pairs, bounds.floor(point.horizon, CONTEXTS))
    return BoundCheck("epsilon_greedy, at the floor's own gap, is above the floor for every ε tried", True, (*trials,))


def _check_exp4(runner: CurveRunner, curve: Curve) -> BoundCheck:
    trials: list[BesideBound] = []
    for point in curve.points:
        pairs = {gap: (None, HiddenGap(gap=gap)) for gap in point.instances_tried}
        trials += trials_at(runner, point.horizon, pairs, bounds.exp4_bound(point.horizon, CLASSES, len(experts())))
    return BoundCheck("exp4, with its theorem's η, is below its bound for every gap tried", False, (*trials,))


def _bounds(horizons: Sequence[int]) -> Bounds:
    gap = bounds.floor_gap(_BAYES_ROUNDS)
    return Bounds(
        floor=tuple(bounds.floor(horizon, CONTEXTS) for horizon in horizons),
        exp4_bound=tuple(bounds.exp4_bound(horizon, CLASSES, len(experts())) for horizon in horizons),
        crossing=bounds.crossing(CLASSES, CONTEXTS, len(experts())),
        bayes=BesideBound(
            _BAYES_ROUNDS, gap, bounds.bayes_regret(_BAYES_ROUNDS, gap), 0.0, bounds.floor(_BAYES_ROUNDS)
        ),
    )


def _part(setup: Setup, runners: Sequence[CurveRunner], meter: Meter, *, users_own: bool) -> Part:
    curves: dict[str, Curve] = {}
    checks: dict[str, BoundCheck] = {}
    notes: list[str] = []
    for runner in runners:
        name = runner.games.cost.contender.name
        curves[name] = runner.curve(meter.begin)
        notes += notes_on(runner, curves[name])
        if setup.kind == "zero_one" and runner is runners[1]:
            checks["exp4_bound"] = _check_exp4(runner, curves[name])
        elif setup.kind == "zero_one" and not users_own:
            checks["floor"] = _check_floor(runner, curves[name])
    horizons = runners[0].plan.horizons
    proved = _bounds(horizons) if setup.kind == "zero_one" else None
    return Part(setup.kind, setup.adversary, horizons, curves, proved, checks, tuple(notes))


def _contenders(setup: Setup, learner: Learner | str | None, tune: str | None) -> tuple[Tunable, ...]:
    """The learner under test, the reference, and beside a user's learner the explorer."""
    explorer, reference = contender(*setup.explorer), contender(*setup.reference)
    if learner is None:
        return explorer, reference
    if (tested := contender(learner, tune)).name == reference.name:
        tested = dataclasses.replace(tested, name=f"{tested.name} (yours)")
    return (tested, reference) if tested.name == explorer.name else (tested, reference, explorer)


def separation(
    learner: Learner | str | None = None,
    tune: str | None = None,
    *,
    parts: Sequence[str] = (),
    quick: bool = False,
    horizons: Sequence[int] | None = None,
    budget: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    announce: Callable[[float, tuple[int, ...]], object] | None = None,
    progress: Callable[[float, str], object] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Separation:
    """Measure how regret grows for the best tuning against the worst instance, at each horizon.

    Each part sets an ε-explorer beside a √T learner: "zero_one", "surrogate", and if asked for, "linear". A
    `learner` of your own is set beside both, with its parameter `tune` searched. A `budget` in seconds
    shrinks the horizons until the estimated time fits. `announce` is told that estimate and the horizons before
    play, and `progress` the share done and the curve at work. The numbers do not depend on `workers`, which
    defaults to all cores, or on a Dask `scheduler`. Games are stored in the folder `out`, if one is given, and
    the same call then goes on from them after an interruption.

    A learner in plain Python is compiled if the run is long enough for that to pay. If it does not compile or does not
    agree, the search begins again in Python, `announce` is told anew, and the parts' notes say why.
    """
    if tune is not None and learner is None:
        raise ArenaError("--tune names a parameter of your own learner. Give --learner too.")
    parts = [parts] if isinstance(parts, str) else list(parts)
    own = Learner if learner is None else make(Learner, learner)
    parts = parts or [name for name, setup in SETUPS.items() if setup.game(1).kind == own.plays] or list(SETUPS)[:2]
    for kind in parts:
        if kind not in SETUPS:
            raise unknown("part", kind, SETUPS)
    seed = check_whole("seed", seed, 0)
    plan = QUICK if quick else FULL
    plan = plan if horizons is None else plan.over(horizons)
    if budget is not None:
        check_number("budget", budget, POSITIVE)

    setups = [setup for kind, setup in SETUPS.items() if kind in parts]
    store = Journal(out)
    entrants = {setup: _contenders(setup, learner, tune) for setup in setups}
    parcels = {setup: [pack(each, each.name) for each in pair] for setup, pair in entrants.items()}
    rounds = 0 if learner is None else sum(plan.rounds(setup, entrants[setup][0]) for setup in setups)
    paying = [setup for setup in setups if sides_that_pay(setup.game(1), rounds)]

    def search(sides: Sequence[str]) -> dict[str, Part]:
        with open_pool(workers, scheduler) as pool:
            entered = [
                Entered(setup, each, parcel, bool(sides) and setup in paying and each is pair[0])
                for setup, pair in entrants.items()
                for each, parcel in zip(pair, parcels[setup], strict=True)
            ]
            costs = time_games(pool, entered)
            fitted = plan if budget is None else within_budget(plan, costs, pool.size, budget, store)
            if announce:
                announce(estimate(fitted, costs, pool.size), fitted.horizons)
            meter, found = Meter(fitted, costs, progress), {}
            for setup in setups:
                games = [Games(cost, seed, pool, store, meter.spend) for cost in costs if cost.setup is setup]
                runners = [CurveRunner(each, fitted) for each in games]
                found[setup.kind] = _part(setup, runners, meter, users_own=learner is not None)
            return found

    found, in_python = compiled_or_not(search, ("learner",) if paying else ())
    for setup in paying:
        found[setup.kind] = dataclasses.replace(found[setup.kind], notes=(*in_python, *found[setup.kind].notes))
    return Separation(found, seed, versions())
