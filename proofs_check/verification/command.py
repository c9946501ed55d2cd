"""`arena verify` and `arena replay`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option

from arena.cli.options import GameOption, Json, Seed, Workers, number_list
from arena.cli.output import console, progress_bar, to_json
from arena.cli.saving import check_figure_file, check_writable, unused
from proofs_check.claims.options import (
    Budget,
    ClaimOptions,
    Effort,
    LearnerSpec,
    Page,
    ShowCoins,
    TheoremSpec,
    Verbose,
    Witness,
    command_of,
    with_flags,
)
from proofs_check.lemmas.command import Graph, save_graph

STATUS = {"holds": 0, "violated": 1, "vacuous": 3, "inconclusive": 3}


@with_flags(ClaimOptions)
def verify(
    context: Context,
    learner: LearnerSpec,
    theorem: TheoremSpec = None,
    adversary: Annotated[list[str] | None, Option(metavar="SPEC", help="Play this one first; repeatable.")] = None,
    only_mine: Annotated[bool, Option("--only-mine", help="Play no adversaries but those of --adversary.")] = False,
    horizons: Annotated[
        str | None, Option(metavar="T,T,…", help="Default: 2^6 to 2^16, and on if a ratio rises.")
    ] = None,
    show_coins: ShowCoins = False,
    effort: Effort = 1.0,
    budget: Budget = None,
    witness: Witness = None,
    graph: Graph = None,
    page: Page = None,
    verbose: Verbose = False,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Try to refute a regret bound. Exit status: 0 holds, 1 violated, 3 vacuous or inconclusive."""
    from proofs_check.evidence.steps import EVIDENCE
    from proofs_check.verification import experiment
    from proofs_check.verification.printing import print_verification

    if page:
        from proofs_check.attacking.results import check_page_file

        check_page_file(page)
    if witness:
        check_writable(witness)
    if graph:
        check_figure_file(graph)
    with progress_bar("Compiling") as show:
        found = experiment.verify(
            learner, theorem, adversaries=adversary or (), only_mine=only_mine,
            horizons=number_list("--horizons", horizons), show_coins=show_coins, effort=effort, budget=budget,
            seed=seed, workers=workers, progress=show, **options,
        )  # fmt: skip
    file = (witness or unused("witness", ".json")) if found.witness else None
    again = file and f"arena replay {shlex.quote(str(file))}"
    further = command_of(context, found.to_try) if found.to_try else None
    if as_json:
        more = {
            "witness": file and str(file),
            "replay": again,
            "note": found.assurance if found.proved else EVIDENCE,
            "command": further,
        }
        more["page"] = page and str(page)
        console().out(to_json(found.to_dict() | more))
    else:
        print_verification(console(), found, verbose)
        if further:
            console().print(f"To look further: {further}", soft_wrap=True)
        console().print(found.assurance + f" To see it again: {again}" * bool(file))
    if file:
        found.save_witness(file)
    if graph:
        save_graph(found.proofs, graph, as_json)
    if page:
        found.save_page(page, command_of(context, {"page": None, "as_json": False, "witness": None, "graph": None}))
        console(stderr=as_json).print(f"Wrote {page}")
    raise Exit(STATUS[found.verdict])


def replay(
    witness: Annotated[Path, Argument(help="A witness or a certificate. The plugins that it names are run.")],
    learner: Annotated[str | None, Option(metavar="SPEC", help="In the place of the one recorded.")] = None,
    as_json: Json = False,
    game: GameOption = None,
) -> None:
    """Play a violation again, or check a certificate. The exit status is 1 for a violation, or an invalid proof."""
    from proofs_check.claims.specs import plain
    from proofs_check.verification.witness import Replayed
    from proofs_check.verification.witness import replay as play_again

    with progress_bar("Replaying"):
        found = play_again(witness, learner=learner, game=game)
    if as_json:
        console().out(to_json(plain(found)))
    elif not isinstance(found, Replayed):
        console().print(
            f"The certificate is valid: {found.what}."
            if found.valid
            else f"The certificate is not valid for this learner: {found.reason}."
        )
    else:
        same = "as recorded" if found.as_recorded else "which is not what was recorded"
        state = "is violated" if found.violated else "is not violated here"
        console().print(f"Now {found.what} {state}: {found.measured:,.7g} against {found.bound:,.7g}, {same}.")
    raise Exit(found.violated if isinstance(found, Replayed) else not found.valid)
