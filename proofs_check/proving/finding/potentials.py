"""A proof by a potential, as the searches put it together; and the form that the state always has."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from proofs_check.proving.terms import (
    ZERO,
    Nodes,
    Numbers,
    Substitution,
    Term,
    project,
    square,
    term,
    total,
    variable,
    walk,
)
from proofs_check.proving.tracing.problems import Machine
from proofs_check.proving.tracing.settings import NEVER_NEGATIVE, POSITIVE, TracedRound

Fact = tuple[Any, ...]
Terms = list[tuple[Fact, ...]]
t = variable("t", "whole")
ANY = [None, None, False, False]
LAST_GRADIENT = variable("the last gradient", "vector")


def times(factor: Any, *facts: Fact) -> tuple[Fact, ...]:
    return ("sign", term(factor)), *facts


def fraction(value: float, most: int = 10**4) -> Fraction | None:
    """The small fraction that it seems to be."""
    found = Fraction(value).limit_denominator(most) if np.isfinite(value) else None
    return found if found is not None and abs(found - value) <= 1e-11 * max(1, abs(value)) else None


class Bench:
    """A machine, and some rounds that it has been through, on which a guess can be tried before it is proved."""

    def __init__(self, machine: Machine, visits: Sequence[Mapping[str, Any]]) -> None:
        self.machine, self.setting, self.visits = machine, machine.setting, visits
        self._some = [Numbers(each, lambda point: point) for each in visits[:: max(1, len(visits) // 9)]]
        self.constants = set(self.setting.constants)

    def values(self, given: Term) -> np.ndarray:
        return np.array([each(given) for each in self._some])

    def ratio(self, one: Term, other: Term) -> Fraction | None:
        """If it seems to be the same small fraction in every round."""
        with np.errstate(all="ignore"):
            ratios = self.values(one) / self.values(other)
        ratios = ratios[np.abs(self.values(other)) > 1e-9]
        return fraction(ratios[0]) if ratios.size and np.allclose(ratios, ratios[0], rtol=1e-9, atol=1e-12) else None

    def constant_parts(self, roots: Iterable[Term]) -> list[Term]:
        """The constants within these terms, the shortest first."""
        found = [each for each in walk(roots) if each.names <= self.constants and not each.is_vector]
        return sorted(found, key=lambda each: (each.op == "number", len(list(walk([each])))))

    def named(self, values: np.ndarray, among: Sequence[Term]) -> Term | None:
        """A small multiple of one of those constants that has these values, which may be off by round-off."""
        for most in 1, 1000:
            for each in among:
                with np.errstate(all="ignore"):
                    ratios = values / self.values(each)
                found = Fraction(float(np.median(ratios))).limit_denominator(most) if np.isfinite(ratios).all() else 0
                if found and max(abs(found.numerator), 1) <= most and np.allclose(ratios, float(found), rtol=1e-7):
                    return found * each
        return None

    def at_start(self, given: Term) -> Term:
        return Substitution({t: ZERO} | {self.machine.leaves[name]: each for name, each in self.machine.start.items()})(
            given
        )


class Shape:
    """The `state` as a function of t and of some θ, whose `ranges` are those that the visits suggest.

    A counter is a function of t, and a number that is worked out from others is that function of them. A point of the
    domain is the projection of a θ, and a distribution is a θ over its sum.
    """

    def __init__(self, trial: Bench, has_signs: bool = True) -> None:
        machine = trial.machine
        self.ranges, self.state, self.invariants = dict[str, Any](), dict[str, Term](), list[Term]()
        self._sources: dict[str, Callable[[Mapping[str, Term]], Term]] = {}
        self._trial, leaves, nexts = trial, machine.leaves, machine.nexts
        self.clocks: dict[Term, Term] = {}
        known = [Substitution() for _ in nexts]
        order = sorted(
            leaves, key=lambda name: (name not in machine.totals, len(list(walk(each[name] for each in nexts))))
        )
        for name in order:
            found = self._clocked(name) or self._derived(name, known) or self._free(name, has_signs)
            self.state[name] = found
            for each, after in zip(known, nexts, strict=True):
                if after[name].names - trial.constants and name not in machine.totals:
                    each[after[name]] = found
        if any(LAST_GRADIENT.data in each.names for each in self.state.values()):
            self.ranges[LAST_GRADIENT.data] = "vector"
            self.invariants.append(trial.setting.longest**2 - square(LAST_GRADIENT))

    def _clocked(self, name: str) -> Term | None:
        """If each round adds a constant to it, or a multiple of the gradient's square."""
        machine, leaf = self._trial.machine, self._trial.machine.leaves[name]
        steps = {Substitution({leaf: ZERO})(each[name]) for each in machine.nexts}
        if (
            name in machine.totals
            or leaf.is_vector
            or len(steps) > 1
            or self._trial.ratio(machine.nexts[0][name] - leaf, step := steps.pop()) != 1
        ):
            return None
        if step.names <= self._trial.constants:
            self.clocks[leaf] = machine.start[name] + step * t
        elif "V[0]" in machine.totals and (size := self._trial.ratio(step, machine.rounds[0].totals["V"][0])):
            self.clocks[leaf] = machine.start[name] + size * variable("V[0]")
        return (
            Substitution({variable("V[0]"): self.state.get("V[0]", ZERO)})(self.clocks[leaf])
            if leaf in self.clocks
            else None
        )

    def _derived(self, name: str, known: Sequence[Substitution]) -> Term | None:
        trial = self._trial
        earlier = {
            leaf: Substitution({t: t - 1})(each) for leaf, each in self.clocks.items() if "V[0]" not in each.names
        }
        earlier |= {variable("g", "vector"): LAST_GRADIENT}
        found = {
            Substitution(earlier | own)(after[name]) for own, after in zip(known, trial.machine.nexts, strict=True)
        }
        allowed = {*trial.constants, *self.ranges, "t", LAST_GRADIENT.data}
        return (
            made
            if len(found) == 1 and (made := found.pop()).names <= allowed and made.names - trial.constants
            else None
        )

    def _free(self, name: str, has_signs: bool) -> Term:
        machine, own = self._trial.machine, f"θ of {name}"
        leaf, self._sources[own] = machine.leaves[name], lambda state: state[name]
        if leaf.is_vector:
            self.ranges[own] = "vector"
            if leaf in machine.rounds[0].inside or all(each[name].op == "project" for each in machine.nexts):
                self._sources[own] = lambda state: state[name].parts[0] if state[name].op == "project" else state[name]
                return project(variable(own, "vector"))
            return variable(own, "vector")
        seen = np.array([each[name] for each in self._trial.visits])
        is_signed = name in machine.totals or has_signs
        self.ranges[own] = ANY if seen.min() < 0 or not is_signed else POSITIVE if seen.min() > 0 else NEVER_NEGATIVE
        if name in machine.totals and getattr(self._trial.setting, "low", 0) < 0:
            self.ranges[own] = ANY
        row = [each for each in machine.start if "[" in name and each.rpartition("[")[0] == name.rpartition("[")[0]]
        sums = [sum(visit[each] for each in row) for visit in self._trial.visits]
        if self.ranges[own] == POSITIVE and len(row) > 1 and np.allclose(sums, 1):
            return variable(own) / total(variable(f"θ of {each}") for each in row)
        return variable(own)

    def theta(self, state: Mapping[str, Term], gradient: Term) -> dict[str, Term]:
        return {name: self._sources[name](state) if name in self._sources else gradient for name in self.ranges}


