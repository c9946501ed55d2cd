"""The game on one fixed x against the K constant classifiers, as a graph.

A state is what the learner knows, and how often each label has come. The order of the labels is merged away. So are the
names of the classes: under bandit feedback they are numbered as the learner first tries them, and the untried ones,
like all of them under full feedback, by their counts. What the learner has heard under bandit feedback is kept in
order, since an adaptive adversary can tell the orders apart.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import networkx as nx

from arena import ArenaError

MOST_STATES = 100_000


class State(NamedTuple):
    """`knows` is the guesses so far, each with whether it was right; under full feedback, the counts."""

    knows: tuple[Any, ...]
    counts: tuple[int, ...]


def canonical(heard: Sequence[tuple[int, bool]], counts: Sequence[int], full: bool) -> tuple[State, list[int]]:
    """A history's state, and the actual class that each of the state's classes stands for."""
    tried = [] if full else list(dict.fromkeys(action for action, _ in heard))
    order = tried + sorted((k for k in range(len(counts)) if k not in tried), key=lambda k: -counts[k])
    own = tuple(counts[k] for k in order)
    return State(own if full else tuple((order.index(action), right) for action, right in heard), own), order


def alike(state: State, full: bool, for_learner: bool) -> list[int]:
    """For each class, the first that the player cannot tell from it."""
    tried = 0 if full else len({action for action, _ in state.knows})
    marks = [0 if for_learner and not full else count for count in state.counts]
    return [k if k < tried else marks.index(marks[k], tried) for k in range(len(marks))]


def game_graph(classes: int, horizon: int, full: bool) -> Any:
    """A MultiDiGraph of the states at which a round is played. An edge's key is the label and the guess.

    Under full feedback the guess changes nothing, and is None. The nodes are in the order of the rounds.
    """
    graph, layer = nx.MultiDiGraph(), [canonical((), [0] * classes, full)[0]]
    graph.add_node(layer[0])
    for _ in range(horizon - 1):
        following: dict[State, None] = {}
        for state in layer:
            for label in range(classes):
                counts = [count + (k == label) for k, count in enumerate(state.counts)]
                for guess in [None] if full else range(classes):
                    child = canonical([] if guess is None else [*state.knows, (guess, guess == label)], counts, full)[0]
                    graph.add_edge(state, child, key=(label, guess))
                    following[child] = None
            if len(graph) > MOST_STATES:
                raise ArenaError(
                    f"With K = {classes} and T = {horizon} the game has more than {MOST_STATES:,} states, even with "
                    "equivalent histories merged. Lower T or K."
                )
        layer = list(following)
    return graph
