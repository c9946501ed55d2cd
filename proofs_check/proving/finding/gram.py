"""The worst case of a convex learner at one horizon.

Its regret is linear in the Gram matrix of a few hundred vectors.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats
from proofs_check.proving.checker import BITS
from proofs_check.proving.finding.semidefinite import combined, solved, symmetric
from proofs_check.proving.terms import ZERO, Nodes, Numbers, Term
from proofs_check.proving.tracing.problems import FixedGame

_WINDOW = 2  # each projection is related to so many on either side of it; all pairs would be far too slow


class Worst(NamedTuple):
    """The dual as a `proof`, and the primal as the `gradients` and the `points`, if all open constants are 1."""

    proof: dict[str, Any]
    gradients: Floats
    points: Floats


def _fixed(values: Floats) -> list[int]:
    return [int(each) for each in values * 2.0**BITS]


def worst_case(game: FixedGame, table: Nodes) -> Worst:
    """The `table` has the game's nodes, whose order is that of the checker's atoms."""
    setting, ones = game.setting, dict.fromkeys(game.setting.constants, 1.0)
    atoms = [each for each in table.places if each.is_vector and each.op in ("variable", "project")]
    radius, longest = Numbers(ones)(setting.radius), Numbers(ones)(setting.longest)
    rows, basis = Numbers(ones), np.eye(len(atoms))
    rows |= {e: row * (longest if e in game.gradients else radius) for e, row in zip(atoms, basis, strict=True)}
    rows[ZERO] = np.float64(0)

    def matrix(vectors: list[Term]) -> Floats:
        return np.array([rows(each) + np.zeros(len(atoms)) for each in vectors]).reshape(-1, len(atoms))

    near = [each for each in atoms if each.op == "project"]
    pairs = [
        (p, q)
        for i, p in enumerate(near)
        for q in (ZERO, setting.u, *near[max(0, i - _WINDOW) : i + _WINDOW + 1])
        if q is not p
    ]
    left = np.vstack([basis, matrix([p.parts[0] - p for p, _ in pairs]) / radius])
    right = np.vstack([basis, matrix([q - p for p, q in pairs]) / radius])
    cost = symmetric(matrix([a for a, _ in game.costs]).T @ matrix([b for _, b in game.costs]))
    unit = max(np.abs(cost).max(), radius * longest)
    found = solved(cost / unit, left, right, np.append(np.ones(len(atoms)), np.zeros(len(pairs))))

    prices = np.maximum(found.prices, 0) * unit
    prices[: len(atoms)] += (
        max(0.0, -np.linalg.eigvalsh(combined(left, right, prices) - cost)[0]) + 1e-11 * prices.max()
    )
    factor = np.linalg.cholesky(combined(left, right, prices) - cost)
    places = [[table(p), None if q is ZERO else table(q)] for p, q in pairs]
    proof = {
        "norms": _fixed(prices[: len(atoms)]),
        "projections": [[*own, y] for own, y in zip(places, _fixed(prices[len(atoms) :] / radius**2), strict=True)],
        "factor": [_fixed(row[: i + 1]) for i, row in enumerate(factor)],
    }
    spectrum, axes = np.linalg.eigh(found.gram)
    vectors = (axes * np.sqrt(spectrum.clip(0)))[:, spectrum > 1e-8 * spectrum[-1]][:, ::-1]
    return Worst(proof, matrix(game.gradients) @ vectors, matrix(game.points) @ vectors)
