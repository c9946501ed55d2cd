"""The scripts that a search starts from: the shapes of the textbook lower bounds, filled with a game's own moves."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from proofs_check.scripts.palette import Palette
from proofs_check.scripts.script import Amount, Draft, Event, Move, Phase, Script

_Item = TypeVar("_Item")
_Phases = Iterator[Sequence[Phase]]
_GAPS = Amount(2, -1 / 2), Amount(8, -1 / 2), Amount(1, -1 / 3)
_SWITCHES = Amount(0.3, 1), Amount(0.1, 1), Amount(1, 2 / 3), Amount(2, 1 / 2)
_LAST_ROUNDS = Amount(-2, 1 / 2)
_MOST_CHOICES, _MOST_CONTEXTS = 64, 8
_FEW_CHOICES = 3  # among which the duels of two are enough


def by_turns(groups: Iterable[Iterable[_Item | None]]) -> list[_Item]:
    """The first of each group, then the second of each, and so on."""
    return [each for turn in itertools.zip_longest(*groups) for each in turn if each]


def _duels(draft: Draft, palette: Palette, one: Move, other: Move, entry: int) -> _Phases:
    """Two moves, of which `one` favours the choice that `other` hurts."""
    rule = draft.rule
    first, second, turns = rule("cycle", one), rule("cycle", other), rule("cycle", other, one)
    yield [Phase(first)]
    yield [Phase(turns)]
    yield from ([Phase(first, end), Phase(second)] for end in _SWITCHES)
    yield [Phase(turns, _LAST_ROUNDS), Phase(first)]
    yield [Phase(rule("cycle", palette.blend(one, other, 0.25)), Amount(1)), Phase(rule("cycle", one, other))]
    yield [Phase(rule("greedy", one, other))]
    yield from ([Phase(rule("draw", one, other), aside=first, chance=gap)] for gap in _GAPS)
    yield [Phase(rule("doubling", one, other, hold=Amount(3)))]
    yield [Phase(rule("cycle", one, other, hold=Amount(1, 1 / 2)))]
    yield [Phase(rule("cycle", one, other, hold=Amount(4)))]
    yield [Phase(rule("greedy", one, other), Amount(-0.2, 1)), Phase(first)]
    low, high = palette.level(entry, 0.2), palette.level(entry, 0.8)
    yield [Phase(rule("swing", one, other, entry=entry, low=low, high=high))]
    yield [Phase(first, event=Event(draft.place(one), entry, high, True)), Phase(second)]


def _crowds(draft: Draft, moves: Sequence[Move], favourite: Move) -> _Phases:
    """Many moves, of which none is better than another until the `favourite` comes."""
    rule, settled = draft.rule, draft.rule("cycle", favourite)
    yield [Phase(rule("greedy", *moves))]
    yield [Phase(rule("cycle", *moves))]
    yield [Phase(rule("outrun", *moves, hold=Amount(0.5, 1 / 2)))]
    yield [Phase(rule("draw", *moves))]
    yield [Phase(rule("cycle", *moves), _LAST_ROUNDS), Phase(settled)]
    yield [Phase(rule("greedy", *moves), Amount(-0.2, 1)), Phase(settled)]
    yield [Phase(rule("draw", *moves), aside=settled, chance=_GAPS[1])]


def _reigns(draft: Draft, palette: Palette, choices: Sequence[int]) -> _Phases:
    """Three or more choices are the best by turns, each for long. A comparator that may change gains from that."""
    if len(choices) > 2:
        for hold in Amount(round(1 / len(choices), 3), 1), Amount(2, 1 / 2):
            yield [Phase(draft.rule("cycle", *map(palette.favouring, choices), hold=hold))]


def _one_against_many(draft: Draft, palette: Palette, choice: int) -> _Phases:
    """One choice wins alone or loses alone, so that its probability stays at a level. The others' errors add up."""
    moves, entry = (palette.favouring(choice), palette.hurting(choice)), min(choice, palette.width - 1)
    for level in (palette.level(entry, share) for share in (0.9, 0.5, 0.1)):
        yield [Phase(draft.rule("swing", *moves, entry=entry, low=level, high=level))]


def _noise(draft: Draft, palette: Palette, favourite: Move) -> _Phases:
    """All choices lose alike, so that a bandit learner's estimates are noisy."""
    high, low, settled = palette.flat(True), palette.flat(False), draft.rule("cycle", favourite)
    if high != low:
        yield [Phase(draft.rule("cycle", high), Amount(-0.2, 1)), Phase(settled)]
        yield [Phase(draft.rule("cycle", high), Amount(-8, 1 / 2)), Phase(settled)]
        yield [Phase(draft.rule("cycle", low), Amount(0.5, 1)), Phase(settled)]
        for gap in _GAPS:
            yield [Phase(draft.rule("cycle", high), aside=settled, chance=gap)]
            yield [Phase(draft.rule("coins", low, high), aside=settled, chance=gap)]


