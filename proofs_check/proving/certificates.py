"""A proof as a file, and checking that file against the learner that it names."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

from arena import ArenaError, Learner, Theorem
from arena.base.blame import FAULTS
from arena.plugins.games import GameSpec, game_spec, portable_name
from arena.plugins.registry import make
from proofs_check.claims.specs import flaw_in, plain, portable
from proofs_check.claims.stating import Question, variants_of
from proofs_check.proving import checker
from proofs_check.proving.prover import Proved, proved
from proofs_check.proving.terms import Nodes
from proofs_check.proving.tracing.problems import machine_of, unrolled_of
from proofs_check.proving.tracing.rehearsal import rehearse
from proofs_check.proving.tracing.scope import Extent, Horizons, covers_all
from proofs_check.proving.tracing.values import Refused

FORMAT_VERSION, KIND = 1, "certificate"


class _Case(BaseModel):
    theorem: NonNegativeInt
    searched: tuple[str, ...]
    first: PositiveInt
    last: PositiveInt | None
    is_unrolled: bool
    problem: dict[str, Any]
    proof: dict[str, Any]


class _Certificate(BaseModel):
    """With an `upper`, that is its bound, and its theorem only says which regret is meant."""

    learner: str | None
    rules: str
    fixed: dict[str, Any]
    theorems: list[dict[str, Any]] = Field(min_length=1)
    horizons: list[PositiveInt] | None
    upper: float | None
    cases: list[_Case] = Field(min_length=1)


@dataclass(frozen=True)
class Checked:
    """Whether a certificate is `valid` for its learner: `what` it then proves, or else the `reason` why not."""

    valid: bool
    what: str
    reason: str = ""


def scope_of(given: Learner | str, theorem: Theorem, spec: GameSpec, horizons: Sequence[int] | None) -> Extent:
    learner = make(Learner, given)
    games = [game for _, game in variants_of(spec, learner, theorem, min(horizons or [64]))]
    return Extent(given, learner, theorem, spec, games, horizons)


def coverage(scope: Extent, first: Proved) -> str:
    """In words, all that the proofs of a claim cover."""
    horizons = f"T = {', '.join(f'{each:,}' for each in scope.horizons)}" if scope.horizons else "every T"
    tunings = [
        f"every {name} in {span}"
        for name, span in scope.ranges.items()
        if span.low < span.high and not scope.pinned(name)
    ]
    tunings += [f"{name} as it is played, since it declares no range" for name in scope.untried]
    return f"{'; '.join([horizons, *tunings, first.traced.setting.covers])}; in real arithmetic"


def all_covered(proofs: Sequence[tuple[Extent, Sequence[Proved]]]) -> str:
    return "; and ".join(dict.fromkeys(coverage(scope, cases[0]) for scope, cases in proofs))


def quickly_proved(given: Learner | str, question: Question, work: float, longest: int) -> str | None:
    """What a proof of the question's theorems covers, if one is found within that `work` and that unrolled horizon."""
    try:
        scopes = (scope_of(given, each, question.sized, question.horizons) for each in question.theorems)
        return all_covered([(each, proved(dataclasses.replace(each, work=work), longest)) for each in scopes])
    except (Refused, *FAULTS):  # nobody asked for this proof, so no failure of it may end the search
        return None


def certificate_of(proofs: Sequence[tuple[Extent, Sequence[Proved]]], upper: float | None = None) -> dict[str, Any]:
    scope = proofs[0][0]
    fixed = {name: each for name, each in scope.games[0].to_dict().items() if name in scope.spec.fixed}
    cases = [
        {"theorem": place, **each.case._asdict(), "problem": each.problem, "proof": each.proof}
        for place, (_, own) in enumerate(proofs)
        for each in own
    ]
    return {
        "format_version": FORMAT_VERSION, "kind": KIND,
        "learner": portable(Learner, scope.given) if isinstance(scope.given, str) else None,
        "rules": portable_name(scope.spec.rules), "fixed": fixed, "theorems": [plain(own.theorem) for own, _ in proofs],
        "horizons": scope.horizons, "upper": upper, "cases": cases,
    }  # fmt: skip


def _check(stored: _Case, scope: Extent, upper: float | None) -> Proved:
    case = Horizons(stored.searched, stored.first, stored.last, stored.is_unrolled)
    is_one = case.first == case.last
    checker.require(
        case.searched in scope.tunings and case.first <= (case.last or case.first), "a case is not the claim's"
    )
    checker.require(is_one or not case.is_unrolled, "an unrolled game has one horizon")
    checker.require(upper is None or case.is_unrolled, "only an unrolled game has a worst case")
    traced = unrolled_of(scope, case, upper is None) if case.is_unrolled else machine_of(scope, case)
    problem = json.loads(json.dumps(traced.data(Nodes())))
    checker.require(problem == stored.problem, "its problem is not what this learner and this claim give")
    rehearse(traced)
    found = checker.check(problem, stored.proof)
    checker.require(upper is None or (found is not None and found <= upper), "its upper bound is not shown")
    checker.require(upper is None or not problem["constants"], "its upper bound is for a game that is not fixed")
    return Proved(case, problem, stored.proof, traced, None)


def replayed(saved: Mapping[str, Any], file: object, learner: Learner | str | None) -> Checked:
    """Nothing in the file is trusted but its claim. The problems are made anew, from the learner's code."""
    if saved["format_version"] > FORMAT_VERSION:
        raise ArenaError(f"{file} is a certificate of format version {saved['format_version']}. Upgrade regret-arena.")
    try:
        stored = _Certificate.model_validate(saved)
        theorems = [Theorem(**each) for each in stored.theorems]
    except (ValidationError, TypeError, AttributeError) as error:
        raise ArenaError(f"{file} is no certificate that arena prove wrote ({flaw_in(error)}).") from None
    if (given := learner or stored.learner) is None:
        raise ArenaError("The certificate was made with a Python object as its learner. Give that again, as learner=.")
    spec = game_spec(stored.rules)
    spec, claims = spec.with_fields(spec.rules.fields_from(stored.fixed)), list[str]()
    try:
        for place, theorem in enumerate(theorems):
            bounded = theorem if stored.upper is None else dataclasses.replace(theorem, bound=repr(stored.upper))
            scope = scope_of(given, theorem, spec, stored.horizons)
            own = [_check(each, scope, stored.upper) for each in stored.cases if each.theorem == place]
            checker.require(covers_all([each.case for each in own], scope), "its cases leave out a horizon or a tuning")
            where = "".join(f", where {name} = {each}" for name, each in theorem.where.items())
            assumed = "".join(f", if {each}" for each in theorem.assumes)
            claims.append(
                f"the {theorem.regret} regret is at most {bounded.bound}{where}{assumed}, for {coverage(scope, own[0])}"
            )
    except (checker.Invalid, Refused) as reason:
        return Checked(False, "", str(reason))
    return Checked(True, "; and ".join(claims))
