"""A claim as a function of the finished game."""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from arena import ArenaError, Range
from arena.base.arrays import Floats
from arena.base.blame import FAULTS, blame
from arena.base.errors import unknown
from arena.base.formulas import Formula
from arena.base.parameters import check_number
from proofs_check.claims.faults import Unfit
from proofs_check.claims.paths import Path, Round

RIGHT = "right_side"  # what a theorem's formula calls the right side of a claim that works it out itself
Worth = Callable[[Floats], float]


class Pairs(NamedTuple):
    """A claim's entries, flattened from that `shape`: the `left` sides, and the `quantities` that give the right."""

    left: Floats
    quantities: Mapping[str, Floats]
    shape: tuple[int, ...]


def _names_in(code: types.CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if isinstance(each, types.CodeType)))


@dataclass(frozen=True, eq=False)
class Claim:
    """What `claim` makes. `options` are the arguments of `verify` that it settles."""

    function: Callable[[Path], Any]
    relation: str = "<="
    range: tuple[str, str] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    assumes: Sequence[str] = ()
    comparators: Callable[[Sequence[Path], Worth], Floats] | None = None
    is_lemma: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def statement(self) -> str:
        return " ".join(inspect.cleandoc(self.function.__doc__ or "").split())

    @functools.cached_property
    def names(self) -> set[str]:
        """The attributes and globals that it reads, and that the functions of its own file which it calls do."""
        names, waiting, own = set[str](), [self.function], self.function.__globals__
        while waiting:
            new = _names_in(waiting.pop().__code__) - names
            names |= new
            waiting += [own[each] for each in new if getattr(own.get(each), "__globals__", None) is own]
        return names

    @property
    def value_names(self) -> set[str]:
        """Those of them that may be read from `values`, since neither a path nor numpy has them."""
        return self.names - {*dir(Path), *dir(Round), *dir(np), *dir(np.ndarray)}

    def refusal(self, reason: str) -> ArenaError:
        return ArenaError(f"The {'lemma' if self.is_lemma else 'claim'} {self.name} {reason}")

    def pairs(self, path: Path) -> Pairs:
        try:
            with np.errstate(all="ignore"):
                found = self.function(path)
        except Unfit:
            raise
        except FAULTS as error:
            raise blame(str(self.refusal(f"failed at {path.game.describe()}")), error) from error
        if found is None and self.is_lemma:
            found = 0.0, np.inf
        if not (isinstance(found, tuple | list) and len(found) == 2):
            raise self.refusal(f"must return its two sides, and returned {found!r:.60}.")
        left, right = found[::-1] if self.relation == ">=" else found
        if isinstance(right, Mapping) and self.relation != "<=":
            raise self.refusal('gives quantities for a bound, and so needs the relation "<=".')
        sides = {"left side": left, **(right if isinstance(right, Mapping) else {RIGHT: right})}
        arrays = {name: self._numbers(name, each, path) for name, each in sides.items()}
        shapes = [each.shape for each in arrays.values()]
        try:
            shape = np.broadcast_shapes(*shapes)
        except ValueError:
            shape = None
        if shape not in shapes or 0 in shape:  # a column against a row would compare each entry with every other
            raise self.refusal(f"must return sides of one shape, with an entry at least, and not {shapes}.")
        flat = {name: np.broadcast_to(each, shape).ravel() for name, each in arrays.items()}
        return Pairs(flat.pop("left side"), flat, shape)

    def _numbers(self, name: str, side: Any, path: Path) -> Floats:
        what = "right side" if name == RIGHT else name
        try:
            numbers = np.asarray(side)
        except ValueError:
            numbers = np.asarray(None)
        if numbers.dtype.kind not in "biuf":
            raise self.refusal(f"must return numbers, and its {what} is {side!r:.60}.")
        if np.isnan(numbers).any() and not self.is_lemma:
            raise self.refusal(f"has a {what} that is not a number, at {path.game.describe()}. Is it 0/0, or 0·log 0?")
        return np.where(np.isnan(numbers), np.inf if name == "left side" else -np.inf, numbers.astype(float))


def claim(
    relation: str,
    *,
    holds: Literal["path", "expectation", "high_probability"] | None = None,
    range: tuple[float | str, float | str] | None = None,
    delta: float | None = None,
    adversary: Literal["adaptive", "oblivious", "iid"] = "adaptive",
    assumes: Sequence[str] = (),
    comparators: Callable[[Sequence[Path], Worth], Floats] | None = None,
) -> Callable[[Callable[[Path], Any]], Claim]:
    """Make a function into a claim for `verify` and `attack`. Its docstring states it.

    The function gets a `Path`, and returns the two sides of the `relation`, which is "<=", ">=" or "==". They are
    numbers, or arrays with an entry for each comparator or interval. In the place of the right side it may return a
    dict of quantities, for the formula of `bound` to name.

    It `holds` on every path, unless it is in "expectation", or has a `delta` and so holds with probability 1 − delta.
    One in expectation declares the `range` of its lesser side, as two numbers or formulas. If the other side is random,
    that range must hold it too. It speaks only of that kind of `adversary`, and of games that meet what it `assumes`.

    If it reads `path.U`, it is about every comparator of the game. For a class of its own, `comparators(paths, worth)`
    returns the array U of the greatest `worth(U)` that it can find.
    """
    if relation not in ("<=", ">=", "=="):
        raise ArenaError('Say how the two sides compare: @claim("<="), @claim(">=") or @claim("==").')
    if holds not in (known := (None, "path", "expectation", "high_probability")):
        raise unknown("holds of a claim", holds, known[1:])
    if adversary not in (kinds := ("adaptive", "oblivious", "iid")):
        raise unknown("adversary of a claim", adversary, kinds)
    if range is not None and not (isinstance(range, tuple | list) and len(range) == 2):
        raise ArenaError(f'A range is two numbers or formulas, such as ("-T", "T"), not {range!r:.60}.')
    if delta is not None:
        check_number("delta", delta, Range(0, 1, open_low=True, open_high=True))
    ends = range and (Formula(str(range[0])).text, Formula(str(range[1])).text)
    options = {"holds": holds, "delta": delta, "oblivious": adversary == "oblivious", "iid": adversary == "iid"}

    def made(function: Callable[[Path], Any]) -> Claim:
        if not isinstance(function, types.FunctionType):
            raise ArenaError(f"A claim is a function of a path, not {function!r:.60}.")
        return Claim(
            function, relation, ends, {name: each for name, each in options.items() if each}, assumes, comparators
        )

    return made
