"""From all that was found to one verdict, and its reason. This plays no game."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from proofs_check.evidence.findings import Finding, Growth
from proofs_check.evidence.growth import Rise
from proofs_check.evidence.steps import Proof

_FURTHEST = 16  # times the longest horizon that was played, is the most that is proposed


class Verdict(NamedTuple):
    verdict: str
    reason: str
    to_try: Mapping[str, Any] = {}
    reach: int | None = None


class Evidence(NamedTuple):
    """`obstacles` say what kept an attack from being judged. `is_cut` says that the `budget` ended the search."""

    games: Sequence[Finding]
    proofs: Sequence[Proof] = ()
    growth: Mapping[str, Growth] = {}
    rises: Sequence[Rise] = ()
    obstacles: Sequence[str] = ()
    is_cut: bool = False
    budget: float = math.inf
    effort: float = 1.0
    proved: str | None = None
    """What a proof of the whole claim covers, if there is one."""
    is_lower: bool = False
    """Whether the bound is a lower one."""


def _reach(games: Sequence[Finding]) -> int | None:
    """The longest horizon up to which every usual game is settled."""
    usual = [each for each in games if not each.is_scout]
    unsettled = min((each.game.horizon for each in usual if each.verdict == "inconclusive"), default=math.inf)
    return max((e.game.horizon for e in games if e.verdict == "holds" and e.game.horizon < unsettled), default=None)


def _compared(found: Finding) -> str:
    """With as many decimals as it takes to tell the two apart."""
    pairs = ((f"{found.measured:,.{digits}f}", f"{found.bound:,.{digits}f}") for digits in range(1, 10))
    measured, bound = next((each for each in pairs if each[0] != each[1]), (f"{found.bound:,.1f}",) * 2)
    if found.has_sides:
        return f"At {found.setting}, it would need {measured} ≤ {bound}."
    return f"At {found.setting}, the regret is {measured} and the bound {bound}."


def _violated(evidence: Evidence) -> str | None:
    for found in evidence.games:
        if found.verdict == "violated":
            steps = [each.first_failure for each in evidence.proofs if each.theorem == found.theorem and not each.unmet]
            return _compared(found) + "".join(f" The proof fails at the lemma {each.name}." for each in steps if each)
    for proof in evidence.proofs:
        if proof.first_failure and not proof.unmet:
            return (
                f"The proof of {proof.theorem} fails for this learner, at the lemma {proof.first_failure.name}. "
                "The bound itself was not seen to fail."
            )
    return None


def _rising(rise: Rise, budget: float, is_lower: bool) -> Verdict:
    """It proposes the horizon at which the ratio should pass 1; or if that is far, one that shows if it levels off."""
    found, (exponent, crossing) = rise.found, rise.heading
    past = 2 ** math.ceil(math.log2(4 * crossing))
    horizon = min(_FURTHEST * found.game.horizon, max(4 * found.game.horizon, past))
    what = "ratio of regret to bound" if found.least_constant is None else "least C"
    what = "ratio of the bound to the least regret" if is_lower else what
    values = ", ".join(f"{each.ratio:.2f}" for each in rise.points)
    reason = f"The {what} is still rising at {found.setting}: it went {values}, like T^{exponent:.2f}."
    if found.least_constant is None and horizon > crossing:
        reason += f" At that rate it passes 1 near T = {crossing:.2g}. Try T = {horizon:,}."
    else:
        reason += f" T = {horizon:,} would show whether it levels off."
    sizes = {name: value for name, value in found.game.to_dict().items() if name in ("arms", "classes", "dim")}
    return Verdict("inconclusive", reason, sizes | {"horizons": [horizon], "budget": max(budget, horizon // 2000)})


def _ease(found: Finding) -> float:
    """A bet against a lower bound takes about T/(bound − regret) games."""
    return ((found.bound or 0) - (found.measured or 0)) / found.game.horizon**2


def _doubt(evidence: Evidence) -> Verdict | None:
    more = {"effort": 4 * evidence.effort, "budget": 4 * evidence.budget}
    if growing := [name for name, each in evidence.growth.items() if each.grows]:
        falls = "T" in evidence.growth and evidence.growth["T"].interval[1] < 0
        doubt = "but falls with T. These games cannot tell if slack in T pays for that, as ln T can for ln K."
        ending = doubt if falls else "so probably no constant will do. Give C a value, to have that refuted."
        return Verdict("inconclusive", f"The least C grows with {' and '.join(growing)}, {ending}")
    if evidence.obstacles:
        return Verdict("inconclusive", evidence.obstacles[0])
    doubtful, side = (
        [each for each in evidence.games if each.doubt == "excess"],
        "over" if evidence.is_lower else "under",
    )
    if found := max(doubtful, key=_ease if evidence.is_lower else lambda each: each.ratio or 0, default=None):
        reason = f"{_compared(found)} Its {found.seeds:,} games are too few to tell the two apart. Raise --effort."
        return Verdict("inconclusive", reason, more | {"horizons": [found.game.horizon]})
    if evidence.rises:
        return _rising(evidence.rises[0], evidence.budget, evidence.is_lower)
    if evidence.is_cut:
        reason = "The time ran out before the search had ended." if evidence.games else "No game ended in time."
        return Verdict("inconclusive", f"{reason} Raise --budget.", {"budget": 4 * evidence.budget})
    if not _reach(evidence.games) and any(each.verdict == "inconclusive" for each in evidence.games):
        reason = f"Too few games could be played to show that the regret is {side} the bound. Raise --effort."
        return Verdict("inconclusive", reason, more)
    return None


def _holds(evidence: Evidence, reach: int) -> Verdict:
    games = [each for each in evidence.games if each.verdict == "holds" and each.game.horizon <= reach]
    played = f"{len(games)} game{'s' * (len(games) > 1)}, up to T = {reach:,}"
    rival, side = ("defence", "over") if evidence.is_lower else ("attack", "under")
    reason = f"No {rival} broke the bound. The regret is {side} it in {played}."
    if constants := [each.least_constant for each in games if each.least_constant is not None]:
        if any(constants) and len({each.game.horizon for each in games}) < 3:
            reason = "It takes three horizons to tell whether the least C grows."
            return Verdict("inconclusive", reason, {"horizons": [reach // 4, reach, 4 * reach]})
        reason = f"In {played}, the least C is at most {max(constants):.3g}, and was not seen to grow."
    if longer := [each.game.horizon for each in evidence.games if each.doubt and not each.is_scout]:
        reason += f" From T = {min(longer):,} on, some games are too noisy to say."
    return Verdict("holds", reason, reach=reach)


def verdict_of(evidence: Evidence) -> Verdict:
    games = evidence.games
    if reason := _violated(evidence):
        return Verdict("violated", reason)
    if evidence.proved:
        return Verdict("holds", f"The bound is proved, for {evidence.proved}.", reach=_reach(games))
    if doubt := _doubt(evidence):
        return doubt
    if reach := _reach(games):
        return _holds(evidence, reach)
    if any(each.verdict == "vacuous" for each in games):
        return Verdict("vacuous", "In every game played, the bound is no better than the greatest loss in every round.")
    return Verdict("inconclusive", f"Every game is outside the assumptions: {games[0].reason}")