@dataclasses.dataclass
class Potential:
    """Each list has an entry for each comparator. `steps` gives the terms of a branch's inequality.

    `shown` is the bound that it shows, and `names` are those by which a reader is told some of its terms.
    """

    potentials: list[Term]
    steps: Callable[[TracedRound], list[Terms]]
    ends: list[Terms]
    shown: Term
    names: dict[Term, str] = dataclasses.field(default_factory=dict)
    budgets: list[Term] | None = None
    opening: list[Terms] | None = None
    peels: bool = False
    invariants: list[Term] = dataclasses.field(default_factory=list)

    def budgets_in(self, trial: Bench) -> list[Term]:
        return self.budgets or list(map(trial.at_start, self.potentials))

    def data(self, trial: Bench, shape: Shape, table: Nodes) -> dict[str, Any]:
        machine, known = trial.machine, len(table.nodes)
        invariants, opening = [*shape.invariants, *self.invariants], self.opening or [[] for _ in self.potentials]

        def outcomes(made: TracedRound, is_first: bool) -> Iterator[Any]:
            """Each invariant is kept because the gradient is short, and because it held before."""
            short = [[(("given", made.facts[0]),)] for _ in invariants]
            for place, each in enumerate(self.invariants * (not is_first), len(shape.invariants)):
                short[place].append((("given", each),))
            return ({"theta": shape.theta(state, variable("g", "vector")), "kept": short} for _, state in made.outcomes)

        first = [
            {
                "outcomes": [{"theta": shape.theta(machine.start, ZERO), "kept": [[] for _ in invariants]}],
                "terms": opening,
            }
        ]
        if self.peels:
            first = [{"outcomes": list(outcomes(each, True)), "terms": opening} for each in machine.rounds]
        found = {
            "ranges": shape.ranges, "state": shape.state, "invariants": invariants, "peels": self.peels,
            "potentials": self.potentials, "budgets": self.budgets_in(trial), "first": first, "end": self.ends,
            "round": [{"outcomes": list(outcomes(each, False)), "terms": self.steps(each)} for each in machine.rounds],
        }  # fmt: skip
        return table(found) | {"nodes": table.nodes[known:]}  # type: ignore[no-any-return]
