"""One contender's games: taken from the store if they are there, and else played on the workers and stored."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arena import Adversary, ArenaError, NotCompiled
from arena.base.arrays import Floats
from arena.base.digests import digest
from arena.base.inputs import read_so_far
from arena.runner.jobs import Failure, Job
from arena.runner.packing import pack
from arena.runner.pool import Pool
from proofs_check.experiments.rates.plan import Cost
from proofs_check.experiments.rates.setups import UNTUNED, Setup, Tunable
from proofs_check.experiments.rates.store import Journal

Pair = tuple[float | None, float | Adversary]
"""A tuning, or None for the learner's own; and a value on the setup's axis, or an adversary."""

# The most in one job, which is small enough to keep all workers busy through a race. It does not depend on the workers
# or on timing, since the games of one job share a plugin's globals.
_JOB_GAMES, _JOB_ROUNDS = 24, 2**18


def _play(
    setup: Setup, contender: Tunable, pair: Pair, horizon: int, seeds: Sequence[int], compiled: bool
) -> tuple[Floats, dict[str, str]] | ArenaError:
    """The regrets, and the files that were read."""
    tuning, instance = pair
    try:
        learner, game = contender.learner if tuning is None else contender.tuned(tuning), setup.game(horizon)
        adversary = instance if isinstance(instance, Adversary) else setup.instance(learner, instance, game)[0]
        return setup.regrets(learner, adversary, game, seeds, compiled), read_so_far()
    except NotCompiled as refusal:
        # A tuning on which the learner's Python fails too is no reason to stop compiling the others.
        in_python = _play(setup, contender, pair, horizon, seeds, compiled=False)
        return in_python if isinstance(in_python, ArenaError) else refusal
    except ArenaError as error:
        given = "" if tuning is None or contender.axis == UNTUNED else f" with {contender.axis.name} = {tuning:g}"
        return ArenaError(f"At T = {horizon:,}{given}: {error}")


@dataclass(frozen=True)
class Games:
    """`spent` is told the estimated seconds of each finished job."""

    cost: Cost
    seed: int
    pool: Pool
    store: Journal
    spent: Callable[[float], None]

    def stream(self, purpose: str, horizon: int) -> np.random.Generator:
        """Independent for each part, learner, purpose and horizon, whatever else is run."""
        label = f"{self.cost.setup.kind} {self.cost.contender.name} {purpose}"
        return np.random.default_rng([self.seed, zlib.crc32(label.encode()), horizon])

    def play(self, pairs: Sequence[Pair], horizon: int, purpose: str, count: int) -> list[Floats | ArenaError]:
        """Each pair's regrets on the purpose's first `count` seeds. Common seeds sharpen comparisons.

        `NotCompiled` is raised, since it concerns the whole search and not one pair.
        """
        cost, seeds = self.cost, self.stream(purpose, horizon).integers(2**62, size=count).tolist()
        keys = [digest((cost.identity, pair, horizon)) for pair in pairs]
        known = list(map(self.store.games, keys))
        lacking = [[seed for seed in seeds if str(seed) not in each] for each in known]
        size = max(1, min(_JOB_GAMES, _JOB_ROUNDS // horizon))
        batches = [(i, own[at : at + size]) for i, own in enumerate(lacking) for at in range(0, len(own), size)]
        setup = pack(cost.setup, "The game")  # it may be a user's
        jobs = [Job(_play, (setup, cost.parcel, pairs[i], horizon, batch, cost.compiled)) for i, batch in batches]
        errors = {}
        for finished in self.pool.run(jobs) if jobs else ():
            for place, value in finished:
                i, batch = batches[place]
                if isinstance(value, NotCompiled):
                    raise value
                if isinstance(value, Failure):
                    errors[place] = ArenaError(f"At T = {horizon:,}: {value.message}")
                elif isinstance(value, ArenaError):
                    errors[place] = value
                else:
                    known[i] |= (regrets := dict(zip(map(str, batch), value[0].tolist(), strict=True)))
                    self.store.add_games(keys[i], regrets, value[1])
                self.spent(len(batch) * cost.of_game(horizon))
        earliest = {batches[place][0]: errors[place] for place in sorted(errors, reverse=True)}
        return [earliest.get(i) or np.array([each[str(seed)] for seed in seeds]) for i, each in enumerate(known)]

    def play_or_raise(self, pairs: Sequence[Pair], horizon: int, purpose: str, count: int) -> list[Floats]:
        found = []
        for regrets in self.play(pairs, horizon, purpose, count):
            if isinstance(regrets, ArenaError):
                raise regrets
            found.append(regrets)
        return found
