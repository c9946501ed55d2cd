"""A quadratic potential for any convex learner with constant coefficients, by a small semidefinite program.

Gradients are measured in steps, ĝ = ηg. A round is then free of η, and η times its inequality is a quadratic form in a
few vectors, which must be a sum of squares. So must the inequality at the end.
"""

from __future__ import annotations

import contextlib
import itertools
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from proofs_check.proving.finding.potentials import LAST_GRADIENT, Bench, Fact, Potential, Shape, t, times
from proofs_check.proving.finding.rounding import exact_solution, squares_of
from proofs_check.proving.terms import (
    ONE,
    ZERO,
    Numbers,
    Substitution,
    Term,
    inner,
    linear,
    square,
    term,
    total,
    variable,
    walk,
)
from proofs_check.proving.tracing.settings import Convex

_MOST_VECTORS, _FAR = 14, 1e12


class _Unknown(NamedTuple):
    """An entry of the potential, or a multiplier. It adds `matrix` to the round's form and `last` to the end's."""

    matrix: Any
    last: Any
    cost: Term = ZERO
    fact: tuple[Any, Fact] | None = None
    entry: Term | None = None
    is_free: bool = False


def _form(a: Any, b: Any) -> Any:
    return (np.outer(a, b) + np.outer(b, a)) / 2


class _PotentialProgram:
    """`scales` has what each atom is multiplied by, which is η for what is like a gradient, and else 1."""

    def __init__(self, trial: Bench, shape: Shape, eta: Term, scales: dict[Term, Term]) -> None:
        self.trial, self.shape, self.eta, self.scales, self.setting = trial, shape, eta, scales, trial.setting

    def row(self, vector: Term) -> Any:
        """Its coefficients, which must be fractions that no constant of the game changes."""
        parts = linear(vector)
        row = [
            self.trial.ratio(parts[atom], scale) if atom in parts else Fraction(0)
            for atom, scale in self.scales.items()
        ]
        if None in row:
            raise LookupError
        return np.array(row)

    def vector(self, row: Sequence[Fraction]) -> Term:
        return total(c * scale * atom for c, (atom, scale) in zip(row, self.scales.items(), strict=True))

    def _entries(self, old: dict[Term, Term], new: dict[Term, Term]) -> Iterator[_Unknown]:
        u, rows = self.setting.u, []
        for leaf in old:
            for scale in ONE, self.eta, None:
                if scale is None:
                    raise LookupError
                with contextlib.suppress(LookupError):
                    rows.append((scale * leaf, self.row(scale * old[leaf]), self.row(scale * new[leaf])))
                    break
        rows.append((u, self.row(u), self.row(u)))
        for (a, a_old, a_new), (b, b_old, b_new) in itertools.combinations_with_replacement(rows, 2):
            cost = (variable("U") if self.setting.facts else self.setting.radius) ** 2 / self.eta if a is u else ZERO
            yield _Unknown(
                _form(a_old, b_old) - _form(a_new, b_new), _form(a_old, b_old), cost, None, inner(a, b), a is not u
            )

    def unknowns(self, old: dict[Term, Term], new: dict[Term, Term]) -> list[_Unknown]:
        setting, eta, found = self.setting, self.eta, list(self._entries(old, new))
        zero, horizon = 0 * found[0].matrix, term(self.trial.machine.posed.horizon)
        earlier = [each for each in walk(old.values()) if each.op == "project"]
        points = [each for each in self.scales if each.op == "project"]
        for p, q in itertools.product(points, [*points, setting.u, ZERO]):
            if p is not q:
                form, fact = _form(self.row(p.parts[0] - p), self.row(q - p)), (ONE, ("projection", p.parts[0], q))
                found += [_Unknown(form, zero, ZERO, fact)]
                found += [_Unknown(zero, form, ZERO, fact)] * (p in earlier and (q in earlier or q not in points))
        for p in [*earlier, setting.u] if setting.radius else ():
            found.append(_Unknown(zero, _form(*[self.row(p)] * 2), setting.radius**2 / eta, (ONE, ("inside", ZERO, p))))
        if setting.facts:
            found.append(
                _Unknown(
                    zero,
                    _form(*[self.row(setting.u)] * 2),
                    variable("U") ** 2 / eta,
                    (ONE, ("given", setting.facts[0])),
                )
            )
        for g in (each for each in (setting.gradient, LAST_GRADIENT) if each in self.scales):
            form = _form(*[self.row(eta * g)] * 2)
            fact: Any = eta**2, ("given", setting.longest**2 - square(g))  # type: ignore[no-redef]
            found.append(_Unknown(form, zero, eta * setting.longest**2 * horizon, fact))
            found += [_Unknown(zero, form, eta * setting.longest**2, fact)] * (g is LAST_GRADIENT)
            if g is setting.gradient and "V[0]" in self.trial.machine.bounds[0].names:
                found.append(_Unknown(form, zero, eta * variable("V[0]")))
        return found

    def shares(self, unknowns: Sequence[_Unknown]) -> np.ndarray:
        """What each unknown costs, as a share of the bound, at some extreme values of the constants."""
        machine, rows = self.trial.machine, []
        case, spans = machine.posed.case, self.setting.constants
        for horizon, stretch, visit in itertools.product(
            (case.first, case.last or _FAR), (1e-9, 1, 1e9), self.trial.visits[::24]
        ):
            values = {**visit, "T": float(horizon)}
            for name in (each for each in spans if each.startswith("the ")):
                low, high = (
                    default if end is None else float(end)
                    for end, default in zip(spans[name], (-np.inf, np.inf), strict=False)
                )
                values[name] = np.clip(values[name] * stretch, low, high)
            for used, filled in itertools.product((1e-6, 1), repeat=2):
                values |= {"U": used * Numbers(values)(self.setting.radius or ONE)}
                values |= {"V[0]": filled * horizon * Numbers(values)(self.setting.longest) ** 2}
                numbers = Numbers(dict(values))
                rows.append([numbers(each.cost) / numbers(machine.bounds[0]) for each in unknowns])
        found = np.array(rows)
        return np.unique(found[np.isfinite(found).all(axis=1)].clip(-1e4, 1e4).round(13), axis=0)

    def potential(self, unknowns: Sequence[_Unknown], values: Sequence[Fraction], base: Any, point: Term) -> Potential:
        eta, setting, pairs = self.eta, self.setting, [each for each in zip(values, unknowns, strict=True) if each[0]]
        proofs, horizon = [], term(self.trial.machine.posed.horizon)
        for side, start in enumerate((base, 0 * base)):
            forms: list[Any] = [(y, each.fact, each[side]) for y, each in pairs]
            squares = squares_of(start + sum(y * form for y, _, form in forms))
            proofs.append([times(y * fact[0] / eta, fact[1]) for y, fact, form in forms if fact and form.any()])
            proofs[-1] += [times(weight / eta, ("square", self.vector(row))) for weight, row in squares or ()]
        proofs[0] += [times(setting.curvature / 2, ("square", point - setting.u))] * (setting.curvature is not ZERO)
        spent = total(
            y * (e.cost * t / horizon if e.fact else e.cost) for y, e in pairs if e.matrix.any() and not e.entry
        )
        reach, budget = (
            sum(y for y, e in pairs if e.entry and not e.is_free),
            total(y * e.cost for y, e in pairs if e.entry),
        )
        opening = times(reach / eta, ("given", setting.facts[0]) if setting.facts else ("inside", ZERO, setting.u))
        return Potential(
            [total(y * each.entry for y, each in pairs if each.entry) / eta - spent], lambda _: [proofs[0]],
            [proofs[1]],
            total(y * each.cost for y, each in pairs), {eta: "η"}, [budget], [[opening]],
        )  # fmt: skip


