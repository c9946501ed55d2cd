"""A lemma over a path is a claim, and meets the search for adversaries in games of growing length."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from proofs_check.claims.claim import RIGHT
from proofs_check.claims.faults import Unfit
from proofs_check.claims.lemma import Lemma
from proofs_check.claims.replays import History, Opening
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Conditions
from proofs_check.claims.sides import ClaimSampler
from proofs_check.claims.stating import as_claim
from proofs_check.search.climb import Climb
from proofs_check.search.field import Rivals

_EFFORT, _FEWEST_GAMES = 9e6, 8  # for all the lemmas of a proof, and the games that are worth a search
_HORIZONS = 2**6, 2**8, 2**10, 2**12


def _failure(climb: Climb, sides: ClaimSampler) -> History | None:
    for entry in climb.ranked[:1]:
        if entry.sample and entry.ratios.max() > 1:
            (result,) = sides.play(climb.adversary(entry.contender), [entry.sample.seeds[int(entry.ratios.argmax())]])
            chosen = sides.settled(result, Comparator("hindsight")).value
            return History(
                tuple(sides.record(result).turns),
                np.asarray(sides.comparison.space.centre if chosen is None else chosen),
            )
    return None


def _climbed(lemma: Lemma, opening: Opening, seed: int, effort: float) -> tuple[Opening, History] | None:
    """The climb ends where a game would cost too much."""
    own, claim, memory = opening.theorem, as_claim(lemma), None
    regret = "external" if "external" in opening.game.regrets else own.regret
    theorem = dataclasses.replace(
        own, regret=regret, bound=RIGHT, holds="path", adversary="adaptive", assumes=(), told_horizon=True, claim=claim
    )
    for horizon in _HORIZONS:
        if memory and _FEWEST_GAMES * memory.profile.game_effort(horizon) > effort:
            break
        game = dataclasses.replace(opening.game, horizon=horizon)  # type: ignore[type-var]
        with contextlib.suppress(Unfit):
            sides = ClaimSampler(opening.given, theorem, game, Conditions(), claim)
            if own.unmet(sides.values) and not own.unmet(opening.values):
                continue
            climb = Climb(sides, Rivals([], True), memory, (seed, horizon))
            climb.search(effort, lambda: any(e.ratios.max() > 1 for e in climb.ranked), is_hasty=True)  # noqa: B023
            if case := _failure(climb, sides):
                return Opening(opening.given, own, game), case
            memory = climb.memory()
    return None


def attacked(
    lemmas: Sequence[Lemma], openings: Sequence[Opening], seed: int, effort: float
) -> Iterator[tuple[Lemma, Opening, History]]:
    """For each lemma, the first path on which it seems to fail."""
    for lemma in lemmas:
        share = _EFFORT * effort / (len(lemmas) * len(openings) * len(_HORIZONS))
        if found := next(filter(None, (_climbed(lemma, each, seed, share) for each in openings)), None):
            yield lemma, *found
