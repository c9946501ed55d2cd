"""Random numbers that do not come from the `rng` that a player is given, and how they come to follow the seed anyway.

While `Coins` are in force, the global generators of numpy and of Python are the game's own, and a generator that is
made without a seed takes one from the game. A generator that a player holds is found by a walk, and seeded anew.
"""

from __future__ import annotations

import gc
import itertools
import random
import threading
import types
from collections.abc import Hashable, Iterable
from typing import Any, ClassVar

import numpy as np

from arena.base.copying import GLOBAL_GENERATORS
from arena.base.digests import digest, enclosed_by, reached_by
from arena.base.sources import is_users

GENERATORS = np.random.Generator, np.random.RandomState, np.random.BitGenerator, random.Random
_ENDS = {type(None), bool, int, float, str, bytes, np.float64, np.int64, types.ModuleType, types.CodeType}
_SEED, _BITS = random.Random.seed, np.random.bit_generator.randbits  # type: ignore[attr-defined]


class Dealer:
    """A base for what holds the generators of others. A player may reach it through a view, but has none of them."""


def _held_by(value: Any, with_code: bool) -> Iterable[Any]:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist() if value.dtype.hasobject else ()
    if isinstance(value, type):
        return (*vars(value).values(), *value.__bases__) if with_code and is_users(value.__module__) else ()
    if isinstance(value, types.FunctionType):
        is_followed = with_code and is_users(value.__globals__.get("__name__"))
        named = reached_by(value, is_users).values() if is_followed else ()
        is_code = "<" not in value.__qualname__ and not is_followed
        own = () if is_code else (*enclosed_by(value), value.__defaults__, value.__kwdefaults__)
        return *named, *own, getattr(value, "__wrapped__", None)
    if isinstance(value, types.FrameType | Dealer) or hasattr(type(value), "_numba_type_"):
        return ()
    if isinstance(value, types.GeneratorType):
        return list(value.gi_frame.f_locals.values()) if value.gi_frame else ()
    if type(value) is dict:
        return value.values()
    return getattr(value, "__dict__", None), *gc.get_referents(value)


def generators_in(value: Any, with_code: bool = False) -> list[Any]:
    """Those that it holds at any depth, but for the global ones; `with_code`, also those of its classes and globals."""
    found, seen, waiting = [], {id(each): each for each in GLOBAL_GENERATORS}, [value]
    while waiting:
        if id(value := waiting.pop()) not in seen:
            seen[id(value)] = value
            if not isinstance(value, GENERATORS):
                waiting += [each for each in _held_by(value, with_code) if type(each) not in _ENDS][::-1]
            elif not isinstance(value, random.SystemRandom):
                found.append(value)
    return found


def state_of(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    if isinstance(generator, np.random.RandomState):
        return generator.get_state(legacy=False)
    return getattr(generator, "bit_generator", generator).state


def _frozen(state: Any) -> Any:
    if isinstance(state, dict):
        return tuple(map(_frozen, state.values()))
    return state.tobytes() if isinstance(state, np.ndarray) else state


def position_of(generator: Any) -> Hashable:
    """It changes when the generator draws or spawns."""
    sequence = getattr(getattr(generator, "bit_generator", generator), "seed_seq", None)
    return _frozen(state_of(generator)), getattr(sequence, "n_children_spawned", 0)


def _put(generator: Any, state: Any) -> None:
    if isinstance(generator, random.Random):
        generator.setstate(state)
    elif isinstance(generator, np.random.RandomState):
        generator.set_state(state)
    else:
        getattr(generator, "bit_generator", generator).state = state


def reseed(generator: Any, seed: int) -> None:
    """In place, so that whatever else refers to it follows. What it spawns from then on follows the seed too."""
    if isinstance(generator, random.Random):
        _SEED(generator, seed)
    elif isinstance(generator, np.random.RandomState) and isinstance(generator._bit_generator, np.random.MT19937):
        generator.seed([seed >> shift & 0xFFFFFFFF for shift in range(0, 128, 32)])
    else:
        bits = getattr(generator, "bit_generator", None) or getattr(generator, "_bit_generator", generator)
        bits.__setstate__(type(bits)(seed).__getstate__())


class Coins:
    """One game's, as a context that may be entered many times. It leaves the caller's generators as they were.

    The global generators outlive a game, and so do the `shared` ones, such as one at the top of a plugin's file.
    """

    _lock: ClassVar = threading.RLock()
    _in_force: ClassVar[list[Coins]] = []

    def __init__(self, seed: int, shared: Iterable[Any] = ()) -> None:
        self._seed, self._count = seed, itertools.count()
        self.shared = [*GLOBAL_GENERATORS, *shared]
        self._states: list[Any] = []
        self._outer: list[Any] = []
        self._first: list[Any] = []
        self._gave_seeds = False

    def new_seed(self) -> int:
        return int(digest("coins", self._seed, next(self._count)), 16)

    @property
    def were_drawn(self) -> bool:
        """Whether a shared generator was used, or one was made without a seed."""
        return self._gave_seeds or list(map(_frozen, self._states)) != self._first

    def _entropy(self, bits: int) -> int:
        self._gave_seeds = True
        return self.new_seed()

    def reseed_shared(self) -> None:
        """Seed anew each one that has been used, since it may have been given a fixed seed."""
        for generator, first in zip(self.shared, self._first, strict=True):
            if _frozen(state_of(generator)) != first:
                reseed(generator, self.new_seed())

    def __enter__(self) -> Coins:
        self._lock.acquire()
        self._outer = list(map(state_of, self.shared))
        for generator, state in zip(self.shared, self._states, strict=False):
            _put(generator, state)
        if not self._states:
            for generator in self.shared:
                reseed(generator, self.new_seed())
            self._states = list(map(state_of, self.shared))
            self._first = list(map(_frozen, self._states))
        self._in_force.append(self)
        _take_entropy_from(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._in_force.pop()
        _take_entropy_from(self._in_force[-1] if self._in_force else None)
        self._states = list(map(state_of, self.shared))
        for generator, state in zip(self.shared, self._outer, strict=True):
            _put(generator, state)
        self._lock.release()


def _take_entropy_from(coins: Coins | None) -> None:
    """Or, if that is None, from the system again."""

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        _SEED(generator, coins._entropy(128) if a is None and coins else a, version)

    np.random.bit_generator.randbits = coins._entropy if coins else _BITS  # type: ignore[attr-defined]
    random.Random.seed = seed if coins else _SEED  # type: ignore[method-assign, assignment]
