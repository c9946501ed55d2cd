"""New plugin files."""

import importlib.util
import json
import keyword
import math
import numbers
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

from arena.base.errors import ArenaError, unknown
from arena.core.players import ANY_GAME
from arena.core.rules import Rules
from arena.plugins.games import GivenGame, game_spec
from arena.plugins.registry import list_games, registered_name

_ROLES = ("learner", "adversary", "game")
_TAKEN = (
    "State",
    "NamedTuple",
    "Annotated",
    "PlayedGame",
    "SaleFeedback",
    "MarketReferee",
)  # names that the templates use


class Written(NamedTuple):
    """The spec of a new plugin, and the arguments of `arena play` that try it."""

    spec: str
    learner: str
    adversary: str
    game_option: str


def _facts(game: Rules, path: Path) -> dict[str, Any]:
    """What a player's template must know of its game."""
    rules, referee, x, y = type(game), game.python_referee(), game.contexts.landmarks()[0], game.outcomes.landmarks()[0]
    count = len(np.atleast_1d(referee.losses(x, y)))
    heard = [referee.observe(x, y, action, np.full(count, 1 / count)) for action in range(min(count, 100))]
    fields = [*getattr(heard[0], "_fields", getattr(heard[0], "__dict__", ()))]
    hears_loss = {"action", "loss", "probabilities"} <= {*fields} and all(
        isinstance(each.loss, numbers.Real) and math.isfinite(each.loss) for each in heard
    )
    # A player finds an uninstalled game among the names in its own file.
    home = Path(rules._file or "").absolute()
    beside = home.parent.resolve() == path.parent.resolve() and home.stem.isidentifier()
    imported = beside and not registered_name(Rules, rules)
    return {
        "game_import": f"from {home.stem} import {rules.__name__} as PlayedGame" if imported else "",
        "plays": "PlayedGame.kind" if imported else json.dumps(game.kind),
        "fields": ", ".join(fields) or "whatever the game's observe returns",
        "hears_loss": hears_loss,
        "offers_points": game.choices is None,
        "has_context": bool(len(x)),
        "rule": game.outcomes.rule.replace("\\", "/").replace('"', "'"),
    }


def _render(package: str, role: str, **values: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(package), undefined=jinja2.StrictUndefined, trim_blocks=True,
        keep_trailing_newline=True,
    )  # fmt: skip
    return templates.get_template(f"{role}.py.jinja").render(values)


def _compose(role: str, path: Path, cls: str, compiled: bool, given: GivenGame) -> tuple[str, Written]:
    spec, names = f"{path}:{cls}", {"file": path.name, "cls": cls, "compiled": compiled}
    if role == "game":
        if given is not None:
            raise ArenaError("--game names the game of a new player. For a new game, leave it out.")
        kind = path.stem.lower().replace("-", "_")
        if kind in (ANY_GAME, *(each.plays for each in list_games())):
            kind = f"my_{kind}"
        return _render(Rules.templates, role, kind=kind, **names), Written(
            spec, f"{spec}Learner", f"{spec}Adversary", ""
        )
    game, option = (
        game_spec(given).build(horizon=100),
        f" --game {shlex.quote(given)}" if isinstance(given, str) else "",
    )
    opponent = game.reference_adversary() if role == "learner" else game.reference_learners()[0]
    written = Written(spec, *((spec, opponent) if role == "learner" else (opponent, spec)), option)
    names |= {"opponent": opponent, "option": option.replace("\\", "/")}
    return _render(game.templates, role, **names, **_facts(game, path)), written


def new_plugin(role: str, name: str | os.PathLike[str], *, compiled: bool = False, game: GivenGame = None) -> str:
    """Write NAME.py, a working "learner", "adversary" or "game", and return its spec. It never overwrites a file.

    A player is for the `game` given, or else for the multiclass game. A game comes with a learner and an adversary.
    """
    return write_plugin(role, name, compiled, game).spec


def write_plugin(role: str, name: str | os.PathLike[str], compiled: bool, game: GivenGame) -> Written:
    if role not in _ROLES:
        raise unknown("kind of plugin", role, _ROLES)
    path = Path(os.fspath(name).removesuffix(".py") + ".py")
    cls = "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", path.stem))
    if not cls.isidentifier() or keyword.iskeyword(cls) or cls in _TAKEN:
        raise ArenaError(f"{path.stem!r} makes no class name. Use letters, digits and _, starting with a letter.")
    if path.exists():
        raise ArenaError(f"{path} exists already. Choose another name.")
    if path.stem in sys.modules or importlib.util.find_spec(path.stem):
        raise ArenaError(f"{path.name} would hide the Python module {path.stem}. Try my_{path.stem}.")
    text, written = _compose(role, path, cls, compiled, game)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise ArenaError(f"Cannot write {path}: {error.strerror}.") from None
    return written
