"""Specs and plain data that make a player, a game or a claim again, from any folder and in a later run."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena import ArenaError, Rules
from arena.base.digests import digest
from arena.base.parameters import parameters_of
from arena.base.specs import parse
from arena.plugins.games import GameSpec, portable_name
from arena.plugins.registry import registered_name


def absolute(name: str) -> str:
    file, suffix, rest = name.rpartition(".py")
    return f"{Path(file + suffix).expanduser().absolute()}{rest}" if suffix else name


def portable(role: type, player: Any) -> str | None:
    """A spec that makes the player again from any folder, if there is one."""
    if isinstance(player, str):
        name = parse(player)[0]
        return absolute(name) + player.strip()[len(name) :]
    values = {key: getattr(player, key, None) for key in parameters_of(type(player))}
    registered = registered_name(role, type(player))
    if not registered or not all(isinstance(value, int | float | str | None) for value in values.values()):
        return None
    return f"{registered}:" + ",".join(f"{key}=({value})" for key, value in values.items() if value not in (None, ""))


def portable_game(game: Rules, spec: GameSpec | None) -> dict[str, Any]:
    """Its fields under "game", and under "rules" the name of its class; or None if those would not make it again."""
    fields, given = game.to_dict(), spec.fixed.items() if spec else ()
    # An object that was made from a text, such as an action set from a file, is known by that text alone.
    fields |= {name: text for name, text in given if isinstance(text, str) and not isinstance(getattr(game, name), str)}
    with contextlib.suppress(ArenaError):
        if digest(GameSpec(type(game), game.fields_from(fields)).build()) == digest(game):
            return {"rules": portable_name(type(game)), "game": fields}
    return {"rules": None, "game": fields}


def flaw_in(error: Exception) -> str:
    """What is wrong with a stored file, in a few words."""
    from pydantic import ValidationError

    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return f"{type(error).__name__}: {error}"


def plain(value: Any) -> Any:
    """Nested dataclasses as JSON holds them, in which a number that is not finite is null."""
    if isinstance(value, Rules):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in dataclasses.fields(value) if each.repr}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
