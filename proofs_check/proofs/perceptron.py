from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import inner, square


@lemma("<=")
def progress(r: Round) -> Any:
    """A mistake raises ⟨U, W⟩ by at least 1 − hinge(U)."""
    return (1 - r.p[r.y]) * (1 - r.loss(r.U)), r.mean(lambda after: inner(r.U, after.weights - r.learner.weights))


@lemma("<=")
def growth(r: Round) -> Any:
    """A mistake raises ‖W‖² by at most 2‖x‖²."""
    return r.mean(lambda after: square(after.weights)), square(r.learner.weights) + 2 * square(r.x) * (1 - r.p[r.y])


@lemma("<=", over="path", uses=[progress, growth])
def every_path(path: Path) -> Any:
    """M − L ≤ √(2X²‖U‖²·M)."""
    mistakes = path.sum(lambda r: 1 - r.p[r.y])
    return mistakes - path.sum(lambda r: r.loss(r.U)), path.values.X * np.sqrt(2 * square(path.U) * mistakes)


LEMMAS = (progress, growth, every_path)
