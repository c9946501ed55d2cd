"""From settings to a plan: which players meet, in which games."""

from __future__ import annotations

import dataclasses
import hashlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from arena.engine.match import check_pair
from arena.errors import ArenaError
from arena.game import Game
from arena.runner.jobs import Failure, Job
from arena.sources import source_hash
from arena.tournament.entrants import Entrant, adversaries_of, learners_of
from arena.tournament.playing import Rules, check_sight, play_game
from arena.tournament.records import Matchup, Plan
from arena.tournament.settings import FIRST_PILOT_SEED, Settings


@dataclass(frozen=True)
class Lineup:
    """A plan, and for each of its keys what it takes to play."""

    plan: Plan
    seats: Mapping[str, tuple[Entrant, Entrant, Game]]
    rules: Rules
    timeout: float | None

    def job(self, key: str, seed: int) -> Job | Failure:
        learner, adversary, game = self.seats[key]
        if error := learner.error or adversary.error:
            return Failure(error.partition("\n")[0], error)
        return Job(play_game, (learner.parcel, adversary.parcel, game, seed, self.rules), self.timeout)


def _games(settings: Settings, adversary: Entrant) -> Iterator[Game]:
    given, horizons = settings.game, sorted(settings.horizons)
    classes, dim = getattr(adversary.player, "shape", None) or (3, 2)
    shapes = list(itertools.product(given.classes or [classes], given.dim or [dim]))
    if adversary.data:
        own = adversary.data.game()
        shapes = [(own.classes, own.dim)]
        horizons = [own.horizon * (adversary.passes or 1)] if adversary.passes or not horizons else horizons
    if not horizons:
        raise ArenaError("horizons: this key is missing. Only a data set brings its own.")
    for (k, n), radius, x_norm, feedback in itertools.product(shapes, given.radius, given.x_norm, given.feedback):
        yield from (Game(k, n, horizon, radius, x_norm, feedback) for horizon in horizons)


def _reason_against(learner: Entrant, adversary: Entrant, game: Game, rules: Rules) -> str | None:
    try:
        if learner.player and adversary.player:
            check_pair(learner.player, adversary.player, game)
            check_sight(adversary.player.sight, rules.max_sight)
    except ArenaError as error:
        return str(error)
    return None


def _notes(adversaries: list[Entrant]) -> Iterator[str]:
    """How each data file was read."""
    for each in {id(each.data): each for each in reversed(adversaries) if each.data}.values():
        assert each.data
        choices = "; ".join(f"{name}: {choice}" for name, choice in each.data.choices.items())
        yield f"{each.family} has {len(each.data.y):,} rows and {len(each.data.label_names)} classes ({choices})."
        yield from (f"{each.family}: {warning}" for warning in each.data.warnings)


def line_up(settings: Settings) -> Lineup:
    """Paths are taken from the working folder."""
    rules = Rules(tuple(dict.fromkeys(settings.regret)), settings.loss, settings.max_sight)
    learners, adversaries = learners_of(settings), adversaries_of(settings)
    matchups, seats, skipped = [], {}, dict[tuple[str, str, str], None]()
    for adversary, learner in itertools.product(adversaries, learners):
        for game in _games(settings, adversary):
            if reason := _reason_against(learner, adversary, game, rules):
                skipped[learner.label, adversary.label, reason] = None
                continue
            decisive = source_hash(), learner.identity, adversary.identity, game, sorted(rules.regret), rules[1:]
            key = hashlib.sha256(repr(decisive).encode()).hexdigest()[:32]
            seats[key] = learner, adversary, game
            own = learner.label, learner.family, learner.varied, learner.parameters
            matchups.append(Matchup(key, *own, adversary.label, adversary.parameters, dataclasses.asdict(game)))
    if not matchups:
        raise ArenaError("no learner can play any adversary. " + " ".join(dict.fromkeys(why for *_, why in skipped)))
    pilots = range(FIRST_PILOT_SEED, FIRST_PILOT_SEED + settings.pilot_seeds) if settings.select == "best" else ()
    unplayable = [dict(zip(("learner", "adversary", "reason"), each, strict=True)) for each in skipped]
    notes = list(_notes(adversaries))
    plan = Plan(matchups, settings.seeds, list(pilots), rules.regret, rules.loss, unplayable, notes, source_hash())
    return Lineup(plan, seats, rules, settings.timeout)
