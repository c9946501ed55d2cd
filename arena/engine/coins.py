"""Building the players of one game, so that all their coins follow its seed."""

from __future__ import annotations

import contextlib
import dataclasses
import warnings
import weakref
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import numpy as np

from arena.base.building import fresh
from arena.base.coins import Coins, generators_in, position_of, reseed
from arena.base.copying import Uncopyable, copied
from arena.base.digests import by_name, digest
from arena.base.errors import ArenaWarning
from arena.base.sources import is_built_in
from arena.core.players import Player
from arena.core.rules import Rules

_Player = TypeVar("_Player", bound=Player)
_STREAMS = {"learner": (0,), "adversary": (1,), "draws": (2,), "referee": (2, 0)}
_FIRST, _EVERY = 32, 16  # the calls of a policy around which its generators are looked at
_originals: dict[int, Rules] = {}  # by the id of each fresh game, which need not be hashable


def stream(seed: int, owner: str) -> np.random.Generator:
    """A seed's independent random numbers for the "learner", the "adversary", the engine's "draws" or the "referee"."""
    return np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=_STREAMS[owner])))


def is_own(player: object) -> bool:
    """Whether its class is a user's."""
    return not is_built_in(type(player).__module__)


def has_users_code(part: Any) -> bool:
    return is_own(part) or any(isinstance(each, Player) and has_users_code(each) for each in vars(part).values())


def coins_for(seed: int, *parts: Player | Rules, are_played: bool = False) -> Coins | None:
    """None if they are all built in, since those draw from their `rng` alone.

    Unless the parts `are_played` themselves, what they hold is the caller's, and so outlives the game.
    """
    if not (users := [each for each in parts if has_users_code(each)]):
        return None
    own = set(map(id, generators_in(users))) if are_played else set()
    return Coins(seed, [each for each in generators_in(users, with_code=True) if id(each) not in own])


def fresh_game(game: Rules) -> Rules:
    """A user's game, built anew. One that its constructor does not give again, as by drawing it, stays as it is."""
    with contextlib.suppress(Uncopyable, TypeError, ValueError):
        if is_own(game):
            fields = {each.name: getattr(game, each.name) for each in dataclasses.fields(game) if each.init}  # type: ignore[arg-type]
            again = dataclasses.replace(game, **copied(fields))  # type: ignore[type-var]
            if digest(again, follows=by_name) == digest(game, follows=by_name):
                weakref.finalize(again, _originals.pop, id(again))
                _originals[id(again)] = original_of(game)
                return again
    return game


def original_of(game: Rules) -> Rules:
    """The game that `fresh_game` built this one from, or else itself. It outlives a match, so a cache may know it."""
    return _originals.get(id(game), game)


def _source(generator: Any) -> Any:
    return getattr(generator, "bit_generator", generator)


