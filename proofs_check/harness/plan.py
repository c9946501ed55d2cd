"""How much to play, and how long that will take."""

from __future__ import annotations

import dataclasses
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from arena import ArenaError
from arena.extend import check_whole
from proofs_check.harness.setups import CONTEXTS, UNTUNED, Contender, Setup

SHORTEST = 8 * CONTEXTS  # the floor holds from here


@dataclass(frozen=True)
class Plan:
    """The seeds are those of the longest horizon. Shorter ones, being cheap, get up to `boost` times as many."""

    horizons: tuple[int, ...]
    pilot: int
    final: int
    boost: int

    def seeds(self, horizon: int) -> tuple[int, int]:
        factor = min(self.boost, math.sqrt(self.horizons[-1] / horizon))
        return round(self.pilot * factor), round(self.final * factor)

    def over(self, horizons: Sequence[int]) -> Plan:
        chosen = tuple(sorted({check_whole("A horizon", horizon, SHORTEST) for horizon in horizons}))
        if len(chosen) < 3:
            raise ArenaError("Give at least three different horizons, so that a bend in the curve can show.")
        return dataclasses.replace(self, horizons=chosen)


FULL = Plan(tuple(2**power for power in range(10, 19, 2)), pilot=24, final=200, boost=4)
QUICK = Plan((2**9, 2**12, 2**15), pilot=24, final=200, boost=1)


@dataclass(frozen=True)
class Cost:
    """The seconds that one curve's games take."""

    setup: Setup
    contender: Contender
    per_game: float
    per_round: float

    def of_game(self, horizon: int) -> float:
        return self.per_game + self.per_round * horizon

    def of_point(self, plan: Plan, horizon: int) -> float:
        """A search typically adds three values to each axis, and plays as many games as six full rows."""
        pilot, final = plan.seeds(horizon)
        rows = 1 if self.contender.axis == UNTUNED else 6
        return (rows * (3 + len(self.setup.instances(horizon))) * pilot + final) * self.of_game(horizon)


def time_games(setup: Setup, contender: Contender) -> Cost:
    """The first game also compiles the pair, for the workers to find in the cache."""

    def seconds(horizon: int) -> float:
        game, began = setup.game(horizon), time.perf_counter()
        setup.regrets(learner, adversary, game, [0])
        return time.perf_counter() - began

    learner = contender.tuned(contender.centre) if contender.centre else contender.learner
    adversary, _ = setup.instance(learner, setup.axis.limits.high / 4, setup.game(SHORTEST))
    per_game, horizon = min(seconds(SHORTEST) for _ in range(5)), 256
    while (taken := seconds(horizon)) < 0.02 and horizon < 2**20:
        horizon *= 4
    return Cost(setup, contender, per_game, max(0.0, min(taken, seconds(horizon)) - per_game) / horizon)


def estimate(plan: Plan, costs: Sequence[Cost], workers: int) -> float:
    """Seconds, with 3 for starting the workers."""
    return 3 + sum(cost.of_point(plan, horizon) for cost in costs for horizon in plan.horizons) / workers


def shrink(plan: Plan, costs: Sequence[Cost], workers: int, budget: float) -> Plan:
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
