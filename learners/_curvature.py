"""What second-order learners share: a matrix A = λI + Σzzᵀ, held as its inverse or as its diagonal.

A K×n matrix is a vector here, row after row.
"""

import math
from typing import NamedTuple

import numpy as np

from arena import ArenaError, compiled
from arena.base.arrays import Floats
from arena.base.errors import require_memory
from arena.jit.kernels import add, dot, fill, scale


def identities(factor: float, count: int, size: int, mend: str) -> Floats:
    """`count` matrices factor·I, or a refusal that ends in `mend` if they do not fit."""
    what = f"Its {size:,}×{size:,} matrix" if count == 1 else f"Its {count} matrices of {size:,}×{size:,}"
    require_memory(8 * count * size**2, what, mend)
    matrices = np.zeros((count, size, size))
    matrices[:, np.arange(size), np.arange(size)] = factor
    return matrices


@compiled
def times(matrix: Floats, z: Floats, out: Floats) -> None:
    """out = Mᵀz, which is Mz for a symmetric M. Rows at which z is 0 are not read."""
    fill(0.0, out)
    for i in range(len(z)):
        if z[i] != 0:
            add(z[i], matrix[i], out)


@compiled
def add_square(sign: float, z: Floats, symmetric: Floats) -> None:
    """M += ±zzᵀ. With no other factor, M stays symmetric to the last bit."""
    for i in range(len(z)):
        if z[i] != 0:
            add(sign * z[i], z, symmetric[i])


@compiled
def sherman_morrison(z: Floats, solved: Floats, inverse: Floats) -> None:
    """A⁻¹ ← (A + zzᵀ)⁻¹, given solved = A⁻¹z. That becomes (A + zzᵀ)⁻¹z."""
    q = dot(z, solved)
    if not q > -1e-9:
        raise ArenaError("round-off has spoilt its inverse matrix. Raise its regularisation (ridge, or SOBA's a).")
    shrink = 1 / math.sqrt(1 + q)
    scale(shrink, solved)
    add_square(-1.0, solved, inverse)
    scale(shrink, solved)


@compiled
class Curvature(NamedTuple):
    """One of the two forms of A. The other's array is empty."""

    inverse: Floats
    diagonal: Floats

    def solve(self, z: Floats, out: Floats) -> None:
        """out = A⁻¹z."""
        if len(self.inverse):
            times(self.inverse, z, out)
        for i in range(len(self.diagonal)):
            out[i] = z[i] / self.diagonal[i]

    def absorb(self, z: Floats, solved: Floats) -> None:
        """A += zzᵀ, given solved = A⁻¹z, which is overwritten."""
        if len(self.inverse):
            sherman_morrison(z, solved, self.inverse)
        for i in range(len(self.diagonal)):
            self.diagonal[i] += z[i] * z[i]


def diagonal_curvature(ridge: float, size: int) -> Curvature:
    return Curvature(np.zeros((0, 0)), np.full(size, ridge))


def full_curvature(ridge: float, size: int, mend: str) -> Curvature:
    return Curvature(identities(1 / ridge, 1, size, mend)[0], np.zeros(0))


@compiled
def outer(factor: float, row: int, rest: Floats, x: Floats, out: Floats) -> None:
    """out = factor·(e_row − rest)⊗x."""
    n = len(x)
    for k in range(len(rest)):
        entry, block = factor * ((k == row) - rest[k]), out[k * n : (k + 1) * n]
        for j in range(n):
            block[j] = entry * x[j]


@compiled
def difference(factor: float, row: int, other: int, x: Floats, out: Floats) -> None:
    """out = factor·(e_row − e_other)⊗x."""
    n = len(x)
    fill(0.0, out)
    add(factor, x, out[row * n : (row + 1) * n])
    add(-factor, x, out[other * n : (other + 1) * n])
