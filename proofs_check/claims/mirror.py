"""A lower bound as an upper one, so that one search and one test serve both.

The claim is that each learner's mean regret R against one adversary is at least b. That is so just if the mean of
2b − R is at most b. So a game's score is 2b − R, and the rivals that are searched are learners.
"""

from __future__ import annotations

import dataclasses
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena import Adversary, ArenaError, Learner, NotCompiled, Result, Rules, Theorem
from arena.base.blame import FAULTS, blame
from arena.base.parameters import parameters_of
from arena.engine.coins import is_own, started
from arena.engine.match import Match
from arena.plugins.registry import make
from proofs_check.claims.faults import Crash, Unfit
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.claims.scoring import Conditions, Sampler
from proofs_check.scripts.defences import Watching


def values_of(adversary: Adversary, game: Rules) -> dict[str, float]:
    """The names that a lower bound may use: the game's, and the adversary's parameters as it has tuned them."""
    try:
        ready = started(adversary, game, owner="adversary")
    except FAULTS as error:
        raise blame(f"{type(adversary).__name__} failed to start", error) from error
    own = {name: getattr(ready, name, None) for name in parameters_of(type(ready))} | dict(ready.tuning)
    own = {name: each for name, each in own.items() if isinstance(each, numbers.Real)}
    return {**game.lesser_symbols, **own, **game.symbols}  # type: ignore[dict-item]


class Mirror(Sampler):
    """Where a `Sampler` is given an adversary, this is given a learner. Its own `learner` is the latest of those."""

    def __init__(self, adversary: Adversary, theorem: Theorem, game: Rules, conditions: Conditions | None) -> None:
        super().__init__(make(Learner, "uniform"), theorem, game, conditions)
        self.adversary, self.values = adversary, values_of(adversary, game)
        self.bound = theorem.value(self.values)
        self.is_free = self.names_quantities = self.covers_every_round = False

    def leads(self, values: Mapping[str, float]) -> dict[int, float]:
        return {}

    def compares_in_hindsight(self, kind: str) -> bool:
        return True

    def accepts(self, offered: Any) -> bool:
        return False

    @property
    def fitting(self) -> float:
        return self.comparison.reporting_effort

    def ends(self, kind: str) -> tuple[float, float]:
        low, high = self.game.loss_range
        return 2 * self.bound - self.game.horizon * (high - low), -np.inf

    def open(self, adversary: Any, seed: int, learner: Learner | None = None, **options: Any) -> Match:
        """A script plays in Python, and then compiling the adversary would gain nothing."""
        self.learner = self.game.equip(adversary)
        options |= {"sides": ()} if isinstance(adversary, Watching) else {}
        return super().open(self.adversary, seed, **options)

    def advance(self, match: Match, until: int | None = None) -> Match:
        """A failure of one of our learners only takes it out of the search. One of the adversary is an error."""
        try:
            return super().advance(match, until)
        except Crash as error:
            if is_own(self.learner):
                raise
            raise Unfit(str(error).partition("\n")[0]) from None
        except ArenaError as error:
            if not isinstance(error, NotCompiled):
                error.side = ""  # or the search would drop it, as it does an adversary of its own that fails
            raise

    def play(self, adversary: Any, seeds: Sequence[int], **options: Any) -> list[Result]:
        return [self.advance(self.open(adversary, seed, **options)).result() for seed in seeds]

    def sample(self, results: Sequence[Result], comparator: Comparator) -> Sample:
        """Of a regret that is only bracketed, it takes the upper end, which refutes no true claim."""
        regrets = np.array([each.reported(self.theorem.regret).bracket.upper for each in results])
        terms = np.array([self._terms(each, each.expected_loss) for each in results])
        seeds = [each.seed for each in results]
        return Sample(seeds, 2 * self.bound - regrets, 0 * terms, self.values, np.inf, (), terms)


def mirrored(found: Any) -> Any:
    """A `Finding` with its regret in the place of its score, and the ratio of that to the bound."""
    if found.measured is None:
        return found
    changes: dict[str, Any] = {"measured": 2 * found.bound - found.measured}
    if found.interval:
        low, high = found.interval
        has_ratio = found.bound > 0
        changes |= {
            "ratio": 2 - found.ratio if has_ratio else None,
            "interval": (2 - high, 2 - low) if has_ratio else None,
        }
    return dataclasses.replace(found, **changes)
