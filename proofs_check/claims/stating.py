"""Which theorems a learner is held to, and in which games."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena import ArenaError, Learner, Rules, Theorem
from arena.extend import (
    GameSpec,
    GivenGame,
    as_loss,
    check_whole,
    covering,
    game_spec,
    installed_theorems,
    parameters_of,
    run_file,
    split_file,
    theorems_of,
    unknown,
    usual_feedback,
)


def find_theorem(name: str) -> Theorem:
    """An installed theorem, or file.py:NAME."""
    if ".py" not in name:
        if name not in installed_theorems():
            raise unknown("theorem", name, installed_theorems())
        return installed_theorems()[name]
    file, wanted = split_file(name)
    found = {key: each for key, each in vars(run_file(Path(file).expanduser())).items() if isinstance(each, Theorem)}
    if not wanted and len(found) == 1:
        (wanted,) = found
    if wanted not in found:
        raise unknown(f"theorem in {file}", wanted, found)
    return found[wanted]


def claim(
    spec: GameSpec, learner: Learner, regret: str | None, bound: str | None, loss: str | None, holds: str | None,
    oblivious: bool, feedback: str | None, iid: bool = False, unknown_horizon: bool = False, hindsight: bool = False,
) -> Theorem:  # fmt: skip
    if regret is None or bound is None:
        raise ArenaError('A claim needs both --regret KIND and --bound FORMULA, such as "2*sqrt(K*T)".')
    usual = spec.rules.regrets[regret].loss if regret in spec.rules.regrets else "hinge"
    if loss is not None and usual is None:
        raise ArenaError(f"--loss has no bearing on the {regret} regret. Leave it out.")
    loss, feedback = loss or usual or "hinge", feedback or spec.fixed.get("feedback")
    if loss != "own":
        as_loss(loss)
    return Theorem(
        name="your claim", regret=regret, bound=bound, loss=loss, holds=holds or "expectation",  # type: ignore[arg-type]
        adversary="iid" if iid or regret == "pseudo" else "oblivious" if oblivious else "adaptive",
        feedback=feedback or usual_feedback(learner), told_horizon=not unknown_horizon, hindsight=hindsight,
    )  # fmt: skip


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


def specs_for(given: GivenGame, learner: Learner, **sizes: Any) -> tuple[GameSpec, GameSpec]:
    """The game, without and with the `sizes`. For a learner that plays any game, `arms` or `actions` picks one."""
    if given is None and learner.plays == "any":
        given = "arms" if sizes["arms"] is not None else "linear" if sizes["actions"] is not None else None
    spec = game_spec(given, learner).with_fields({name: sizes.pop(name, None) for name in ("delay", "delay_law")})
    return spec, spec.with_fields(sizes)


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
    if theorem.regret not in rules.regrets:
        only = f" The {rules.kind} game has only the {next(iter(rules.regrets))} regret." * (len(rules.regrets) == 1)
        raise ArenaError(f"{unknown('regret', theorem.regret, rules.regrets)}{only}")
    if theorem.adversary == "iid" and "pseudo" not in rules.regrets:
        raise ArenaError(f"Claims about i.i.d. losses are for the game on arms, not for the {rules.kind} game.")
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
    known = [name for game in games.values() for name in game.claim_names(theorem, learner)]
    known = list(dict.fromkeys([*known, *parameters_of(type(learner))]))
    for stray in sorted(theorem.names() - set(known)):
        raise unknown(f"name in the bound, which is no parameter of {type(learner).__name__} either", stray, known)
    if theorem.covers_every_round(learner):
        for name in sorted(theorem.names() & {*first.final_quantities, *learner.final_quantities}):
            raise ArenaError(f"{name} is known only at the end of the game, so a bound for every round cannot name it.")
    return list(games.values())
