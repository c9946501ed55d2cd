"""A trace, played on numbers beside the real learner. It guards against a fault of the tracer."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from arena import ArenaError, Rules
from arena.base.blame import FAULTS, blame
from proofs_check.claims.positions import Origin, Position
from proofs_check.claims.tunings import tuned
from proofs_check.proving.terms import Numbers, term
from proofs_check.proving.tracing.problems import FixedGame, Machine, Posed
from proofs_check.proving.tracing.values import Refused

_GAMES, _ROUNDS = 4, 24
_SCALED = "radius", "gradient_norm", "curvature", "x_norm"
Visit = dict[str, Any]
"""The values of the constants, the state, t and the inputs in one round."""


def drawn(span: Any, rng: np.random.Generator) -> float:
    """A number of that range."""
    low, high = (None if each is None else float(each) for each in span[:2])
    if low is not None and high is not None:
        return low + (high - low) * rng.uniform(0.05, 0.95)
    step = math.exp(rng.uniform(-3, 0))
    return low + step if low is not None else high - step if high is not None else rng.normal()


def _game(posed: Posed, turn: int, rng: np.random.Generator) -> Rules:
    scope, case = posed.scope, posed.case
    like = scope.games[turn % len(scope.games)]
    fields = like.fields_from(like.to_dict()) | {"horizon": case.last or case.first + int(rng.integers(5, 200))}
    game = scope.spec.build(scope.learner, **fields)
    for name in (each for each in _SCALED if each in fields):
        with contextlib.suppress(ArenaError):
            game = scope.spec.build(scope.learner, **(changed := fields | {name: rng.uniform(0.5, 2)}))
            fields = changed
    return game


def _opened(posed: Posed, turn: int, rng: np.random.Generator) -> tuple[Position, Any, Visit]:
    game: Any = _game(posed, turn, rng)
    known = {**game.symbols, "game.curvature": getattr(game, "curvature", 0), "U": 1.0}
    values: Visit = {}
    for name, span in posed.setting.constants.items():
        values[name] = (
            rng.normal(size=game.dim) if span == "vector" else known[name] if name in known else drawn(span, rng)
        )
    learner = tuned(posed.scope.learner, {name: float(Numbers(values)(term(e))) for name, e in posed.tuning.items()})
    return Position(Origin(learner, game, turn)), game, values


def _compare(real: Any, traced: Any, t: int) -> None:
    if not np.allclose(real, traced, rtol=1e-6, atol=1e-8):
        raise Refused(f"in round {t + 1} of a random game, the learner does not play as its trace does")


def _seen(position: Position, p: Any) -> Any:
    return p if position.learner.points is None else position.learner.points[0]


def _visits(machine: Machine, turn: int, rng: np.random.Generator) -> Iterator[Visit]:
    position, game, constants = _opened(machine.posed, turn, rng)
    onto, state = getattr(game, "project", None), {name: Numbers(constants)(e) for name, e in machine.start.items()}
    for t in range(min(game.horizon, _ROUNDS)):
        x, y, inputs = machine.setting.move(game, position.learner, rng)
        numbers, p = Numbers(visit := constants | state | inputs | {"t": t}, onto), position.policy(x)
        taken = [
            each
            for each in machine.rounds
            if (each.label is None or each.label == y)
            and all(numbers(value) > 0 if is_strict else numbers(value) >= 0 for value, is_strict in each.conditions)
        ]
        if not taken:
            raise Refused(f"in round {t + 1} of a random game, no branch of the trace is taken")
        _compare(_seen(position, p), np.squeeze(list(map(numbers, taken[0].play))), t)
        yield visit
        action, outcomes = int(rng.choice(len(p), p=p / p.sum())), taken[0].outcomes
        place = sum(each is not term(0) for each in taken[0].play[:action]) * (len(outcomes) > 1)
        state = {name: numbers(each) for name, each in outcomes[place][1].items()}
        position.play(x, y, action, p)


def _follow(game: FixedGame, turn: int, rng: np.random.Generator) -> None:
    position, rules, values = _opened(game.posed, turn, rng)
    numbers = Numbers(values, rules.project)
    for t, (point, gradient) in enumerate(zip(game.points, game.gradients, strict=True)):
        x, y, inputs = game.setting.move(rules, position.learner, rng)
        _compare(position.learner.points[0], numbers(point), t)
        values[gradient.data] = inputs["g"]
        position.play(x, y, 0, np.ones(1))


def rehearse(problem: Machine | FixedGame) -> list[Mapping[str, Any]]:
    """Refuse a trace that real play does not bear out. It returns the rounds that a machine went through."""
    rng, visits = np.random.default_rng(0), list[Mapping[str, Any]]()
    try:
        with np.errstate(all="ignore"):
            for turn in range(_GAMES):
                if isinstance(problem, Machine):
                    visits += _visits(problem, turn, rng)
                else:
                    _follow(problem, turn, rng)
    except Refused:
        raise
    except FAULTS as error:
        raise Refused(str(blame("the learner failed in a random game", error))) from error
    return visits
