"""Which theorems a learner is held to, and in which games."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena import ArenaError, Learner, Rules, Theorem
from arena.base.errors import unknown
from arena.base.parameters import check_whole, parameters_of
from arena.base.specs import split_file
from arena.core.losses import as_loss
from arena.core.players import Player, usual_feedback
from arena.plugins.files import run_file
from arena.plugins.games import GameSpec, game_spec
from arena.plugins.registry import make
from arena.plugins.theorems import covering, installed_theorems, theorems_of
from proofs_check.claims.claim import RIGHT, Claim
from proofs_check.claims.horizon import check_not_told
from proofs_check.claims.lemma import Lemma
from proofs_check.claims.moving import MOVING, QUANTITIES
from proofs_check.claims.options import ClaimOptions, GameOptions
from proofs_check.claims.quantities import quantities_of
from proofs_check.claims.sides import claim_behind
from proofs_check.claims.wording import at_delta

_BESIDE_A_THEOREM = {*GameOptions.__annotations__, "delta"} - {"feedback"}  # the other options state a claim


def _from_file(name: str, what: str, fits: Callable[[Any], bool]) -> Any:
    file, wanted = split_file(name)
    found = {key: each for key, each in vars(run_file(Path(file).expanduser())).items() if fits(each)}
    if not wanted and len(found) == 1:
        (wanted,) = found
    if wanted not in found:
        raise unknown(f"{what} in {file}", wanted, found)
    return found[wanted]


def find_theorem(name: str) -> Theorem:
    """An installed theorem, or file.py:NAME."""
    if ".py" not in name:
        if name not in installed_theorems():
            raise unknown("theorem", name, installed_theorems())
        return installed_theorems()[name]
    return _from_file(name, "theorem", lambda each: isinstance(each, Theorem))  # type: ignore[no-any-return]


def as_claim(given: Any) -> Claim:
    """From itself, from a lemma over a path, or from file.py:NAME."""
    if isinstance(given, str) and ".py" in given:
        given = _from_file(given, "function marked @proofs_check.claim", lambda each: isinstance(each, Claim | Lemma))
    if isinstance(given, Lemma) and given.over == "path":
        return Claim(given.function, given.relation, is_lemma=True)
    if not isinstance(given, Claim):
        raise ArenaError(f'A claim is a function marked @proofs_check.claim("<="), or file.py:NAME, not {given!r:.60}.')
    return given


def _regret_of(claim: Claim, spec: GameSpec, options: ClaimOptions) -> str:
    """The kind whose comparators the claim is given."""
    if options.get("regret"):
        raise ArenaError("Give either --claim, which works out its own left side, or --regret.")
    holds = options.get("holds")
    if holds == "expectation" and not claim.range:
        raise claim.refusal(
            'is in expectation, so it must declare the range of its left side, as in range=("-T", "T").'
        )
    if holds not in (None, "path") and claim.relation == "==":
        raise claim.refusal("is an equality, which can be tested only on every path.")
    return next(
        (each for each in ("external", "surrogate") if each in spec.rules.regrets), next(iter(spec.rules.regrets))
    )


def stated(spec: GameSpec, learner: Learner, options: ClaimOptions) -> Theorem:
    """The claim that the options make."""
    claim = None if options.get("claim") is None else as_claim(options["claim"])
    if claim:
        options = claim.options | {name: each for name, each in options.items() if each}  # type: ignore[operator, assignment]
    regret, bound, loss, delta = (options.get(name) for name in ("regret", "bound", "loss", "delta"))
    if claim:
        regret, bound = _regret_of(claim, spec, options), bound or RIGHT
    if not (isinstance(regret, str) and bound is not None):
        raise ArenaError('A claim needs both --regret KIND and --bound FORMULA, such as "2*sqrt(K*T)"; or --claim.')
    usual = spec.rules.regrets[regret].loss if regret in spec.rules.regrets else None if regret in MOVING else "hinge"
    if loss is not None and usual is None:
        raise ArenaError(f"--loss has no bearing on the {regret} regret. Leave it out.")
    if (loss := loss or usual or "hinge") != "own":
        as_loss(loss)  # type: ignore[arg-type]
    holds = options.get("holds") or ("high_probability" if delta is not None else "path" if claim else "expectation")
    is_iid = options.get("iid") or regret == "pseudo"
    theorem = Theorem(
        name=f"your claim {claim.name}" if claim else "your claim", regret=regret, bound=bound, loss=loss, holds=holds,  # type: ignore[arg-type]
        adversary="iid" if is_iid else "oblivious" if options.get("oblivious") else "adaptive",
        feedback=options.get("feedback") or spec.fixed.get("feedback") or usual_feedback(learner),
        told_horizon=not options.get("unknown_horizon"), hindsight=bool(options.get("hindsight")),
        assumes=claim.assumes if claim else (), claim=claim,
    )  # fmt: skip
    return theorem if delta is None else at_delta(theorem, delta)  # type: ignore[arg-type]


def theorems_for(learner: Learner, given: Theorem | str | None, spec: GameSpec | None = None) -> list[Theorem]:
    """The theorem given; or else those of the learner's class, or of its nearest base class that has some."""
    name = type(learner).__name__
    if given is None:
        theorems = next(filter(None, map(theorems_of, type(learner).__mro__)), [])
        kind, is_delayed = (spec.rules.kind, spec.is_delayed) if spec else (learner.plays, False)
        if theorems and not (theorems := covering(theorems, learner, kind, is_delayed)):
            about = "delayed feedback" if is_delayed else f"the {kind} game"
            raise ArenaError(f"{name} has no theorem about {about}. State a claim with --regret and --bound.")
    elif isinstance(given, str | Theorem):
        theorems = [find_theorem(given) if isinstance(given, str) else given]
    else:
        raise ArenaError(f"A theorem is an arena.Theorem, or the name of one, not {given!r:.60}.")
    if not theorems:
        raise ArenaError(f"{name} has no theorem. State a claim with --regret and --bound, or give --theorem.")
    if not any(each.is_about(learner) for each in theorems):
        needs = " or ".join(dict.fromkeys(str(dict(each.parameters)) for each in theorems))
        raise ArenaError(f"The theorem of {name} covers only the parameters {needs}. State a claim with --bound.")
    theorems = [each for each in theorems if each.is_about(learner)]
    fitting = [each for each in theorems if spec is None or spec.allows(each.feedback)]
    if not fitting:
        raise ArenaError(f"{theorems[0].name} is about {theorems[0].feedback} feedback, which this game does not give.")
    return fitting


