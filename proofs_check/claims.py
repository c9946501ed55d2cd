"""Which theorems a learner is held to, and the class of experts that it plays over."""

from __future__ import annotations

import functools
import itertools
from pathlib import Path
from typing import Any

import numpy as np

from arena import ArenaError, Experts, Learner, Theorem
from arena.base.errors import unknown
from arena.base.parameters import parameters_of
from arena.base.specs import split_file
from arena.core.theorem import installed_theorems, theorems_of
from arena.games.multiclass.experts import as_experts
from arena.plugins.files import run_file
from arena.plugins.registry import make

_MOST_EXPERTS = 100
NAMES = ("T", "K", "n", "N", "B", "X", "L", "C", "g", "delta")
_VECTOR_NAMES = {"arms": ("T", "K", "L", "C", "delta"), "linear": ("T", "d", "N", "theta", "L", "C", "delta")}


def find_theorem(name: str) -> Theorem:
    """An installed theorem, or file.py:NAME."""
    if ".py" not in name:
        if name not in installed_theorems():
            raise unknown("theorem", name, installed_theorems())
        return installed_theorems()[name]
    file, wanted = split_file(name)
    found = {key: each for key, each in vars(run_file(Path(file).expanduser())).items() if isinstance(each, Theorem)}
    if not wanted and len(found) == 1:
        (wanted,) = found
    if wanted not in found:
        raise unknown(f"theorem in {file}", wanted, found)
    return found[wanted]


def theorems_for(learner: Learner, given: Theorem | str | None) -> list[Theorem]:
    """The one given; or else those of the learner's class, or of the nearest base that has some."""
    name = type(learner).__name__
    if given is None:
        theorems = next(filter(None, map(theorems_of, type(learner).__mro__)), [])
    elif isinstance(given, str | Theorem):
        theorems = [find_theorem(given) if isinstance(given, str) else given]
    else:
        raise ArenaError(f"A theorem is an arena.Theorem, or the name of one, not {given!r:.60}.")
    if not theorems:
        raise ArenaError(f"{name} has no theorem. State a claim with --regret and --bound, or give --theorem.")
    if not any(each.is_about(learner) for each in theorems):
        needs = " or ".join(dict.fromkeys(str(dict(each.parameters)) for each in theorems))
        raise ArenaError(f"The theorem of {name} covers only the parameters {needs}. State a claim with --bound.")
    theorems = [each for each in theorems if each.is_about(learner)]
    known = [*_VECTOR_NAMES.get(learner.plays, NAMES), *parameters_of(type(learner))]
    for theorem in theorems:
        if (theorem.regret == "external") == (learner.plays == "multiclass"):
            kinds = "any regret but external" if learner.plays == "multiclass" else "only the external regret"
            raise ArenaError(f"{name} plays the {learner.plays} game, which has {kinds}.")
        for stray in sorted(theorem.names() - set(known)):
            raise unknown(f"name in the bound, which is no parameter of {name} either", stray, known)
    return theorems


@functools.cache
def small_class(classes: int, dim: int) -> Experts:
    """Every way to label the first few basis vectors. The rest get class 0."""
    free = max([1, *(count for count in range(1, dim + 1) if classes**count <= _MOST_EXPERTS)])
    labellings = np.array(list(itertools.product(range(classes), repeat=free)))
    matrices = np.zeros((len(labellings), classes, dim))
    matrices[:, :, :free] = np.eye(classes)[labellings].transpose(0, 2, 1)
    return Experts(matrices)


def seated(learner: Learner, game: Any) -> tuple[Learner, Experts | None]:
    """The learner for this game, and its experts if it plays over some. If it was given none, it gets a small class."""
    if "experts" not in parameters_of(type(learner)):
        return learner, None
    experts, step = getattr(learner, "experts", None), getattr(learner, "step", None)
    if experts is not None:
        return learner, as_experts(experts)
    if step is not None:
        return learner, Experts.grid(game, step)
    return make(Learner, learner, experts=small_class(game.classes, game.dim)), small_class(game.classes, game.dim)
