"""From the entries under `learners`, `adversaries` and `data` to players that are ready to be sent."""

from __future__ import annotations

import glob
import itertools
import numbers
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.base.errors import ArenaError
from arena.base.parameters import parameters_of
from arena.base.specs import build, parse, split_file
from arena.core.players import Adversary, Learner, Player
from arena.core.rules import Rules
from arena.data.loading import Data, load_data
from arena.plugins.files import classes_in, run_file
from arena.plugins.registry import find, make, name_of
from arena.runner.jobs import Parcel
from arena.runner.packing import pack
from arena.tournament.settings import DataSettings, Settings, at_key, listed


@dataclass(frozen=True, eq=False)
class Entrant:
    """One point of an entry's grid. `family` names the entry, and `varied` the parameters that its grid spans.

    A file that a glob matched and that cannot be loaded has an `error` in the place of a player.
    """

    label: str
    family: str
    identity: str
    varied: tuple[str, ...] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    player: Any = None
    parcel: Parcel | None = None
    error: str | None = None
    data: Data | None = None
    passes: int | None = None
    from_glob: bool = False


def _is_simple(value: Any) -> bool:
    return isinstance(value, str | numbers.Real)


def _text(value: Any, place: int = 0) -> str:
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    return str(value) if _is_simple(value) else f"#{place + 1}"


def _spec(name: str, texts: Mapping[str, str], has_values: bool) -> str:
    items = ",".join(f"{key}={text}" for key, text in texts.items())
    return name + ("," if has_values else ":") + items if items else name


def _given(player: Player) -> dict[str, Any]:
    """Its parameters that are numbers or words, and not at their defaults."""
    values = {name: (getattr(player, name, None), each.default) for name, each in parameters_of(type(player)).items()}
    return {
        name: value if isinstance(value, str | int) else float(value)  # type: ignore[arg-type]
        for name, (value, default) in values.items()
        if _is_simple(value) and not (_is_simple(default) and value == default)
    }


def _entrant(label: str, family: str, player: Player, **rest: Any) -> Entrant:
    player._check_parameters()
    parcel = pack(player, label)
    return Entrant(label, family, parcel.identity, player=player, parcel=parcel, **rest)


@dataclass(frozen=True)
class _Entry:
    """A class or an instance, with its name, the values that a spec gave as text, and those of a table."""

    role: type[Player]
    source: Any
    name: str
    texts: Mapping[str, str]
    values: Mapping[str, Any]
    label: str | None

    @property
    def takes_data(self) -> bool:
        return isinstance(self.source, type) and {"X", "y"} <= parameters_of(self.source).keys() - self.values.keys()

    def grid(self, **data: Any) -> Iterator[tuple[str, str, Player, dict[str, Any]]]:
        """For each point: its label, the family's, the player, and more of the entrant's fields."""
        axes = {key: listed(value) for key, value in self.values.items()}
        for key, axis in axes.items():
            if not axis:
                raise ArenaError(f"the list for {key} is empty.")
            if key in self.texts:
                raise ArenaError(f"{key} is given both in the name and as a key. Give it once.")
        varied = tuple(key for key, axis in axes.items() if len(axis) > 1)
        shown = self.texts
        if not isinstance(self.source, type):
            shown = {key: _text(value) for key, value in _given(self.source).items() if key not in axes}
        fixed = {**shown, **{key: _text(axis[0]) for key, axis in axes.items() if key not in varied}}
        family = self.label or _spec(self.name, fixed, False)
        for point in itertools.product(*map(enumerate, axes.values())):
            values = {key: value for key, (_, value) in zip(axes, point, strict=True)}
            texts = {key: _text(value, place) for key, (place, value) in zip(axes, point, strict=True) if key in varied}
            if isinstance(self.source, type):
                player: Player = build(self.source, self.name, self.texts, **values, **data)
            else:
                player = make(self.role, self.source, **values)
            held = {key: values[key] if isinstance(values[key], str | int | float) else texts[key] for key in varied}
            label = _spec(family, texts, bool(fixed) and not self.label)
            yield label, family, player, {"varied": varied, "parameters": _given(player) | held}


def _matches(role: type[Player], pattern: str, wanted: str) -> Iterator[tuple[str, type | str]]:
    """Each file's name, with its class or the reason why it has none."""
    files = [Path(file) for file in sorted(glob.glob(os.path.expanduser(pattern), recursive=True))]
    if not files:
        raise ArenaError(f"no file matches {pattern}.")
    stems, root = [file.stem for file in files], os.path.commonpath([file.absolute().parent for file in files])
    for file in files:
        name = (
            file.stem if len(set(stems)) == len(stems) else file.absolute().relative_to(root).with_suffix("").as_posix()
        )
        try:
            classes = {wanted: find(role, f"{file}:{wanted}")} if wanted else classes_in(run_file(file), role)
        except ArenaError as error:
            yield name, str(error)
            continue
        classes = {key: cls for key, cls in classes.items() if wanted or key[0] != "_"}
        if not classes:
            yield name, f"{file.name} defines no subclass of arena.{role.__name__}."
        yield from ((name if len(classes) == 1 else f"{name}:{key}", cls) for key, cls in classes.items())


