"""The three regimes of feedback graphs: one learner and one family of losses, under three graphs."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from adversaries import TwoCoins
from arena.base.parameters import check_whole
from arena.base.sources import versions
from arena.runner.packing import pack
from arena.runner.pool import open_pool
from proofs_check.experiments.rates import bounds
from proofs_check.experiments.rates.curves import CurveRunner, Meter, notes_on
from proofs_check.experiments.rates.plan import QUICK, Design, Entered, time_games
from proofs_check.experiments.rates.playing import Games
from proofs_check.experiments.rates.results import FORMAT_VERSION, BesideBound, BoundCheck, Curve
from proofs_check.experiments.rates.setups import REGIMES, contender
from proofs_check.experiments.rates.store import Journal
from proofs_check.experiments.rates.trials import trials_at

_FULL = Design((2**10, 2**12, 2**14, 2**16), pilot=24, final=200, boost=4)


@dataclass(frozen=True)
class Regimes:
    """A curve for each kind of graph, and the check that the weakly observable one is above its proved floor."""

    curves: dict[str, Curve]
    floor: BoundCheck
    notes: tuple[str, ...]
    seed: int
    versions: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        curves = {name: curve.to_dict() for name, curve in self.curves.items()}
        return {"format_version": FORMAT_VERSION, **vars(self), "curves": curves, "floor": self.floor.to_dict()}

    def figure(self, columns: int = 2) -> Any:
        """As a matplotlib Figure, for so many `columns` of a two-column page."""
        from proofs_check.experiments.rates.figure import draw_regimes

        return draw_regimes(self.curves, columns)


def regimes(
    *,
    quick: bool = False,
    horizons: Sequence[int] | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float, str], object] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Regimes:
    """Measure Exp3.G against `two_coins` on a strongly observable, a weakly observable and an unobservable graph.

    As in `separation`, each horizon has the best tuning against the worst gap, and games are stored in `out`.
    """
    plan, seed = QUICK if quick else _FULL, check_whole("seed", seed, 0)
    plan = plan if horizons is None else plan.over(horizons)
    store = Journal(out)
    with open_pool(workers, scheduler) as pool:
        named = [(setup, dataclasses.replace(contender(*setup.explorer), name=setup.kind)) for setup in REGIMES]
        costs = time_games(pool, [Entered(setup, each, pack(each, each.name)) for setup, each in named])
        meter = Meter(plan, costs, progress)
        runners = {cost.setup.kind: CurveRunner(Games(cost, seed, pool, store, meter.spend), plan) for cost in costs}
        curves = {kind: runner.curve(meter.begin) for kind, runner in runners.items()}
        trials: list[BesideBound] = []
        for point in curves["weakly observable"].points:
            horizon, pairs = point.horizon, {gamma: (gamma, TwoCoins()) for gamma in point.tunings_tried}
            trials += trials_at(runners["weakly observable"], horizon, pairs, bounds.revealing_floor(horizon))
    floor = BoundCheck(
        "with a revealing action, at the floor's own gap, every γ tried is above 0.36·T^(2/3)", True, (*trials,)
    )
    notes = tuple(note for kind, curve in curves.items() for note in notes_on(runners[kind], curve))
    return Regimes(curves, floor, notes, seed, versions())
