"""Learners that multiply their weights. However they are kept, the potential is −ln q_k/η, for the distribution q."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from proofs_check.proving.finding.potentials import Bench, Potential, Terms, t, times
from proofs_check.proving.terms import ONE, ZERO, Substitution, Term, exp, log, term, total, variable
from proofs_check.proving.tracing.settings import Arms


class _Weights:
    """The learner plays p = (1 − γ)q + γ/K, and hears the losses h."""

    def __init__(self, trial: Bench, gamma: Term) -> None:
        machine, self.trial, self.gamma, self.setting = trial.machine, trial, gamma, trial.setting
        self.p, self.h, self.unit = machine.rounds[0].play, self.setting.heard, self.setting.unit
        self.q = [(each - gamma / len(self.p)) / (1 - gamma) for each in self.p]
        if np.allclose(trial.values((unmixed := Substitution({gamma: ZERO}))(self.p[0])), trial.values(self.q[0])):
            self.q = list(map(unmixed, self.p))  # as the learner has it
        after = Substitution({machine.leaves[name]: each for name, each in machine.nexts[0].items()})
        self.odds = trial.values(after(self.q[0] / self.q[1]) * self.q[1] / self.q[0])  # the factor on q_0/q_1
        self.constants = trial.constant_parts([*self.p, *machine.nexts[0].values()])
        self.horizon, self.width = term(machine.posed.horizon), (self.setting.high - self.setting.low) / self.unit

    def potential(self, eta: Term, rate: Term, steps: Callable[[int], Terms], spent: Sequence[Term] = ()) -> Potential:
        """With an allowance of that `rate` in each round, and of what has been `spent` for each comparator."""
        scale, arms = self.unit * (1 - self.gamma) / eta, range(len(self.q))
        potentials = [-scale * log(self.q[k]) - self.unit * (rate * t + (spent[k] if spent else 0)) for k in arms]
        ends = [[times(scale, ("log_tangent", each, ONE)), times(scale, ("sign", 1 - each))] for each in self.q]
        first = self.trial.values(self.trial.at_start(self.q[0]))
        entropy = log(term(len(arms))) if np.allclose(first, 1 / len(arms)) else -log(self.trial.at_start(self.q[0]))
        shown = scale * entropy + self.unit * (rate * self.horizon + (spent[0] if spent else 0))
        names = {each: f"q_{k}" for k, each in enumerate(self.q)} | {eta: "η", self.gamma: "γ"}
        return Potential(
            potentials, lambda _: [[(*e, ("sign", self.unit)) for e in steps(k)] for k in arms], ends, shown, names
        )

    def hedge(self) -> Iterator[Potential]:
        if eta := self.trial.named(np.log(self.odds) / self.trial.values(self.h[1] - self.h[0]), self.constants):
            low = Substitution({self.setting.y[0]: term(self.setting.low)})(self.h[0])
            pairs = [each for p, h in zip(self.p, self.h, strict=True) for each in (p, -eta * h)]
            lemma = times(1 / eta, ("hoeffding", -eta * (low + self.width), -eta * low, *pairs))
            yield self.potential(eta, eta * self.width**2 / 8, lambda k: [lemma])

    def prod(self) -> Iterator[Potential]:
        paid = total(p * h for p, h in zip(self.p, self.h, strict=True))
        for base in ZERO, ONE, paid:  # each weight's factor is 1 + η·(base − h)
            gains = [base - each for each in self.h]
            first, second = map(self.trial.values, gains[:2])
            if eta := self.trial.named((self.odds - 1) / (first - self.odds * second), self.constants):
                mean = total(p * (1 + eta * gain) for p, gain in zip(self.p, gains, strict=True))

                def steps(k: int, eta: Term = eta, gains: Sequence[Term] = gains, mean: Term = mean) -> Terms:
                    return [times(1 / eta, ("log_below", eta * gains[k])), times(1 / eta, ("log_tangent", mean, ONE))]

                if "Q[0]" in self.trial.machine.totals and base is ZERO:
                    yield self.potential(eta, ZERO, steps, [eta * variable(f"Q[{k}]") for k in range(len(gains))])
                most = (
                    max(abs(self.setting.low), abs(self.setting.high))
                    if self.unit is ONE and base is ZERO
                    else self.width
                )
                yield self.potential(eta, eta * term(most) ** 2, steps)

    def exp3(self) -> Iterator[Potential]:
        for base, rule, curve in (ZERO, "exp_below_0", term(0.5)), (ONE, "exp_below_1", exp(ONE) - 2):
            estimates = [(base - h) / p for h, p in zip(self.h, self.p, strict=True)]
            if not (eta := self.trial.named(np.log(self.odds) / self.trial.values(estimates[0]), self.constants)):
                continue
            terms, share, most = Terms(), 1 - self.gamma, self.width**2
            for a, (p, q, estimate) in enumerate(zip(self.p, self.q, estimates, strict=True)):
                mean = total([*self.q[:a], q * exp(eta * estimate), *self.q[a + 1 :]])
                terms.append(times(share * p / eta, ("log_tangent", mean, ONE)))
                terms.append(((rule, eta * estimate), ("sign", p), ("sign", share * q / eta)))  # so that p cancels
                terms.append(times(eta * curve, ("sign", most - share * q * (p * estimate**2))))
            yield self.potential(
                eta,
                eta * curve * most * len(self.p) + self.gamma * self.width,
                lambda k, own=terms: own,  # type: ignore[misc]
            )


def multiplicative(trial: Bench) -> Iterator[Potential]:
    rounds = trial.machine.rounds
    if not isinstance(trial.setting, Arms) or len(rounds) > 1:
        return
    arms, parts = len(rounds[0].play), trial.constant_parts(rounds[0].play)
    with np.errstate(all="ignore"):
        if len(rounds[0].outcomes) == 1:
            found = [*_Weights(trial, ZERO).hedge(), *_Weights(trial, ZERO).prod()]
        else:
            shares = dict.fromkeys([ZERO, *parts, *(arms * each for each in parts)])
            shares = dict.fromkeys(e for e in shares if ((own := trial.values(e)) >= 0).all() and (own < 1).all())
            found = [each for gamma in shares for each in _Weights(trial, gamma).exp3()]
    yield from found
