"""The examples and comparators that a search may try, for each kind of game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from adversaries import BaitAndSwitch, BestArm, HiddenSigns, TwoFront
from arena import Adversary
from arena.base.arrays import Floats
from arena.engine.table import FORGIVEN
from arena.games.result import best_action
from proofs_check.stepwise.rounds import Case, Move, Scene

_SHORTEST_X = 0.05  # of X: an estimate that is read off a smaller step would be mostly round-off


def cut(values: Any, digits: int) -> Floats:
    """Rounded towards 0."""
    return np.trunc(np.round(np.multiply(values, 10**digits), 9)) / 10**digits + 0.0  # type: ignore[no-any-return]


class Examples:
    """Of the multiclass game."""

    def __init__(self, scene: Scene, rng: np.random.Generator) -> None:
        self._game, self._axis, self._rng = scene.game, 1 if scene.theorem.ball == "rows" else None, rng
        self.labels, self.unit = scene.game.classes, scene.game.x_norm

    def fit(self, x: Floats) -> Floats:
        norm = float(np.linalg.norm(x))
        return x * np.clip(norm, _SHORTEST_X * self.unit, self.unit) / norm if norm else self.unit * np.eye(len(x))[0]  # type: ignore[no-any-return]

    def _into_ball(self, matrix: Floats, length: float = 0) -> Floats:
        """Shrunk into the theorem's ball, or else given that share of its radius."""
        ratios = self._game.radius / np.maximum(np.linalg.norm(matrix, axis=self._axis, keepdims=True), 1e-12)
        return matrix * (length * ratios if length else np.minimum(1, ratios))  # type: ignore[no-any-return]

    def admits(self, case: Case) -> bool:
        dim, matrix = self._game.dim, case.comparator
        return (
            all(
                len(x) == dim and np.linalg.norm(x) <= (1 + FORGIVEN) * self.unit and y < self.labels
                for x, y, _ in case.moves
            )
            and matrix.shape == (self.labels, dim)
            and np.allclose(self._into_ball(matrix), matrix)
        )

    def comparator(self, moves: Sequence[Move]) -> Floats:
        """A random one, or one that fits the labels."""
        matrix = self._rng.normal(size=(self.labels, self._game.dim))
        if self._rng.random() < 0.5:
            matrix = 0.01 * matrix + sum(np.outer(np.eye(self.labels)[y] - 1 / self.labels, x) for x, y, _ in moves)
        return self._into_ball(matrix, min(1.0, self._rng.uniform(0.05, 1.5)))

    def near(self, comparator: Floats, size: float) -> Floats:
        return self._into_ball(comparator + size * self._game.radius * self._rng.normal(size=comparator.shape))

    def plainer(self, comparator: Floats) -> Iterator[Floats]:
        yield from (np.zeros_like(comparator), *(cut(comparator, digits) for digits in (0, 1, 2)))

    def adversary(self, rounds: int) -> Adversary:
        return TwoFront(q=0.5) if self._game.dim > 1 else BaitAndSwitch(min(1, rounds / 2 / self._game.horizon))


class Vectors:
    """Of a game of loss vectors. A comparator is a mix of actions, and so inside the set."""

    labels, unit = 1, 1.0

    def __init__(self, scene: Scene, rng: np.random.Generator) -> None:
        self._game, self._rng = scene.game, rng

    def fit(self, x: Floats) -> Floats:
        return np.clip(x, 0, 1) if self._game.kind == "arms" else x / max(1.0, self._game.actions.reach(x))

    def admits(self, case: Case) -> bool:
        """Of the comparator, only the shape is checked."""
        shape, vectors = (self._game.dim,), [np.array(move.x) for move in case.moves]
        return case.comparator.shape == shape and all(x.shape == shape and np.allclose(self.fit(x), x) for x in vectors)

    def comparator(self, moves: Sequence[Move]) -> Floats:
        losses = sum(np.array(move.x) for move in moves) + self._rng.normal(size=self._game.dim)
        corner, share = best_action(self._game, losses), self._rng.uniform(0, 0.99)
        return share * corner + (1 - share) * getattr(getattr(self._game, "actions", None), "origin", corner)

    def near(self, comparator: Floats, size: float) -> Floats:
        return (1 - size) * comparator + size * self.comparator(())

    def plainer(self, comparator: Floats) -> Iterator[Floats]:
        yield from ()

    def adversary(self, rounds: int) -> Adversary:
        return BestArm(gap=0.3) if self._game.kind == "arms" else HiddenSigns(gap=0.3)


def space_of(scene: Scene, rng: np.random.Generator) -> Examples | Vectors:
    return (Examples if scene.game.kind == "multiclass" else Vectors)(scene, rng)
