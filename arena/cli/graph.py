"""`arena graph`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli.options import Json
from arena.cli.output import console, to_json
from arena.cli.saving import check_figure_file, save_figure

_NUMBERS = {
    "independence": "Independence number α",
    "weak_domination": "Weak domination number δ",
    "domination": "Domination number ρ",
}


def graph(
    feedback: Annotated[
        str, Argument(help="bandit, full, revealing_action, apple_tasting, loopless_clique, or an edge-list file.")
    ],
    classes: Annotated[
        int | None, Option("--classes", "--arms", metavar="K", help="Its size. Default: the graph's own, or 3.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="[FILE]", help="Draw it. Default: a new graph.png.")] = None,
    as_json: Json = False,
) -> None:
    """Say what a feedback graph lets a learner observe, and the rate of regret that follows."""
    from arena import observability
    from arena.games.graphs.feedback import size_of

    if plot:
        check_figure_file(plot)
    found, out = observability(feedback, (size_of(feedback) or 3) if classes is None else classes), console()
    counts = {name: getattr(found, name) for name in _NUMBERS}
    if as_json:
        facts = {name: getattr(found, name) for name in ("kind", "rate", "exponent", "weak", "unobservable")}
        numbers = {name: vars(count) | {"exact": count.exact} for name, count in counts.items()}
        out.out(to_json({"vertices": len(found.graph), "edges": found.graph.size(), **facts, **numbers}))
    else:
        out.print(f"{feedback}: {len(found.graph)} vertices, {found.graph.size()} edges; {found.kind}", style="bold")
        for what, vertices in ("Never revealed", found.unobservable), ("Only weakly observable", found.weak):
            if vertices:
                out.print(f"{what}: {', '.join(map(str, vertices))}")
        for name, count in counts.items():
            out.print(f"{_NUMBERS[name]}: {count}" + (f", with {list(count.vertices)}" if count.vertices else ""))
        out.print(f"On loss vectors, the minimax regret is of order {found.rate}, up to logarithms, for T ≥ K³.")
    if plot:
        save_figure(found.figure(), plot, as_json)
