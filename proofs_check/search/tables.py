"""Attacks that are a table of moves for one horizon: timed to the learner's schedule, or improved round by round."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.scoring import Sampler
from proofs_check.scripts.palette import Palette
from proofs_check.scripts.script import Move, Phase, Rule, Script, table_of
from proofs_check.scripts.scripted import Scripted

LONGEST_TIMED, PROBES = 2**14, 6  # a horizon, and the most games that it takes to find a schedule
_AGREEMENT, _SWITCHES = 0.8, 4  # of the marked rounds on two seeds, and the fewest changes that phases cannot follow


def _responses(sampler: Sampler, probe: Script, seed: int) -> tuple[Floats, Floats]:
    """In each round: the learner's expected loss, and how far that round's move shifts its play."""
    result = sampler.advance(sampler.open(Scripted(probe), seed, record=True)).result()
    assert result.transcript
    played = result.transcript.probabilities if sampler.game.choices or result.points is None else result.points
    return result._course.expected, np.abs(np.diff(played, axis=0, append=played[-1:])).sum(axis=1)


def _marks(signal: Floats) -> list[Floats]:
    """The rounds in which it is high, by several measures of that."""
    low, high = np.quantile(signal[len(signal) // 8 :], [0, 1])
    levels = [low + share * (high - low) for share in (0.02, 0.3)] + list(np.quantile(signal, [0.55, 0.7]))
    return [signal > level for level in levels] if high - low > 0.05 * abs(high) else []


def timed(sampler: Sampler, palette: Palette, seeds: Sequence[int]) -> Iterator[Script]:
    """One move in the rounds in which the learner listens or explores, and the opposite one in all the others.

    Exploring shows as a loss against a move that it has long learnt, and listening as a shift under moves that
    alternate. Only rounds that stand out on all the `seeds` are a schedule.
    """
    last = palette.survey.losses.shape[2] - 1
    one, other = palette.between(0, last, True), palette.between(last, 0, True)
    greedy = palette.finished(Script((one, other), (Phase(Rule("greedy", (0, 1))),)))
    found = []
    for seed in seeds:
        exploring = np.maximum(*(_responses(sampler, table_of([each]), seed)[0] for each in (one, other)))
        listening = _responses(sampler, greedy or table_of([one, other]), seed)[1]
        found.append((_marks(exploring), _marks(listening)))
    for signals in zip(*found, strict=True):
        for marks in zip(*signals, strict=False):
            always, ever = np.all(marks, axis=0), np.any(marks, axis=0)
            if always.sum() >= _AGREEMENT * ever.sum() and np.count_nonzero(np.diff(always)) >= _SWITCHES:
                yield from (table_of([pair[each] for each in always.tolist()]) for pair in ((other, one), (one, other)))


def neighbour(table: list[Move], palette: Palette, rng: np.random.Generator) -> list[Move]:
    """With a stretch of rounds replaced, made milder, put in or taken out. It stays as long as it was."""
    size, kind = int(len(table) ** rng.random() ** 2), rng.random()
    at, source = (int(each) for each in rng.integers(len(table), size=2))
    move = palette.any_move(rng, table[at]) if rng.random() < 0.4 else table[source]
    if kind < 0.25:
        new = [move] * size + table[at + size :]
    elif kind < 0.5:
        share = float(rng.choice([0.1, 0.25, 0.5]))
        new = [palette.blend(each, move, share) for each in table[at : at + min(size, 4)]] + table[at + min(size, 4) :]
    elif kind < 0.7:
        old, changed = table[at], palette.near_outcome(table[at], rng)
        new = [changed if each == old else each for each in table[at : at + 4 * size]] + table[at + 4 * size :]
    elif kind < 0.85:
        new = (table[source : source + size] if rng.random() < 0.7 else [move]) + table[at:]
    else:
        new = table[at + size :] + table[-size:]
    return (table[:at] + new + table[-1:] * size)[: len(table)]
