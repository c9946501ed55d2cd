"""One step of gradient descent a round, whose size is a power of t or of Σ‖g‖². The potential is ‖w − u‖²/(2η)."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

import numpy as np

from proofs_check.proving.finding.potentials import Bench, Potential, Shape, Terms, fraction, t, times
from proofs_check.proving.terms import ONE, ZERO, Substitution, Term, linear, log, square, term, variable, walk
from proofs_check.proving.tracing.settings import Convex

_SQUARES = variable("V[0]")


class _Descent:
    """The learner moves from w to Π(z), for z = w − ηg."""

    def __init__(self, trial: Bench, point: Term, z: Term, eta: Term) -> None:
        machine, setting = trial.machine, trial.setting
        self.trial, self.setting, self.point, self.eta, self.made = trial, setting, point, eta, machine.rounds[0]
        self.u, self.curvature, self.horizon = setting.u, setting.curvature, term(machine.posed.horizon)
        self.distance, self.squares = square(point - self.u), self.made.totals["V"][0]
        near = machine.nexts[0][point.data]
        self.lemma = [times(1 / (2 * eta), ("square", z - near)), times(1 / eta, ("projection", z, self.u))] * (
            near is not z
        )
        self.short, self.bound = ("given", self.made.facts[0]), machine.bounds[0]
        self.within: tuple[object, ...] = ("inside", ZERO, self.u)
        self.reach = setting.radius
        if setting.facts:
            self.reach, self.within = variable("U"), ("given", setting.facts[0])
        self.flat = [times(self.curvature / 2, ("square", point - self.u))] * (self.curvature is not ZERO)

    def constant(self) -> Iterator[Potential]:
        eta, longest = self.eta, self.setting.longest
        for spent, terms in [(_SQUARES, [])] * ("V[0]" in self.bound.names) + [
            (longest**2 * t, [times(eta / 2, self.short)])
        ]:
            budget = self.reach**2 / (2 * eta)
            yield Potential(
                [self.distance / (2 * eta) - eta * spent / 2], lambda _, own=terms: [self.lemma + self.flat + own],  # type: ignore[misc]
                [[times(1 / (2 * eta), ("square", self.point - self.u))]],
                budget + eta * Substitution({t: self.horizon})(spent) / 2, {eta: "η"}, [budget],
                [[times(1 / (2 * eta), self.within)]],
            )  # fmt: skip

    def _widened(self, *factors: tuple[object, ...]) -> Terms:
        """Those factors times D² − ‖w − u‖², which is 2(R² − ‖w‖²) + 2(R² − ‖u‖²) + ‖w + u‖²."""
        inside = [times(2, *factors, ("inside", ZERO, each)) for each in (self.point, self.u)]
        return [*inside, (*factors, ("square", self.point + self.u))]

    def falling(self, base: Term) -> Iterator[Potential]:
        """For η = size/base^power, where each round adds a constant to the base, or a multiple of ‖g‖²."""
        trial, eta, longest, is_counted = self.trial, self.eta, self.setting.longest, "t" in base.names
        size, earlier = Substitution({base: ONE})(eta), Substitution({t: t - 1, self.setting.gradient: ZERO})(base)
        with np.errstate(all="ignore"):
            powers = np.log(trial.values(size / eta)) / np.log(trial.values(base))
        power = (
            fraction(round(float(np.median(powers[np.isfinite(powers)])), 12), 100)
            if np.isfinite(powers).any()
            else None
        )
        growth = Substitution({t: ZERO, self.squares: ONE, _SQUARES: ZERO})(base - earlier)
        if not (power and 0 < power <= 1 and size.names <= trial.constants and self.setting.radius):
            return
        weight, diameter = size * (longest**2 if is_counted else 1) / (2 * growth), 2 * self.setting.radius
        before, now = earlier**power / (2 * size), base**power / (2 * size)
        steps, wide = self.lemma + [times(eta / 2, self.short)] * is_counted, before * diameter**2
        if power < 1:
            spent = weight * earlier ** (1 - power) / (1 - power)
            steps += [times(weight / (1 - power), ("root_tangent", earlier, base, term(1 - power))), *self.flat]
            steps += self._widened(("sign", 1 / (2 * size)), ("root_rises", earlier, base, term(power)))
        else:  # the curvature must pay for the growth of 1/η
            spent, wide = weight * log(earlier), ZERO
            steps += [
                times(weight, ("log_tangent", earlier, base)),
                times(self.curvature / 2 + before - now, ("square", self.point - self.u)),
            ]
        potential, ends = before * self.distance - wide - spent, [times(before, ("square", self.point - self.u))]
        if is_counted:  # the first round is apart, since it has no earlier step
            first, after = trial.at_start(now), Substitution({t: ONE})(wide + spent)
            budget = first * self.reach**2 * (power < 1) + trial.at_start(eta) * longest**2 / 2 - after
            start = (
                [times(first, self.within), *self.flat]
                if power < 1
                else [times(self.curvature / 2 - first, ("square", self.u))]
            )
            opening, shown = (
                [*self.lemma, times(eta / 2, self.short), *start],
                Substitution({t: self.horizon})(budget + wide + spent),
            )
            yield Potential(
                [potential], lambda _: [steps], [ends], shown, {eta: "η_t"}, [budget], [opening], peels=True
            )
        elif power < 1:
            yield from self._adaptive(potential, steps, ends, earlier, before, wide + spent, power)

    def _adaptive(
        self, potential: Term, steps: Terms, ends: Terms, base: Term, before: Term, paid: Term, power: object
    ) -> Iterator[Potential]:
        """At the end, its root of Σ‖g‖² may have to be raised to one that the bound has, or to that of G²T."""
        first, most = self.trial.at_start(before), self.setting.longest**2
        budget, limit = first * self.reach**2 - self.trial.at_start(paid), most * t - _SQUARES
        start = [times(first, self.within)]
        yield (
            found := Potential(
                [potential], lambda _: [steps], [ends], budget + paid, {self.eta: "η_t"}, [budget], [start]
            )
        )
        factor, root = Substitution({base: ONE})(paid), term(power)
        for other in (each.parts[0] for each in walk([self.bound]) if each.op == "power" and "V[0]" in each.names):
            scale = self.trial.ratio(base - self.trial.at_start(base), other - self.trial.at_start(other)) or 1
            yield dataclasses.replace(found, ends=[[*ends, times(factor, ("root_rises", base, scale * other, root))]])
        longest = Substitution({_SQUARES: most * self.horizon})(base)
        slope = factor * root * longest ** (root - 1) * Substitution({_SQUARES: ONE})(base - self.trial.at_start(base))
        raised = [times(factor, ("root_tangent", base, longest, root)), times(slope, ("given", limit))]
        yield dataclasses.replace(found, ends=[ends + raised], invariants=[limit])


def descent(trial: Bench) -> Iterator[Potential]:
    machine, setting = trial.machine, trial.setting
    if not isinstance(setting, Convex) or (point := machine.rounds[0].play[0]).op != "variable":
        return
    near = machine.nexts[0][point.data]
    parts = linear(z := near.parts[0] if near.op == "project" else near)
    if parts.keys() != {point, setting.gradient} or trial.ratio(parts[point], ONE) != 1:
        return
    shape = Shape(trial)
    kept = {machine.leaves[name]: each for name, each in shape.state.items() if each.names <= {*trial.constants, "t"}}
    found = _Descent(trial, point, z, eta := Substitution(kept | shape.clocks)(-parts[setting.gradient]))
    if found.reach is not None and eta.names <= trial.constants:
        yield from found.constant()
    for each in [e for e in walk([eta]) if e.op == "power" and e.names - trial.constants][:1] if found.reach else ():
        yield from found.falling(each.parts[0])
