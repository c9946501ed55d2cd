"""A proof's table, and its counterexample."""

import numpy as np
from rich.console import Console

from arena.cli.output import table
from proofs_check.evidence.steps import CheckedLemma, Proof

_SHOWN = 6  # rounds at each end of a long counterexample


def print_counterexample(out: Console, step: CheckedLemma) -> None:
    found = step.counterexample
    assert found
    out.print(f"The first step that fails is {step.name}: {step.statement}", style="bold")
    out.print(f"Smallest counterexample found, from the start of a game with {found.game.describe()}:")
    for t, (numbers, label, action) in enumerate(found.rounds):
        if _SHOWN <= t < len(found.rounds) - _SHOWN:
            if t == _SHOWN:
                out.print(f"  … and {len(found.rounds) - 2 * _SHOWN:,} more rounds, which the JSON has")
            continue
        draw = "all draws" if step.over == "round" and t == len(found.rounds) - 1 else f"draw {action}"
        x, y = (np.round(each, 6).tolist() for each in found.game.unflatten(np.array(numbers), label))
        out.print(f"  round {t}: " + f"x = {x}, " * bool(x) + f"{found.game.outcome_name} {y}, {draw}")
    if np.any(found.comparator):
        out.print(f"  comparator U = {np.round(found.comparator, 6).tolist()}")
    entry = f"For entry [{', '.join(map(str, found.entry))}] of its sides, it" if found.entry else "It"
    out.print(f"  {entry} needs {found.left:.7g} {step.relation} {found.right:.7g}.")


def print_proof(out: Console, proof: Proof) -> None:
    out.print(f"The lemmas of {proof.theorem}", style="bold")
    if proof.unmet:
        out.print(f"The learner's tuning is outside the assumption {proof.unmet}, so a failure refutes nothing.")
    rows = []
    for step in proof.steps:
        state = (
            "FAILS"
            if step.counterexample
            else "round-off"
            if step.is_unclear
            else "proved"
            if step.proved
            else "tested"
            if step.states
            else "never applied"
        )
        rows.append((step.name, state, step.shown_slack, f"{step.states:,}", step.statement))
    out.print(table(("lemma", "", "least slack", "states", "statement"), rows, numeric=(2, 3)))
    if any(each.proved for each in proof.steps):
        out.print(
            "A proof is for this tuning, for every T, and for each K of the small games that lemmas are tested in."
        )
    if proof.first_failure:
        print_counterexample(out, proof.first_failure)
    out.print()
