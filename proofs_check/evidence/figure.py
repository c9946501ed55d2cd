"""A proof's graph."""

from collections.abc import Sequence

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.base.figures import PaperFigure, as_text

_HOLDS, _FAILS, _UNSUPPORTED = "#CDEBDD", "#F6B99A", "#E8E8E8"


def _draw(axes: Axes, graph: nx.DiGraph) -> None:
    layers = list(nx.topological_generations(graph.reverse()))[::-1]
    failed = {name for name, step in graph.nodes(data="step") if step and step.counterexample}
    boxes = {}
    for column, layer in enumerate(layers):
        for row, name in enumerate(layer):
            step, shaky = graph.nodes[name].get("step"), bool(failed & nx.ancestors(graph, name))
            if step:
                line = ("FAILS, " if name in failed else "") + f"slack {step.shown_slack}"
            else:
                line = "not supported" if shaky else "no step fails"
            colour = _FAILS if name in failed else _UNSUPPORTED if shaky or (step and not step.states) else _HOLDS
            # Staggered, so that an arrow that skips a column does not run behind a box.
            place = (column + 0.5) / len(layers), 1 - (row + 0.5 + 0.25 * (column % 2)) / (len(layer) + 0.25)
            box = {"boxstyle": "round,pad=0.45" if step else "square,pad=0.45", "facecolor": colour, "linewidth": 0.7}
            title = as_text(name if step else name.replace(" ", "\n", 1))
            boxes[name] = axes.text(*place, f"{title}\n{line}", ha="center", va="center", fontsize=8, bbox=box)
    for used, user in graph.edges:
        ends = {"patchA": boxes[used].get_bbox_patch(), "patchB": boxes[user].get_bbox_patch()}
        arrow = {"arrowstyle": "-|>", "color": "#555555", "linewidth": 0.8} | ends
        axes.annotate("", boxes[user].get_position(), boxes[used].get_position(), arrowprops=arrow)
    axes.set_axis_off()


def draw(graphs: Sequence[nx.DiGraph]) -> Figure:
    """A panel for each `Proof.graph`. Grey marks what rests on a failed step."""
    layers = [list(nx.topological_generations(graph.reverse())) for graph in graphs]
    heights = [0.5 + 0.75 * max(map(len, each)) for each in layers]
    figure = PaperFigure(figsize=(2.1 * max(map(len, layers)), sum(heights)), layout="constrained")
    for axes, graph in zip(
        figure.subplots(len(graphs), squeeze=False, height_ratios=heights)[:, 0], graphs, strict=True
    ):
        _draw(axes, graph)
    return figure
