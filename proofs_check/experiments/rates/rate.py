"""The rate of any game: at each horizon, the best tuning of one learner against the worst gap of one adversary."""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from arena import Adversary, ArenaError, Learner, Range, Rules
from arena.base.parameters import check_whole, declared_range, parameters_of
from arena.base.rates import Fit
from arena.base.sources import versions
from arena.engine.coins import started
from arena.engine.opening import compiled_or_not, sides_that_pay
from arena.plugins.games import GivenGame, game_spec
from arena.plugins.registry import make
from arena.runner.packing import pack
from arena.runner.pool import open_pool
from proofs_check.claims.axes import Axis
from proofs_check.defending.challenging import Measured, beaten_by
from proofs_check.experiments.rates.curves import CurveRunner, Meter, notes_on
from proofs_check.experiments.rates.plan import Design, Entered, time_games
from proofs_check.experiments.rates.playing import Games
from proofs_check.experiments.rates.results import FORMAT_VERSION, Curve
from proofs_check.experiments.rates.setups import Setup, contender
from proofs_check.experiments.rates.store import Journal

_FULL = Design((2**10, 2**12, 2**14, 2**16), pilot=24, final=200, boost=2)
_QUICK = Design((2**8, 2**10, 2**12), pilot=16, final=100, boost=1)


@dataclass(frozen=True)
class Rate:
    """`game` is that of the longest horizon. The `exponent` is of these two players, and no theorem about the game.

    It is None if a short script does far better than the learner against the same instances.
    """

    game: Rules
    learner: str
    adversary: str
    curve: Curve
    notes: tuple[str, ...]
    seed: int
    versions: dict[str, str]

    @property
    def exponent(self) -> float | None:
        return self.curve.exponent

    def to_dict(self) -> dict[str, Any]:
        own = {name: each for name, each in vars(self).items() if name != "curve"}
        game = {"rules": self.game.kind, "game": self.game.to_dict()}
        return {"format_version": FORMAT_VERSION, **own, **game, **self.curve.to_dict()}

    def figure(self, columns: int = 2) -> Any:
        """As a matplotlib Figure, for so many `columns` of a two-column page."""
        from proofs_check.experiments.rates.figure import draw_rate

        sizes = ", ".join(f"{name} = {value}" for name, value in self.game.sizes.items() if name != "T")
        title = f"Against {self.adversary}, in {type(self.game).__name__}\n{sizes}"
        return draw_rate(title, self.learner, self.curve, columns)


def _at(game: Rules, horizon: int) -> Rules:
    return dataclasses.replace(game, horizon=horizon)  # type: ignore[type-var]


def _gap_of(adversary: str) -> Axis:
    cls = type(make(Adversary, adversary))
    if "gap" not in parameters_of(cls) or not 0 < (top := declared_range(cls, "gap").high) < float("inf"):
        raise ArenaError(
            f"The adversary needs a parameter gap with an arena.Range, to be searched. {adversary} has none."
        )
    return Axis("gap", Range(0, top, open_low=True))


def rate(
    game: GivenGame,
    learner: Learner | str | None = None,
    tune: str | None = None,
    adversary: str | None = None,
    *,
    quick: bool = False,
    horizons: Sequence[int] | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float, str], object] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Rate:
    """Measure how the regret of a game grows, for the best tuning against the worst instance at each horizon.

    The `learner`'s parameter `tune` is searched, and so is the `gap` of the `adversary`, which is a spec. By default
    they are those that the game names. The other arguments are those of `separation`.
    """
    plan, seed = _QUICK if quick else _FULL, check_whole("seed", seed, 0)
    plan = plan if horizons is None else plan.over(horizons)
    own = None if learner is None else make(Learner, learner)
    if "horizon" in (spec := game_spec(game, own)).fixed:
        raise ArenaError(
            "The rate is measured over several horizons. Give them with --horizons, not in the game's spec."
        )
    rules = spec.build(own, horizon=plan.horizons[-1])
    usual, usual_tune, usual_adversary = rules.rate_players()
    if (learner := learner or usual) is None:
        raise ArenaError(f"The {rules.kind} game names no learner of its own. Give --learner, and --tune.")
    tested, adversary = contender(learner, tune or (None if own else usual_tune)), adversary or usual_adversary
    rules.check_player(tested.learner)
    if tested.centre is None and tested.axis.name:
        ready = started(tested.learner, _at(rules, plan.horizons[0]))
        tested = dataclasses.replace(tested, centre=ready.tuning.get(tested.axis.name))
    players, kind = (tested.name, tune), rules.reported_regrets()[0]
    setup = Setup("rate", adversary, _gap_of(adversary), players, players, functools.partial(_at, rules), kind)
    store = Journal(out)

    def measure(sides: Sequence[str]) -> tuple[Curve, list[str]]:
        with open_pool(workers, scheduler) as pool:
            (cost,) = time_games(pool, [Entered(setup, tested, pack(tested, tested.name), bool(sides))])
            meter = Meter(plan, [cost], progress)
            runner = CurveRunner(Games(cost, seed, pool, store, meter.spend), plan)
            curve = runner.curve(meter.begin)
            return curve, list(notes_on(runner, curve))

    (curve, notes), in_python = compiled_or_not(measure, sides_that_pay(rules, plan.rounds(setup, tested)))
    notes = [*in_python, *notes]
    instances = [make(Adversary, adversary, **each.instance) for each in curve.points]
    played = [Measured(_at(rules, e.horizon), own, e.regret) for e, own in zip(curve.points, instances, strict=True)]
    if curve.exponent is not None and (reason := beaten_by(played, seed, workers)):
        notes.append(
            f"The regret of {tested.name} alone grows like T^{curve.exponent:.3f}. arena defend looks further."
        )
        curve = Curve(curve.points, Fit(curve.fit.local_slopes, None, None, declined=reason + "."))
    return Rate(rules, tested.name, adversary, curve, tuple(notes), seed, versions())
