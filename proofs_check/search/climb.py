"""The search of one game: a race of the openings and of the last horizon's leaders, and then of their mutants."""

from __future__ import annotations

import contextlib
import heapq
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from proofs_check.claims.faults import Crash, Unfit
from proofs_check.claims.scoring import Sampler
from proofs_check.scripts.mutation import mutant, rescaled
from proofs_check.scripts.openings import by_turns, openings
from proofs_check.scripts.palette import Chart, Palette
from proofs_check.scripts.script import Move, Script, table_of
from proofs_check.scripts.simpler import simpler
from proofs_check.search.families import Contender
from proofs_check.search.field import Field, Rivals
from proofs_check.search.profile import profile_of
from proofs_check.search.queue import FIRST
from proofs_check.search.restarts import LONGEST_PROBED, epochs_of
from proofs_check.search.standings import Entry, Memory, Outlier
from proofs_check.search.tables import LONGEST_TIMED, PROBES, neighbour, timed

_BROOD, _GENERATIONS, _NICHES = 16, 8, 6
_OPENING_SHARE, _LAST_SHARE = 0.25, 0.15  # of the effort: for each opening's first games, and for the last race
_SLOW, _BORROWED = 100, 12  # the effort of a round above which an adversary's moves are borrowed, and how many
_SLOW_GAME, _MOST_STRETCH = 30_000, 10  # a first game of more effort gets up to so many times as much
_PROBING_SHARE = 0.1  # of the effort, at most, to look for restarts
_MOST_SEEDS = 256  # of one race
_NEW_OUTLIERS, _OUTLIERS = 4, 12  # that are kept of one game, and in all


