"""Reading a game's class: whether it is complete, what it overrides, and its fields as JSON."""

import functools
import inspect
from typing import Any

import numpy as np

from arena.base.errors import ArenaError
from arena.core.players import ANY_GAME

_OF_A_ROUND = ("losses", "observe", "comparator_losses", "charge", "comparator_charge", "allowed", "commit")
# Reports and tables put a game's fields beside these.
_RESERVED = {
    "name",
    "game",
    "learner",
    "adversary",
    "seed",
    "loss",
    "regret",
    "tuning",
    "rounds",
    "status",
    "error",
    "data",
}


def defined_below(cls: type, anchor: str, *names: str) -> list[str]:
    """Those of the methods that are overridden in a subclass of the class that defines `anchor`."""
    bases = cls.__mro__
    below = bases[: next(place for place, base in enumerate(bases) if anchor in vars(base))]
    return [name for name in names if any(name in vars(base) for base in below)]


def as_json(value: Any) -> Any:
    """A field as JSON holds it. An object that JSON cannot hold is only named."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, str | int | float | None):
        return value
    cls: Any = type(value)
    return str(getattr(value, "__name__", cls.__name__ if cls.__repr__ is object.__repr__ else value))


def as_tuples(value: Any) -> Any:
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def check_definition(cls: type) -> None:
    """Refuse a class that is no game, with the line that it lacks."""
    _check_once(cls)


@functools.lru_cache(maxsize=64)
def _check_once(cls: Any) -> None:
    fields, own = getattr(cls, "__dataclass_fields__", None), vars(cls)
    declares = inspect.get_annotations(cls) or own.keys() & (fields or {}).keys()
    undecorated = declares and "__dataclass_fields__" not in own
    if fields is None or undecorated or not cls.__dataclass_params__.frozen:
        raise ArenaError(f"Put @dataclass(frozen=True) on {cls.__name__}. Its fields are the game's parameters.")
    if "horizon" not in fields:
        raise ArenaError(f"{cls.__name__} needs the field `horizon: int`.")
    if not isinstance(getattr(cls, "kind", None), str) or cls.kind == ANY_GAME:
        raise ArenaError(f'{cls.__name__} needs a name for its players to declare, as in kind = "pricing".')
    for name in sorted(_RESERVED & fields.keys()):
        raise ArenaError(f"{cls.__name__} has a field called {name}, which results use too. Rename it.")
    if sum("referee" in vars(base) for base in cls.__mro__) > 1 and (
        ignored := defined_below(cls, "referee", *_OF_A_ROUND)
    ):
        raise ArenaError(
            f"{cls.__name__} defines {ignored[0]}, which the referee that it inherits would ignore. Subclass "
            "arena.Rules instead, or define referee too."
        )
