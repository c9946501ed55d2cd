"""The queue of a search. Proposals say which steps are worth taking, and this takes them, on the workers."""

from __future__ import annotations

import math
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena import ArenaError, Learner, NotCompiled, Rules, Theorem
from arena.plugins.games import GameSpec
from arena.runner.jobs import Failure
from arena.runner.packing import pack
from arena.runner.pool import Pool
from proofs_check.claims.faults import OutOfTime
from proofs_check.claims.scoring import Conditions
from proofs_check.claims.stating import games_for
from proofs_check.claims.tunings import Tuning, tuned
from proofs_check.evidence.ledger import Ledger, Stake
from proofs_check.search.families import Family
from proofs_check.search.standings import Memory
from proofs_check.search.tasks import Task

FIRST, STEP = 2**6, 4  # the shortest horizon that is searched unasked, and the factor from one rung to the next
_FEWEST_GAMES = 8  # that are worth a search
_GRACE = 30.0  # seconds past the deadline after which a worker is stopped
HIDES = (
    "The learner draws coins of its own, and its distribution may show one that it has not yet played. So adversaries "
    "saw only its past actions. --show-coins lets them see more."
)


def lower_rungs(horizon: int) -> list[int]:
    """The horizons that lead up to this one. They are quick, and their leaders give the search a start."""
    return [*lower_rungs(horizon // STEP), horizon // STEP] if horizon // STEP >= FIRST else []


@dataclass(eq=False)
class Track:
    """One theorem in one shape of game, at one `tuning` of the learner, through ever longer horizons.

    `found` has each horizon's report. A scout is far from the usual game, in a size or in its tuning. The effort of
    one at a great size is divided by its `weight`, since the work of a round can grow faster than its lines show.
    """

    theorem: Theorem
    fields: Mapping[str, Any]
    tuning: Tuning = field(default_factory=dict)
    memory: Memory | None = None
    found: dict[int, Any] = field(default_factory=dict)
    is_scout: bool = False
    weight: float = 1.0

    @property
    def promise(self) -> float:
        """One that has not been searched comes first, unless it has been found unfit."""
        return self.memory.promise if self.memory else -math.inf if self.found else math.inf

    def need(self, horizon: int) -> float:
        return self.weight * _FEWEST_GAMES * self.memory.profile.game_effort(horizon) if self.memory else 0.0


class Order(NamedTuple):
    """What a worker is told, beside the players and the game. No two steps have the same `seed`."""

    seed: tuple[int, ...]
    effort: float
    conditions: Conditions
    memory: Memory | None
    stake: Stake
    tuning: Tuning
    is_scout: bool


class Step(NamedTuple):
    """A call of `work(game, learner, theorem, the user's families, order, *arguments)`.

    That returns the track's new memory and its report at this horizon, either of which may be None.
    """

    work: Callable[..., Any]
    track: Track
    horizon: int
    effort: float
    arguments: tuple[Any, ...] = ()
    in_python: bool = False


Proposal = Callable[[int], Sequence[Step]]
"""It is told how often its steps have been taken, and gives the next ones, if there are any now."""


def shares(tracks: Sequence[Track], horizon: int, effort: float, most: float) -> dict[Track, float]:
    """Each track's effort at this horizon, at most `most`. The last in promise drop out if that is too little."""
    ranked = sorted(tracks, key=lambda each: -each.promise)
    is_ranked = any(each.memory for each in tracks)
    while ranked:
        weights = [1 / (rank + 2) if is_ranked else 1 for rank in range(len(ranked))]
        given = {each: effort * weight / sum(weights) for each, weight in zip(ranked, weights, strict=True)}
        if not (short := [each for each in ranked if given[each] < each.need(horizon)]):
            return {each: max(each.need(horizon), min(most, share)) for each, share in given.items()}
        ranked.remove(short[-1])
    return {}


def _guarded(games: Sequence[Rules], work: Callable[..., Any], *arguments: Any) -> Any:
    """The value, and the stake as the work has left it."""
    try:
        return work(games[0], *arguments), arguments[3].stake
    except NotCompiled as error:
        return error
    except OutOfTime:
        return None


class Search:
    """The work on one learner. `is_cut` says that the time ran out before some of it ended."""

    def __init__(
        self, pool: Pool, spec: GameSpec, learner: Learner, own: Sequence[Family], seed: int, conditions: Conditions
    ) -> None:
        self._pool, self._spec, self._learner, self.seed, self.conditions = pool, spec, learner, seed, conditions
        self._parcels: dict[Any, Any] = {None: pack(own, "An adversary")}
        self._ledger, self._steps = Ledger(), Counter[int]()
        self._began, self.is_cut, self.has_one_horizon = time.time(), False, "horizon" in spec.fixed

    def game(self, track: Track, horizon: int) -> Rules | None:
        try:
            return games_for(self._spec, self._learner, track.theorem, [{**track.fields, "horizon": horizon}])[0]
        except ArenaError:
            return None

    def _task(self, step: Step, game: Rules) -> Task:
        track, name = step.track, step.track.theorem.name
        label = zlib.crc32(repr((step.work.__name__, name, step.horizon, track.fields, track.tuning)).encode())
        self._steps[label] += 1
        if (tuning := tuple(track.tuning.items())) not in self._parcels:
            self._parcels[tuning] = pack(tuned(self._learner, track.tuning), type(self._learner).__name__)
        if name not in self._parcels:
            self._parcels[name] = pack(track.theorem, name)
        conditions = self.conditions._replace(compiled=()) if step.in_python else self.conditions
        effort, stake = step.effort / track.weight, self._ledger.draw()
        order = Order(
            (self.seed, label, self._steps[label]),
            effort,
            conditions,
            track.memory,
            stake,
            track.tuning,
            track.is_scout,
        )
        timeout = min(1e6, max(0.0, self.conditions.deadline - self._began) + _GRACE)
        parcels = (self._parcels[key] for key in (tuning, name, None))
        return Task(_guarded, [game], (step.work, *parcels, order, *step.arguments), timeout)

    def values(self, tasks: Sequence[Task]) -> Iterator[Any]:
        """In their order. That of a task which ran out of time is None."""
        values: dict[int, Any] = {}
        done = 0
        for finished in self._pool.run([each.job() for each in tasks]):
            values.update({place: tasks[place].value(answer) for place, answer in finished})
            while done in values:
                value, done = values.pop(done), done + 1
                if isinstance(value, NotCompiled):
                    raise value
                if isinstance(value, Failure) and not value.timed_out:
                    raise ArenaError(value.message)
                value = None if isinstance(value, Failure) else value
                self.is_cut |= value is None
                yield value

    def take(self, steps: Sequence[Step]) -> Iterator[tuple[Step, Any]]:
        """Each step that has a game and ends in time, with what its work returned."""
        games = [(each, game) for each in steps if (game := self.game(each.track, each.horizon))]
        for (step, _), value in zip(games, self.values([self._task(*each) for each in games]), strict=True):
            if value is not None:
                self._ledger.settle(value[1])
                yield step, value[0]

    def run(self, proposals: Sequence[Proposal]) -> Iterator[tuple[Step, Any]]:
        """Take the steps of the first proposal that has any, again and again, until none has or the time is up.

        It yields each step with its report. The order does not depend on the workers, so neither does the result.
        """
        turns = Counter[int]()
        while not self.is_cut:
            offers = ((place, steps) for place, each in enumerate(proposals) if (steps := each(turns[place])))
            if (offer := next(offers, None)) is None:
                return
            turns[offer[0]] += 1
            for step, (memory, report) in self.take(offer[1]):
                step.track.memory = memory or step.track.memory
                if report is not None:
                    step.track.found[step.horizon] = report
                yield step, report
