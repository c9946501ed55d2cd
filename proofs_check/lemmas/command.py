"""`arena lemmas`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from arena.cli.options import GameOption, Json, Seed
from arena.cli.output import console, progress_bar, to_json
from arena.cli.saving import check_figure_file, save_figure
from proofs_check.claims.options import Effort, LearnerSpec, TheoremSpec

Graph = Annotated[Path | None, Option(metavar="FILE", help="Draw the proofs, as .png, .pdf or .svg.")]


def save_graph(proofs: Sequence[Any], file: Path, as_json: bool) -> None:
    from proofs_check.evidence.figure import draw

    if proofs:
        save_figure(draw([each.graph for each in proofs]), file, as_json)
    else:
        console(stderr=as_json).print("There are no lemmas to draw.")


def lemmas(
    learner: LearnerSpec,
    theorem: TheoremSpec = None,
    graph: Graph = None,
    seed: Seed = 0,
    as_json: Json = False,
    game: GameOption = None,
    effort: Effort = 1.0,
) -> None:
    """Check a proof step by step, on the learner's own update. The exit status is 1 if a lemma fails."""
    from proofs_check.evidence.steps import EVIDENCE
    from proofs_check.lemmas.checking import check_proofs
    from proofs_check.lemmas.printing import print_proof

    if graph:
        check_figure_file(graph)
    with progress_bar("Compiling") as show:
        proofs = check_proofs(learner, theorem, seed=seed, progress=show, game=game, effort=effort)
    passed = not any(proof.first_failure for proof in proofs)
    is_tested = not all(step.proved for proof in proofs for step in proof.steps)
    if as_json:
        console().out(to_json({"passed": passed, "proofs": [each.to_dict() for each in proofs], "note": EVIDENCE}))
    else:
        for proof in proofs:
            print_proof(console(), proof)
        console().print("No step fails." + f" {EVIDENCE}" * is_tested if passed else "A step fails.")
    if graph:
        save_graph(proofs, graph, as_json)
    raise Exit(not passed)