def _entries(role: type[Player], given: Any) -> Iterator[tuple[_Entry, bool]]:
    """The entries, each with whether a glob matched it. One that cannot be loaded has the reason as its source."""
    values = dict(given) if isinstance(given, Mapping) else {"name": given}
    if "name" not in values:
        raise ArenaError('a table needs a name, as in { name = "gaptron", gamma = [0.01, 0.1] }.')
    source, label = values.pop("name"), values.pop("label", None)
    if not (label is None or (isinstance(label, str) and label.strip())):
        raise ArenaError(f"label must be a text, not {label!r}.")
    if isinstance(source, str):
        name, texts = parse(source)
        pattern, wanted = split_file(name)
        if glob.has_magic(pattern) and not os.path.exists(pattern):
            if label:
                raise ArenaError("a glob's players are shown under their files' names. Leave out label.")
            for stem, found in _matches(role, pattern, wanted):
                yield _Entry(role, found, stem, texts, values, None), True
        else:
            yield _Entry(role, find(role, name), name, texts, values, label), False
    elif isinstance(source, type) and issubclass(source, role):
        yield _Entry(role, source, source.__name__, {}, values, label), False
    elif isinstance(source, role):
        yield _Entry(role, source, name_of(role, source), {}, values, label), False
    else:
        raise ArenaError(f"it must be a spec, a table with a name, or an arena.{role.__name__}, not {source!r:.60}.")


def _plain(entry: _Entry, from_glob: bool) -> list[Entrant]:
    """One student's broken file must not stop a class's tournament, so its games are failures."""
    try:
        if isinstance(entry.source, str):
            raise ArenaError(entry.source)
        return [_entrant(*point[:3], **point[3], from_glob=from_glob) for point in entry.grid()]
    except ArenaError as error:
        if not from_glob:
            raise
        return [Entrant(entry.name, entry.name, f"{entry.name} {error}", error=str(error))]


def failed_if_foreign(entrant: Entrant, rules: type[Rules]) -> Entrant:
    """A file that a glob matched, and that plays another game, fails its own games as a broken one does."""
    if not (entrant.from_glob and entrant.player) or rules.hosts(entrant.player.plays):
        return entrant
    error = f"{entrant.family} plays the {entrant.player.plays} game, and this tournament's is {rules.kind}."
    return Entrant(entrant.label, entrant.family, f"{entrant.label} {error}", error=error)


def _on_data(entry: _Entry, settings: DataSettings, data: Data) -> Iterator[Entrant]:
    name = settings.name or Path(settings.path).name + (f" with noise {settings.noise:g}" if settings.noise else "")
    for label, family, player, rest in entry.grid(X=data.X, y=data.y):
        shown = [name if each == "replay" else f"{each} on {name}" for each in (label, family)]
        if settings.noise:
            player = make(Adversary, "label_noise", adversary=player, rate=settings.noise)
        yield _entrant(shown[0], shown[1], player, **rest, data=data, passes=settings.passes)


def _add(found: dict[str, Entrant], entrants: list[Entrant]) -> None:
    for each in entrants:
        if each.label in found and found[each.label].identity == each.identity:
            raise ArenaError(f"{each.label} is listed twice.")
        if each.label in found:
            raise ArenaError(f"two different players are both called {each.label}. Give one a label, or data a name.")
        found[each.label] = each


def learners_of(settings: Settings) -> list[Entrant]:
    found: dict[str, Entrant] = {}
    for place, given in enumerate(settings.learners):
        with at_key(f"learners[{place}]"):
            for entry, from_glob in _entries(Learner, given):
                _add(found, _plain(entry, from_glob))
    return list(found.values())


def adversaries_of(settings: Settings) -> list[Entrant]:
    """Each data set is played by `replay`, and by every other adversary in the list that takes data."""
    found: dict[str, Entrant] = {}
    replay = _Entry(Adversary, find(Adversary, "replay"), "replay", {}, {}, None) if settings.data else None
    players_of_data = []
    for place, given in enumerate(settings.adversaries):
        with at_key(key := f"adversaries[{place}]"):
            for entry, from_glob in _entries(Adversary, given):
                if not entry.takes_data:
                    _add(found, _plain(entry, from_glob))
                elif settings.data:
                    players_of_data.append((f", played by {key}", entry))
                else:
                    raise ArenaError(f"{entry.name} plays a data set. Give a [[data]] table.")
    if replay and all(entry.source is not replay.source for _, entry in players_of_data):
        players_of_data.insert(0, ("", replay))
    for place, each in enumerate(settings.data):
        with at_key(f"data[{place}]"):
            data = load_data(each.path, **(each.model_extra or {}))
        for key, entry in players_of_data:
            with at_key(f"data[{place}]{key}"):
                _add(found, list(_on_data(entry, each, data)))
    return list(found.values())