def _solved(unknowns: Sequence[_Unknown], base: Any, shares: np.ndarray) -> list[Fraction] | None:
    """The least share of the bound; if that leaves room, an inner point that uses some of it, which rounds better."""
    import cvxpy as cp

    y, share, signed = cp.Variable(len(unknowns)), cp.Variable(), [i for i, e in enumerate(unknowns) if not e.is_free]
    blocks = [(start, np.array([each[side] for each in unknowns])) for side, start in enumerate((base, 0 * base))]
    forms = [
        start.astype(float) + cp.reshape(y @ own.reshape(len(own), -1).astype(float), base.shape, "C")
        for start, own in blocks
    ]
    limits = [*(each >> 0 for each in forms), y[signed] >= 0, cp.abs(y) <= 1000, shares @ y <= share]

    def solve(objective: Any, *more: Any) -> Any:
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(cp.SolverError):
            cp.Problem(cp.Minimize(objective), [*limits, *more]).solve(cp.CLARABEL)
            return y.value

    if (best := solve(share)) is None:
        return None
    most, found = max(1.0, 1.002 * float(share.value) * (share.value > 1 + 1e-6)), [best]
    found.append(solve(0, share <= (most + float(share.value)) / 2 + 1e-9))
    return exact_solution(
        blocks, signed, [each for each in found if each is not None], lambda own: (shares @ own).max() <= most + 1e-12
    )


def quadratic(trial: Bench) -> Iterator[Potential]:
    machine, setting = trial.machine, trial.setting
    if not isinstance(setting, Convex) or not (setting.radius or setting.facts):
        return
    shape, leaves = Shape(trial), [each for each in machine.leaves.values() if each.is_vector]
    spelt = Substitution({machine.leaves[name]: each for name, each in shape.state.items()})
    old, new = ({leaf: spelt(state[leaf.data]) for leaf in leaves} for state in (machine.leaves, machine.nexts[0]))
    point, nodes = (
        spelt(machine.rounds[0].play[0]),
        list(walk([*old.values(), *new.values(), setting.u, setting.gradient])),
    )
    atoms = [each for each in nodes if each.is_vector and each.op in ("variable", "project")]
    moved = [e.parts[0] for e in nodes if e.op == "project"] or [new.get(machine.rounds[0].play[0], ZERO)]
    steps = [-own[setting.gradient] for own in map(linear, moved) if setting.gradient in own]
    if (
        not steps
        or not steps[0].names <= trial.constants
        or len(atoms) > _MOST_VECTORS
        or trial.values(steps[0]).min() <= 0
    ):
        return
    # The step as the learner has it, if that is a constant of its code, and not a multiple of that.
    eta = next(
        (e for e in trial.constant_parts(steps) if e.names and trial.ratio(steps[0], e) and trial.values(e).min() > 0),
        steps[0],
    )
    free = [each for each in atoms if each.op == "variable" and each.data in shape.ranges and each is not LAST_GRADIENT]
    for chosen in itertools.product((ONE, eta), repeat=len(free)):
        scales = dict.fromkeys(atoms, ONE) | dict(zip(free, chosen, strict=True))
        program = _PotentialProgram(
            trial, shape, eta, scales | {e: eta for e in (setting.gradient, LAST_GRADIENT) if e in atoms}
        )
        with contextlib.suppress(LookupError):
            unknowns = program.unknowns(old, new)
            base = -_form(program.row(eta * setting.gradient), program.row(point - setting.u))
            if values := _solved(unknowns, base, program.shares(unknowns)):
                yield program.potential(unknowns, values, base, point)
            return
