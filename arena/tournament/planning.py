"""From settings to a plan: which players meet, in which games."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.base.errors import ArenaError
from arena.base.sources import source_hash
from arena.core.players import Learner
from arena.engine.seating import check_pair
from arena.games.graphs.feedback import size_of
from arena.games.linear.named_sets import as_action_set
from arena.games.multiclass.rules import Game
from arena.games.rules import AnyGame, ArmGame, LinearGame
from arena.runner.jobs import Failure, Job
from arena.tournament.entrants import Entrant, adversaries_of, learners_of
from arena.tournament.playing import Rules, check_sight, play_game
from arena.tournament.records import Matchup, Plan
from arena.tournament.settings import FIRST_PILOT_SEED, Settings, at_key


@dataclass(frozen=True)
class Lineup:
    """A plan, and for each of its keys what it takes to play."""

    plan: Plan
    seats: Mapping[str, tuple[Entrant, Entrant, AnyGame]]
    rules: Rules
    timeout: float | None

    def job(self, key: str, seed: int) -> Job | Failure:
        learner, adversary, game = self.seats[key]
        if error := learner.error or adversary.error:
            return Failure(error.partition("\n")[0], error)
        return Job(play_game, (learner.parcel, adversary.parcel, game, seed, self.rules), self.timeout)


def _kind_of(settings: Settings, learners: list[Entrant], adversaries: list[Entrant]) -> str:
    """The adversaries' game. Where they differ, the learners', so that one student's file cannot stop a class's run."""
    ours, theirs = ({each.player.plays for each in side if each.player} for side in (learners, adversaries))
    kinds = ours & theirs or theirs or {"multiclass"}
    if len(kinds) > 1:
        raise ArenaError(f"adversaries: they play different games, {' and '.join(sorted(kinds))}. Use a file for each.")
    (kind,) = kinds
    own = {"arms": {"arms", "feedback"}, "linear": {"actions"}}.get(
        kind, {"classes", "dim", "radius", "x_norm", "feedback"}
    )
    for key in sorted(settings.game.model_fields_set - own):
        raise ArenaError(f"game.{key}: it has no bearing on the {kind} game, which takes {', '.join(sorted(own))}.")
    for regret in settings.regret if "regret" in settings.model_fields_set else ():
        if (regret == "external") == (kind == "multiclass"):
            raise ArenaError(f"regret: the {kind} game has no {regret} regret.")
    return str(kind)


def _games(settings: Settings, kind: str, adversary: Entrant, action_sets: Sequence[str]) -> Iterator[AnyGame]:
    given, horizons, data = settings.game, sorted(settings.horizons), adversary.data and adversary.data.game()
    if data and (adversary.passes or not horizons):
        horizons = [data.horizon * (adversary.passes or 1)]
    if not horizons:
        raise ArenaError("horizons: this key is missing. Only a data set brings its own.")
    with at_key("game.actions"):
        sets = [as_action_set(each) for each in given.actions or action_sets] if kind == "linear" else []
        yield from itertools.starmap(LinearGame, itertools.product(sets, horizons))
    for place, feedback in enumerate(() if sets else given.feedback):
        with at_key(f"game.feedback[{place}]"):
            classes, dim = getattr(adversary.player, "shape", None) or (size_of(feedback) or 3, 2)
            if kind == "arms":
                yield from (ArmGame(k, t, feedback) for k in given.arms or [classes] for t in horizons)
                continue
            shapes = (
                [(data.classes, data.dim)]
                if data
                else itertools.product(given.classes or [classes], given.dim or [dim])
            )
            for (k, n), radius, x_norm in itertools.product(shapes, given.radius, given.x_norm):
                yield from (Game(k, n, horizon, radius, x_norm, feedback) for horizon in horizons)


def _reason_against(learner: Entrant, adversary: Entrant, game: AnyGame, rules: Rules) -> str | None:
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
    learners, adversaries = learners_of(settings), adversaries_of(settings)
    kind, usual = (
        _kind_of(settings, learners, adversaries),
        next((each.player for each in learners if each.player), Learner),
    )
    regrets = settings.regret if kind == "multiclass" or "regret" in settings.model_fields_set else ["external"]
    rules = Rules(tuple(dict.fromkeys(regrets)), settings.loss, settings.max_sight)
    matchups, seats, skipped = [], {}, dict[tuple[str, str, str], None]()
    for adversary in adversaries:
        for learner, game in itertools.product(learners, _games(settings, kind, adversary, usual.action_sets[:1])):
            if reason := _reason_against(learner, adversary, game, rules):
                skipped[learner.label, adversary.label, reason] = None
                continue
            decisive = source_hash(), learner.identity, adversary.identity, game, sorted(rules.regret), rules[1:]
            key = hashlib.sha256(repr(decisive).encode()).hexdigest()[:32]
            seats[key] = learner, adversary, game
            own = learner.label, learner.family, learner.varied, learner.parameters
            matchups.append(Matchup(key, *own, adversary.label, adversary.parameters, game.to_dict()))
    if not matchups:
        raise ArenaError("no learner can play any adversary. " + " ".join(dict.fromkeys(why for *_, why in skipped)))
    pilots = range(FIRST_PILOT_SEED, FIRST_PILOT_SEED + settings.pilot_seeds) if settings.select == "best" else ()
    unplayable = [dict(zip(("learner", "adversary", "reason"), each, strict=True)) for each in skipped]
    notes = list(_notes(adversaries))
    plan = Plan(
        kind, matchups, settings.seeds, list(pilots), rules.regret, rules.loss, unplayable, notes, source_hash()
    )
    return Lineup(plan, seats, rules, settings.timeout)
