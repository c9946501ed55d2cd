"""Finding learners, adversaries and games: by entry point, or in a file."""

from __future__ import annotations

import contextlib
import functools
import importlib.metadata
import importlib.util
import inspect
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from arena.base.blame import FAULTS, blame
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import Parameter, Parametrised, parameters_of
from arena.base.sources import FOLDERS, PACKAGES, is_built_in
from arena.base.specs import build, parse, split_file
from arena.core.players import Adversary, Learner, Player
from arena.core.rules import Rules
from arena.plugins.files import classes_in, run_file

_Player = TypeVar("_Player", bound=Player)
_Plugin = TypeVar("_Plugin", bound=Player | Rules)
_GROUPS: dict[type, str] = {Learner: "arena.learners", Adversary: "arena.adversaries", Rules: "arena.games"}


def _word(role: type) -> str:
    return "game" if role is Rules else "class" if role is Parametrised else role.__name__.lower()


@functools.cache
def _entry_points(role: type) -> dict[str, list[importlib.metadata.EntryPoint]]:
    found: dict[str, list[importlib.metadata.EntryPoint]] = {}
    for point in sorted(importlib.metadata.entry_points(group=_GROUPS[role]), key=lambda point: point.name):
        found.setdefault(point.name, []).append(point)
    return found


def _refuse_if_hidden(package: str) -> None:
    is_ours = package in sys.modules and is_built_in(package)
    found = importlib.util.find_spec(package) if package in PACKAGES and not is_ours else None
    if found and found.origin and Path(found.origin).parent not in FOLDERS:
        raise ArenaError(
            f"Your {found.origin} hides the installed package {package!r}, which holds the built-in "
            f"players. Rename it, for example to my_{package}."
        )


def _installed(role: type, name: str) -> Any:
    kind = _word(role)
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
    except FAULTS as error:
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
    raise unknown(f"{_word(role)} in {file}", wanted, classes)


def find(role: type[_Plugin], name: str) -> type[_Plugin]:
    """The class behind a spec's name."""
    cls = _from_file(role, name) if _is_file(name) else _installed(role, name)
    if not (isinstance(cls, type) and issubclass(cls, role)):
        raise ArenaError(f"{name} must be a subclass of arena.{role.__name__}.")
    return cls


def seated(rival: Any) -> Any:
    """A learner that is given for an adversary takes the adversary's seat. Anything else stays as it is."""
    if isinstance(rival, Learner):
        return make(Adversary, "self_play", learner=rival)
    with contextlib.suppress(ArenaError):
        if isinstance(rival, str) and parse(rival)[0] not in _entry_points(Adversary) and role_of(rival) is Learner:
            return f"self_play:learner=({rival})"
    return rival


def make(role: type[_Player], player: _Player | str, **values: Any) -> _Player:
    """A spec or an instance, with `values` added. It is not to be played: each game builds its own from it."""
    player = seated(player) if role is Adversary else player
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
    if not values:
        return player
    # Through the constructor, since it may derive other attributes from these.
    names = parameters_of(type(player)).keys() - values.keys()
    if lost := sorted(name for name in names if not hasattr(player, name)):
        raise ArenaError(
            f"To be varied, {type(player).__name__} must keep each constructor argument in an attribute "
            f"of the same name; it has no self.{lost[0]}."
        )
    return build(type(player), type(player).__name__, {}, **{name: getattr(player, name) for name in names}, **values)


def role_of(player: object) -> Any:
    """Learner, Adversary or Rules, for an instance or a spec that may be any of them."""
    if isinstance(player, str):
        name = parse(player)[0]
        roles = [role for role in _GROUPS if name in _entry_points(role)]
        if not (roles or _is_file(name)):
            raise unknown("player or game", name, [each for role in _GROUPS for each in _entry_points(role)])
        player = roles[0] if roles else _from_file(Parametrised, name)
    elif isinstance(player, type) and not issubclass(player, Rules):
        raise ArenaError(f"Give an instance, {player.__name__}(), not the class itself.")
    for role in _GROUPS:
        if issubclass(player if isinstance(player, type) else type(player), role):
            return role
    raise ArenaError(f"{player!r:.80} is no arena.Learner, arena.Adversary or arena.Rules.")


def is_built_in_spec(spec: str) -> bool:
    points = [point for role in _GROUPS for point in _entry_points(role).get(parse(spec)[0], ())]
    return ".py" not in spec and all(point.module.partition(".")[0] in PACKAGES for point in points)


def takes_data(role: type[Player], spec: str) -> bool:
    """Whether the player plays the rows X and labels y that its constructor is given."""
    return {"X", "y"} <= parameters_of(find(role, parse(spec)[0])).keys()


def registered_names(role: type) -> list[str]:
    return list(_entry_points(role))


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
    """One installed player or game. `needs` is a learner's feedback, or an adversary's sight."""

    name: str
    summary: str = ""
    parameters: tuple[Parameter, ...] = ()
    needs: str = ""
    error: str | None = None
    plays: str = "multiclass"


def _listing(role: type[Any], name: str) -> Listing:
    try:
        cls = find(role, name)
    except ArenaError as error:
        return Listing(name, error=str(error))
    summary = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
    needs = getattr(cls, "feedback" if role is Learner else "sight", "")
    plays = getattr(cls, "kind" if role is Rules else "plays", "")
    parameters = tuple(parameters_of(cls).values())
    return Listing(name, summary, parameters, needs if isinstance(needs, str) else "", None, plays)


def list_players() -> dict[str, list[Listing]]:
    """Every installed player, under "learners" and "adversaries". A broken one carries its `error`."""
    groups = {"learners": Learner, "adversaries": Adversary}
    return {group: [_listing(role, name) for name in _entry_points(role)] for group, role in groups.items()}


def list_games() -> list[Listing]:
    """Every installed game. `plays` is the kind that its players declare."""
    return [_listing(Rules, name) for name in _entry_points(Rules)]
