"""The installed adversaries that an attack must match, and the plugin for one that it cannot beat."""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
from collections.abc import Mapping, Sequence

import numpy as np

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.base.parameters import parameters_of
from arena.base.specs import parse
from arena.plugins.registry import find, registered_name, registered_names
from proofs_check.scripts.source import docstring
from proofs_check.search.families import Family, of_game, of_user


def _installed(game: Rules) -> list[Family]:
    families = []
    for name in registered_names(Adversary):
        with contextlib.suppress(ArenaError):  # it is broken, plays another game, or needs an argument
            game.check_player(find(Adversary, name))  # type: ignore[arg-type]
            families.append(dataclasses.replace(of_user(name), source=name, is_own=False, effort=None))
    return families


def rivals_in(game: Rules, theorem: Theorem, learner: Learner) -> list[Family]:
    """Those that the game names, as they stand too, and then all the others that play it."""
    named = [dataclasses.replace(of_game(each), with_default=True) for each in game.attacks(theorem, learner)]
    families = [*named, *(each for each in _installed(game) if all(each.name != other.name for other in named))]
    if theorem.adversary == "adaptive":
        return families
    return [each for each in families if find(Adversary, parse(each.name)[0]).sight == "none"]


def summary_of(adversary: Adversary) -> str:
    return " ".join((inspect.getdoc(type(adversary)) or "").partition("\n\n")[0].split())


def subclass_source(
    family: Family, values: Mapping[str, float], game: Rules, summary: str, declarations: Sequence[str]
) -> str:
    """A class called Attack, which is that adversary with these values."""
    made = family.make(values, game)
    cls, (name, fixed) = type(made), parse(family.spec or family.name)
    given = [key for key, each in parameters_of(cls).items() if each.required or key in fixed or key in values]
    arguments = ", ".join(f"{key}={np.asarray(getattr(made, key)).tolist()!r}" for key in given)
    base, head = cls.__name__, f"from {cls.__module__} import {cls.__name__}"
    if not registered_name(Adversary, cls):
        base, head = "Base", f"import arena\nfrom arena.extend import find\n\nBase = find(arena.Adversary, {name!r})"
    members = [
        docstring([summary, summary_of(made)]),
        "\n".join(f"    {each}" for each in declarations),
        f"    def __init__(self):\n        super().__init__({arguments})",
    ]
    return f"{head}\n\n\nclass Attack({base}):\n" + "\n\n".join(filter(None, members)) + "\n"