class Climb(Field):
    """`rungs` is how many more horizons a growing ratio is credited with."""

    def __init__(
        self, sampler: Sampler, rivals: Rivals, memory: Memory | None, seed: Sequence[int], rungs: int = 0
    ) -> None:
        survey = memory.survey if memory else Chart.of(sampler.game)
        is_known = memory and memory.profile.compiled == tuple(sampler.conditions.compiled)
        profile = memory.profile if memory and is_known else profile_of(sampler, survey, rivals.families)
        super().__init__(sampler, profile, rivals, seed)
        self.earlier, self.has_scripts, self._rungs = memory, rivals.scripts, rungs
        readings = self.profile.readings(self.game, sampler.conditions.shows_coins)
        adapts = self.theorem.adversary == "adaptive" or self.records
        self.palette = Palette(self.game, survey, readings if adapts else (), memory.borrowed if memory else ())
        draws_moves = self.theorem.adversary == "iid" and "pseudo" not in self.game.regrets  # else the game has its own
        self.has_scripts &= self.theorem.adversary in ("adaptive", "oblivious") or draws_moves
        self._unbred: set[Contender] = set()
        self._ends_race: Callable[[], bool] = lambda: False

    def enter(self, contender: Contender, parent: Entry | None = None) -> Entry | None:
        if entry := super().enter(contender):
            trail = self.earlier.trails.get(contender, ()) if self.earlier else ()
            entry.trail = tuple(each for each in trail if each.horizon < self.game.horizon)
            entry.before = sum(entry.trail[-1][1:]) if entry.trail else parent and parent.before  # type: ignore[assignment]
        return entry

    def _entered(self, contenders: Iterable[Contender]) -> list[Entry]:
        return list(filter(None, map(self.enter, contenders)))

    def opened(self) -> list[Entry]:
        """The openings that have not been entered yet."""
        scripts = openings(self.palette, self.rng) if self.has_scripts else []
        return self._entered(Contender(script=each) for each in scripts)

    def race(self, entries: Sequence[Entry], first: int, limit: float, least: int = 0) -> None:
        """Successive halving on shared, new seeds, until the effort spent reaches the `limit`.

        The first `least` entries play their first games whatever that takes. In each heat the best by its score goes
        on, and so do those of most promise.
        """
        count, total, played = first, 0, dict[Entry, int]()
        while entries and total < _MOST_SEEDS:
            seeds = self.seeds(count)
            for place, entry in enumerate(entries):
                games = int(max(place < least, min(count, (limit - self.spent) / entry.effort)))
                if games and self.play(entry, seeds[:games]):
                    played[entry] = played.get(entry, 0) + games
                    if entry.score > 1 and self._ends_race():
                        return
            running = [each for each in entries if each.sample and each in played]
            if len(running) <= 2 or self.spent >= limit:
                return
            best = max(running, key=lambda each: each.score)
            running.sort(key=lambda each: (each is not best, -each.projected(self._rungs, each.score)))
            entries, total, least = running[: (len(running) + 1) // 2], total + count, 0
            count = total if len(entries) <= _BROOD else first

    def leaders(self) -> list[Entry]:
        """The best, the most promising, and the best of each niche."""
        ranked = self.ranked
        rising = sorted(ranked, key=lambda each: -each.projected(self._rungs))
        niches = {each.contender.niche: each for each in reversed(ranked)}
        best = sorted(niches.values(), key=ranked.index)[:_NICHES]
        return list(dict.fromkeys([*ranked[:1], *rising[:2], *best[:2], *ranked[:3], *best]))

    def _mutants(self, leaders: Sequence[Entry]) -> Iterator[Entry]:
        mates = [each.contender.script for each in leaders if each.contender.script]
        mates = [each for each in mates if not each.is_table]
        for _ in range(8 * _BROOD):
            parent = leaders[(self.rng.geometric(0.35) - 1) % len(leaders)]
            child, script = parent.contender, parent.contender.script
            if not script:
                child = self.families[child.family].mutant(child, self.rng)
            elif script.is_table:
                continue
            elif script := mutant(script, mates[self.rng.integers(len(mates))], self.palette, self.rng):
                child = Contender(script=script)
            if entry := self.enter(child, parent):
                yield entry

    def _borrow(self, entry: Entry) -> None:
        """Take the last few moves of an adversary that is too slow for long games."""
        self.spent += entry.effort
        (result,) = self.sampler.play(self.adversary(entry.contender), self.seeds(1), record=True)
        assert result.transcript
        moves = map(Move.of, result.transcript.x[::-1, : self.palette.contexts.shape[0]], result.transcript.y[::-1])
        self.palette.borrowed = (*self.palette.borrowed, *list(dict.fromkeys(moves))[: _BORROWED // 2])

    def _look_for_restarts(self, effort: float) -> None:
        """That takes one game, so it is done where one more hardly counts. A learner's own draws would blur it."""
        memory, palette, horizon = self.earlier, self.palette, self.game.horizon
        palette.epochs, then = (memory.epochs, memory.horizon) if memory else (None, 0)
        is_cheap = horizon <= LONGEST_PROBED and self.profile.game_effort(horizon) < _PROBING_SHARE * effort
        if self.has_scripts and then != horizon and is_cheap and not (self.profile.acts and self.profile.draws):
            with contextlib.suppress(Crash, Unfit):  # the race will meet the same, and report it
                move = palette.favouring(palette.survey.losses.shape[2] - 1)
                palette.epochs = epochs_of(self.sampler, move, palette.epochs, then)

    def _timed(self, effort: float) -> list[Entry]:
        """Finding the learner's schedule takes a few games, so it too is done only where they hardly count."""
        horizon, seeds = self.game.horizon, self.seeds(1 if self.profile.is_predictable else 2)
        probes = PROBES * self.profile.game_effort(horizon, 1) * len(seeds) / 2
        if self.has_scripts and horizon <= LONGEST_TIMED and probes < _PROBING_SHARE * effort:
            with contextlib.suppress(Crash, Unfit):
                self.spent += probes
                return self._entered(Contender(script=each) for each in timed(self.sampler, self.palette, seeds))
        return []

    def _carried(self) -> Iterator[Entry | None]:
        """The last horizon's leaders. Those that play in epochs take this game's."""
        for leader in self.earlier.leaders if self.earlier else ():
            script, epochs = leader.script, self.palette.epochs
            if script and script.is_table and self.earlier and self.earlier.horizon != self.game.horizon:
                continue
            yield self.enter(
                Contender(script=replace(script, epochs=epochs)) if script and script.epochs and epochs else leader
            )

    def _starters(self, effort: float, is_hasty: bool) -> tuple[list[Entry], int]:
        """Users' adversaries, the last leaders, and then the others by turns; and how many of them must play."""
        families, memory = self.families.values(), self.earlier
        self._look_for_restarts(effort)
        carried = list(filter(None, self._carried()))
        least = min((each.effort for each in carried), default=0.0)
        carried = [each for each in carried if each.effort <= max(effort / 4, 2 * least)]
        own = [self._entered(each.starts()) for each in families if each.is_own]
        built_in = [self._entered(each.starts()) for each in families if not each.is_own]
        for entries in built_in if self.has_scripts and not memory else ():
            if entries and self.round_effort(entries[0].contender.family) > _SLOW and entries[0].effort < effort:
                self.attempt(entries[0], lambda entry=entries[0]: self._borrow(entry))  # type: ignore[misc]
        opened = self.opened()
        self._unbred = {each.contender for each in itertools.chain(opened, *own, *built_in)}
        stretched = [
            self.enter(Contender(script=script), leader)
            for leader in carried[:2]
            if leader.contender.script and memory
            for script in rescaled(leader.contender.script, memory.horizon)
        ]
        affordable = [each for each in by_turns(built_in) if each.effort < effort / 8]
        firsts = [*(each[0] for each in own if each), *carried[:1]]
        tables = [] if is_hasty and not memory else self._timed(effort)
        others = by_turns([carried, by_turns(own), list(filter(None, stretched)), opened, affordable, tables])
        return list(dict.fromkeys([*firsts, *others])), max(1, len(firsts))

    def search(self, effort: float, is_enough: Callable[[], bool] = lambda: False, is_hasty: bool = False) -> None:
        """Spend about that effort, unless what has been found `is_enough`. If it `is_hasty`, that ends a race too."""
        self._ends_race = is_enough if is_hasty else self._ends_race
        if (
            not (self.earlier or is_hasty) and self.game.horizon <= FIRST
        ):  # even a very slow learner must meet the openings once
            effort *= min(_MOST_STRETCH, max(1.0, self.profile.game_effort(self.game.horizon) / _SLOW_GAME))
        limit, (starters, least) = self.spent + effort, self._starters(effort, is_hasty)
        if not starters:
            return
        limit = max(limit, self.spent + effort / 2)  # borrowing moves must not starve the race
        usual = sorted(each.effort for each in starters)[len(starters) // 2]
        first = max(1, min(8, int(effort / usual / _GENERATIONS / _BROOD / 3)))
        costs = itertools.accumulate(each.effort * (1 if each.is_exact else first) for each in starters)
        count = max(least, sum(cost <= 2 * _OPENING_SHARE * effort for cost in costs))
        if is_hasty:  # scripts that look at nothing come first, since they all share one compiled loop
            starters[:count] = sorted(starters[:count], key=lambda each: not _is_blind(each.contender))
        self.race(starters[:count], first, limit - 2 * _LAST_SHARE * effort, least)
        while not self.ranked and (starters := starters[count:]):  # none of those could play
            self.race(starters[: (count := 1)], 1, limit, 1)
        while self.ranked and self.spent + usual < limit - _LAST_SHARE * effort and not is_enough():
            leaders, spent = self.leaders(), self.spent
            brood = list(itertools.islice(self._mutants(leaders), _BROOD))
            self.race([*leaders[:2], *brood], first, limit - _LAST_SHARE * effort)
            if not brood or self.spent == spent:
                break
        if not is_enough():
            hopefuls = sorted(self.ranked[:12], key=lambda each: -each.score)
            finalists = list(dict.fromkeys([*self.ranked[:2], *hopefuls[:2]]))
            self.race(finalists, max(1, min(64, int((limit - self.spent) / usual / 6))), limit)

    def simplified(self, entry: Entry, slack: float, games: int, effort: float) -> Entry:
        """Take simpler scripts while their score, on shared seeds, stays within `slack` of this one's.

        A difference within the noise of those `games` counts as none.
        """
        limit, seeds = self.spent + effort, self.seeds(games)

        def anew(script: Script) -> Entry | None:
            self.entries.pop(contender := Contender(script=script), None)
            tried = self.enter(contender)
            return tried if tried and self.play(tried, seeds) else None

        original = entry.contender.script and anew(entry.contender.script)
        best = original
        while original and best and best.contender.script:
            entry, options, best = best, simpler(best.contender.script, self.palette), None
            for tried in map(anew, itertools.takewhile(lambda _: self.spent < limit, options)):
                if tried and tried.score >= original.score - slack * abs(original.score) - _noise(tried, original):
                    best = tried
                    break
        return entry

    def ascended(self, entry: Entry, effort: float) -> Entry | None:
        """Take the moves of one of its games as a table, and keep each small change that does not lower the score."""
        played = self.attempt(entry, lambda: self.sampler.play(self.adversary(entry.contender), [0], record=True))
        if not (played and (rounds := played[0].transcript)):
            return None
        table = changed = list(map(Move.of, rounds.x[:, : self.palette.contexts.shape[0]], rounds.y))
        best, limit = None, self.spent + effort
        while self.spent < limit and not (best and best.score > 1):
            tried = self.enter(Contender(script=table_of(changed)))
            self.spent += 0 if tried else entry.effort / 8
            if tried and self.play(tried, [0]) and (best is None or tried.score >= best.score):
                best, table = tried, changed
            changed = neighbour(table, self.palette, self.rng)
        return best

    def _outliers(self) -> dict[Contender, Outlier]:
        """The greatest few of this game, then of shorter ones. A game must pass the bound, or twice the best mean."""
        past = 2 * max([0.0, *(each.floor for each in self.ranked)])
        past = past if self.is_free else min(1.0, past)
        sizes = {each.contender: each.outlying(past) for each in self.ranked if self.theorem.holds == "expectation"}
        greatest = heapq.nlargest(_NEW_OUTLIERS, sizes, sizes.__getitem__)
        found = {each: Outlier(sizes[each]) for each in greatest if sizes[each] > 0}
        earlier = self.earlier.outliers if self.earlier else {}
        return dict(itertools.islice((found | earlier | found).items(), _OUTLIERS))

    def memory(self) -> Memory:
        leaders, horizon = self.leaders(), self.game.horizon
        kept = [each for each in self.ranked if each in leaders or each.contender in self._unbred]
        trails = {each.contender: (*each.trail, self.point(each)) for each in kept}
        promise = max((each.projected(2) for each in leaders), default=-1.0)
        contenders = tuple(each.contender for each in leaders)
        survey, borrowed, epochs = self.palette.survey, tuple(self.palette.borrowed), self.palette.epochs
        return Memory(horizon, self.profile, survey, borrowed, epochs, contenders, trails, promise, self._outliers())


def _is_blind(contender: Contender) -> bool:
    return bool(contender.script and not contender.script.is_adaptive)


def _noise(one: Entry, other: Entry) -> float:
    """Half the standard error of the difference of their scores."""
    count = min(len(one.ratios), len(other.ratios))
    return float((one.ratios[-count:] - other.ratios[-count:]).std() / count**0.5 / 2)
