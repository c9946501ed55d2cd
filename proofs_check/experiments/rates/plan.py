"""How much to play, and how long that will take."""

from __future__ import annotations

import dataclasses
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena import ArenaError, ArmGame
from arena.base.digests import digest, source_hash
from arena.base.parameters import check_whole
from arena.runner.jobs import Failure, Job, Parcel
from arena.runner.packing import pack
from arena.runner.pool import Pool, run_in_order
from proofs_check.experiments.rates.setups import CONTEXTS, UNTUNED, Setup, Tunable
from proofs_check.experiments.rates.store import Journal

SHORTEST = 8 * CONTEXTS  # the floor holds from here


@dataclass(frozen=True)
class Design:
    """The seeds are those of the longest horizon. Shorter ones, being cheap, get up to `boost` times as many."""

    horizons: tuple[int, ...]
    pilot: int
    final: int
    boost: int

    def seeds(self, horizon: int) -> tuple[int, int]:
        """The pilot's and the final seeds: in proportion to the horizon's pull on the slope, over √(its cost)."""
        centre = sum(map(math.log, self.horizons)) / len(self.horizons)
        pull = abs(math.log(horizon) - centre) / (math.log(self.horizons[-1]) - centre)
        factor = max(1, min(self.boost, round(pull * math.sqrt(self.horizons[-1] / horizon))))
        return self.pilot * factor, self.final * factor

    def games(self, setup: Setup, contender: Tunable, horizon: int) -> float:
        """A search typically adds three values to each axis, and plays as many games as 1.5 full rows."""
        pilot, final = self.seeds(horizon)
        rows = 0.6 if contender.axis == UNTUNED else 1.5
        return rows * (3 + len(setup.instances(horizon))) * pilot + final

    def rounds(self, setup: Setup, contender: Tunable) -> float:
        return sum(self.games(setup, contender, horizon) * horizon for horizon in self.horizons)

    def check_seeds(self, horizon: int) -> int:
        return round(self.pilot * min(self.boost, 4, math.sqrt(self.horizons[-1] / horizon)))

    def over(self, horizons: Sequence[int]) -> Design:
        chosen = tuple(sorted({check_whole("A horizon", horizon, SHORTEST) for horizon in horizons}))
        ArmGame(2, max(chosen, default=1))  # refuses one that is too long, before anything is timed
        if len(chosen) < 3:
            raise ArenaError("Give at least three different horizons, so that a bend in the curve can show.")
        return dataclasses.replace(self, horizons=chosen)


FULL = Design(tuple(2**power for power in range(10, 19, 2)), pilot=24, final=200, boost=8)
QUICK = Design((2**9, 2**12, 2**15), pilot=24, final=200, boost=1)


@dataclass(frozen=True)
class Cost:
    """One curve's players, and the seconds that their games take. A game is stored under their `identity`."""

    setup: Setup
    contender: Tunable
    per_game: float
    per_round: float
    parcel: Parcel
    identity: str
    compiled: bool = False

    def of_game(self, horizon: int) -> float:
        return self.per_game + self.per_round * horizon

    def of_point(self, plan: Design, horizon: int) -> float:
        return plan.games(self.setup, self.contender, horizon) * self.of_game(horizon)


class Entered(NamedTuple):
    """The `parcel` is the contender as it was before any play, which may change a plugin's globals."""

    setup: Setup
    contender: Tunable
    parcel: Parcel
    compiled: bool = False


def _timed(setup: Setup, contender: Tunable, compiled: bool) -> tuple[float, float] | ArenaError:
    """The seconds of a game, and of a round."""

    def seconds(horizon: int) -> float:
        game, began = setup.game(horizon), time.perf_counter()
        setup.regrets(learner, adversary, game, [0], compiled)
        return time.perf_counter() - began

    try:
        learner = contender.tuned(contender.centre) if contender.centre else contender.learner
        adversary, _ = setup.instance(learner, setup.axis.limits.high / 4, setup.game(SHORTEST))
        per_game, horizon = min(seconds(SHORTEST) for _ in range(5)), 256
        # Twice, since the first compiled game of a length is audited far more than the rest.
        while (taken := min(seconds(horizon), seconds(horizon))) < 0.02 and horizon < 2**20:
            horizon *= 4
    except ArenaError as error:
        return error
    return per_game, max(0.0, taken - per_game) / horizon


def time_games(pool: Pool, entered: Sequence[Entered]) -> list[Cost]:
    """On the workers, which so compile the pairs side by side, and leave them in the cache for one another."""
    games, costs = [pack(each.setup, "The game") for each in entered], []
    jobs = [Job(_timed, (game, each.parcel, each.compiled)) for game, each in zip(games, entered, strict=True)]
    for (setup, contender, parcel, compiled), game, timed in zip(entered, games, run_in_order(pool, jobs), strict=True):
        if not isinstance(timed, tuple):
            raise ArenaError(timed.message) if isinstance(timed, Failure) else timed
        identity = digest(source_hash(), game.identity, parcel.identity, compiled)
        costs.append(Cost(setup, contender, timed[0], timed[1], parcel, identity, compiled))
    return costs


def estimate(plan: Design, costs: Sequence[Cost], workers: int) -> float:
    """Seconds, with 3 for what is no game, such as drawing the figure."""
    return 3 + sum(cost.of_point(plan, horizon) for cost in costs for horizon in plan.horizons) / workers


def shrink(plan: Design, costs: Sequence[Cost], workers: int, budget: float) -> Design:
    """Halve the horizons until the estimate fits. Extra seeds for the short ones get what time is left."""
    boosts, plan = range(plan.boost, 0, -1), dataclasses.replace(plan, boost=1)
    while (seconds := estimate(plan, costs, workers)) > budget:
        halved = [horizon // 2 for horizon in plan.horizons]
        if halved[0] < 2**6 and len(halved) > 3:
            del halved[0]
        if halved[0] < SHORTEST:
            raise ArenaError(f"Even the shortest run would take about {math.ceil(seconds)} s. Raise the budget.")
        plan = plan.over(halved)
    boosted = (dataclasses.replace(plan, boost=boost) for boost in boosts)
    return next(each for each in boosted if estimate(each, costs, workers) <= budget)


def within_budget(plan: Design, costs: Sequence[Cost], workers: int, budget: float, store: Journal) -> Design:
    """The plan that this budget gave before, if the store has one: timing anew could choose other horizons."""
    key = digest((plan, float(budget), [cost.identity for cost in costs]))
    if not store.get(key):
        shrunk = shrink(plan, costs, workers, budget)
        store.add(key, {"horizons": shrunk.horizons, "boost": shrunk.boost})
    return dataclasses.replace(plan.over(store.get(key)["horizons"]), boost=store.get(key)["boost"])
