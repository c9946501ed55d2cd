"""The best sequence of arms with few switches, and the best rule of swaps. Both are exact."""

import math

import numpy as np

from arena.base.arrays import Floats, Ints
from arena.base.errors import require_memory
from arena.base.parameters import check_array
from arena.core.view import Transcript
from arena.jit.decorator import entry


@entry
def _switch(losses: Floats, sums: Floats, starts: Ints, arms: Ints, since: Ints, least: Floats) -> None:
    """sums[s, k] is the least loss with at most s switches of a sequence that has been on k since starts[s, k].

    After round t, the best of row s is on arms[t, s], and has been since the round since[t, s].
    """
    for t in range(len(losses)):
        fewer = math.inf  # the least loss before this round, with one switch fewer
        for s in range(len(sums)):
            before, best = sums[s, arms[t - 1, s]] if t else 0.0, 0
            for k in range(losses.shape[1]):
                if fewer < sums[s, k]:
                    sums[s, k], starts[s, k] = fewer, t
                sums[s, k] += losses[t, k]
                if sums[s, k] < sums[s, best]:
                    best = k
            arms[t, s], since[t, s], least[t], fewer = best, starts[s, best], sums[s, best], before


def best_sequence(losses: Floats, switches: int) -> tuple[Ints, Floats]:
    """Its arm in each round; and after each round, the least loss of a sequence with at most so many switches."""
    rounds, size = losses.shape
    leaders = losses.argmin(axis=1)
    if np.count_nonzero(np.diff(leaders)) <= switches:
        return leaders, losses.min(axis=1).cumsum()
    require_memory(16 * rounds * (switches + 1), "The switching regret", "It takes 16·T·S bytes. Allow fewer switches.")
    arms, since = np.zeros((2, rounds, switches + 1), np.int64)
    least, shape = np.zeros(rounds), (switches + 1, size)
    _switch(losses, np.zeros(shape), np.zeros(shape, np.int64), arms, since, least)
    sequence, end = np.zeros(rounds, np.int64), rounds
    for s in range(switches, -1, -1):
        if end:
            first = since[end - 1, s]
            sequence[first:end], end = arms[end - 1, s], first
    return sequence, least


def shares(played: Transcript, realised: bool) -> Floats:
    """The learner's weight on each arm in each round: its distribution, or 1 on the arm drawn."""
    arms = np.arange(played.probabilities.shape[1])
    return (played.actions[:, None] == arms).astype(float) if realised else played.probabilities


def check_swaps(arms: int) -> None:
    check_array("For the swap regret, arms × arms", arms, arms)


def swap_losses(played: Transcript, realised: bool) -> Floats:
    """Entry (i, j) is what the learner's plays of arm i would have lost on arm j."""
    check_swaps(played.losses.shape[1])
    return shares(played, realised).T @ played.losses  # type: ignore[no-any-return]


def least_swap_losses(played: Transcript, realised: bool) -> Floats:
    """After each round, the loss under the rule that is best until then."""
    each_arm = (np.cumsum(own[:, None] * played.losses, axis=0).min(axis=1) for own in shares(played, realised).T)
    return sum(each_arm, np.zeros(len(played)))
