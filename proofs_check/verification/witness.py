"""A violation, saved as JSON, and played again."""

from __future__ import annotations

import dataclasses
import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.base.arrays import as_finite
from arena.engine.opening import compiled_or_not
from arena.plugins.games import GameSpec, GivenGame, game_spec
from arena.plugins.registry import make
from arena.plugins.theorems import installed_theorems
from proofs_check.claims.claim import Claim
from proofs_check.claims.faults import Unfit
from proofs_check.claims.mirror import values_of
from proofs_check.claims.paths import prefixes
from proofs_check.claims.replays import History, Opening, Turn
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.claims.scoring import Conditions, Sampler
from proofs_check.claims.sides import sampler_for
from proofs_check.claims.specs import absolute, flaw_in, plain, portable, portable_game
from proofs_check.claims.stating import as_claim, find_theorem
from proofs_check.claims.tunings import Tuning, left_open, tuned
from proofs_check.evidence.betting import Bet, bet_for
from proofs_check.evidence.findings import Finding
from proofs_check.evidence.judging import judge
from proofs_check.evidence.steps import CheckedLemma
from proofs_check.evidence.testing import Case, bet_on, sample_of, settled_by_one_game
from proofs_check.lemmas.checking import in_order
from proofs_check.lemmas.search import sides_at
from proofs_check.scripts.defences import DEFENCES
from proofs_check.scripts.script import Script
from proofs_check.scripts.scripted import Scripted, flaw_of
from proofs_check.search.families import Family

if TYPE_CHECKING:
    from proofs_check.proving.certificates import Checked

FORMAT_VERSION = 4
_MOST_GAMES, _MOST_ROUNDS = 20_000, 2 * 10**7  # that are added to a witness's own, if those no longer decide
_PLAIN_ROUNDS = 500_000  # the most that are played again in Python, if the games were compiled


class _Witness(BaseModel):
    learner: str | None
    rules: str | None
    game: dict[str, Any]
    tuning: dict[str, float] = {}


class _LemmaWitness(_Witness):
    lemma: str
    rounds: list[tuple[tuple[float, ...], NonNegativeInt, NonNegativeInt]] = Field(min_length=1)
    comparator: list[Any]
    left: float | None
    right: float | None


class _BoundWitness(_Witness):
    """The defaults are for formats 1 and 2, which have no script and no bet, and showed the learner's coins."""

    adversary: str | None
    values: dict[str, Any]
    seeds: list[NonNegativeInt] = Field(min_length=1)
    comparator: tuple[Literal["hindsight", "offered", "fixed"], NonNegativeInt | list[Any] | None]
    level: float = Field(gt=0, lt=1)
    measured: float | None
    bound: float | None
    script: Script | None = None
    adversary_kind: Literal["realisable", "oblivious", "adaptive"] | None = None
    test: Literal["exact", "betting"] = "betting"
    compiled: list[Literal["learner", "adversary", "game"]] = []
    shows_coins: bool = True
    pilot_loss: float | None = None
    round: PositiveInt | None = None
    entry: NonNegativeInt = 0

    def comparator_in(self, game: Rules) -> Comparator:
        return Comparator(*self.comparator, self.round and min(self.round, game.horizon), self.entry)


class _DefenceWitness(_BoundWitness):
    """Of a lower bound. The `values` are those of its learner, or of the script that is its `defence`."""

    defence: Literal[tuple(DEFENCES)] | None  # type: ignore[valid-type]


class _BayesWitness(_Witness):
    """Of a lower bound that the Bayes-optimal learner breaks."""

    learner: None = None
    adversary: str | None
    measured: float
    bound: float


_KINDS: dict[str, Any] = {
    "lemma": _LemmaWitness,
    "bound": _BoundWitness,
    "defence": _DefenceWitness,
    "bayes": _BayesWitness,
}


def _home_of(claim: Claim) -> str | None:
    """Its file and its name, if running the file gives it again."""
    names = claim.function.__globals__
    is_there = getattr(names.get(claim.name), "function", None) is claim.function and names["__name__"] != "__main__"
    return f"{names['__file__']}:{claim.name}" if is_there and "__file__" in names else None


