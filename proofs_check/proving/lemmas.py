"""Proving a lemma about one round on arms, at one K: at every state that the learner can reach, and for every T."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena import Learner, Rules, Theorem
from arena.base.parameters import parameters_of
from arena.plugins.games import GameSpec
from proofs_check.claims.lemma import Lemma
from proofs_check.proving.finding.potentials import Bench, Potential
from proofs_check.proving.finding.squares import matching
from proofs_check.proving.finding.weights import multiplicative
from proofs_check.proving.prover import checked
from proofs_check.proving.terms import ZERO
from proofs_check.proving.tracing.interpreter import Interpreter
from proofs_check.proving.tracing.problems import Machine, Posed, machine_of
from proofs_check.proving.tracing.rehearsal import rehearse
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.scope import Extent, Horizons, names_of
from proofs_check.proving.tracing.settings import Arms, TracedRound, stand_in
from proofs_check.proving.tracing.values import Instance, Known, Refused, array_of, as_term

_WORK, _EVERY = 1e5, Horizons((), 1, None)


def _sides(lemma: Lemma, run: Run, posed: Posed, learner: Instance, made: TracedRound) -> None:
    """Make each entry's left side minus its right a cost of the round."""
    setting, code, theorem = posed.setting, Interpreter(run), posed.scope.theorem
    if not isinstance(setting, Arms):
        raise Refused("only lemmas on arms are proved")

    def mean(_: Run, measure: Any) -> Any:
        terms = [run.binary("*", chance, array_of(code.call(measure, [after]))) for chance, after in made.outcomes]
        return run.sum(array_of(terms), 0)

    names = names_of(theorem, run, posed.values)
    values = posed.values | {name: names(name) for name in theorem.where if name in lemma.function.__code__.co_names}
    given = stand_in(
        "the round", learner=learner, informed=learner, p=array_of(made.play), game=setting.game, mean=Known(mean),
        values=stand_in("values", **values), outcomes=list(made.outcomes),
        **{name: array_of(setting.y) for name in ("x", "y", "losses")},
    )  # fmt: skip
    sides = code.call(lemma.function, [given])
    excess = [] if sides is None else list(map(as_term, np.ravel(array_of(run.binary("-", *map(array_of, sides))))))
    made.costs = excess + [-each for each in excess] * (lemma.relation == "==")


def _candidates(trial: Bench, plain: Machine) -> Iterator[Potential]:
    """Its sign may be seen from its coefficients, or it may be the inequality of a known potential."""
    count = len(trial.machine.bounds)
    yield Potential([ZERO] * count, lambda _: [[]] * count, [[]] * count, ZERO)
    for search in (multiplicative, matching) if len(plain.rounds) == len(trial.machine.rounds) else ():
        for found in search(Bench(plain, trial.visits)):

            def steps(made: TracedRound, found: Potential = found) -> Any:
                own = found.steps(plain.rounds[[id(each) for each in trial.machine.rounds].index(id(made))])
                return [own[k % len(own)] for k in range(count)]

            yield Potential([ZERO] * count, steps, [[]] * count, ZERO)


def _is_proved(lemma: Lemma, scope: Extent, plain: Machine) -> bool:
    try:
        machine = machine_of(scope, _EVERY, lambda *round_: _sides(lemma, *round_))
        if not machine.bounds:
            return False
        trial = Bench(machine, rehearse(machine))
        checked(trial, _candidates(trial, plain))
    except Refused:
        return False
    return True


def proved_among(lemmas: Sequence[Lemma], learner: Learner, theorem: Theorem, games: Sequence[Rules]) -> list[Lemma]:
    """For the learner as it is tuned, in all games that differ from one of these in their horizon alone."""
    claim = dataclasses.replace(theorem, regret="external", bound="T", told_horizon=True, holds="expectation")
    proved = [each for each in lemmas if each.over == "round" and games[0].kind == "arms"]
    for game in games:
        fixed = {name: getattr(game, name) for name in parameters_of(type(game)) if name != "horizon"}
        scope = Extent(learner, learner, claim, GameSpec(type(game), fixed), [game], None, _WORK)
        try:
            plain = machine_of(scope, _EVERY) if proved else None
        except Refused:
            return []
        proved = [each for each in proved if plain and _is_proved(each, scope, plain)]
    return proved
