"""A violation, saved as JSON, and played again."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.extend import GameSpec, GivenGame, as_finite, game_spec, installed_theorems, make
from proofs_check.claims import find_theorem
from proofs_check.stepwise.checking import in_order
from proofs_check.stepwise.results import Step, plain
from proofs_check.stepwise.rounds import Case, Opening, Turn
from proofs_check.stepwise.search import sides_at
from proofs_check.verification.battery import Family
from proofs_check.verification.judging import judge
from proofs_check.verification.measuring import Comparator, Sampler, Unfit
from proofs_check.verification.results import Finding
from proofs_check.verification.specs import absolute, portable, portable_game

FORMAT_VERSION = 2


class _Witness(BaseModel):
    learner: str | None
    rules: str | None
    game: dict[str, Any]


class _LemmaWitness(_Witness):
    lemma: str
    rounds: list[tuple[tuple[float, ...], NonNegativeInt, NonNegativeInt]] = Field(min_length=1)
    comparator: list[Any]
    left: float | None
    right: float | None


class _BoundWitness(_Witness):
    adversary: str | None
    values: dict[str, Any]
    seeds: list[NonNegativeInt] = Field(min_length=1)
    comparator: tuple[Literal["hindsight", "offered", "fixed"], NonNegativeInt | list[Any] | None]
    level: float = Field(gt=0, lt=1)
    measured: float | None
    bound: float | None


_KINDS: dict[str, type[_LemmaWitness | _BoundWitness]] = {"lemma": _LemmaWitness, "bound": _BoundWitness}


def _theorem(theorem: Theorem, given: Any, needs_lemmas: bool) -> dict[str, Any]:
    """The theorem as data where that is enough, so that a later release replays the very same claim."""
    source = absolute(given) if isinstance(given, str) else None
    if installed_theorems().get(theorem.name) is theorem:
        source = theorem.name
    return {"source": source, "data": plain(theorem) if isinstance(theorem.loss, str) and not needs_lemmas else None}


def of_game(learner: Any, theorem: Theorem, given: Any, found: Finding, spec: GameSpec | None = None) -> dict[str, Any]:
    head = {"format_version": FORMAT_VERSION, "kind": "bound", "learner": portable(Learner, learner)}
    numbers = {**found.evidence, "measured": found.measured, "bound": found.bound}
    return head | {"theorem": _theorem(theorem, given, False), **portable_game(found.game, spec), **numbers}


def of_lemma(learner: Any, theorem: Theorem, given: Any, step: Step, spec: GameSpec | None = None) -> dict[str, Any]:
    assert step.counterexample
    head = {"format_version": FORMAT_VERSION, "kind": "lemma", "learner": portable(Learner, learner)}
    found = {"lemma": step.name, **plain(step.counterexample), **portable_game(step.counterexample.game, spec)}
    return head | {"theorem": _theorem(theorem, given, True), **found}


def _migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 does not name its game. It had three, and a field that only one of them has tells which."""
    if saved["format_version"] > 1:
        return saved
    names = {"classes": "multiclass", "arms": "arms", "actions": "linear"}
    return saved | {"rules": next((names[field] for field in saved["game"] if field in names), "multiclass")}


@dataclass(frozen=True)
class Replay:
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


def _flaw(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return f"{type(error).__name__}: {error}"


def _replay_lemma(saved: _LemmaWitness, learner: Learner, theorem: Theorem, game: Rules) -> Replay:
    lemma = next((each for each in in_order(theorem) if each.name == saved.lemma), None)
    if lemma is None:
        raise ArenaError(f"{theorem.name} has no lemma {saved.lemma} any more.")
    turns = tuple(Turn(*game.unflatten(np.array(numbers), label), action) for numbers, label, action in saved.rounds)
    case, opening = (
        Case(turns, as_finite(saved.comparator, "The witness's comparator")),
        Opening(learner, theorem, game),
    )
    if not opening.allows(case):
        raise ArenaError("The witness has a round or a comparator that its game does not allow.")
    sides = sides_at(lemma, list(opening.rounds(case)))
    left, right = sides[:2] if sides else (np.nan, np.nan)
    same = bool(np.allclose([left, right], np.array([saved.left, saved.right], float), equal_nan=True))
    return Replay(bool(sides and sides.fails), f"the lemma {lemma.name} of {theorem.name}", left, right, same)


def _replay_bound(saved: _BoundWitness, learner: Learner, theorem: Theorem, game: Rules, source: Any) -> Replay:
    try:
        sampler, adversary = Sampler(learner, theorem, game), Family("", source, None).make(saved.values, game)
        comparator = Comparator(*saved.comparator)
        if comparator.how == "fixed" and not sampler.comparison.admits(comparator.value):
            raise Unfit("its comparator is not in the theorem's class")
        found = judge(theorem, sampler.sample(sampler.play(adversary, saved.seeds), comparator))
    except Unfit as reason:
        raise ArenaError(f"The witness's game is now outside the theorem: {reason}") from None
    same = bool(np.allclose([found.measured, found.bound], np.array([saved.measured, saved.bound], float)))
    return Replay(found.chance < saved.level, f"the bound of {theorem.name}", found.measured, found.bound, same)


def replay(
    witness: str | os.PathLike[str],
    *,
    learner: Learner | str | None = None,
    adversary: Adversary | str | None = None,
    theorem: Theorem | str | None = None,
    game: GivenGame = None,
) -> Replay:
    """Play a saved violation again. That runs the plugin files that it names.

    A `learner` takes the place of the one recorded, such as a mended one. What was a Python object must be given again.
    """
    try:
        saved = json.loads(Path(witness).read_text("utf-8-sig"))
        if saved["format_version"] > FORMAT_VERSION:
            raise ArenaError(f"{witness} has format version {saved['format_version']}. Upgrade regret-arena.")
        stored = Theorem(**saved["theorem"]["data"]) if saved["theorem"]["data"] else saved["theorem"]["source"]
        saved = _KINDS[saved["kind"]].model_validate(_migrated(saved))
    except OSError as error:
        raise ArenaError(f"Cannot read {witness}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise ArenaError(f"{witness} is no witness that arena verify wrote ({_flaw(error)}).") from None
    spec = game_spec(_needed("game", game, saved.rules))
    for name in saved.game.keys() - {*spec.fields, "horizon"}:
        raise ArenaError(f"{witness} is no witness of this game: {spec.refusal(name)}")
    rules = spec.build(**spec.rules.fields_from(saved.game))
    chosen = _needed("theorem", theorem, stored)
    own, claim = make(Learner, _needed("learner", learner, saved.learner)), chosen
    if isinstance(chosen, str):
        claim = find_theorem(chosen)
    if isinstance(saved, _LemmaWitness):
        return _replay_lemma(saved, own, claim, rules)
    return _replay_bound(saved, own, claim, rules, _needed("adversary", adversary, saved.adversary))
