"""The worst case of a convex learner at one horizon: an exact upper bound, and a sequence that comes near it."""

from __future__ import annotations

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from arena import ConvexGame
from arena.base.arrays import Floats
from proofs_check.proving.prover import Proved, by_worst_case
from proofs_check.proving.terms import Numbers
from proofs_check.proving.tracing.scope import Extent, Horizons


class WorstSequence(NamedTuple):
    """The `outcomes` are moves of the `game`, whose dimension is as great as they need, unless the user has
    fixed it.
    """

    proved: Proved
    upper: float
    game: ConvexGame
    outcomes: Floats


def worst_case(scope: Extent, horizon: int) -> WorstSequence:
    """In the claim's usual game, at the learner's own tuning."""
    usual: Any = scope.games[0]
    fixed = {name: each for name, each in usual.fields_from(usual.to_dict()).items() if name not in ("dim", "horizon")}
    spec = dataclasses.replace(scope.spec, fixed={**fixed, **scope.spec.fixed})
    unnamed = dataclasses.replace(scope.theorem, bound="T", where={}, assumes=(), tunings={})
    proved = by_worst_case(
        dataclasses.replace(scope, spec=spec, games=[usual], theorem=unnamed), Horizons((), horizon, horizon), False
    )
    setting, found = proved.traced.setting, proved.found
    outcomes = (
        found.points - found.gradients / Numbers({})(setting.curvature)
        if usual.family == "quadratic"
        else found.gradients
    )
    game: Any = spec.build(scope.learner, horizon=horizon, dim=max(2, outcomes.shape[1]))
    outcomes = np.pad(outcomes, ((0, 0), (0, game.dim)))[:, : game.dim]
    assert proved.upper is not None
    return WorstSequence(
        proved, math.nextafter(proved.upper, math.inf), game, np.array(list(map(game.outcomes.project, outcomes)))
    )