def specs_for(
    learner: Player, options: Mapping[str, Any], known: Any = ClaimOptions, rivals: Sequence[Any] = ()
) -> tuple[GameSpec, GameSpec]:
    """The game, without and with its sizes. For a player of any game, `arms` or `actions` picks one."""
    for name in sorted(options.keys() - known.__annotations__.keys()):
        raise TypeError(str(unknown("keyword argument", name, known.__annotations__)))
    given = options.get("game")
    if given is None and learner.plays == "any":
        given = "arms" if options.get("arms") is not None else "linear" if options.get("actions") is not None else None
    spec = game_spec(given, learner, *rivals).with_fields({name: options.get(name) for name in ("delay", "delay_law")})
    return spec, spec.with_fields({name: options.get(name) for name in ("classes", "dim", "radius", "arms", "actions")})


def horizons_for(spec: GameSpec, given: Sequence[int] | None) -> list[int] | None:
    """Those that the user has asked for, in order, or None."""
    if given is not None and len(given) and "horizon" in spec.fixed:
        raise ArenaError("Give either --horizons, or a horizon in the game's spec.")
    asked = [spec.fixed["horizon"]] if "horizon" in spec.fixed else [] if given is None else given
    return sorted({check_whole("horizon (T)", each, 1) for each in asked}) or None


def games_for(spec: GameSpec, learner: Learner, theorem: Theorem, shapes: Sequence[Mapping[str, Any]]) -> list[Rules]:
    """The distinct games of these fields that have the theorem's feedback. It must be able to speak of them."""
    rules, games, refusals = spec.rules, dict[str, Rules](), []
    rules.check_player(learner)
    if theorem.regret not in (kinds := [*rules.regrets, *(MOVING if "external" in rules.regrets else ())]):
        raise unknown(f"regret in the {rules.kind} game", theorem.regret, kinds)
    if theorem.adversary == "iid" and "pseudo" not in rules.regrets and not theorem.claim:
        raise ArenaError(f"A bound for i.i.d. losses is for the game on arms. In the {rules.kind} game, give --claim.")
    for fields in shapes:
        try:
            game = spec.build(learner, **{**fields, **spec.suiting(theorem.feedback)})
            games.setdefault(repr(game.to_dict()), game)
        except ArenaError as error:
            refusals.append(error)
    if not games:
        raise refusals[0]
    first = next(iter(games.values()))
    if "feedback" not in spec.fields and theorem.feedback not in ("bandit", first.feedback):
        raise ArenaError(
            f"The claim is about {theorem.feedback} feedback, but the {rules.kind} game gives {first.feedback}."
        )
    return list(games.values())


