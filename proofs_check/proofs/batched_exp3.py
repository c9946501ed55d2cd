"""Exp3 on blocks. A block's estimate is the sum of those of its rounds."""

from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import softmax, unit_losses


def _blocks(path: Path) -> list[list[Round]]:
    size = int(path.values.block)
    return [list(path.rounds[first : first + size]) for first in range(0, len(path.rounds), size)]


def _estimate(block: list[Round]) -> Any:
    return block[-1].after.state.losses - block[0].learner.state.losses


@lemma("==", over="path")
def weights(path: Path) -> Any:
    """In a block's first round, p = σ(−ηL̂). In its others, p is 1 on the first round's arm."""
    wanted = [
        np.eye(len(r.p))[block[0].action] if place else softmax(-path.values.eta * r.learner.state.losses)
        for block in _blocks(path)
        for place, r in enumerate(block)
    ]
    return [r.p for r in path.rounds], wanted


@lemma("==", over="path", uses=[weights])
def importance_weighted(path: Path) -> Any:
    """A block's estimate is 0, but at its arm I.

    There it is the block's loss over τ·q_I, so its mean is the loss over τ.
    """
    blocks = _blocks(path)
    losses = [sum(map(unit_losses, block)) * np.eye(len(block[0].p))[block[0].action] for block in blocks]
    return [path.values.block * block[0].p * _estimate(block) for block in blocks], losses


@lemma("<=", over="path", uses=[importance_weighted])
def second_moment(path: Path) -> Any:
    """In each block, q_I·(q·ℓ̂²) ≤ 1. So the mean of q·ℓ̂² is at most K."""
    return [block[0].p[block[0].action] * (block[0].p @ _estimate(block) ** 2) for block in _blocks(path)], 1


@lemma("<=", over="path", uses=[weights])
def switches(path: Path) -> Any:
    """It switches at most once for each block after the first."""
    return np.count_nonzero(np.diff([r.action for r in path.rounds])), len(_blocks(path)) - 1


LEMMAS = (weights, importance_weighted, second_moment, switches)
