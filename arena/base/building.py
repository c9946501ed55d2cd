"""Building a player anew, by the constructor and the arguments that built it.

An instance that was changed after its constructor, as by play, cannot be built again. It is copied as it stands.
"""

import contextlib
import dataclasses
import functools
import numbers
import types
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from arena.base.coins import GENERATORS
from arena.base.copying import Copier, Uncopyable
from arena.base.digests import Digest, by_name, enclosed_by, reached_by
from arena.base.errors import ArenaError
from arena.base.sources import is_built_in

_Built = TypeVar("_Built")


class Arguments(NamedTuple):
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


_origins: dict[
    int, tuple[Arguments, str, str]
] = {}  # by id: the call, its state before, and the instance's state after


class _State(Digest):
    def parts(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType):
            return id(value)
        return None if isinstance(value, GENERATORS) else super().parts(value)  # each game seeds them anew


def _state(values: Any) -> str:
    """A parameter may since have been given its declared type."""
    plain = [float(each) if isinstance(each, numbers.Real) and abs(each) < 2**53 else each for each in values]  # type: ignore[operator]
    return str(_State(plain, follows=by_name))


def _of_arguments(call: Arguments) -> str:
    return _state([*call.arguments, *call.keywords.values()])


def _of_attributes(instance: Any) -> str:
    return _state([*vars(instance), *vars(instance).values()])


def _run_and_note(method: Callable[..., None], instance: Any, given: Arguments, call: Arguments | None) -> None:
    before = _of_arguments(call) if call else ""
    method(instance, *given.arguments, **given.keywords)
    if call:
        if id(instance) not in _origins:
            weakref.finalize(instance, _origins.pop, id(instance))
        _origins[id(instance)] = call, before, _of_attributes(instance)


def _noting(name: str, method: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(method)
    def noted(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        given = Arguments(arguments, keywords)
        call = None if getattr(type(self), name) is not noted else given if name == "__init__" else _fields(self, given)
        _run_and_note(method, self, given, call)

    return noted


def is_noting(value: Any) -> bool:
    """Whether it is a constructor that `note_constructions` has wrapped."""
    return isinstance(value, types.FunctionType) and value.__code__.co_qualname == "_noting.<locals>.noted"


def _fields(instance: Any, given: Arguments) -> Arguments | None:
    """A dataclass's `__init__` is written after its class is made. It has just set the fields to its arguments."""
    if given.arguments or not dataclasses.is_dataclass(instance) or hasattr(type(instance).__init__, "__wrapped__"):
        return None
    return Arguments(
        (), {each.name: getattr(instance, each.name) for each in dataclasses.fields(instance) if each.init}
    )


def note_constructions(cls: type) -> None:
    """From now on, remember how each instance of the class was built."""
    for name in {"__init__", "__post_init__"} & vars(cls).keys():
        setattr(cls, name, _noting(name, vars(cls)[name]))


def origin_of(instance: Any) -> Arguments | None:
    """The call that builds it again, unless it or an argument has changed since."""
    call, *states = _origins.get(id(instance), (None,))
    return call if call and states == [_of_arguments(call), _of_attributes(instance)] else None


def _named_by(function: Any) -> list[Any]:
    return [*enclosed_by(function), *reached_by(function, by_name).values()]


class _Builder(Copier):
    def __init__(self, prepare: Callable[[Any], object]) -> None:
        super().__init__()
        self._prepare = prepare

    def copy(self, value: Any) -> Any:
        if call := origin_of(value):
            cls: Any = type(value)
            made = self.keep(value, cls.__new__(cls))  # an argument may refer to it
            arguments = [self._argument(f"argument {place + 1}", each) for place, each in enumerate(call.arguments)]
            keywords = {name: self._argument(name, each) for name, each in call.keywords.items()}
            self._prepare((arguments, keywords))
            try:
                made.__init__(*arguments, **keywords)
            except Exception as error:
                raise _Failed from error
            return made
        is_instance = hasattr(value, "__dict__") and not isinstance(value, types.FunctionType)
        if not is_instance or is_built_in(type(value).__module__):
            return super().copy(value)
        call = _origins.get(id(value), [Arguments((), {})])[0]
        for each in (*call.arguments, *call.keywords.values()):
            if isinstance(each, types.FunctionType) and not any(value is cell for cell in _named_by(each)):
                self.keep(each, each)
        whole = Copier()  # its parts may be tied to each other, so none of them is built anew
        whole.memo, whole._kept = self.memo, self._kept
        return whole.copy(value)

    def function(self, function: Any) -> Any:
        """One that the caller gave shares the caller's variables, as any function does, but for the players."""
        players = [each for each in _named_by(function) if id(each) in _origins and id(each) in self.memo]
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # it is empty
                if not any(cell.cell_contents is each for each in players):
                    self.keep(cell, cell)
        return super().function(function) if players else function

    def _argument(self, name: str, value: Any) -> Any:
        return self._part(" {}", name, value)


class _Failed(Uncopyable):
    """The constructor raised its cause."""


def fresh(given: _Built, prepare: Callable[[Any], object] = lambda _: None) -> _Built:
    """Another one, which shares nothing with it that can change. `prepare` sees each constructor's arguments first."""
    try:
        return _Builder(prepare)(given)
    except _Failed as error:
        raise error.__cause__ or error from None
    except Uncopyable as error:
        raise ArenaError(refusal_to_copy(given, error)) from None


def refusal_to_copy(given: Any, error: Uncopyable) -> str:
    name = type(given).__name__
    if error.path.startswith(" "):
        return (
            f"{name} cannot be built anew for each game, since its constructor's{error.path} cannot be copied "
            f"({error}). Make that inside the constructor or in start."
        )
    return (
        f"{name} cannot be copied, because of self{error.path} ({error}). Make that in the constructor or in start, "
        "and do not change the instance afterwards: it is then built anew for each game."
    )
