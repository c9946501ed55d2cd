"""Data sets to replay."""

from dataclasses import dataclass

import numpy as np

from arena.arrays import Floats, Ints
from arena.errors import unknown


@dataclass(frozen=True, eq=False)
class Data:
    """Rows `X` in the unit ball, and labels `y` that index `label_names`."""

    X: Floats
    y: Ints
    label_names: tuple[str, ...]


def load_data(source: str) -> Data:
    """ "digits": scikit-learn's 1,797 handwritten digits, each row scaled to norm 1 and not centred."""
    if source != "digits":
        raise unknown("data set", source, ["digits"])
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    return Data(X / np.linalg.norm(X, axis=1, keepdims=True), y, tuple("0123456789"))
