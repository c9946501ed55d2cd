"""Pieces that several adversaries share."""

import math
from typing import Any

import numpy as np

from arena import ArenaError, Game, compiled
from arena.base.arrays import Floats, Ints, as_rows
from arena.data.labels import to_classes
from arena.jit.kernels import dot, scale


@compiled
def random_direction(rng: np.random.Generator, norm: float, out: Floats) -> None:
    """A uniform point of the sphere."""
    for j in range(len(out)):
        out[j] = rng.standard_normal()
    scale(norm / math.sqrt(dot(out, out)), out)


@compiled
def random_below(rng: np.random.Generator, count: int) -> int:
    """Uniform on 0…count − 1. `rng.integers` allocates, which built-in compiled code cannot."""
    return int(rng.random() * count)


@compiled
def deal(rng: np.random.Generator, place: int, deck: Ints) -> None:
    """One step of Fisher and Yates's shuffle. Dealing places 0, 1, … draws without replacement."""
    other = place + random_below(rng, len(deck) - place)
    deck[place], deck[other] = deck[other], deck[place]


@compiled
def flip(coin: float, rate: float, classes: int, label: int) -> int:
    """For a uniform coin, another class with probability `rate`. A bad label stays, for the engine to refuse."""
    if coin < rate and 0 <= label < classes:
        return (label + 1 + int(coin / rate * (classes - 1))) % classes
    return label


def labelled_rows(X: Any, y: Any, game: Game) -> tuple[Any, Ints]:
    rows = as_rows(X, "X")
    if np.shape(y)[:1] != rows.shape[:1]:
        raise ArenaError(f"X has {rows.shape[0]} rows, but y has shape {np.shape(y)}.")
    if rows.shape[1] != game.dim:
        raise ArenaError(f"X has shape {rows.shape}, but this game needs (m, {game.dim}).")
    return rows, to_classes(y, game.classes)
