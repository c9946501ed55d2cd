"""From a claim to the cases that prove it: a potential for all long games, and where need be each short one by
itself.
"""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from proofs_check.proving import checker
from proofs_check.proving.finding.descent import descent
from proofs_check.proving.finding.potentials import Bench, Potential, Shape, t
from proofs_check.proving.finding.quadratic import quadratic
from proofs_check.proving.finding.squares import matching, perceptron
from proofs_check.proving.finding.weights import multiplicative
from proofs_check.proving.formulas import in_text
from proofs_check.proving.terms import ZERO, Nodes, term, variable
from proofs_check.proving.tracing.interpreter import Interpreter
from proofs_check.proving.tracing.problems import LONGEST_UNROLLED, FixedGame, Machine, machine_of, unrolled_of
from proofs_check.proving.tracing.rehearsal import rehearse
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.scope import Extent, Horizons
from proofs_check.proving.tracing.settings import Arms, Convex
from proofs_check.proving.tracing.values import Refused, Undecided, Vector, array_of, as_term

SEARCHES = descent, quadratic, multiplicative, matching, perceptron
_FIRSTS = 2, 4, 8, 16, 32  # horizons from which on a potential is tried, if it does not do from 1
_NO_POTENTIAL = (
    "the learner was traced, but no potential was found. The prover looks for those of gradient descent with "
    "momentum or "
    "optimism, exponential weights with a fixed step, Prod, regret matching and the Perceptron"
)


class Short(Refused):
    """A proof was found, but of a greater bound."""


class Proved(NamedTuple):
    """One case, as the checker has accepted it. `upper` is the worst case that a proof at one horizon shows."""

    case: Horizons
    problem: dict[str, Any]
    proof: dict[str, Any]
    traced: Machine | FixedGame
    found: Any
    upper: float | None = None
    shape: Any = None


def _supplied(trial: Bench) -> Iterator[Potential]:
    """The learner's own `potential`, with the bound spread evenly over the rounds, and as yet with no steps.

    One that takes no comparator has the comparator's total loss added.
    """
    machine, setting = trial.machine, trial.setting
    if not callable(own := getattr(type(machine.posed.scope.learner), "potential", None)):
        return
    code, count, takes = Interpreter(Run(machine.posed.signs)), len(machine.bounds), own.__code__.co_argcount > 1
    method, found = code.attribute(machine.posed.watch.anywhere(), "potential"), []
    for k, bound in enumerate(machine.bounds):
        given = (
            Vector(setting.u) if isinstance(setting, Convex) else array_of([term(j == k).data for j in range(count)])
        )
        value = as_term(code.call(method, [given] * takes)) + (ZERO if takes else variable(f"L[{k}]"))
        found.append(value - (bound - trial.at_start(value)) * t / machine.posed.horizon)
    yield Potential(found, lambda _: [[]] * count, [[]] * count, machine.bounds[0])


def _trivial(trial: Bench) -> Iterator[Potential]:
    """No round costs more than the span of the losses, which is all that a very short game needs."""
    if isinstance(setting := trial.setting, Arms) and trial.machine.posed.case.last:
        span, count = term(setting.high - setting.low), setting.arms
        yield Potential([-span * t] * count, lambda _: [[]] * count, [[]] * count, span * trial.machine.posed.horizon)


def _potentials(trial: Bench) -> Iterator[Potential]:
    own: list[Potential] = []
    with contextlib.suppress(Refused):
        own += _supplied(trial)
    yield from own
    for found in (each for search in SEARCHES for each in search(trial)):
        if not found.peels:
            yield from (dataclasses.replace(found, potentials=each.potentials, budgets=None) for each in own)
        yield found
    yield from _trivial(trial)


def checked(trial: Bench, potentials: Iterator[Potential]) -> Proved:
    """The first of them that the checker accepts."""
    refusal = Refused(_NO_POTENTIAL)
    shapes = Shape(trial), Shape(trial, has_signs=False)
    for found in potentials:
        for shape in shapes:
            problem = trial.machine.data(table := Nodes())
            try:
                checker.check(problem, proof := found.data(trial, shape, table), trial.machine.posed.scope.work)
                return Proved(trial.machine.posed.case, problem, proof, trial.machine, found, shape=shape)
            except checker.Invalid as reason:
                if "at the end" in str(reason) and not isinstance(refusal, Short):
                    refusal = Short(
                        f"a potential shows a regret of at most {in_text(found.shown, found.names)}, which was not "
                        "seen to be within the bound"
                    )
                elif not isinstance(refusal, Short):
                    refusal = Undecided(f"a potential was found, but {reason}")
                if "range" not in str(reason):
                    break
    raise refusal


def by_potential(scope: Extent, case: Horizons) -> Proved:
    trial = Bench(machine := machine_of(scope, case), rehearse(machine))
    return checked(trial, _potentials(trial))


def by_worst_case(scope: Extent, case: Horizons, has_bound: bool = True) -> Proved:
    from proofs_check.proving.finding.gram import worst_case  # SciPy is slow to import

    rehearse(game := unrolled_of(scope, case := case._replace(is_unrolled=True), has_bound))
    problem = game.data(table := Nodes())
    found = worst_case(game, table)
    try:
        upper = checker.check(problem | {"bound": None}, found.proof)
        assert upper is not None
    except checker.Invalid as reason:
        raise Refused(str(reason)) from None
    with contextlib.suppress(checker.Invalid):
        if not has_bound or checker.check(problem, found.proof) is not None:
            return Proved(case, problem, found.proof, game, found, float(upper))
    unit = " times R·G" * bool({"R", "G", "curvature"} & game.setting.constants.keys())
    raise Short(
        f"at T = {case.first} the worst case is shown to be at most {float(upper):.7g}{unit}, which is not within "
        "the bound"
    )


def _at(scope: Extent, case: Horizons, longest: int) -> Proved:
    try:
        return by_potential(scope, case)
    except Refused:
        if scope.games[0].kind != "convex" or case.first > longest:
            raise
    return by_worst_case(scope, case)


def _for_all(scope: Extent, searched: tuple[str, ...], longest: int) -> list[Proved]:
    try:
        return [by_potential(scope, Horizons(searched, 1, None))]
    except (Short, Undecided):
        late = by_potential(scope, Horizons(searched, 2 * _FIRSTS[-1], None))  # most claims that fail, fail here too
    for first in _FIRSTS:
        with contextlib.suppress(Refused):
            late = by_potential(scope, Horizons(searched, first, None))
            break
    return [late, *(_at(scope, Horizons(searched, each, each), longest) for each in range(1, late.case.first))]


def proved(scope: Extent, longest: int = LONGEST_UNROLLED) -> Sequence[Proved]:
    """Or else it raises `Refused`. No game is unrolled that is longer than `longest`."""
    if scope.horizons:
        return [
            _at(scope, Horizons(searched, each, each), longest) for searched in scope.tunings for each in scope.horizons
        ]
    return [each for searched in scope.tunings for each in _for_all(scope, searched, longest)]
