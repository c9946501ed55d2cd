"""`arena minimax`, `arena exploit` and `arena descent`."""

from fractions import Fraction
from typing import Annotated, Any

from typer import Option

from arena import ArenaError
from arena.cli.options import GameOption, Json, whole_number
from arena.cli.output import console, progress_bar, table, to_json
from proofs_check.claims.options import LearnerSpec

Horizon = Annotated[int, Option("-T", "--horizon", metavar="T", parser=whole_number, help="The number of rounds.")]
Classes = Annotated[int | None, Option(metavar="K", help="Default: 3.")]
Arms = Annotated[int | None, Option(metavar="K", help="For the game on arms.")]


def _exact(value: float) -> str:
    """With the fraction that it seems to be, if a small one fits to round-off."""
    fraction = Fraction(value).limit_denominator(2000)
    fits = abs(fraction - value) < 1e-11 and fraction.denominator > 1
    return f"{value:.9g}" + (f" = {fraction}" if fits else "")


def _strategies(found: Any) -> dict[str, Any]:
    key = "counts" if found.game.feedback == "full" else "heard"
    return {
        "learner": [{key: knows, "probabilities": p.tolist()} for knows, p in found.learner.table.items()],
        "adversary": [
            {key: state.knows, "counts": state.counts, "probabilities": p.tolist()}
            for state, p in found.adversary.table.items()
        ],
    }


def _history(entry: dict[str, Any]) -> str:
    heard = ", ".join(f"{guess} {'right' if right else 'wrong'}" for guess, right in entry.get("heard", ()))
    counts = f"counts {list(entry['counts'])}" if any(entry.get("counts", ())) else ""
    return "; ".join(filter(None, (heard, counts))) or "the start"


def _minimax_of(game: Any, as_json: bool) -> None:
    from arena import Box
    from proofs_check.exact.finite import TreeLearner
    from proofs_check.exact.minimax import minimax as solve

    with progress_bar("Solving") as show:
        found: Any = solve(game, progress=show)
    is_tree = isinstance(found.learner, TreeLearner)
    if as_json:
        numbers = {name: getattr(found, name) for name in ("value", "lower", "upper", "states")}
        keys = (("heard",), ("heard", "totals")) if is_tree else [("round", "behind")] * 2
        strategies = {
            name: [
                {**dict(zip(own, key if own[1:] else [key], strict=True)), "probabilities": p.tolist()}
                for key, p in (
                    getattr(found, name).table.items() if is_tree else sorted(getattr(found, name).table.items())
                )
            ]
            for name, own in zip(("learner", "adversary"), keys, strict=True)
        }
        console().out(to_json({**game.to_dict(), **numbers, **strategies}))
        return
    setting = game.describe() if is_tree else f"{game.arms} arms, T = {game.horizon}"
    console().print(f"{setting}, {game.feedback} feedback: the value is {_exact(found.value)}", style="bold")
    corners = " The adversary plays only the corners of its box." * (is_tree and isinstance(game.outcomes, Box))
    console().print(f"Over {found.states:,} states.{corners} --json gives both strategies.")


def minimax(
    horizon: Horizon,
    classes: Classes = None,
    feedback: Annotated[str | None, Option(metavar="bandit|full", help="Default: bandit; on arms, full.")] = None,
    as_json: Json = False,
    arms: Arms = None,
    game: Annotated[str | None, Option(metavar="SPEC", help="name:key=value,… or file.py:Class.")] = None,
) -> None:
    """Solve a small game exactly: K labels of one x, K arms or any finite game, against the best in hindsight."""
    from arena.plugins.games import game_spec
    from proofs_check.exact.minimax import minimax as solve

    if arms is not None or game is not None:
        if classes is not None:
            raise ArenaError(f"Give either {'--game' if game else '--arms'} or --classes.")
        fields = {"arms": arms, "horizon": horizon, "feedback": feedback or (None if game else "full")}
        _minimax_of(game_spec(game or "arms").with_fields(fields).build(), as_json)
        return
    classes, feedback = 3 if classes is None else classes, feedback or "bandit"
    with progress_bar("Solving") as show:
        found = solve(classes, horizon, feedback, progress=show)
    strategies, out = _strategies(found), console()
    if as_json:
        numbers = {name: getattr(found, name) for name in ("value", "lower", "upper", "states")}
        out.out(to_json({"classes": classes, "horizon": horizon, "feedback": feedback, **numbers, **strategies}))
        return
    out.print(f"K = {classes}, T = {horizon}, {feedback} feedback: the value is {_exact(found.value)}", style="bold")
    out.print(
        f"Over {found.states:,} states. Best answers to the two strategies differ by {found.upper - found.lower:.1e}.\n"
    )
    rows = [
        (name, _history(entry), "  ".join(f"{p:.4f}" for p in entry["probabilities"]))
        for name, entries in strategies.items()
        for entry in entries
        if max(len(entry.get("heard", ())), sum(entry.get("counts", ()))) < 2
    ]
    out.print(table(("player", "after", "distribution"), rows))
    out.print("Classes are numbered as they are first guessed, and then by their counts. --json gives all the rounds.")


