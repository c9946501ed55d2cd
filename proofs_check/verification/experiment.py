"""`verify`, from end to end."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from arena import Adversary, ArenaError, Learner, Theorem
from arena.base.parameters import POSITIVE, check_number, check_whole, parameters_of
from arena.games.multiclass.experts import as_experts
from arena.plugins.registry import make
from arena.runner.jobs import Failure, Job
from arena.runner.packing import pack
from arena.runner.pool import Pool, open_pool
from proofs_check.claims import theorems_for
from proofs_check.stepwise.checking import check_proof
from proofs_check.stepwise.printing import describe_game
from proofs_check.stepwise.results import Proof
from proofs_check.verification import battery, witness
from proofs_check.verification.growth import growth_of
from proofs_check.verification.reading import claim, in_words
from proofs_check.verification.results import FALSE_ALARM, Finding, Growth, Verification
from proofs_check.verification.trial import CONFIRMING, Terms, has_free_constant, try_game

_CAUTION = 10  # the tests' levels add up to this much less than FALSE_ALARM, since a mean is not quite normal


def _run(pool: Pool, jobs: Sequence[Job], progress: Callable[[float, str], object] | None) -> list[Any]:
    """The jobs' values, in order, up to the first game in which a bound is violated."""
    values: dict[int, Any] = {}
    done = 0
    for finished in pool.run(jobs):
        values.update(finished)
        while done in values:
            value, done = values[done], done + 1
            if isinstance(value, Failure) and not value.timed_out:
                raise ArenaError(value.message)
            if isinstance(value, Finding) and value.verdict == "violated":
                return [values[place] for place in range(done)]
        if progress:
            progress(len(values) / len(jobs), "Searching for the tightest games")
    return [values[place] for place in range(done)]


def _verdict(games: Sequence[Finding], proofs: Sequence[Proof], growth: Mapping[str, Growth]) -> tuple[str, str]:
    by_verdict = {each.verdict: each for each in games}
    failed = next((proof for proof in proofs if proof.first_failure and not proof.unmet), None)
    if found := by_verdict.get("violated"):
        return "violated", (
            f"Against {found.adversary}, at {describe_game(found.game)}, the regret is {found.measured:,.1f} and the "
            f"bound {found.bound:,.1f}."
        )
    if failed and failed.first_failure:
        return "violated", (
            f"The proof of {failed.theorem} fails for this learner, at the lemma {failed.first_failure.name}. "
            "The bound itself was not seen to fail."
        )
    if growing := [name for name, each in growth.items() if each.grows]:
        return "inconclusive", f"The least C grows with {' and '.join(growing)}, so probably no constant will do."
    if found := by_verdict.get("inconclusive"):
        return "inconclusive", f"At {describe_game(found.game)}, the regret cannot be told from the bound."
    if "holds" in by_verdict:
        count = sum(each.verdict == "holds" for each in games)
        if any(each.least_constant is not None for each in games):
            if "T" not in growth and any(each.least_constant for each in games):
                return "inconclusive", "Too few horizons were played to tell whether the least C grows."
            return (
                "holds",
                f"In {count} games, the least C was not seen to grow with {', '.join(growth) or 'anything'}.",
            )
        return "holds", f"The regret is under the bound in all {count} games in which that says something."
    if "vacuous" in by_verdict:
        return "vacuous", "In every game played, the bound is no better than being wrong in every round."
    if games:
        return "inconclusive", f"Every game is outside the assumptions: {games[0].reason}"
    return "inconclusive", "No game ended in time. Raise --budget."


def _notes(games: Sequence[Finding], own: Sequence[battery.Family], unplayed: int) -> Iterator[str]:
    if unplayed:
        yield f"{unplayed} of the longest games did not fit into the time. Raise --budget to play them."
    for family in own:
        if not any(family.name in each.played for each in games):
            reasons = [each.unfit[family.name] for each in games if family.name in each.unfit]
            yield f"{family.name} was not played" + (f": {reasons[0]}" if reasons else ".")


def _shape_of(learner: Learner, given: Mapping[str, Any]) -> dict[str, Any]:
    """A learner's own experts fix K and n."""
    experts = getattr(learner, "experts", None)
    matrices = None if experts is None else as_experts(experts).matrices
    shape = {} if matrices is None else {"classes": matrices.shape[1], "dim": matrices.shape[2]}
    return shape | {name: value for name, value in given.items() if value is not None}