def _theorem(theorem: Theorem, given: Any, needs_lemmas: bool) -> dict[str, Any]:
    """The theorem as data where that is enough, so that a later release replays the very same claim.

    The source of one that has a function for its claim is that of the function.
    """
    source = absolute(given) if isinstance(given, str) else None
    if theorem.claim:
        return {"source": source or _home_of(theorem.claim), "data": plain(theorem), "has_claim": True}
    if theorem.learner and installed_theorems().get(theorem.name) is theorem:
        source = theorem.name
    return {"source": source, "data": plain(theorem) if isinstance(theorem.loss, str) and not needs_lemmas else None}


def _learner(given: Learner | str, tuning: Tuning) -> str | None:
    """The spec of an instance names every parameter, so it must have those that were searched."""
    return portable(Learner, given if isinstance(given, str) else tuned(given, tuning))


def of_game(learner: Any, theorem: Theorem, given: Any, found: Finding, spec: GameSpec | None = None) -> dict[str, Any]:
    head = {"format_version": FORMAT_VERSION, "kind": "bound", "learner": _learner(learner, found.tuning)}
    numbers = {**found.evidence, "measured": found.measured, "bound": found.bound, "tuning": dict(found.tuning)}
    return head | {"theorem": _theorem(theorem, given, False), **portable_game(found.game, spec), **numbers}


def of_lemma(
    learner: Any,
    theorem: Theorem,
    given: Any,
    step: CheckedLemma,
    spec: GameSpec | None = None,
    tuning: Tuning | None = None,
) -> dict[str, Any]:
    assert step.counterexample
    head = {"format_version": FORMAT_VERSION, "kind": "lemma", "learner": _learner(learner, tuning or {})}
    found = {"lemma": step.name, **plain(step.counterexample), **portable_game(step.counterexample.game, spec)}
    return head | {"theorem": _theorem(theorem, given, True), **found, "tuning": dict(tuning or {})}


