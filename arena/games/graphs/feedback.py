"""A game's feedback, as a text: the name of a family of graphs, or "edges:0>0,0>1,…".

An edge i>j says that playing i reveals j: whether it is the label, or its loss.
"""

from __future__ import annotations

import functools
import numbers
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from arena.base.arrays import Flags, read_only
from arena.base.errors import ArenaError, unknown
from arena.core.players import Learner
from arena.tables.whole import as_whole

MOST_VERTICES = 5000
FAMILIES: dict[str, Callable[[Any, Any, int], Any]] = {
    "bandit": lambda i, j, size: i == j,
    "full": lambda i, j, size: (i >= 0) & (j >= 0),
    "revealing_action": lambda i, j, size: (i == size - 1) & (j >= 0),
    "apple_tasting": lambda i, j, size: (i == 0) & (j >= 0),
    "loopless_clique": lambda i, j, size: i != j,
}


def check_vertices(count: int) -> int:
    if count > MOST_VERTICES:
        raise ArenaError(
            f"The feedback graph has {count:,} vertices, and the limit is {MOST_VERTICES:,}. "
            "Its vertices are all the numbers from 0 to the greatest that it names."
        )
    return count


def _edges(feedback: Any) -> tuple[set[tuple[int, int]], int]:
    """The edges in a text, a file or a networkx graph, and how many vertices they imply."""
    if isinstance(feedback, str) and re.fullmatch(r"edges:(\d+>\d+(,\d+>\d+)*)?", feedback):
        rows: list[Any] = [tuple(map(int, pair)) for pair in re.findall(r"(\d+)>(\d+)", feedback)]
    elif isinstance(feedback, str | os.PathLike):
        if not Path(feedback).expanduser().is_file():
            raise unknown("feedback, which is no edge-list file either", os.fspath(feedback), FAMILIES)
        from arena.tables.lists import read_edges  # its libraries are slow to import

        rows = []
        for number, names in read_edges(feedback):
            names = [name if (whole := as_whole(name)) is None else str(whole) for name in names]
            if not all(map(str.isdecimal, names)):
                raise ArenaError(f"{feedback}: line {number}: vertices are numbers from 0, not {' '.join(names)!r}.")
            rows.append(tuple(int(name[:100]) for name in names))
    elif hasattr(feedback, "to_directed"):
        rows = [*feedback.to_directed().edges(), *((vertex,) for vertex in feedback)]
        if not all(isinstance(vertex, numbers.Integral) and int(vertex) >= 0 for vertex in feedback):
            raise ArenaError("A feedback graph's vertices are numbers from 0. See convert_node_labels_to_integers.")
    else:
        raise ArenaError(f"feedback is a name, an edge-list file or a networkx graph, not {feedback!r:.60}.")
    size = check_vertices(1 + int(max(map(max, rows), default=0)))
    return {(int(row[0]), int(row[1])) for row in rows if len(row) == 2}, size


def size_of(feedback: Any) -> int | None:
    """How many vertices the graph has; None for a family of graphs that comes in every size."""
    if isinstance(feedback, str) and feedback in FAMILIES:
        return 2 if feedback == "apple_tasting" else None
    return _edges(feedback)[1]


def as_feedback(feedback: Any, size: int) -> str:
    """One text for each graph, so that games can be compared and stored."""
    if isinstance(feedback, str) and feedback in FAMILIES:
        if feedback == "apple_tasting" and size != 2:
            raise ArenaError(f"apple_tasting has 2 actions, not {size}. For more, see revealing_action.")
        if feedback not in ("bandit", "full"):  # those two need no table of edges
            check_vertices(size)
        return feedback
    check_vertices(size)
    edges, needed = _edges(feedback)
    if needed > size:
        raise ArenaError(f"The feedback graph has a vertex {needed - 1}, but the actions are 0 to {size - 1}.")
    if len(edges) == size * size or edges == {(i, i) for i in range(size)}:
        return "bandit" if len(edges) == size else "full"
    return "edges:" + ",".join(f"{i}>{j}" for i, j in sorted(edges))


@functools.lru_cache(maxsize=64)
def reveals(feedback: str, size: int) -> Flags:
    """Entry [i, j] says whether playing i reveals j."""
    check_vertices(size)
    if feedback in FAMILIES:
        return read_only(FAMILIES[feedback](np.arange(size)[:, None], np.arange(size), size))  # type: ignore[no-any-return]
    matrix = np.zeros((size, size), bool)
    for edge in _edges(feedback)[0]:
        matrix[edge] = True
    return read_only(matrix)


def check_hears_itself(learner: Learner, feedback: str, size: int) -> None:
    """Refuse a learner made for bandit feedback, if some action does not reveal its own loss."""
    if learner.feedback == "bandit" and feedback not in ("bandit", "full"):
        own = reveals(feedback, size).diagonal()
        if not own.all():
            raise ArenaError(
                f"{type(learner).__name__} needs to hear how each action did, but in this graph {own.argmin()} does "
                "not reveal itself. Use a learner for graphs, such as gappletron or exp3g."
            )
