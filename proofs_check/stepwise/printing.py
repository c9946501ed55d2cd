"""A proof's table, and its counterexample."""

import numpy as np
from rich.console import Console

from arena import LinearGame
from arena.cli.output import table
from arena.games.rules import AnyGame
from proofs_check.stepwise.results import Proof, Step

EVIDENCE = "This is numerical evidence, not a proof."


def sizes_of(game: AnyGame) -> dict[str, str]:
    if isinstance(game, LinearGame):
        return {"T": f"{game.horizon:,}", "actions": game.actions.name}
    return {name: f"{value:,.10g}" for name, value in game.symbols.items()}


def describe_game(game: AnyGame) -> str:
    return ", ".join(f"{name} = {value}" for name, value in sizes_of(game).items())


def slack_of(step: Step) -> str:
    if step.slack is None:
        return "unknown"
    return "0" if abs(step.slack) < 1e-7 and not step.counterexample else f"{step.slack:.3g}"


def print_counterexample(out: Console, step: Step) -> None:
    found = step.counterexample
    assert found
    out.print(f"The first step that fails is {step.name}: {step.statement}", style="bold")
    out.print(f"Smallest counterexample found, from the start of a game with {describe_game(found.game)}:")
    for t, (x, y, action) in enumerate(found.rounds):
        draw = "all draws" if step.over == "round" and t == len(found.rounds) - 1 else f"draw {action}"
        shown = np.round(x, 6).tolist()
        out.print(
            f"  round {t}: "
            + (f"x = {shown}, label {y}" if found.game.kind == "multiclass" else f"losses {shown}")
            + f", {draw}"
        )
    if np.any(found.comparator):
        out.print(f"  comparator U = {np.round(found.comparator, 6).tolist()}")
    out.print(f"  It needs {found.left:.7g} {step.relation} {found.right:.7g}.")


def print_proof(out: Console, proof: Proof) -> None:
    out.print(f"The lemmas of {proof.theorem}", style="bold")
    if proof.unmet:
        out.print(f"The learner's tuning is outside the assumption {proof.unmet}, so a failure refutes nothing.")
    rows = []
    for step in proof.steps:
        state = "FAILS" if step.counterexample else "holds" if step.states else "never applied"
        rows.append((step.name, state, slack_of(step), f"{step.states:,}", step.statement))
    out.print(table(("lemma", "", "least slack", "states", "statement"), rows, numeric=(2, 3)))
    if proof.first_failure:
        print_counterexample(out, proof.first_failure)
    out.print()