class Seat:
    """The generators of the "learner", the "adversary" or the "referee": its `rng`, and those that it comes to hold.

    One that it holds is seeded anew as soon as it is seen, unless its seed was drawn from the `rng`. Two that were
    alike stay alike. All this takes place while the `coins` are in force. A built-in has none, and only its `rng`.
    """

    def __init__(self, owner: str, seed: int, coins: Coins | None) -> None:
        self.rng, self._owner, self._seed, self._coins = stream(seed, owner), owner, seed, coins
        self._held: dict[int, tuple[Any, Hashable]] = {}
        self._seen: dict[tuple[str, Hashable], int] = {}  # the new seed for each stage, and position before seeding
        self._stage, self._first = "constructor", position_of(self.rng)
        self._is_fixed: Callable[[Hashable], bool] = lambda position: False

    @property
    def _has_used_rng(self) -> bool:
        return position_of(self.rng) != self._first

    @property
    def has_drawn(self) -> bool:
        has_moved = any(position_of(each) != first for each, first in self._held.values())
        return has_moved or self._has_used_rng

    def adopt(self, value: Any) -> None:
        if self._coins is None:
            return
        known = {id(_source(each)) for each in (self.rng, *self._coins.shared)}
        for generator in generators_in(value):
            if id(source := _source(generator)) in known or id(source) in self._held:
                continue
            position = position_of(generator)
            if not self._has_used_rng or self._is_fixed(position):
                count = sum(stage == self._stage for stage, _ in self._seen)
                seed = int(digest(self._seed, self._owner, self._stage, count), 16)
                reseed(generator, self._seen.setdefault((self._stage, position), seed))
            self._held[id(source)] = source, position_of(source)

    @contextlib.contextmanager
    def _adopting(self) -> Iterator[None]:
        """A generator is often drawn from on the line after it is made, so each is seen as a player is given it."""

        def assign(player: Player, name: str, value: Any) -> None:
            self.adopt(value)
            super(Player, player).__setattr__(name, value)

        if self._coins is None:
            yield
            return
        outer = vars(Player).get("__setattr__")
        Player.__setattr__ = assign  # type: ignore[method-assign, assignment]
        try:
            yield
        finally:
            del Player.__setattr__
            if outer:
                Player.__setattr__ = outer  # type: ignore[method-assign]
        self._coins.reseed_shared()

    def build(self, given: _Player) -> _Player:
        with self._adopting():
            made = fresh(given, self.adopt)
        made._check_parameters()
        return made

    def start(self, player: Player, game: Rules, given: Player | None = None) -> None:
        """To tell a fixed seed from one that was drawn from the `rng`, another is built as `given`, and started."""
        positions: list[Hashable] = []

        def is_fixed(position: Hashable) -> bool:
            if given is not None and not positions:
                with Coins(self._seed + 1, self._coins.shared[2:] if self._coins else ()) as coins:
                    other = Seat(self._owner, self._seed + 1, coins)
                    other._is_fixed = lambda seen: bool(positions.append(seen))  # type: ignore[func-returns-value]
                    other._start(other.build(given), game)
                positions.append("")
            return position in positions

        self._is_fixed = is_fixed
        self._start(player, game)
        self._stage, self._is_fixed = "play", lambda position: False

    def _start(self, player: Player, game: Rules) -> None:
        self.adopt(player)
        self._stage = "start"
        with self._adopting():
            player.start(game, self.rng)
        self.adopt(player)

    def watching(self, player: Player, method: Callable[..., Any], growth: int = 8) -> Callable[..., Any]:
        """The method. Generators that are made in play are looked for in its first call, and then ever more rarely."""
        calls, due = 0, 1

        def watched(*arguments: Any) -> Any:
            nonlocal calls, due
            calls += 1
            if calls != due:
                return method(*arguments)
            due *= growth
            with self._adopting():
                answer = method(*arguments)
            self.adopt(player)
            return answer

        return watched if self._coins else method

    def pure(self, name: str, policy: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """The policy, which is now and then seen not to draw. If it does, that gets one warning."""
        calls = 0

        def positions() -> list[Any]:
            return [self.rng.bit_generator.state, *(position_of(each) for each, _ in self._held.values())]

        def watched(x: Any) -> Any:
            nonlocal calls
            calls += 1
            if calls < 0 or (calls > _FIRST and calls % _EVERY):
                return policy(x)
            before, answer = positions(), policy(x)
            if positions()[: len(before)] != before:
                calls = -(2**62)
                warnings.warn(
                    f"{name} draws in policy, so its game depends on how often it is asked, and an adversary that asks "
                    "is told a draw and not a distribution. Return the probabilities, or define act(self, x) in the "
                    "place of policy and return the action.",
                    ArenaWarning,
                    stacklevel=1,
                )
            return answer

        return watched


def built(given: _Player, seed: int) -> _Player:
    """As a game of that seed would have it, before its `start`."""
    with (coins := coins_for(seed, given)) or contextlib.nullcontext():
        return Seat("learner", seed, coins).build(given)


def started(given: _Player, game: Rules, seed: int = 0, owner: str = "learner") -> _Player:
    """As a game of that seed would have it, before its first round."""
    with (coins := coins_for(seed, given)) or contextlib.nullcontext():
        seat = Seat(owner, seed, coins)
        seat.start(player := seat.build(given), game, given)
    return player
