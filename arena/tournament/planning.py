"""From settings to a plan: which players meet, in which games."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from arena.base.digests import digest, source_hash
from arena.base.errors import ArenaError
from arena.core.rules import Rules
from arena.core.view import sees
from arena.engine.acting import acts
from arena.engine.coins import is_own
from arena.engine.compiled_players import CompiledAdversary, CompiledLearner
from arena.engine.match import check_pair
from arena.engine.opening import compiles
from arena.runner.jobs import Failure, Job, Parcel
from arena.runner.packing import pack
from arena.tournament.entrants import Entrant, adversaries_of, failed_if_foreign, learners_of
from arena.tournament.games import GameGrid
from arena.tournament.playing import Regulations, check_sight, play_game
from arena.tournament.records import Matchup, Plan, Scoring
from arena.tournament.settings import FIRST_PILOT_SEED, Settings, at_key
from arena.tournament.size import check_size


@dataclass(frozen=True)
class Lineup:
    """A plan, and for each of its keys the two players and the packed game."""

    plan: Plan
    pairings: Mapping[str, tuple[Entrant, Entrant, Parcel]]
    has_own_game: bool
    conditions: Regulations
    timeout: float | None

    def job(self, key: str, seed: int) -> Job | Failure:
        learner, adversary, game = self.pairings[key]
        if error := learner.error or adversary.error:
            return Failure(error.partition("\n")[0], error)
        return Job(play_game, (learner.parcel, adversary.parcel, game, seed, self.conditions), self.timeout)

    def compile_trial(self, key: str) -> Job:
        learner, adversary, game = self.pairings[key]
        return Job(compiles, (learner.parcel, adversary.parcel, game), self.timeout)

    def could_compile(self, key: str) -> bool:
        """Whether it has a user's player in plain Python or a user's game, which is not to be compiled."""
        players = [each.player for each in self.pairings[key][:2] if each.player]
        is_plain = any(is_own(each) and not isinstance(each, CompiledLearner | CompiledAdversary) for each in players)
        return not self.conditions.compile and (is_plain or self.has_own_game)


def _on_acting(learner: Entrant, adversary: Entrant) -> Iterator[str]:
    if learner.player and adversary.player and acts(learner.player):
        yield f"{learner.family} draws its own actions, so its expected loss is the realised one."
        if sees(adversary.player.sight, "policy"):
            yield f"{adversary.family} is given only estimates of the distribution of {learner.family}."


def _reason_against(learner: Entrant, adversary: Entrant, game: Rules, max_sight: str) -> str | None:
    try:
        if learner.player and adversary.player:
            check_pair(learner.player, adversary.player, game)
            check_sight(adversary.player.sight, max_sight)
    except ArenaError as error:
        return str(error)
    return None


def _cell(value: Any) -> Any:
    """A field as a table's cell holds it. A list is its text, or if that is long, the text's start and a digest."""
    text = json.dumps(value)
    short = text if len(text) <= 40 else f"{text[:24]}… {digest(text)[:8]}"
    return short if isinstance(value, list) else value


def _described(games: list[Rules]) -> Iterator[tuple[Rules, Parcel, dict[str, Any]]]:
    """Each game, packed, and as the tables show it. Two that looked alike there would be averaged together."""
    keys: dict[str, str] = {}
    names = dict.fromkeys(name for game in games for name in game.to_dict())  # a game may leave out a usual value
    for game in games:
        parcel, own = pack(game, type(game).__name__), game.to_dict()
        fields = {name: _cell(own[name] if name in own else getattr(game, name)) for name in names}
        if keys.setdefault(repr(fields), parcel.identity) != parcel.identity:
            raise ArenaError(f"game: two different games both show as {fields}. Give their values different names.")
        yield game, parcel, fields


def _notes(adversaries: list[Entrant]) -> Iterator[str]:
    """How each data file was read."""
    for each in {id(each.data): each for each in reversed(adversaries) if each.data}.values():
        assert each.data
        choices = "; ".join(f"{name}: {choice}" for name, choice in each.data.choices.items())
        yield f"{each.family} has {len(each.data.y):,} rows and {len(each.data.label_names)} classes ({choices})."
        yield from (f"{each.family}: {warning}" for warning in each.data.warnings)


def line_up(settings: Settings) -> Lineup:
    """Paths are taken from the working folder."""
    check_size(settings)
    learners, adversaries = learners_of(settings), adversaries_of(settings)
    check_size(settings, learners, adversaries)
    grid, asked = GameGrid(settings, learners, adversaries), "regret" in settings.model_fields_set
    with at_key("regret"):
        # Unless the user ordered them, the alphabet does, which ranks by the surrogate regret where there is one.
        regrets = (
            grid.spec.rules.reported_regrets(settings.regret) if asked else sorted(grid.spec.rules.reported_regrets())
        )
    learners, adversaries = ([failed_if_foreign(e, grid.spec.rules) for e in side] for side in (learners, adversaries))
    conditions = Regulations(tuple(regrets), settings.loss, settings.max_sight, settings.compile)
    matchups, pairings, skipped, played = [], {}, dict[tuple[str, str, str], None](), list[Rules]()
    notes = dict.fromkeys(_notes(adversaries))
    for adversary in adversaries:
        played += (games := list(grid.games(adversary)))
        for learner, (game, parcel, fields) in itertools.product(learners, _described(games)):
            if reason := _reason_against(learner, adversary, game, settings.max_sight):
                skipped[learner.label, adversary.label, reason] = None
                continue
            notes |= dict.fromkeys(_on_acting(learner, adversary))
            has_own = any(each and is_own(each) for each in (learner.player, adversary.player, game))
            terms = conditions._replace(compile=conditions.compile and has_own)[1:]
            decisive = source_hash(), learner.identity, adversary.identity, parcel.identity, sorted(regrets), terms
            key = digest(repr(decisive))
            pairings[key] = learner, adversary, parcel
            own = learner.label, learner.family, learner.varied, learner.parameters
            matchups.append(Matchup(key, *own, adversary.label, adversary.parameters, fields))
    if not matchups:
        raise ArenaError("no learner can play any adversary. " + " ".join(dict.fromkeys(why for *_, why in skipped)))
    pilots = range(FIRST_PILOT_SEED, FIRST_PILOT_SEED + settings.pilot_seeds) if settings.select == "best" else ()
    unplayable = [dict(zip(("learner", "adversary", "reason"), each, strict=True)) for each in skipped]
    plan = Plan(
        played[0].kind, matchups, settings.seeds, list(pilots), conditions.regret, conditions.loss, unplayable,
        list(notes), source_hash(), Scoring.of(*played),
    )  # fmt: skip
    return Lineup(plan, pairings, any(map(is_own, played)), conditions, settings.timeout)
