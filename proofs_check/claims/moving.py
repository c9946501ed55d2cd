"""The interval regret and the dynamic regret, as claims. Each has a search for its hardest comparator."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena import Simplex
from arena.base.arrays import Floats, Ints
from arena.jit.decorator import entry
from proofs_check.claims.claim import claim
from proofs_check.claims.comparators import Worth, best_along, corners
from proofs_check.claims.paths import Path

_MOST_MOVES, _MOST_STAYS = 6, 32  # whose own best comparators are tried, and stretches that get theirs
_SCAN, _STEP, _TRIES = 0.012, 0.002, 24  # the effort of one number in a scan and in the program, and how many are run


def charged(path: Path) -> Floats:
    """A bound with high probability is about the actions drawn, and any other about the distributions."""
    return path.realised if path._record.comparison.is_realised else path.expected


def _best_within(paths: Sequence[Path], first: int, last: int) -> Floats:
    records: list[Any] = [each._record for each in paths]
    records[0].effort += records[0].comparison.round_effort / 10 * (last - first)
    return records[0].comparison.best_within([each.result for each in records], first, last)  # type: ignore[no-any-return]


def _suspects(paths: Sequence[Path]) -> tuple[Floats, Floats, bool]:
    """Some comparators, their mean loss in each round, and whether every other is a mixture of them."""
    path = paths[0]
    points, rounds = corners(path.game.comparators), len(path.p)
    is_finite = isinstance(path.game.comparators, Simplex) and path.game.choices is not None
    if not is_finite:
        moves = np.column_stack([path.x, path.y])[:: max(1, rounds // 255)]
        _, places, counts = np.unique(moves, axis=0, return_index=True, return_counts=True)
        usual = places[np.argsort(-counts, kind="stable")[:_MOST_MOVES]] * max(1, rounds // 255)
        points += [_best_within(paths[:1], t, t + 1) for t in usual.tolist()]
    table = np.unique([*points, _best_within(paths, 0, rounds)], axis=0)
    return table, np.mean([[each.loss(point) for point in table] for each in paths], axis=0), is_finite


def _hardest_interval(paths: Sequence[Path], worth: Worth) -> Floats:
    """For a bound that is concave in the length, it is the one of most regret when each round has some price."""
    points, losses, is_finite = _suspects(paths)
    regrets = np.mean(list(map(charged, paths)), axis=0) - losses
    sums, rounds = np.cumsum(np.pad(regrets, ((0, 0), (1, 0))), axis=1), np.arange(regrets.shape[1] + 1)
    paths[0]._record.effort += _SCAN * _TRIES * sums.size

    def priced(share: float) -> Floats:
        net = sums - share * max(0.0, regrets.max()) * rounds
        gains = net[:, 1:] - np.minimum.accumulate(net[:, :-1], axis=1)
        which, end = np.unravel_index(gains.argmax(), gains.shape)
        return np.append([net[which, : end + 1].argmin(), end + 1], points[which])

    best = best_along(priced, worth)
    return best if is_finite else max(best, np.append(best[:2], _best_within(paths, *map(int, best[:2]))), key=worth)


@claim("<=", comparators=_hardest_interval)
def interval(path: Path) -> Any:
    """On any interval of I rounds, the learner's loss minus the loss L of any one comparator"""
    rounds, comparator = slice(int(path.U[0]), int(path.U[1])), path.U[2:]
    loss = path.loss(comparator)[rounds].sum()
    named = {"first": rounds.start + 1, "last": rounds.stop, "I": rounds.stop - rounds.start, "L": loss}
    return charged(path)[rounds].sum() - loss, named


def _distances(path: Path) -> Callable[[Floats], Floats]:
    """The lengths of some differences of comparators. Between distributions it is the total variation."""
    if isinstance(path.game.comparators, Simplex):
        return lambda steps: np.abs(steps).sum(axis=-1) / 2
    return lambda steps: np.linalg.norm(steps, axis=-1)


@entry
def _cheapest(losses: Floats, fees: Floats, sums: Floats, came: Ints, route: Ints) -> None:
    """Viterbi's program: the route of least loss and fees. sums[t, k] is that of the best one that is at k after t."""
    for t in range(len(losses)):
        for k in range(len(fees)):
            least, came[t, k] = sums[t, k], k
            for j in range(len(fees)):
                if sums[t, j] + fees[k, j] < least:
                    least, came[t, k] = sums[t, j] + fees[k, j], j
            sums[t + 1, k] = least + losses[t, k]
    for k in range(len(fees)):
        if sums[-1, k] < sums[-1, route[-1]]:
            route[-1] = k
    for t in range(len(losses) - 1, 0, -1):
        route[t - 1] = came[t, route[t]]


def _hardest_sequence(paths: Sequence[Path], worth: Worth) -> Floats:
    """For a bound that is concave in the path length, it is the one of least loss when moving has some price."""
    points, losses, is_finite = _suspects(paths)
    losses, distances = losses.T.copy(), _distances(paths[0])(points[:, None] - points)
    dearest = np.ptp(losses, axis=1).sum() / max(distances.max(), 1e-300)  # at which no long move pays
    paths[0]._record.effort += _STEP * _TRIES * losses.size * len(points)

    def priced(share: float) -> Floats:
        sums, came = np.zeros((len(losses) + 1, len(points))), np.zeros(losses.shape, np.int64)
        _cheapest(losses, share * dearest * distances, sums, came, route := np.zeros(len(losses), np.int64))
        return points[route]

    best = best_along(priced, worth, further=(1e6,))
    ends = [0, *(1 + np.flatnonzero(np.diff(best, axis=0).any(axis=1))).tolist(), len(best)]
    if is_finite or len(ends) > _MOST_STAYS:
        return best
    stays = [_best_within(paths, *each) for each in itertools.pairwise(ends)]
    return max(best, np.repeat(stays, np.diff(ends), axis=0), key=worth)


@claim("<=", comparators=_hardest_sequence)
def dynamic(path: Path) -> Any:
    """The learner's loss, minus the loss L of any sequence of comparators whose path length is P,"""
    loss, length = path.loss(path.U).sum(), _distances(path)(np.diff(path.U, axis=0)).sum()
    return charged(path).sum() - loss, {"P": length, "L": loss}


def admits(kind: str, comparator: Floats, game: Any) -> bool:
    """Whether one from a file is in the class of that `kind` of regret."""
    if kind == "interval":
        return 0 <= comparator[0] < comparator[1] <= game.horizon and comparator[2:] in game.comparators
    return len(comparator) == game.horizon and all(each in game.comparators for each in np.unique(comparator, axis=0))


MOVING = {"interval": interval, "dynamic": dynamic}
QUANTITIES = {"interval": ("I", "first", "last"), "dynamic": ("P",)}
