"""Learners whose potential is a sum of squares: regret matching and the Perceptron."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofs_check.proving.finding.potentials import Bench, Potential, Terms, fraction, t, times
from proofs_check.proving.terms import (
    ONE,
    ZERO,
    Numbers,
    Substitution,
    Term,
    greater,
    inner,
    linear,
    square,
    term,
    total,
    variable,
    walk,
)
from proofs_check.proving.tracing.settings import Arms, Multiclass, TracedRound


def _regrets(trial: Bench, play: list[Term]) -> list[Term] | None:
    """For each arm, the number to whose positive part its probability is proportional."""
    found = []
    for k, own in enumerate(play):
        inside = [each.parts[each.parts[0] is ZERO] for each in walk([own]) if each.op == "max" and ZERO in each.parts]
        found.append([*inside, *(each for each in walk([own]) if each.op == "variable")])
        name = f"y[{k}]"
        after = {trial.machine.leaves[leaf]: each for leaf, each in trial.machine.nexts[0].items()}
        found[-1] = [each for each in found[-1] if _falls_with(trial, each, after, name)][:1]
    return [each[0] for each in found] if all(found) else None


def _falls_with(trial: Bench, regret: Term, after: dict[Term, Term], loss: str) -> bool:
    """Whether it is greater after a round in which that loss alone is low than after one in which all are high."""
    setting, moved = trial.setting, Substitution(after)(regret)
    high = dict.fromkeys(setting.inputs, float(setting.high))
    rises = [
        Numbers({**e, **high, loss: float(setting.low)})(moved) - Numbers({**e, **high})(moved)
        for e in trial.visits[:9]
    ]
    return bool(np.nanmax([*rises, 0]) > 1e-9)


def matching(trial: Bench) -> Iterator[Potential]:
    """With c = √(KT), the regret R_k is at most ΣR₊²/(2c) + c/2, and a round adds at most K to ΣR₊²."""
    machine, setting = trial.machine, trial.setting
    plays = [each.play for each in machine.rounds if any(p.names for p in each.play)]
    if not (isinstance(setting, Arms) and plays and (regrets := _regrets(trial, plays[0]))):
        return
    parts, span = [greater(each, ZERO) for each in regrets], term(setting.high - setting.low)
    c = span * (len(parts) * term(machine.posed.horizon)) ** 0.5
    spread = total(map(square, parts)) / (2 * c) + c / 2 - len(parts) * span**2 * t / (2 * c)

    def steps(made: TracedRound) -> list[Terms]:
        pairs = list(zip(regrets, made.costs, strict=True))
        terms = [times(1 / (2 * c), ("plus_square", *each)) for each in pairs]
        terms += [times(1 / (2 * c), ("sign", span - each), ("sign", span + each)) for each in made.costs]
        for condition in [each for each, _ in made.conditions if trial.ratio(each, total(parts)) == -1][:1]:
            terms.append(times(span / c, ("given", condition)))  # no regret is positive, so it may play anything
            terms += [times(own / c, ("sign", span - each)) for own, each in zip(parts, made.costs, strict=True)]
        return [terms + [(("plus_above", own + each),)] * is_floored for own, each in pairs]

    is_floored = all(own.op == "variable" and machine.nexts[0][own.data].op == "max" for own in regrets)
    ends = [
        [times(1 / (2 * c), ("square", part - c)), (("plus_above", own),)]
        for own, part in zip(regrets, parts, strict=True)
    ]
    names = {each: f"R_{k}" for k, each in enumerate(regrets)} | {c: "c"}
    yield Potential([spread - each for each in regrets], steps, ends, c, names)


def _from_conditions(trial: Bench, goal: Term, made: TracedRound) -> list[tuple[Term, Term]]:
    """Multiples of the branch's conditions that add up to the goal."""
    from scipy.optimize import nnls

    rng, conditions = np.random.default_rng(0), [each for each, _ in made.conditions]
    names = goal.names.union(*(each.names for each in conditions)) - trial.constants
    points = [
        Numbers({**trial.visits[0], **{name: rng.normal(size=3) for name in sorted(names)}})
        for _ in range(4 * len(names))
    ]
    weights = nnls(np.array([[own(each) for each in conditions] for own in points]), [own(goal) for own in points])[0]
    return [
        (term(own), each)
        for weight, each in zip(weights, conditions, strict=True)
        if (own := fraction(round(weight, 12)))
    ]


def perceptron(trial: Bench) -> Iterator[Potential]:
    """A mistake lowers ‖W − cU‖²/(2c) by 1 − X²/c, less the comparator's hinge loss. c is chosen for the final L."""
    machine, setting = trial.machine, trial.setting
    rows = [each for each in machine.leaves.values() if each.is_vector]
    wrong = [each for each in machine.rounds if each.label == 0 and each.play[0] is ZERO]
    if not (isinstance(setting, Multiclass) and len(rows) == setting.classes and wrong):
        return
    rows.sort(key=lambda each: (len(each.data), each.data))
    step = linear(wrong[0].outcomes[0][1][rows[0].data]).get(setting.x, ONE)
    radius, norm, loss = term(setting.symbols["B"]), term(setting.norm), variable("L[0]")
    root, final = term(2) ** 0.5 * radius * norm, variable("final L[0]")
    for price in root / (2 * final**0.5 + root), ONE:
        c = norm**2 * (1 + price) / price
        weight, gaps = (
            (1 + price) / (2 * c),
            [row / step - c * own for row, own in zip(rows, setting.rows, strict=True)],
        )

        def steps(made: TracedRound, price: Term = price, weight: Term = weight) -> list[Terms]:
            if made.label is None or ONE not in made.play or (guess := made.play.index(ONE)) == made.label:
                return [[]]
            leads = _from_conditions(trial, inner(rows[guess] - rows[made.label], setting.x), made)
            hinge = setting.hinge - 1 + inner(setting.rows[made.label] - setting.rows[guess], setting.x)
            known = [times(1 + price, ("given", hinge)), times(2 * weight, ("given", made.facts[0]))]
            return [known + [times(2 * weight / step * each, ("given", lead)) for each, lead in leads]]

        budget = weight * (c * radius) ** 2
        yield Potential(
            [weight * total(map(square, gaps)) - price * loss], steps, [[times(weight, ("square", e)) for e in gaps]],
            root**2 + root * loss**0.5, {price: "ρ", c: "c"}, [budget],
            [[times(weight * c**2, ("given", setting.facts[0]))]],
        )  # fmt: skip
