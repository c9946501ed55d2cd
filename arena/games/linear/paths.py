"""The paths of a directed acyclic graph, as an action set: online shortest path."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from arena.base.arrays import Floats
from arena.base.errors import ArenaError
from arena.base.parameters import check_whole
from arena.games.linear.action_sets import MOST_DIM, Polyhedral, digest


def _end(given: Any, graph: Any, degrees: Any, what: str) -> Any:
    if given is None:
        ends = [vertex for vertex, degree in degrees if not degree and graph.degree(vertex)]
        if len(ends) != 1:
            raise ArenaError(f"The graph has {len(ends)} vertices that could be the {what}. Name it.")
        return ends[0]
    if given not in graph:
        raise ArenaError(f"The {what} {given!r} is no vertex of the graph.")
    return given


class Paths(Polyhedral):
    """The `count` paths from `source` to `sink` of a networkx DAG. A loss vector has an entry for each of `edges`.

    Those are the graph's edges that lie on some such path, in the graph's order. A learner's points are unit flows. The
    engine plays a flow by walking from the source, taking each edge in proportion to its flow.
    """

    def __init__(self, graph: Any, source: Any = None, sink: Any = None) -> None:
        import networkx as nx
        from scipy.linalg import null_space

        if not isinstance(graph, nx.DiGraph):
            raise ArenaError(f"Paths needs a networkx DiGraph, not {graph!r:.60}.")
        if not nx.is_directed_acyclic_graph(graph):
            cycle = " → ".join(str(edge[0]) for edge in nx.find_cycle(graph))
            raise ArenaError(f"The graph has a cycle, through {cycle}. It must be acyclic.")
        source, sink = _end(source, graph, graph.in_degree, "source"), _end(sink, graph, graph.out_degree, "sink")
        if sink not in nx.descendants(graph, source):
            raise ArenaError(f"The graph has no path from {source!r} to {sink!r}.")
        used = (nx.descendants(graph, source) & nx.ancestors(graph, sink)) | {source, sink}
        order = {vertex: place for place, vertex in enumerate(v for v in nx.topological_sort(graph) if v in used)}
        self.edges = [edge for edge in graph.edges if edge[0] in used and edge[1] in used]
        check_whole("The number of edges on the graph's paths", len(self.edges), most=MOST_DIM)
        tails, self._heads = (np.array([order[edge[end]] for edge in self.edges]) for end in (0, 1))
        self._leaving = [np.flatnonzero(tails == place) for place in range(len(order) - 1)]
        self.dim = self.theta = len(self.edges)
        self.free_dim = self.dim - len(order) + 1
        if not self.free_dim:
            raise ArenaError(f"The graph has only one path from {source!r} to {sink!r}, so there is nothing to learn.")

        ways, mass, self.origin = [1] + [0] * len(self._leaving), np.eye(1, len(order))[0], np.zeros(self.dim)
        for place, edges in enumerate(self._leaving):
            self.origin[edges] = mass[place] / len(edges)
            for edge in edges:
                ways[self._heads[edge]] += ways[place]
                mass[self._heads[edge]] += self.origin[edge]
        self.count = ways[-1]
        self._incidence = np.eye(len(order))[:, self._heads] - np.eye(len(order))[:, tails]
        self.basis = null_space(self._incidence)
        self._normals, self._room = -self.basis, self.origin
        self.widest = float(self.best(-np.ones(self.dim)).sum())
        self.name = f"paths on {self.dim} edges {digest(tails, self._heads, repr(self.edges))}"

    def _walk(self, choose: Any) -> Floats:
        path, place = np.zeros(self.dim), 0
        while place < len(self._leaving):
            path[edge := choose(place)] = 1
            place = self._heads[edge]
        return path

    def best(self, loss: Floats) -> Floats:
        # networkx's searches would need the losses written into the graph in every round.
        costs, heads = loss.tolist(), self._heads.tolist()
        to_go, onward = [0.0] * (len(self._leaving) + 1), {}
        for place in reversed(range(len(self._leaving))):
            to_go[place] = math.inf
            for edge in self._leaving[place].tolist():
                if costs[edge] + to_go[heads[edge]] < to_go[place]:
                    to_go[place], onward[place] = costs[edge] + to_go[heads[edge]], edge
        return self._walk(onward.get)

    def excess(self, points: Floats) -> Floats:
        leaks = abs((points - self.origin) @ self._incidence.T).max(axis=1)
        return np.maximum(leaks, -points.min(axis=1))  # type: ignore[no-any-return]

    def realise(self, point: Floats, rng: np.random.Generator) -> Floats:
        # Of independent exponential waits at rates in proportion to the flows, the first ends with that probability.
        speeds = np.maximum(point, 0) / rng.exponential(size=self.dim)
        return self._walk(lambda place: self._leaving[place][speeds[self._leaving[place]].argmax()])
