"""From the reports on a search's tracks to the evidence that the verdict is drawn from."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from proofs_check.evidence.findings import Finding, Growth
from proofs_check.evidence.growth import growth_along, growth_of
from proofs_check.evidence.steps import Proof
from proofs_check.search.families import Family
from proofs_check.search.queue import HIDES, Track

_BY_TURNS = "The least C grows with T, but along no one attack. Longer games would show whether that goes on."
_ORDER = "outside", "vacuous", "holds", "inconclusive", "violated"


def findings_of(tracks: Sequence[Track]) -> list[Finding]:
    """In the order of the horizons, and a violation last."""
    found = [dataclasses.replace(r.finding, is_scout=each.is_scout) for each in tracks for r in each.found.values()]
    return sorted(found, key=lambda each: (each.verdict == "violated", each.game.horizon))


def _gravity(found: Finding) -> tuple[int, float]:
    is_idle = found.is_scout and found.verdict != "violated" and found.doubt != "excess"
    return -1 if is_idle else _ORDER.index(found.verdict), found.least_constant or found.ratio or 0


def one_for_each_game(findings: Sequence[Finding]) -> list[Finding]:
    """The gravest of its tunings and its kinds of adversary. A scout's tuning is shown only if it is in doubt."""
    games: dict[str, list[Finding]] = {}
    for found in findings:
        games.setdefault(repr((found.theorem, found.game.to_dict())), []).append(found)
    chosen = []
    for rivals in games.values():
        played = tuple(dict.fromkeys(name for each in rivals for name in each.played))
        unfit = {name: why for each in rivals for name, why in each.unfit.items()}
        chosen.append(dataclasses.replace(max(rivals, key=_gravity), played=played, unfit=unfit))
    return sorted(chosen, key=lambda each: (each.verdict == "violated", each.game.horizon))


def covered_by(findings: Sequence[Finding]) -> dict[str, list[Any]]:
    values: dict[str, set[Any]] = {}
    for each in (each for each in findings if each.verdict == "holds"):
        sizes = {name: each.game.symbols.get(name, text) for name, text in each.game.sizes.items()}
        for name, value in {**sizes, **each.tuning}.items():
            values.setdefault(name, set()).add(value)
    return {name: sorted(each, key=lambda value: (isinstance(value, str), value)) for name, each in values.items()}


def growth_in(games: Sequence[Finding], tracks: Sequence[Track]) -> tuple[dict[str, Growth], list[str]]:
    """And an obstacle, if the least constant grows with T only from one attack to the next, which may be luck."""
    lasts = [each.found[max(each.found)] for each in tracks if each.found and not each.is_scout]
    trails = [(e.riser, e.trail, e.finding.least_constant) for e in lasts if e.riser and e.riser.least_constant]
    growth, along = growth_of(one_for_each_game([each for each in games if not each.is_scout])), growth_along(trails)
    across = growth.pop("T", None)
    along = along or (across and dataclasses.replace(across, grows=False))
    is_unclear = across and across.grows and not (along and along.grows)
    return ({"T": along} if along else {}) | growth, [_BY_TURNS] * bool(is_unclear)


def obstacles_of(tracks: Sequence[Track], is_scout: bool) -> list[str]:
    return [r.obstacle for each in tracks if each.is_scout == is_scout for r in each.found.values() if r.obstacle]


def unclear_lemmas(proofs: Sequence[Proof]) -> Iterator[str]:
    for proof in (each for each in proofs if not each.unmet):
        for step in (each for each in proof.steps if each.is_unclear):
            yield (
                f"The lemma {step.name} of {proof.theorem} cannot be checked at this tuning: its sides differ, but "
                "only by the round-off of the arithmetic. A less extreme tuning would settle it."
            )


def notes_of(games: Sequence[Finding], own: Sequence[Family], tracks: Sequence[Track], hides: bool) -> Iterator[str]:
    for family in own:
        if not any(family.name in each.played for each in games):
            reasons = [each.unfit[family.name] for each in games if family.name in each.unfit]
            yield f"{family.name} was not played" + (f": {reasons[0]}" if reasons else ".")
    yield from obstacles_of(tracks, is_scout=True)[:1]
    if hides and any(e.memory.profile.draws and not e.memory.profile.acts for e in tracks if e.memory):
        yield HIDES
