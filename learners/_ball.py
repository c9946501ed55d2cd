"""The least of a positive definite quadratic over a ball, by Lanczos's method.

The minimiser of ½vᵀAv + bᵀv on the sphere is −(A + μI)⁻¹b for one μ ≥ 0. Whatever μ is, that lies near the span of
b, Ab, A²b, …, in which A is tridiagonal. A dozen products with A usually find it to round-off, where an
eigendecomposition would cost as much as hundreds. After as many products as A has rows, the span is everything.
"""

import math
from typing import NamedTuple

from arena import compiled
from arena.base.arrays import Floats
from arena.jit.kernels import add, copy, dot, fill, scale
from learners._curvature import times

_TOLERANCE = 1e-13


@compiled
class Lanczos(NamedTuple):
    """Scratch: the span's orthonormal basis, and A's diagonal and the entries beside it in that basis."""

    basis: Floats
    diagonal: Floats
    beside: Floats
    pivots: Floats
    y: Floats

    def solve_shifted(self, m: int, mu: float, length: float) -> float:
        """y = −length·(T + μI)⁻¹e_0 for the first m rows, by LDLᵀ. Returns yᵀ(T + μI)⁻¹y."""
        pivots, y, beside = self.pivots, self.y, self.beside
        pivots[0], y[0] = self.diagonal[0] + mu, -length
        for i in range(1, m):
            ratio = beside[i - 1] / pivots[i - 1]
            pivots[i], y[i] = self.diagonal[i] + mu - ratio * beside[i - 1], -ratio * y[i - 1]
        y[m - 1] /= pivots[m - 1]
        for i in range(m - 2, -1, -1):
            y[i] = (y[i] - beside[i] * y[i + 1]) / pivots[i]
        carried: float = y[0]
        total: float = carried * carried / pivots[0]
        for i in range(1, m):
            carried = y[i] - beside[i - 1] / pivots[i - 1] * carried
            total += carried * carried / pivots[i]
        return total

    def minimise(self, matrix: Floats, b: Floats, radius: float, out: Floats) -> None:
        """out = argmin ½vᵀAv + bᵀv over ‖v‖ ≤ radius, for b ≠ 0."""
        basis, length, mu = self.basis, math.sqrt(dot(b, b)), 0.0
        copy(b, out)
        norm = length
        for m in range(1, len(b) + 1):
            scale(1 / norm, out)
            copy(out, basis[m - 1])
            times(matrix, basis[m - 1], out)
            self.diagonal[m - 1] = dot(out, basis[m - 1])
            for i in range(2 * m):  # twice over, or round-off bends the basis
                add(-dot(out, basis[i % m]), basis[i % m], out)
            norm = self.beside[m - 1] = math.sqrt(dot(out, out))
            # Newton's method on 1/‖y‖ = 1/radius. It rises to μ from below, and μ only grows with the span.
            for _ in range(100):
                slope = self.solve_shifted(m, mu, length)
                square = dot(self.y[:m], self.y[:m])
                if square <= radius * radius * (1 + _TOLERANCE):
                    break
                mu += square / slope * (math.sqrt(square) / radius - 1)
            if norm * abs(self.y[m - 1]) <= _TOLERANCE * length:  # the residual
                break
        fill(0.0, out)
        for i in range(m):
            add(self.y[i], basis[i], out)
