"""Finite classes of classifiers."""

from __future__ import annotations

import functools
import itertools
import math
import numbers
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, Ints, as_finite, as_rows, dense_row, is_sparse, one_hot, read_only
from arena.base.errors import ArenaError
from arena.base.parameters import MOST_NUMBERS, POSITIVE, check_array, check_number, parameters_of
from arena.core.players import Learner
from arena.games.multiclass.grid import count_points, list_points
from arena.jit.decorator import entry
from arena.jit.kernels import greedy

_MOST_IN_SMALL_CLASS = 100


class Shaped(Protocol):
    """What a grid needs of a game."""

    @property
    def classes(self) -> int: ...
    @property
    def dim(self) -> int: ...
    @property
    def radius(self) -> float: ...


@entry
def _predict(matrices: Floats, rows: Floats, out: Ints) -> None:
    for j in range(len(matrices)):
        for i in range(len(rows)):
            out[j, i] = greedy(matrices[j], rows[i])


class Experts:
    """N classifiers: K×n matrices, each predicting its greatest score, or functions from x to a label.

    >>> import arena
    >>> experts = arena.Experts.grid(arena.Game(classes=3, dim=2, horizon=100, radius=2.0), step=1.0)
    >>> len(experts), len(experts.distinct_on([[1, 0], [0, 1]]))
    (485, 9)
    """

    def __init__(self, members: Any) -> None:
        self.matrices: Floats | None = None
        self._functions: tuple[Callable[[Floats], int], ...] = ()
        if isinstance(members, list | tuple) and members and all(map(callable, members)):
            self._functions = tuple(members)
            return
        matrices = as_finite(members, "Experts")
        if matrices.ndim != 3 or not matrices.size:
            raise ArenaError(f"Experts must be a list of functions, or of shape (N, K, n), not {matrices.shape}.")
        self.matrices = read_only(matrices.copy())

    @classmethod
    def grid(cls, game: Shaped, step: float) -> Experts:
        """Every matrix in the game's ball whose entries are multiples of `step`."""
        step, dim = check_number("step", step, POSITIVE), game.classes * game.dim
        # The slack keeps the points on the sphere when, as with 0.3/0.1, the ratio rounds down.
        square = math.floor((Fraction(game.radius) / Fraction(step)) ** 2 * Fraction(1 + 1e-12))
        size = count_points(dim, square)
        if size * dim > MOST_NUMBERS:
            about = f"{size:,f}" if square <= 300 and size < 10**15 else f"about {size:.2e}"
            raise ArenaError(
                f"The grid of step {step:g} in the ball of radius {game.radius:g} has {about} matrices of "
                f"{game.classes}×{game.dim}, and at most {MOST_NUMBERS // dim:,} can be held. "
                "Use a larger step, a smaller game, or experts of your own."
            )
        return cls(step * list_points(dim, square).reshape(-1, game.classes, game.dim))

    def __len__(self) -> int:
        return len(self._functions if self.matrices is None else self.matrices)

    def __repr__(self) -> str:
        return f"<{len(self)} experts>"

    def __deepcopy__(self, memo: object) -> Experts:
        return self  # it never changes, and can be large

    def check_fits(self, classes: int | None, dim: int) -> None:
        shape = None if self.matrices is None else self.matrices.shape[1:]
        if shape and shape != (classes or shape[0], dim):
            raise ArenaError(f"The experts are {shape[0]}×{shape[1]}, not {classes or shape[0]}×{dim}.")

    def _ask(self, expert: int, x: Floats, classes: int | None) -> int:
        label: object = self._functions[expert](x)
        if not (isinstance(label, numbers.Integral | np.bool_) and 0 <= int(label) < (classes or math.inf)):
            raise ArenaError(f"Expert {expert} predicted {label!r}, which is no class.")
        return int(label)

    def predict_in_blocks(self, rows: Any, classes: int | None = None) -> Iterator[tuple[int, Ints]]:
        """The first expert of each block, and the block's labels, so that memory stays bounded."""
        self.check_fits(classes, rows.shape[1])
        count = rows.shape[0]
        size = max(1, 2**22 // max(1, count))
        for first in range(0, len(self), size):
            labels = np.zeros((min(size, len(self) - first), count), np.int64)
            if self.matrices is None:
                for j, i in np.ndindex(labels.shape):
                    labels[j, i] = self._ask(first + j, dense_row(rows, i), classes)
            elif is_sparse(rows):
                labels[:] = [(rows @ matrix.T).argmax(axis=1) for matrix in self.matrices[first : first + size]]
            else:
                _predict(read_only(self.matrices[first : first + size]), read_only(rows), labels)
            yield first, labels

    def predict(self, X: ArrayLike) -> Ints:
        """The N×m labels that the experts give the m rows of X."""
        return np.concatenate([labels for _, labels in self.predict_in_blocks(as_rows(X, "X"))])

    def distinct_on(self, X: ArrayLike) -> Experts:
        """The first expert for each behaviour on the rows of X, in the order of their labels."""
        _, first = np.unique(self.predict(X), axis=0, return_index=True)
        return Experts([self._functions[j] for j in first] if self.matrices is None else self.matrices[first])


def as_experts(experts: Any) -> Experts:
    return experts if isinstance(experts, Experts) else Experts(experts)


@functools.cache
def small_class(classes: int, dim: int) -> Experts:
    """Every way to label the first few basis vectors. The other vectors get class 0."""
    free = max([1, *(count for count in range(1, dim + 1) if classes**count <= _MOST_IN_SMALL_CLASS)])
    check_array("experts × classes × dim", classes**free, classes, dim)
    labellings = np.array(list(itertools.product(range(classes), repeat=free)))
    matrices = np.zeros((len(labellings), classes, dim))
    matrices[:, :, :free] = one_hot(labellings, classes).transpose(0, 2, 1)
    return Experts(matrices)


def takes_experts(learner: Learner) -> bool:
    return "experts" in parameters_of(type(learner))


def own_experts(learner: Learner) -> Any:
    """Its `experts`, if that is a class of classifiers. A learner may well mean a count or weights by the name."""
    experts: Any = getattr(learner, "experts", None)
    if takes_experts(learner) or isinstance(experts, Experts):
        return experts
    members = list(experts) if isinstance(experts, list | tuple) or np.ndim(experts) else []
    return experts if members and all(callable(each) or np.ndim(each) == 2 for each in members) else None


def experts_of(learner: Learner, game: Shaped) -> Experts | None:
    """The class that a started learner plays over: its `experts`, or the grid of the `step` that it has."""
    if (experts := own_experts(learner)) is not None:
        return as_experts(experts)
    step = learner.tuning.get("step", getattr(learner, "step", None)) if takes_experts(learner) else None
    return None if step is None else Experts.grid(game, step)