def variants_of(spec: GameSpec, learner: Learner, theorem: Theorem, horizon: int) -> list[tuple[dict[str, Any], Rules]]:
    """The fields and the game of each variant that the claim covers.

    One that works out another value for a field than the user has fixed is left out, unless they all do.
    """
    shapes, found = spec.rules.variants_for(theorem, learner), list[tuple[dict[str, Any], Rules]]()
    games_for(spec, learner, theorem, [each | {"horizon": horizon} for each in shapes])  # refuses if none fits
    for fields in shapes:
        with contextlib.suppress(ArenaError):
            found += [(fields, games_for(spec, learner, theorem, [fields | {"horizon": horizon}])[0])]
    numbers = {name: each for name, each in spec.fixed.items() if isinstance(each, int | float)}
    return [each for each in found if all(getattr(each[1], name) == numbers[name] for name in numbers)] or found


def _known_names(theorem: Theorem, learner: Learner, games: Sequence[Rules]) -> list[str]:
    known = [name for game in games for name in (*game.claim_names(theorem, learner), *quantities_of(game))]
    return list(dict.fromkeys([*known, *QUANTITIES.get(theorem.regret, ()), *parameters_of(type(learner))]))


def with_rivals(theorem: Theorem, learner: Learner, games: Sequence[Rules], rivals: Sequence[type] = ()) -> Theorem:
    """Check the names of its formulas. Those that only these classes of adversary have become its `rival_names`."""
    known, theirs = _known_names(theorem, learner, games), {name for each in rivals for name in parameters_of(each)}
    own = {name for game in games for name in game.claim_names(theorem, learner)} | {*parameters_of(type(learner))}
    named = theorem.names() | (theorem.claim.value_names if theorem.claim else set())
    if asked := sorted(named & theirs - (own - {"C"})):  # an adversary's C is no free constant
        theorem = dataclasses.replace(theorem, rival_names=tuple(asked))
    for stray in [] if theorem.claim else sorted(theorem.names() - {*known, *theorem.rival_names}):
        raise unknown(f"name in the bound, which is no parameter of {type(learner).__name__} either", stray, known)
    if theorem.covers_every_round(learner):
        finals = {*games[0].final_quantities, *learner.final_quantities}
        if theorem.told_horizon and claim_behind(theorem, learner, games[0]):
            raise ArenaError("This claim is worked out at the end of the game only. Write T for t.")
        for name in sorted(theorem.names() & finals):
            raise ArenaError(f"{name} is known only at the end of the game, so a bound for every round cannot name it.")
    return theorem


class Question(NamedTuple):
    """What is asked about a learner. `sized` is the game's `spec` with the sizes that the user has fixed.

    `examples` has each theorem's usual game, at the `first` horizon.
    """

    learner: Learner
    spec: GameSpec
    sized: GameSpec
    horizons: list[int] | None
    theorems: list[Theorem]
    examples: dict[str, Rules]


def question_of(
    given: Learner | str, theorem: Theorem | str | None, horizons: Sequence[int] | None, options: ClaimOptions,
    first: int, rivals: Sequence[type] = (),
) -> Question:  # fmt: skip
    learner = make(Learner, given)
    spec, sized = specs_for(learner, options, rivals=rivals)
    horizons, delta = horizons_for(spec, horizons), options.get("delta")
    states = any(options.get(name) for name in ClaimOptions.__annotations__.keys() - _BESIDE_A_THEOREM)
    if theorem is not None and states:
        raise ArenaError("Give either --theorem, or a claim: with --regret and --bound, or with --claim.")
    theorems = theorems_for(learner, stated(spec, learner, options) if states else theorem, spec)
    theorems = theorems if delta is None or states else [at_delta(each, delta) for each in theorems]
    shapes = [each | {"horizon": min(horizons or [first])} for each in sized.rules.variants(learner)]
    games = [games_for(sized, learner, each, shapes) for each in theorems]
    theorems = [with_rivals(each, learner, own, rivals) for each, own in zip(theorems, games, strict=True)]
    examples = {each.name: own[0] for each, own in zip(theorems, games, strict=True)}
    for each in theorems:
        check_not_told(learner, each, examples[each.name])
    return Question(learner, spec, sized, horizons, theorems, examples)
