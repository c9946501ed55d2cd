"""A matrix fixed before play, by which examples are kept separable with margin 1."""

from typing import NamedTuple

import numpy as np

from arena import ArenaError, Game
from arena.arrays import Floats
from arena.losses import margins


class Separator(NamedTuple):
    """`centres[y]` has norm x_norm, and a margin above 1 for class y."""

    matrix: Floats
    centres: Floats


def _spread(count: int, dim: int, rng: np.random.Generator) -> Floats:
    """Unit vectors far apart: a simplex if there is room, and else where mutual repulsion leaves them."""
    if dim >= count - 1:
        points = np.linalg.svd(np.eye(count) - 1 / count)[0][:, : count - 1]
    elif dim == 2:
        angles = 2 * np.pi * np.arange(count) / count
        points = np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        # From a fixed start, so that whether a radius suffices does not depend on the seed.
        points = np.random.default_rng(0).normal(size=(count, dim))
        for step in np.geomspace(0.2, 0.002, 300):
            points /= np.linalg.norm(points, axis=1, keepdims=True)
            distances = 1 - points @ points.T + 9 * np.eye(count)
            push = (distances.min(axis=1, keepdims=True) / distances) ** 6 @ points
            points -= step * push / np.linalg.norm(push, axis=1, keepdims=True)
    turn, signs = np.linalg.qr(rng.normal(size=(dim, points.shape[1])))
    turned: Floats = points @ (turn * np.sign(np.diag(signs))).T
    return turned / np.linalg.norm(turned, axis=1, keepdims=True)  # type: ignore[no-any-return]


def draw_separator(game: Game, rng: np.random.Generator) -> Separator:
    """Rows of equal length, spread evenly and turned at random, on the boundary of the game's ball."""
    if game.dim == 1 and game.classes > 2:
        raise ArenaError("in one dimension a matrix can give a margin to only two classes. Raise dim.")
    directions = _spread(game.classes, game.dim, rng)
    matrix = directions * (game.radius * (1 - 1e-15) / np.linalg.norm(directions))
    centres = directions * (game.x_norm * (1 - 1e-15))
    room = float(margins(centres @ matrix.T, np.arange(game.classes)).min())
    if room < 1 + 1e-6:
        raise ArenaError(
            f"at radius {game.radius:g} it has no example of margin 1 for each of the {game.classes} classes; "
            f"its best margin is {room:.4g}. Raise the radius to {game.radius / room * 1.001:.4g} or more."
        )
    return Separator(matrix, centres)
