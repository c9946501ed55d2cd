"""Action sets by spec, for the command line and experiment files."""

from __future__ import annotations

import functools
import itertools
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from arena.base.arrays import Floats
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import Range
from arena.base.specs import build, parse
from arena.games.linear.action_sets import ActionSet, Ball, Points, Polytope
from arena.games.linear.paths import Paths


@dataclass
class _Ball:
    dim: int = 2
    radius: float = 1.0

    def make(self) -> ActionSet:
        return Ball(self.dim, self.radius)


@dataclass
class _Cube:
    dim: Annotated[int, Range(1, 1000)] = 2

    def make(self) -> ActionSet:
        return Polytope(np.r_[np.eye(self.dim), -np.eye(self.dim)], np.ones(2 * self.dim))


@dataclass
class _Corners:
    dim: Annotated[int, Range(1, 16)] = 2

    def make(self) -> ActionSet:
        return Points(list(itertools.product((-1.0, 1.0), repeat=self.dim)))


@dataclass
class _Diamonds:
    count: Annotated[int, Range(1, 1000)] = 2

    def make(self) -> ActionSet:
        import networkx as nx

        sides = itertools.product(range(self.count), "ab")
        return Paths(nx.DiGraph([edge for i, side in sides for edge in ((i, (i, side)), ((i, side), i + 1))]))


@dataclass
class _PointsFile:
    file: str
    header: bool | None = None
    decimal: Literal["point", "comma"] | None = None
    doubtful: Literal["drop", "keep"] | None = None

    def numbers(self) -> Floats:
        from arena.tables.lists import read_numbers  # its libraries are slow to import

        mark = {"point": ".", "comma": ",", None: None}[self.decimal]
        return read_numbers(self.file, self.header, mark, self.doubtful)

    def make(self) -> ActionSet:
        return Points(self.numbers())


@dataclass
class _PolytopeFile(_PointsFile):
    def make(self) -> ActionSet:
        rows = self.numbers()
        return Polytope(rows[:, :-1], rows[:, -1])


@dataclass
class _PathsFile:
    file: str
    source: str | None = None
    sink: str | None = None

    def make(self) -> ActionSet:
        import networkx as nx

        from arena.tables.lists import read_edges

        edges = [names for _, names in read_edges(self.file) if len(names) == 2]
        return Paths(nx.DiGraph(edges), self.source, self.sink)


_GENERATED = {"ball": _Ball, "cube": _Cube, "corners": _Corners, "diamonds": _Diamonds}
_FROM_FILES = {"points": _PointsFile, "polytope": _PolytopeFile, "paths": _PathsFile}


def _build(spec: str) -> ActionSet:
    name, texts = parse(spec)
    recipes: dict[str, Any] = _GENERATED | _FROM_FILES
    if name not in recipes:
        raise unknown("action set", name, recipes)
    recipe = build(recipes[name], name, texts)
    made: ActionSet = recipe.make()
    if name in _GENERATED and name != "ball":  # its name is then a spec that makes it again
        made.name = f"{name}:" + ",".join(f"{key}={value}" for key, value in vars(recipe).items())
    return made


_generated = functools.lru_cache(maxsize=64)(_build)


def as_action_set(actions: ActionSet | str) -> ActionSet:
    if isinstance(actions, str):
        return (_generated if parse(actions)[0] in _GENERATED else _build)(actions)
    if not isinstance(actions, ActionSet):
        raise ArenaError(
            f'actions is a spec such as "ball:dim=3", or a Ball, Polytope, Paths or Points, not {actions!r:.60}.'
        )
    return actions
