"""The theorems' bounds that stand beside a game's regrets."""

import math
from collections.abc import Mapping
from typing import Any

from arena.core.theorem import Theorem
from arena.engine.comparison import comparison_for
from arena.engine.result import Reported, Result
from arena.plugins.theorems import covering, theorems_of


def _bound_of(theorem: Theorem, result: Result, regret: Reported) -> float:
    """At the loss of the best comparator found. It is NaN if the theorem says nothing of this game."""
    learner, game, least = result.learner, result.game, regret.charged - regret.bracket.lower
    values, behind = result.instance | theorem.values(learner, game), 0.0
    if not regret.has_theorems:  # one about a finite class also covers this, beyond what that class is behind
        if "N" not in theorem.names():
            return math.nan
        comparison = comparison_for(game, theorem, learner)
        values, behind = values | comparison.values, comparison.loss(comparison.best([result]), result) - least
    values |= {"L": max(0.0, least + behind)} | result.quantities(regret.bracket.comparator)
    is_known = theorem.names() <= values.keys()
    return theorem.value(values) + behind if is_known and not theorem.unmet(values) else math.nan


def _bound(result: Result, kind: str, regret: Reported) -> float | None:
    """The least bound of the theorems that cover this game."""
    learner, game = result.learner, result.game
    admitted = {"adaptive": True, "oblivious": result.adversary.sight == "none", "iid": result.instance}
    bounds = (
        _bound_of(theorem, result, regret)
        for theorem in covering(theorems_of(type(learner)), learner, game.kind, game.feedback_delay > 0)
        if (theorem.regret, theorem.feedback) == (kind, game.feedback) and theorem.is_about(learner)
        if theorem.holds != "high_probability" and admitted.get(theorem.adversary)
        if regret.loss is None or theorem.loss_of(learner, game) == regret.loss
    )
    return min(filter(math.isfinite, bounds), default=None)


def bounds_beside(result: Result, regrets: Mapping[str, Reported]) -> dict[str, Any]:
    """The entries of an outcome's `numbers` that hold the bounds."""
    bounds = {kind: _bound(result, kind, each) for kind, each in regrets.items()}
    return {"bound": {kind: bound for kind, bound in bounds.items() if bound is not None}}
