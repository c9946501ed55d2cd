"""Finding players: by entry point, or in a file."""

from __future__ import annotations

import copy
import functools
import importlib.metadata
import importlib.util
import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from arena.base.blame import blame
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import Parameter, parameters_of
from arena.base.sources import FOLDERS, PACKAGES
from arena.base.specs import build, parse, split_file
from arena.core.players import Adversary, Learner, Player
from arena.plugins.files import classes_in, run_file

_Player = TypeVar("_Player", bound=Player)
_GROUPS: dict[type, str] = {Learner: "arena.learners", Adversary: "arena.adversaries"}


@functools.cache
def _entry_points(role: type) -> dict[str, list[importlib.metadata.EntryPoint]]:
    found: dict[str, list[importlib.metadata.EntryPoint]] = {}
    for point in sorted(importlib.metadata.entry_points(group=_GROUPS[role]), key=lambda point: point.name):
        found.setdefault(point.name, []).append(point)
    return found


def _refuse_if_hidden(package: str) -> None:
    found = importlib.util.find_spec(package) if package in PACKAGES else None
    if found and found.origin and Path(found.origin).parent not in FOLDERS:
        raise ArenaError(
            f"Your {found.origin} hides the installed package {package!r}, which holds the built-in "
            f"players. Rename it, for example to my_{package}."
        )


def _installed(role: type, name: str) -> Any:
    kind = role.__name__.lower()
    if name not in _entry_points(role):
        for other in _GROUPS:
            if name in _entry_points(other):
                raise ArenaError(f"{name} is among the {_GROUPS[other][6:]}, but stands in the {kind}'s place.")
        raise unknown(kind, name, _entry_points(role))
    point, *rivals = _entry_points(role)[name]
    if any(rival.value != point.value for rival in rivals):
        owners = " and ".join(each.value for each in (point, *rivals))
        raise ArenaError(f"The {kind} name {name!r} is claimed by {owners}. Uninstall or rename one.")
    _refuse_if_hidden(point.module.partition(".")[0])
    try:
        return point.load()
    except (Exception, SystemExit) as error:
        raise blame(f"The {kind} {name} ({point.value}) cannot be loaded", error) from error


def _is_file(name: str) -> bool:
    return name.endswith(".py") or ":" in name


def _from_file(role: type, name: str) -> Any:
    file, wanted = split_file(name)
    module = run_file(Path(file).expanduser())
    if wanted in vars(module):
        return vars(module)[wanted]
    classes = list(classes_in(module, role))
    if not wanted:
        raise ArenaError(f"Name a class as well, as in {file}:{classes[0] if classes else 'Class'}.")
    raise unknown(f"{role.__name__.lower()} in {file}", wanted, classes)


def find(role: type[_Player], name: str) -> type[_Player]:
    """The class behind a spec's name."""
    cls = _from_file(role, name) if _is_file(name) else _installed(role, name)
    if not (isinstance(cls, type) and issubclass(cls, role)):
        raise ArenaError(f"{name} must be a subclass of arena.{role.__name__}.")
    return cls


def make(role: type[_Player], player: _Player | str, **values: Any) -> _Player:
    """A player of the caller's own: a spec built with `values` added, or an instance copied."""
    if isinstance(player, str):
        name, texts = parse(player)
        return build(find(role, name), name, texts, **values)
    if isinstance(player, type) and issubclass(player, role):
        raise ArenaError(f"Give an instance, {player.__name__}(), not the class itself.")
    if not isinstance(player, role):
        raise ArenaError(
            f"The {role.__name__.lower()} must be a spec or an arena.{role.__name__}, not {player!r:.80}. "
            "The order is learner, adversary, game."
        )
    try:
        copied = copy.deepcopy(player)
    except Exception as error:
        raise ArenaError(
            f"{type(player).__name__} cannot be copied ({type(error).__name__}: {error}), and games are played "
            "on copies. Build solved cvxpy problems, open files and the like in start, not in __init__."
        ) from error
    if values:
        # Through the constructor again, since it may derive other attributes from these.
        names = parameters_of(type(player)).keys() - values.keys()
        if lost := sorted(name for name in names if not hasattr(copied, name)):
            raise ArenaError(
                f"To be varied, {type(player).__name__} must keep each constructor argument in an attribute "
                f"of the same name; it has no self.{lost[0]}."
            )
        kept = {name: getattr(copied, name) for name in names}
        return build(type(copied), type(player).__name__, {}, **kept, **values)
    return copied


def role_of(player: object) -> Any:
    """Learner or Adversary, for an instance or a spec that may be either."""
    if isinstance(player, str):
        name = parse(player)[0]
        roles = [role for role in _GROUPS if name in _entry_points(role)]
        if not (roles or _is_file(name)):
            raise unknown("player", name, [each for role in _GROUPS for each in _entry_points(role)])
        player = roles[0] if roles else _from_file(Player, name)
    elif isinstance(player, type):
        raise ArenaError(f"Give an instance, {player.__name__}(), not the class itself.")
    for role in _GROUPS:
        if issubclass(player if isinstance(player, type) else type(player), role):
            return role
    raise ArenaError(f"{player!r:.80} is neither an arena.Learner nor an arena.Adversary.")


def takes_data(role: type[Player], spec: str) -> bool:
    """Whether the player plays the rows X and labels y that its constructor is given."""
    return {"X", "y"} <= parameters_of(find(role, parse(spec)[0])).keys()


def registered_name(role: type, cls: type) -> str | None:
    path = f"{cls.__module__}:{cls.__qualname__}"
    return next((name for name, points in _entry_points(role).items() if points[0].value == path), None)


def name_of(role: type, player: Player | str) -> str:
    """What to call a player: its registered name, or else its class's."""
    if isinstance(player, str):
        return parse(player)[0].rpartition(":")[2].strip()
    return registered_name(role, type(player)) or type(player).__name__


@dataclass(frozen=True)
class Listing:
    """One installed player. `needs` is a learner's feedback, or an adversary's sight."""

    name: str
    summary: str = ""
    parameters: tuple[Parameter, ...] = ()
    needs: str = ""
    error: str | None = None
    plays: str = "multiclass"


def _listing(role: type[Player], name: str) -> Listing:
    try:
        cls = find(role, name)
    except ArenaError as error:
        return Listing(name, error=str(error))
    summary = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
    needs = getattr(cls, "feedback" if role is Learner else "sight")
    return Listing(
        name, summary, tuple(parameters_of(cls).values()), needs if isinstance(needs, str) else "", None, cls.plays
    )


def list_players() -> dict[str, list[Listing]]:
    """Every installed player, under "learners" and "adversaries". A broken one carries its `error`."""
    return {
        group.removeprefix("arena."): [_listing(role, name) for name in _entry_points(role)]
        for role, group in _GROUPS.items()
    }