def exploit(
    learner: LearnerSpec,
    horizon: Horizon,
    classes: Classes = None,
    dim: Annotated[int | None, Option(metavar="N", help="x is the first basis vector. Default: 1.")] = None,
    radius: Annotated[float | None, Option(metavar="B", help="Of the comparator's ball. Default: 2.")] = None,
    feedback: Annotated[str | None, Option(metavar="NAME|FILE", help="Default: what the learner needs.")] = None,
    as_json: Json = False,
    game: GameOption = None,
    arms: Arms = None,
) -> None:
    """Find the worst adaptive adversary for one learner in a small game, and its exact regret."""
    from arena import Game, Learner
    from arena.core.players import usual_feedback
    from arena.plugins.registry import make
    from proofs_check.claims.stating import specs_for
    from proofs_check.exact.exploit import exploit as solve

    with progress_bar("Solving"):
        own = make(Learner, learner)
        sizes = {"classes": classes, "dim": dim, "radius": radius, "arms": arms}
        spec = specs_for(own, sizes | {"game": game})[1].with_fields({"feedback": feedback, "horizon": horizon})
        has_labels = issubclass(spec.rules, Game)
        usual = spec.suiting(usual_feedback(own)) | ({"classes": 3, "dim": 1} if has_labels else {})
        found = solve(own, rules := spec.build(own, **usual))
    if as_json:
        numbers = {"value": found.value, "states": found.states, "moves": len(found.moves)}
        console().out(to_json({"learner": learner, **rules.to_dict(), **numbers}))
        return
    console().print(f"{learner}, {rules.describe()}, {rules.feedback} feedback", style="bold")
    moves, regret = ("one x", "zero-one regret") if has_labels else (f"{len(found.moves)} moves", "regret")
    console().print(f"The worst adversary with {moves} forces an expected {regret} of {_exact(found.value)}.")
    console().print(f"Found over {found.states:,} states. To play it, use proofs_check.exploit(…).adversary.")


def descent(
    horizon: Horizon,
    step: Annotated[str, Option(metavar="FORMULA", help="In t (from 1), T, B and G.")] = "B/(G*sqrt(T))",
    radius: Annotated[float, Option(metavar="B", help="The comparator's greatest norm.")] = 1.0,
    gradient_norm: Annotated[float, Option(metavar="G", help="A gradient's greatest norm.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Find the worst linear losses for gradient descent without projection, for any schedule of steps."""
    from arena.base.formulas import Formula
    from proofs_check.exact.descent import worst_descent
    from proofs_check.proving.tracing.problems import LONGEST_UNROLLED

    if not 1 <= horizon <= LONGEST_UNROLLED:
        raise ArenaError(f"T must be from 1 to {LONGEST_UNROLLED}.")
    steps = [Formula(step)({"t": t, "T": horizon, "B": radius, "G": gradient_norm}) for t in range(1, horizon + 1)]
    with progress_bar("Solving"):
        found = worst_descent(steps, radius, gradient_norm)
    if as_json:
        arrays = {name: getattr(found, name).tolist() for name in ("steps", "gradients", "comparator")}
        console().out(to_json({"value": found.value, "upper": found.upper, **arrays}))
        return
    console().print(f"T = {horizon}, step {step}, B = {radius:g}, G = {gradient_norm:g}", style="bold")
    console().print(
        f"Replaying the worst sequence found, in {len(found.comparator)} dimensions: regret {found.value:.6f}."
    )
    console().print(f"No sequence gives more than {found.upper:.6f}. --json gives the gradients and the comparator.")