def verify(
    learner: Learner | str,
    theorem: Theorem | str | None = None,
    *,
    regret: str | None = None,
    bound: str | None = None,
    loss: str | None = None,
    holds: str | None = None,
    oblivious: bool = False,
    feedback: str | None = None,
    adversaries: Sequence[Adversary | str] = (),
    horizons: Sequence[int] | None = None,
    classes: int | None = None,
    dim: int | None = None,
    radius: float | None = None,
    arms: int | None = None,
    actions: str | None = None,
    budget: float = 40.0,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
) -> Verification:
    """Look for a game in which a regret bound fails, and for a step of its proof that does. This proves nothing.

    The bound is the learner's own theorems, the `theorem` given, or the claim that `regret` is at most the formula
    `bound`. A claim is read as holding in expectation, against adaptive adversaries too, unless `holds` or `oblivious`
    say otherwise. `adversaries` join the built-in ones. `horizons` and the sizes after it replace the values
    that it would vary. Games that do not fit into `budget` seconds are left out, the longest first; compiling is not
    counted.
    """
    began, own = time.time(), make(Learner, learner)
    budget, seed = check_number("budget", budget, POSITIVE), check_whole("seed", seed, 0)
    stated = regret, bound, loss, holds, oblivious, feedback
    if theorem is not None and any(stated):
        raise ArenaError("Give either --theorem, or a claim with --regret and --bound.")
    theorems = theorems_for(own, claim(own, *stated) if any(stated) else theorem)
    finite = "experts" in parameters_of(type(own))
    for each in theorems:
        if "N" in each.names() and not (
            finite or each.regret in ("zero_one", "external") or "N" in parameters_of(type(own))
        ):
            raise ArenaError("N is the number of experts, which only a zero_one regret is measured against.")
    given = [adversaries] if isinstance(adversaries, str | Adversary) else adversaries
    families = [battery.of_user(each, witness.portable(Adversary, each)) for each in given]
    fixed = _shape_of(own, {"classes": classes, "dim": dim, "radius": radius, "arms": arms, "actions": actions})
    games = [(each, game) for each in theorems for game in battery.games_for(own, each, horizons, fixed)]
    games.sort(key=lambda pair: battery.cost_of(pair[1]))

    player, rivals = pack(own, type(own).__name__), pack(families, "An adversary")
    parcels = {each.name: pack(each, each.name) for each in theorems}
    jobs = [Job(check_proof, (player, parcels[each.name], seed), budget) for each in theorems if each.lemmas]
    level = FALSE_ALARM / _CAUTION / len(games) / len(CONFIRMING)
    for turn, (each, game) in enumerate(games):
        terms = Terms(seed, level, began + budget, 3 * turn)
        jobs.append(Job(try_game, (player, parcels[each.name], rivals, game, terms), budget + 5))
    with open_pool(workers, None) as pool:
        values = _run(pool, jobs, progress)

    found = [each for each in values if isinstance(each, Finding)]
    proofs = [each for each in values if isinstance(each, Proof)]
    growth = growth_of(found) if any(map(has_free_constant, theorems)) else {}
    verdict, reason = _verdict(found, proofs, growth)
    checked = len(jobs) - len(games)
    notes = list(_notes(found, families, len(values) - checked - len(found)))
    if len(proofs) < checked:
        notes.append("The lemmas were not checked in time. Raise --budget, or run arena lemmas.")
    named, saved = {each.name: each for each in theorems}, None
    if found and found[-1].verdict == "violated":
        saved = witness.of_game(learner, named[found[-1].theorem], theorem, found[-1])
        saved["game"] |= {"actions": actions} if isinstance(actions, str) else {}  # a file's set has no spec of its own
    elif verdict == "violated":
        name, step = next((p.theorem, p.first_failure) for p in proofs if p.first_failure and not p.unmet)
        saved = witness.of_lemma(learner, named[name], theorem, step)
    claims = {each.name: in_words(each, own, finite or "N" in each.names()) for each in theorems}
    return Verification(verdict, reason, claims, tuple(found), tuple(proofs), growth, tuple(notes), seed, saved)
