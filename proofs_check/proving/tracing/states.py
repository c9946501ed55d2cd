"""A traced learner: building it, and finding which of its numbers are its state."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from arena import CompiledLearner, ConvexLearner, Learner
from arena.base.building import origin_of
from arena.base.parameters import Parametrised, declared_range, parameters_of
from arena.base.sources import is_users
from proofs_check.proving.terms import Term, term, variable
from proofs_check.proving.tracing import library
from proofs_check.proving.tracing.interpreter import OVERRIDES, Interpreter
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.values import (
    NUMBERS,
    Instance,
    Refused,
    Rows,
    Unknown,
    Vector,
    array_of,
    as_float,
    cells,
    exact,
    is_whole,
)

State = dict[str, Term]
_COIN = Unknown("a coin")


def _tune(run: Run, learner: Instance, name: str, default: Any, most: Any = float("inf")) -> Any:
    if (value := Interpreter(run).attribute(learner, name)) is None:
        value = run.least(run.least(default, most), exact(float(declared_range(learner.cls, name).high), name))
    learner.attributes["tuning"] = {**learner.attributes.get("tuning", {}), name: as_float(value)}
    return as_float(value)


def _method(run: Run, own: Any, name: str, *given: Any) -> Any:
    code = Interpreter(run)
    return code.call(code.attribute(own, name), given)


def _compiled_start(run: Run, learner: Instance, game: Instance, rng: Any) -> None:
    learner.attributes |= {"state": _method(run, learner, "initial_state", game, rng), "_game": game}


def _compiled_policy(run: Run, learner: Instance, x: Any) -> Any:
    p = library.full(run, learner.attributes["_game"].attributes["choices"] or 1, 0, float)
    _method(run, learner.attributes["state"], "policy", x, p)
    return p


def _compiled_update(run: Run, learner: Instance, x: Any, feedback: Any) -> None:
    _compiled_policy(run, learner, x)
    _method(run, learner.attributes["state"], "update", x, feedback)


OVERRIDES.update({
    Parametrised.__post_init__: lambda run, learner: None,
    Learner.tune: _tune,
    ConvexLearner.points.fget: lambda run, learner: Rows([Interpreter(run).attribute(learner, "point")]),  # type: ignore[attr-defined]
    CompiledLearner.points.fget: lambda run, learner: learner.attributes["state"].attributes["points"],  # type: ignore[attr-defined]
    CompiledLearner.start: _compiled_start,
    CompiledLearner.policy: _compiled_policy,
    CompiledLearner.update: _compiled_update,
})  # fmt: skip


def started(run: Run, learner: Learner, symbols: Mapping[str, Term], game: Instance) -> Instance:
    """By its constructor, with these `symbols` for some of its parameters, and then by its `start`."""
    cls, names = type(learner), list(parameters_of(type(learner)))
    if cls.act is not Learner.act:
        raise Refused("the learner draws its own action, which is a coin")
    if call := origin_of(learner):
        named = dict(zip(names, call.arguments, strict=False)) | call.keywords
    elif not is_users(cls.__module__) or vars(learner).keys() <= set(names):
        named = {name: vars(learner)[name] for name in names if name in vars(learner)}
        if is_users(cls.__module__) and "__dataclass_fields__" not in dir(cls) and cls.__init__ is not object.__init__:
            raise Refused("the learner has been changed since its constructor ran")
    else:
        raise Refused("the learner has been changed since its constructor ran")
    made = Interpreter(run).build(cls, [], {name: exact(each, name) for name, each in named.items()} | dict(symbols))
    _method(run, made, "start", game, _COIN)
    return made


def _is_number(value: Any) -> bool:
    return isinstance(value, NUMBERS) and not isinstance(value, bool)


def _below(name: str, value: Any) -> list[tuple[str, Any]]:
    return [(path, holder[key]) for path, holder, key in cells({"": value}, name)]


def numbers_in(learner: Instance) -> dict[str, Any]:
    return {path: holder[key] for path, holder, key in cells(learner, "self") if _is_number(holder[key])}


def _pictures(attributes: Mapping[str, Any], with_numbers: bool) -> dict[str, Any]:
    """Two attributes look the same if they have the same parts, and the same values but perhaps for numbers."""

    def look(value: Any) -> Any:
        if _is_number(value):
            return term(value) if with_numbers else "a number"
        is_holder = isinstance(value, Vector | Rows | np.ndarray | list | tuple | dict)
        return type(value) if is_holder else value.cls or value if isinstance(value, Instance) else (type(value), value)

    return {name: [(path, look(each)) for path, each in _below(name, value)] for name, value in attributes.items()}


def _differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def _alias_in(learner: Instance, stale: Iterable[str]) -> str | None:
    kept = Instance(learner.cls, {name: each for name, each in learner.attributes.items() if name not in stale})
    held = [(path, holder[key]) for path, holder, key in cells(kept, "self")]
    held = [
        (path, e) for path, e in held if isinstance(e, Vector | np.ndarray | list | dict) or getattr(e, "cls", None)
    ]
    for (path, one), (other_path, other) in itertools.combinations(held, 2):
        if one is other or (
            isinstance(one, np.ndarray) and isinstance(other, np.ndarray) and np.shares_memory(one, other)
        ):
            return f"{path} and {other_path}"
    return None


class _Forgetful(dict[int, Any]):
    """With this as its memo, `deepcopy` copies a thing again each time that it meets it."""

    def __setitem__(self, key: int, value: Any) -> None:
        pass


class Watch:
    """Follows a learner through rounds, and learns what changes.

    The `moving` numbers are its state. An attribute is `stale` if `policy` changes it, or a round changes its kind. It
    may then be read only after it has been written in that round. Two names for one array are refused if any array is
    changed in place, since a copy of the state would part them.
    """

    def __init__(self, start: Instance) -> None:
        self.start, self.moving, self.stale = start, dict[str, str](), set[str]()
        self._alias, self._is_changed_in_place = _alias_in(start, ()), False

    def entered(self, learner: Instance, symbol: Callable[[str, Any], Any]) -> Instance:
        """A copy with no aliases, in which each number is what `symbol` makes of its path and its value."""
        self._alias = self._alias or _alias_in(learner, self.stale)
        made = copy.deepcopy(learner, _Forgetful())
        made.attributes |= {
            name: Unknown(f"self.{name}, which policy changes or which is not of one kind") for name in self.stale
        }
        for path, holder, key in list(cells(made, "self")):
            if _is_number(holder[key]) and (new := symbol(path, holder[key])) is not holder[key]:
                if isinstance(holder, tuple):
                    raise Refused(f"{path} changes, and is in a tuple")
                holder[key] = new
        return made

    def anywhere(self) -> Instance:
        return self.entered(self.start, lambda path, e: variable(path, self.moving[path]) if path in self.moving else e)

    def policy(self, run: Run, learner: Instance, x: Any) -> Any:
        before = _pictures(held := dict(learner.attributes), True)
        p = array_of(_method(run, learner, "policy", x)).copy()
        self._is_changed_in_place |= before != _pictures(held, True)
        self.stale |= _differing(before, _pictures(learner.attributes, True))
        return p

    def update(self, run: Run, given: Instance, x: Any, feedback: Instance) -> Instance:
        """It returns a copy that has learnt."""
        self._alias = self._alias or _alias_in(given, self.stale)
        if shared := _alias_in(given, ()):  # a copy keeps two names for one array, but parts a view from it
            self._alias = self._alias or (shared if _alias_in(copy.deepcopy(given), ()) != shared else None)
        learner = copy.deepcopy(given)
        held = dict(learner.attributes)
        before = _pictures(held, True)
        _method(run, learner, "update", x, feedback)
        self._is_changed_in_place |= before != _pictures(held, True)
        self.stale |= _differing(*(_pictures(each.attributes, False) for each in (self.start, learner)))
        self._alias = self._alias or _alias_in(learner, self.stale)
        if self._alias and self._is_changed_in_place:
            raise Refused(f"{self._alias} are one array, which is an alias, and it changes an array in place")
        return learner

    def is_kept(self, path: str) -> bool:
        return path[5:].partition(".")[0].partition("[")[0] not in self.stale

    def note(self, after: Instance) -> None:
        first = numbers_in(self.start)
        for path, value in numbers_in(after).items():
            if self.is_kept(path) and (path in self.moving or term(value) is not term(first[path])):
                is_counted = is_whole(first[path]) and is_whole(value) and self.moving.get(path, "whole") == "whole"
                self.moving[path] = "vector" if term(value).is_vector or self._is_vector(path) else "whole" * is_counted

    def _is_vector(self, path: str) -> bool:
        return any(own == path and isinstance(holder[key], Vector) for own, holder, key in cells(self.start, "self"))

    def state(self, learner: Instance) -> State:
        numbers = numbers_in(learner)
        return {path: term(numbers[path]) for path in sorted(self.moving) if self.is_kept(path)}
