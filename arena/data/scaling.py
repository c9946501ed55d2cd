"""Bringing rows into the unit ball."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from arena.base.errors import require_memory

_SMALL = 2**22  # cells; a smaller matrix is held dense however sparse it is
_FAR, _MOST_FAR, _FEWEST_NEAR = 10, 3, 5  # how many times as far out as all others; how many cells are, and are not
SCALES = {
    "standard": "standard: each feature to mean 0 and deviation 1",
    "max": "max: each feature divided by its greatest size",
    "none": "none",
}
NORMS = {
    "each": "each: every row to norm 1",
    "largest": "largest: all rows divided by the greatest norm",
    "none": "none",
}


def default_scale(X: Any) -> str:
    """Centring would fill a sparse matrix, and blow up its rare features."""
    return "standard" if 4 * X.nnz >= X.shape[0] * X.shape[1] else "max"


def squashing_cells(X: Any, scale: str) -> Iterator[tuple[int, int, float]]:
    """The row and column of each cell that sets its column's scale, alone or with one or two like it.

    The third number says how many times smaller that makes the other cells.
    """
    is_centred = scale == "standard"
    if is_centred:
        X = X.toarray()
        X = X / 2 - np.median(X / 2, axis=0)
    sizes = abs(sparse.csc_array(X))
    counts = np.diff(sizes.indptr)
    column_of = np.repeat(np.arange(len(counts)), counts)
    sizes.data /= sizes.max(axis=0).toarray().ravel()[column_of]
    far = np.bincount(column_of[_FAR * sizes.data > 1], minlength=len(counts))
    for column in np.flatnonzero((far <= _MOST_FAR) & (counts - far >= _FEWEST_NEAR)):
        cells = sizes[:, [column]].toarray().ravel()
        near = cells[_FAR * cells <= 1]
        with np.errstate(divide="ignore", over="ignore"):
            factor = np.sqrt(np.mean(cells**2) / np.mean(near**2)) if is_centred else 1 / near.max()
        if factor >= 3 and cells[_FAR * cells > 1].min() >= 3 * near.max():
            yield from ((int(row), int(column), float(factor)) for row in np.flatnonzero(_FAR * cells > 1))


def scaled(X: Any, scale: str, bias: bool, norm: str) -> Any:
    """From CSR. The result is dense, unless X is both large and sparse."""
    count, dim = X.shape
    X = X.copy()
    if scale != "none":
        # First to size 1, so that no square overflows.
        greatest = np.zeros(dim)
        np.maximum.at(greatest, X.indices, abs(X.data))
        X.data /= greatest[X.indices]
    if scale == "standard" or count * dim <= _SMALL or default_scale(X) == "standard":
        require_memory(24 * count * dim, "Holding it dense", "Give --scale max, which keeps it sparse.")
        X = X.toarray()
    if scale == "standard":
        X -= X.mean(axis=0)
        deviation = X.std(axis=0)
        X /= np.where(deviation > 0, deviation, 1)
    if bias:
        ones = np.ones((count, 1))
        X = sparse.hstack([X, sparse.csr_array(ones)], format="csr") if sparse.issparse(X) else np.hstack([X, ones])
    if norm == "none":
        return X
    X = X / (abs(X).max() or 1) if scale == "none" else X
    norms = np.sqrt((X * X).sum(axis=1))
    norms = np.full(count, norms.max()) if norm == "largest" else norms
    divisors = np.where(norms > 0, norms, 1)
    if sparse.issparse(X):
        X.data /= np.repeat(divisors, np.diff(X.indptr))
        return X
    return X / divisors[:, None]
