"""Reading what formats 1 and 2 stored. The tables here describe the releases that wrote them, and never change."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from arena.tournament.records import Matchup, Outcome, Plan, Scoring

_OF_MATRICES = (
    "Mistakes are expected mistakes, Σ 1 − pₜ(yₜ). A regret is against the best linear classifier in hindsight, and is "
    "a certified bracket. Curves and rankings use its lower end, which a known classifier attains."
)
_OF_ACTIONS = (
    "The loss is its expectation over the learner's draw. The regret is exact, and against the best fixed action in "
    "hindsight."
)
_SCORINGS = {
    "multiclass": Scoring(True, 0.0, 1.0, _OF_MATRICES),
    "arms": Scoring(False, 0.0, 1.0, _OF_ACTIONS),
    "linear": Scoring(False, -1.0, 1.0, _OF_ACTIONS),
}
_OBLIVIOUS = {
    "bait_and_switch", "best_arm", "hidden_side", "hidden_signs", "margin", "needle", "random_moves", "random_walk",
    "replay", "stochastic", "switching", "syn_non_sep", "syn_sep", "two_coins", "two_moves",
}  # fmt: skip
OLD_BOUNDS = (
    "An earlier release stored some bounds without noting whether their theorems cover the regret. Those that need an "
    "oblivious adversary are shown only if it bears the name of a built-in one that is, or of a data set."
)


def migrated_plan(plan: dict[str, Any]) -> dict[str, Any]:
    """A plan of format 1 has no scoring. It is of one of three games, each with a fixed range of losses."""
    return plan if "scoring" in plan else plan | {"scoring": vars(_SCORINGS[plan["kind"]])}


def has_old_bounds(outcome: Outcome) -> bool:
    return bool(outcome.numbers.get("bound"))


def _was_oblivious(plan: Plan, adversary: str) -> bool:
    """A data set was replayed under its own name, and played by other adversaries as "NAME on DATA"."""
    is_data = " on " not in adversary and any(note.startswith(f"{adversary} has ") for note in plan.notes)
    return is_data or adversary.partition(":")[0] in _OBLIVIOUS


def _was_covered(plan: Plan, matchup: Matchup, kind: str) -> bool:
    if plan.kind == "convex":  # Every theorem held on each path but Adam's, the only one with a decay, which is false.
        return bool(matchup.learner_parameters.get("decay", 1) == 1)
    held_on_each_path = matchup.game.get("feedback") == "full"
    only_if_oblivious = kind == "pseudo" or plan.kind == "switching_costs" or bool(matchup.game.get("delay"))
    return held_on_each_path or only_if_oblivious or _was_oblivious(plan, matchup.adversary)


def covering_bounds(plan: Plan, matchup: Matchup, outcome: Outcome) -> Mapping[str, float]:
    """A game's bounds, by the kind of regret. Of those stored before format 3, the ones that cover their regret."""
    old = {kind: bound for kind, bound in outcome.numbers.get("bound", {}).items() if _was_covered(plan, matchup, kind)}
    return {**old, **outcome.numbers.get("covering_bound", {})}
