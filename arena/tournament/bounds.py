"""The theorems' bounds that stand beside a game's regrets.

A tournament averages, over the seeds, the learner's expected loss minus that of each game's best comparator. A bound
is given only if its theorem says that its own mean over the seeds is above the expectation of that number.
"""

import math
from collections.abc import Mapping
from typing import Any

from arena.core.rules import Rules
from arena.core.theorem import Theorem
from arena.engine.comparison import comparison_for
from arena.engine.result import Reported, Result
from arena.plugins.registry import find, registered_names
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


def _keeps_its_rules(game: Rules) -> bool:
    """A user's game may have a built-in's `kind`, and yet decide its losses and feedback in a way of its own."""
    return game.kind not in registered_names(Rules) or type(game).referee is find(Rules, game.kind).referee


def _covers(theorem: Theorem, result: Result, kind: str, regret: Reported) -> bool:
    learner, game, is_blind = result.learner, result.game, result.adversary.sight == "none"
    admitted = {"adaptive": True, "oblivious": is_blind, "iid": result.instance}
    return bool(
        not theorem.refuted
        and theorem.holds != "high_probability"  # which bounds a quantile of the realised regret, and no mean
        and (theorem.regret, theorem.feedback) == (kind, game.feedback)
        and theorem.is_about(learner)
        and admitted.get(theorem.adversary)
        and (regret.loss is None or theorem.loss_of(learner, game) == regret.loss)
        and (
            kind == "pseudo"  # whose comparator is settled before play
            or theorem.covers_hindsight(is_blind and not comparison_for(game, theorem, learner).follows_learner)
        )
    )


def _bound(result: Result, kind: str, regret: Reported) -> float | None:
    """The least bound of the theorems that cover this regret."""
    learner, game = result.learner, result.game
    theorems = covering(theorems_of(type(learner)), learner, game.kind, game.feedback_delay > 0)
    bounds = (
        _bound_of(theorem, result, regret)
        for theorem in theorems
        if _keeps_its_rules(game) and _covers(theorem, result, kind, regret)
    )
    return min(filter(math.isfinite, bounds), default=None)


def bounds_beside(result: Result, regrets: Mapping[str, Reported]) -> dict[str, Any]:
    """The entries of an outcome's `numbers` that hold the bounds."""
    bounds = {kind: _bound(result, kind, each) for kind, each in regrets.items()}
    return {"covering_bound": {kind: bound for kind, bound in bounds.items() if bound is not None}}