def _migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 does not name its game. It had three, and a field that only one of them has tells which."""
    if saved["format_version"] > 1:
        return saved
    names = {"classes": "multiclass", "arms": "arms", "actions": "linear"}
    return saved | {"rules": next((names[field] for field in saved["game"] if field in names), "multiclass")}


@dataclass(frozen=True)
class Replayed:
    """Whether the witness still shows a violation. For a lemma, `measured` and `bound` are its two sides."""

    violated: bool
    what: str
    measured: float
    bound: float
    as_recorded: bool


def _needed(what: str, given: Any, stored: Any) -> Any:
    if given is None and stored is None:
        raise ArenaError(f"The witness was made with a Python object as its {what}. Give that again, as {what}=.")
    return stored if given is None else given


def _replay_lemma(saved: _LemmaWitness, learner: Learner, theorem: Theorem, game: Rules) -> Replayed:
    lemma = next((each for each in in_order(theorem) if each.name == saved.lemma), None)
    if lemma is None:
        raise ArenaError(f"{theorem.name} has no lemma {saved.lemma} any more.")
    turns = tuple(Turn(*game.unflatten(np.array(numbers), label), action) for numbers, label, action in saved.rounds)
    case, opening = (
        History(turns, as_finite(saved.comparator, "The witness's comparator")),
        Opening(learner, theorem, game, replays=True),
    )
    path = prefixes(opening, case)(None) if opening.allows(case) else None
    if not path or any(turn[2] >= len(each.p) for turn, each in zip(turns, path.rounds, strict=True)):
        raise ArenaError("The witness has a move, an action or a comparator that its game does not allow.")
    sides = sides_at(lemma, path)
    left, right = sides[:2] if sides else (np.nan, np.nan)
    same = bool(np.allclose([left, right], np.array([saved.left, saved.right], float), equal_nan=True))
    return Replayed(bool(sides and sides.fails), f"the lemma {lemma.name} of {theorem.name}", left, right, same)


def _defence(saved: _DefenceWitness, given: Any) -> Learner:
    values = {name: tuple(each) if isinstance(each, list) else each for name, each in saved.values.items()}
    if saved.defence and given in (None, saved.defence):
        return make(Learner, DEFENCES[saved.defence](), **values)
    return make(Learner, _needed("learner", given, saved.learner), **values)


def _rival(saved: _BoundWitness, game: Rules, given: Any) -> Any:
    """The adversary; or against a lower bound, the learner."""
    if isinstance(saved, _DefenceWitness):
        return _defence(saved, given)
    if given is None and saved.script:
        if flaw := flaw_of(saved.script, game):
            raise ArenaError(f"The witness's script {flaw}.")
        return Scripted(saved.script)
    return Family("", _needed("adversary", given, saved.adversary), None).make(saved.values, game)


def _judged(
    saved: _BoundWitness, sampler: Sampler, adversary: Adversary, most: int = _MOST_ROUNDS
) -> tuple[bool, Sample]:
    """Whether the bound is violated, and the recorded games. If those do not decide, further games are played."""
    comparator = saved.comparator_in(sampler.game)
    if comparator.how == "fixed" and not sampler.admits(comparator.value):
        raise Unfit("its comparator is not in the theorem's class")
    script = adversary.script if isinstance(adversary, Scripted) else None
    is_record = saved.test == "exact" and script and script.is_fixed
    exact = Case("oblivious", comparator, Bet(0.0), 0, 0, script)
    if is_record and (outcome := settled_by_one_game(sampler, exact, saved.seeds[0])):
        return outcome.verdict == "violated", outcome.sample
    is_oblivious = getattr(adversary, "sight", "none") == "none" or (
        not script and saved.adversary_kind not in (None, "adaptive")
    )
    kind = "oblivious" if is_oblivious or (comparator.how, saved.adversary_kind) == ("hindsight", None) else "adaptive"
    if not sampler.compares_in_hindsight(kind) and comparator.how == "hindsight":
        raise Unfit("an adaptive adversary's comparator must be fixed before play")
    charge = Case(kind, comparator, Bet(0.0), 0, 0, None, bool(saved.compiled))
    sample = sample_of(sampler, adversary, charge, saved.seeds)
    usual = sample.losses.mean() if saved.pilot_loss is None else saved.pilot_loss
    charge = dataclasses.replace(charge, bet=bet_for(sampler, kind, comparator, sample.values, usual))
    count = min(_MOST_GAMES, most // sampler.game.horizon) * (sampler.theorem.holds != "path")
    more = np.random.default_rng(saved.seeds).integers(2**53, size=count).tolist()
    return bet_on(sampler, adversary, charge, [*saved.seeds, *more], saved.level, sample).verdict == "violated", sample


def _replay_bayes(saved: _BayesWitness, adversary: Adversary, theorem: Theorem, game: Rules) -> Replayed:
    from proofs_check.exact.bayes import bayes

    if not (found := bayes(adversary, game, theorem.regret)):
        raise ArenaError("The adversary no longer declares its law.")
    bound = theorem.value(values_of(adversary, game))
    same = bool(np.allclose([found.regret, bound], [saved.measured, saved.bound]))
    return Replayed(
        found.is_attained and found.falls_short_of(bound),
        f"the lower bound of {theorem.name}",
        found.regret,
        bound,
        same,
    )


def _replay_bound(saved: _BoundWitness, learner: Any, theorem: Theorem, game: Rules, given: Any) -> Replayed:
    def play(compiled: tuple[str, ...]) -> tuple[bool, Sample]:
        sampler = sampler_for(learner, theorem, game, Conditions(math.inf, compiled, saved.shows_coins))
        return _judged(saved, sampler, _rival(saved, game, given))

    try:
        (violated, sample), _ = compiled_or_not(play, tuple(saved.compiled))
    except Unfit as reason:
        raise ArenaError(f"The witness's game is now outside the theorem: {reason}") from None
    found = judge(theorem, sample)
    is_lower = isinstance(saved, _DefenceWitness)
    measured = 2 * found.bound - found.measured if is_lower else found.measured
    same = bool(np.allclose([measured, found.bound], np.array([saved.measured, saved.bound], float)))
    what = theorem.name if theorem.claim else f"the {'lower ' * is_lower}bound of {theorem.name}"
    return Replayed(violated, what, measured, found.bound, same)


def replay_plainly(stored: Mapping[str, Any], learner: Learner, theorem: Theorem, game: Rules, given: Any) -> bool:
    """Whether it is still a violation in the user's own Python.

    If that would take too long, the games are compiled, and Python must do no better than that in the first of them.
    """
    saved = _KINDS[stored["kind"]].model_validate(stored)
    if isinstance(saved, _LemmaWitness):
        return _replay_lemma(saved, learner, theorem, game).violated
    rival, count = _rival(saved, game, given), max(2, _PLAIN_ROUNDS // game.horizon)
    compiled = tuple(saved.compiled) * (len(saved.seeds) > count)
    sampler = sampler_for(learner, theorem, game, Conditions(math.inf, compiled, saved.shows_coins))
    violated, sample = _judged(saved, sampler, rival, _PLAIN_ROUNDS)
    if not (violated and compiled):
        return violated
    in_python = sampler.measure(rival, saved.comparator_in(game), saved.seeds[:count], sides=())
    gains = sample.regrets[:count] - in_python.regrets
    return bool(gains.mean() <= 4 * gains.std(ddof=1) / math.sqrt(count) + 1e-6 * abs(sample.regrets.mean()))


def replay(
    witness: str | os.PathLike[str],
    *,
    learner: Learner | str | None = None,
    adversary: Adversary | str | None = None,
    theorem: Theorem | str | None = None,
    game: GivenGame = None,
    claim: Any = None,
) -> Replayed | Checked:
    """Play a saved violation again, or check a certificate against its learner.

    That runs the plugin files that it names.

    A `learner` takes the place of the one recorded, such as a mended one. What was a Python object must be given again.
    """
    try:
        saved = json.loads(Path(witness).read_text("utf-8-sig"))
        if saved["kind"] == "certificate":
            from proofs_check.proving.certificates import replayed

            return replayed(saved, witness, learner)
        if saved["format_version"] > FORMAT_VERSION:
            raise ArenaError(f"{witness} has format version {saved['format_version']}. Upgrade regret-arena.")
        stored = Theorem(**saved["theorem"]["data"]) if saved["theorem"]["data"] else saved["theorem"]["source"]
        function = [saved["theorem"]["source"]] if saved["theorem"].get("has_claim") else []
        saved = _KINDS[saved["kind"]].model_validate(_migrated(saved))
    except OSError as error:
        raise ArenaError(f"Cannot read {witness}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise ArenaError(f"{witness} is no witness that arena verify wrote ({flaw_in(error)}).") from None
    spec = game_spec(_needed("game", game, saved.rules)).allowing(saved.game)
    for name in saved.game.keys() - {*spec.fields, "horizon"}:
        raise ArenaError(f"{witness} is no witness of this game: {spec.refusal(name)}")
    rules = spec.build(**spec.rules.fields_from(saved.game))
    chosen = _needed("theorem", theorem, stored)
    if isinstance(saved, _DefenceWitness | _BayesWitness):
        accused = make(Adversary, _needed("adversary", adversary, saved.adversary))
        if isinstance(saved, _BayesWitness):
            return _replay_bayes(saved, accused, chosen, rules)
        return _replay_bound(saved, accused, chosen, rules, learner)
    player = _needed("learner", learner, saved.learner)
    own = tuned(make(Learner, player), {name: saved.tuning[name] for name in left_open(player, saved.tuning)})
    chosen = find_theorem(chosen) if isinstance(chosen, str) else chosen
    if function and theorem is None:
        chosen = dataclasses.replace(chosen, claim=as_claim(_needed("claim", claim, *function)))
    if isinstance(saved, _LemmaWitness):
        return _replay_lemma(saved, own, chosen, rules)
    return _replay_bound(saved, own, chosen, rules, adversary)
