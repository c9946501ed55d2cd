"""A proof as a person reads it: sentences, and between them formulas. All of it is taken from what was checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from proofs_check.proving.finding.potentials import Fact, Potential, Terms
from proofs_check.proving.formulas import Writer
from proofs_check.proving.prover import Proved
from proofs_check.proving.terms import (
    HALF,
    ONE,
    ZERO,
    Substitution,
    Term,
    exp,
    greater,
    inner,
    log,
    project,
    square,
    walk,
)
from proofs_check.proving.tracing.problems import Machine
from proofs_check.proving.tracing.settings import Arms, Convex

_MOST_TERMS = 9
_RULES: dict[str, tuple[str, Any]] = {
    "square": ("a square", square),
    "given": ("given", lambda a: a),
    "sign": ("", lambda a: a),
    "projection": ("a projection's angle", lambda z, q: inner(project(z) - z, q - project(z))),
    "log_tangent": ("the tangent of ln", lambda a, b: a / b - 1 - log(a) + log(b)),
    "log_below": ("the series of ln", lambda a: log(1 + a) - a + a**2),
    "exp_below_0": ("the series of exp", lambda a: 1 + a + HALF * a**2 - exp(a)),
    "exp_below_1": ("the series of exp", lambda a: 1 + a + (exp(ONE) - 2) * a**2 - exp(a)),
    "plus_above": ("a positive part", lambda a: greater(a, ZERO) - a),
    "plus_square": ("a positive part", lambda a, b: (greater(a, ZERO) + b) ** 2 - greater(a + b, ZERO) ** 2),
    "root_rises": ("a root rises", lambda a, b, r: b**r - a**r),
    "root_tangent": ("the tangent of a root", lambda a, b, r: b**r + r * b ** (r - 1) * (a - b) - a**r),
}


class Line(NamedTuple):
    """A sentence; or if it has `latex`, a formula, which may have a `reason` beside it."""

    text: str
    latex: str = ""
    reason: str = ""


class _Teller:
    def __init__(self, proved: Proved) -> None:
        self.machine: Any = proved.traced
        self.found: Potential = proved.found
        machine = self.machine
        self.shape, setting = proved.shape, machine.setting
        self.made = max(machine.rounds, key=lambda each: len(self.found.steps(each)[0]))  # type: ignore[union-attr]
        leaves, after = machine.leaves, self.made.outcomes[0][1]  # type: ignore[union-attr]
        spelt = Substitution({leaves[name]: each for name, each in self.shape.state.items()})
        self.names: dict[Term, str] = {}
        for name in (each for each in leaves if leaves[each].is_vector):
            self.names |= {spelt(after[name]): f"{name}′", after[name]: f"{name}′", self.shape.state[name]: name}
        self.names = {
            key: each for key, each in self.names.items() if key.parts or key.op == "variable"
        } | self.found.names
        if isinstance(setting, Arms):
            self.names |= {each: f"p_{k}" for k, each in enumerate(self.made.play) if each.names}
            self.names |= {each: f"r_{k}" for k, each in enumerate(self.made.costs)}

    def formula(self, pattern: str, *terms: Term, reason: str = "", is_spelt_out: bool = False) -> Line:
        texts = []
        for is_latex in False, True:
            writer = Writer(self.names, is_latex, len(self.machine.bounds) == 1)
            own = (
                pattern.replace("≤", "\\le ").replace("Φ", "\\Phi").replace("𝔼", "\\mathbb{{E}}\\,")
                if is_latex
                else pattern
            )
            texts.append(
                own.format(*(writer(e, is_spelt_out and place == len(terms) - 1) for place, e in enumerate(terms)))
            )
        return Line(texts[0], texts[1], reason)

    def _fact(self, fact: Fact) -> tuple[Term, str]:
        rule, *parts = fact
        if rule == "inside":
            return self.machine.setting.radius**2 - square(parts[1]), "in the domain"
        if rule == "hoeffding":
            (low, high), pairs = parts[:2], list(zip(parts[2::2], parts[3::2], strict=True))
            moment = log(sum((p * exp(x) for p, x in pairs), ZERO))
            return sum((p * x for p, x in pairs), (high - low) ** 2 / 8) - moment, "Hoeffding's lemma"
        return _RULES[rule][1](*parts), _RULES[rule][0]

    def sum_of(self, terms: Terms) -> Iterator[Line]:
        products = []
        for term in terms:
            facts, product = list(map(self._fact, term)), ONE
            for each, _ in facts:
                product = product * each
            reasons = " and ".join(filter(None, (reason for _, reason in facts))) or "seen from its coefficients"
            line = self.formula("0 ≤ {}", product, reason=reasons)
            products += [line] * (line.text != "0 ≤ 0")
        yield from products[:_MOST_TERMS]
        if len(products) > _MOST_TERMS:
            yield Line(f"There are {len(products) - _MOST_TERMS} more of those kinds, which the certificate has.")

    def lines(self) -> Iterator[Line]:
        machine, found = self.machine, self.found
        potential, steps = found.potentials[0], found.steps(self.made)[0]
        used = set(walk([potential, found.shown, *(e for term in steps for fact in term for e in fact[1:])]))
        if isinstance(machine.setting, Arms):
            yield Line(
                "The comparator is arm 0, and the others go alike. The losses are y, the learner's distribution is "
                "p, and r is the round's regret to each arm."
            )
        else:
            what = "g the gradient" if isinstance(machine.setting, Convex) else "x the example"
            yield Line(
                f"The comparator is {'u' if isinstance(machine.setting, Convex) else 'U'}, and {what}. A prime "
                "marks the state after the round. The rounds t count from 0."
            )
        for key, name in found.names.items():
            if (
                key in used
                and key.parts
                and self.names[key] == name
                and (name.endswith("_0") or not name[-1].isdigit())
            ):
                yield self.formula("{} = {}", key, key, is_spelt_out=True)
        for each in self.shape.state.values():
            if (
                any(own in used and own.op == "variable" and own.data.startswith("θ") for own in walk([each]))
                and each.parts
            ):
                yield self.formula("{} = {}", each, each, is_spelt_out=True)
        yield Line("The potential is")
        yield self.formula("Φ = {}", potential)
        branches = f" It has {len(machine.rounds)} branches, of which this is the longest." * (len(machine.rounds) > 1)
        yield Line(
            f"In each round{' after the first' * found.peels}, its regret is paid for by the potential.{branches}"
        )
        yield self.formula("{} + " + "𝔼" * (len(self.made.outcomes) > 1) + "Φ' ≤ Φ", self.made.costs[0])
        yield Line(
            "The right side minus the left is at least the sum of these terms."
            if steps
            else "That is seen from its coefficients."
        )
        yield from self.sum_of(steps)
        yield Line("The sum over the rounds telescopes. With the potential's two ends, the regret is at most")
        yield self.formula("{}", found.shown)
        yield Line("That is within the bound.")


def told(cases: Sequence[Proved]) -> list[Line]:
    """The first case in full, and the others in a sentence."""
    first, others = cases[0], [each for each in cases[1:] if each.case.searched == cases[0].case.searched]
    if isinstance(first.traced, Machine):
        lines = list(_Teller(first).lines())
    else:
        facts = len(first.proof["norms"]) + len(first.proof["projections"])
        lines = [
            Line(
                f"At T = {first.case.first}, the regret is linear in the inner products of "
                f"{len(first.proof['norms'])} vectors. "
                f"A sum of {facts:,} inequalities on their lengths and on the projections' angles, and of squares, "
                "bounds it by "
                f"{first.upper:.7g}{' times R·G' * bool(first.problem['constants'])}. The certificate has their "
                "multipliers."
            )
        ]
    if others:
        own = (
            ", ".join(str(each.case.first) for each in others)
            if len(others) < 4
            else f"{others[0].case.first} to {others[-1].case.first}"
        )
        lines.append(
            Line(
                f"That is the case T {'=' if first.case.last else '≥'} {first.case.first}. The certificate has a "
                f"proof of its own for T = {own}."
            )
        )
    return lines