def _unseen(draft: Draft, palette: Palette, bait: int, best: int) -> _Phases:
    """The `bait` is middling throughout, and the `best` turns from bad to good: who plays the bait sees no change.

    Before that, all choices may be bad, or the bait good.
    """
    high, good = palette.flat(True), palette.favouring(bait)
    better = palette.blend(palette.favouring(best), palette.favouring_both(bait, best))
    bad, lure, before, after = (draft.rule("cycle", each) for each in (high, good, palette.blend(good, high), better))
    yield [Phase(before, Amount(0.2, 1)), Phase(after)]
    yield [Phase(bad, Amount(0.05, 1)), Phase(before, Amount(0.15, 1)), Phase(after)]
    yield [Phase(lure, Amount(0.1, 1)), Phase(after)]


def _scales(draft: Draft, palette: Palette, moves: Sequence[Move]) -> _Phases:
    """Faint moves before full ones, or after them. A learner that adapts to their size is then mistuned."""
    for kind in "greedy", "cycle":
        faint, full = draft.rule(kind, *(palette.fainter(each, 0.02) for each in moves)), draft.rule(kind, *moves)
        yield from ([Phase(faint, end), Phase(full)] for end in (Amount(2, 1 / 2), Amount(0.5, 1)))
        yield [Phase(full, Amount(2, 1 / 2)), Phase(faint)]


def _contexts(draft: Draft, palette: Palette, choices: int, rng: np.random.Generator) -> _Phases:
    """Several contexts: far apart, short, opposite, nearly parallel, and those that other adversaries solved for."""
    rule, count = draft.rule, len(palette.survey.moves)
    some = range(min(_MOST_CONTEXTS, max(1, count // 2)))  # a ball's later landmarks are the earlier ones' negatives
    both = [palette.favouring(choice, context) for context in some for choice in (0, choices - 1)]
    spread = [palette.favouring((context + 1) % choices, context) for context in some]
    one, other = both[:2]
    groups = [spread, [palette.shortened(one, 0.2), other], [palette.shortened(each, 0.2) for each in (one, other)]]
    groups.append([one, palette.favouring(0, count // 2)])
    for share in 0.05, 0.3:
        groups.append([one, Move(palette.blend(other, palette.favouring(0, 1 % count), share).x, other.y)])
    for comparator in rng.permutation(palette.survey.scores.shape[2])[:2].tolist():
        groups.append([palette.favouring_comparator(comparator, each) for each in range(min(count, _MOST_CONTEXTS))])
    groups += [list(palette.borrowed[at : at + 6]) for at in range(0, len(palette.borrowed), 6)]
    if palette.allows("edge"):
        across = [each for each in range(min(count, 2 * _MOST_CONTEXTS)) if each not in (0, count // 2)]
        yield [Phase(rule("edge", other, *(palette.favouring(choices - 1, each) for each in across)))]
    for moves in groups:
        yield [Phase(rule("cycle", *moves))]
        yield [Phase(rule("greedy", *moves))]
    yield [Phase(rule("greedy", *both))]
    yield from ([Phase(rule("draw", *both), aside=rule("draw", *both[::2]), chance=gap)] for gap in _GAPS)
    yield [Phase(rule("cycle", *both[::2]), Amount(0.3, 1)), Phase(rule("cycle", *both[1::2]))]
    yield [Phase(rule("cycle", both[-2]), aside=rule("greedy", one, other), chance=Amount(0.2))]
    yield [Phase(rule("cycle", both[-2]), Amount(0.5, 1)), Phase(rule("cycle", other))]


def openings(palette: Palette, rng: np.random.Generator) -> list[Script]:
    """Those that the palette allows. A search that can afford only the first few gets some of each family."""
    draft, choices = Draft(), palette.survey.losses.shape[2]
    last, everyone = choices - 1, range(min(choices, _MOST_CHOICES))
    favourite, second = palette.favouring(last), min(1, last)
    families = [
        _duels(draft, palette, palette.between(a, b, lose), palette.between(b, a, lose), min(a, palette.width - 1))
        for a, b, lose in ((0, second, True), (last, 0, True), (second, 0, False))
    ]
    families += [
        _crowds(draft, [palette.hurting(each) for each in everyone], favourite),
        _crowds(draft, [palette.favouring(each) for each in everyone], favourite),
        _noise(draft, palette, favourite),
        _unseen(draft, palette, 0, last),
        _scales(draft, palette, [palette.between(0, last, True), palette.between(last, 0, True)]),
    ]
    if choices > _FEW_CHOICES:
        families.append(_one_against_many(draft, palette, 0))
        families += [_crowds(draft, halves, favourite)] if (halves := palette.halves()) else []
    if palette.has_contexts:
        families.append(_contexts(draft, palette, choices, rng))
    drafted = [*by_turns([list(each) for each in families]), *_reigns(draft, palette, everyone)]
    scripts = (palette.finished(Script(tuple(draft.moves), tuple(phases))) for phases in drafted)
    found = list(dict.fromkeys(filter(None, scripts)))
    repeated = [palette.finished(replace(each, epochs=palette.epochs)) for each in found if palette.epochs]
    both: list[Script] = by_turns([found, repeated])
    return list(dict.fromkeys(both))
