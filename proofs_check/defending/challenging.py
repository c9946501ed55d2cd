"""Whether a short script beats the regrets from which a game's rate was fitted."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from typing import NamedTuple

from arena import Adversary, ArenaError, Rules
from arena.plugins.games import game_spec
from proofs_check.claims.faults import Unfit
from proofs_check.claims.mirror import Mirror
from proofs_check.claims.samples import Comparator
from proofs_check.defending import candidates
from proofs_check.defending.experiment import theorem_for
from proofs_check.defending.searching import Defending

_EFFORT = 0.15  # of the search
_ROUNDS, _FEWEST, _MOST = 2**16, 6, 128  # the rounds and the games that measure at one horizon


class Measured(NamedTuple):
    """A learner's mean `regret` in that game, against that adversary."""

    game: Rules
    adversary: Adversary
    regret: float


def beaten_by(curve: Sequence[Measured], seed: int, workers: int | None) -> str | None:
    """In words, a script that has a tenth of the last regret, or whose share of the regret has halved since the first.

    A constant factor alone says nothing about a rate. Each share is given three standard errors in the curve's favour.
    """
    first, last, shares = curve[0], curve[-1], []
    with contextlib.suppress(ArenaError, Unfit):  # no script can play this game
        theorem, scripts = theorem_for(first.adversary, [first.game], None, None), list(candidates.scripts(first.game))
        setting = first.adversary, theorem, game_spec(first.game), scripts, [first.game.horizon]
        best = Defending(*setting, False, False, _EFFORT, seed, workers, lambda *_: None).run(math.inf)[0].best
        script, values = next(each for each in scripts if each.name == best.family), dict(best.values)
        for (game, adversary, regret), side in (first, -1), (last, 1):
            mirror, seeds = (
                Mirror(adversary, theorem, game, None),
                range(min(_MOST, max(_FEWEST, _ROUNDS // game.horizon))),
            )
            own = 2 * mirror.bound - mirror.measure(script.make(values, game), Comparator("hindsight"), seeds).regrets
            shares.append((own.mean() + side * 3 * own.std(ddof=1) / math.sqrt(len(own))) / max(regret, 1e-9))
        if shares[1] < max(0.1, min(shares[0], 1) / 2):
            return (
                f"a short script has a regret of {own.mean():,.1f} at T = {last.game.horizon:,}, where this learner "
                "has "
                f"{last.regret:,.1f}. {script.words(values, last.game)} So this adversary does not show the game's rate"
            )
    return None
