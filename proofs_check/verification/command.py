"""`arena verify` and `arena replay`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from arena.extend import (
    Delay,
    DelayLaw,
    GameOption,
    Json,
    Seed,
    Workers,
    check_figure_file,
    check_writable,
    console,
    number_list,
    progress_bar,
    to_json,
    unused,
)
from proofs_check.attacking.command import Effort, Feedback, Page, ShowCoins, command_of
from proofs_check.stepwise.command import Graph, LearnerSpec, TheoremSpec, save_graph

_STATUS = {"holds": 0, "violated": 1, "vacuous": 3, "inconclusive": 3}


def verify(
    context: Context,
    learner: LearnerSpec,
    theorem: TheoremSpec = None,
    regret: Annotated[
        str | None,
        Option(metavar="KIND", help="external, pseudo, switching, swap; zero_one, surrogate, convex, log_loss."),
    ] = None,
    bound: Annotated[
        str | None, Option(metavar="FORMULA", help='In T, t, K, n, N, B, X, L and a free C, such as "2*sqrt(K*T)".')
    ] = None,
    loss: Annotated[
        str | None, Option(metavar="SPEC", help="Of the claim. Default: hinge; for convex, its own.")
    ] = None,
    holds: Annotated[str | None, Option(metavar="HOW", help="expectation (default), path or high_probability.")] = None,
    oblivious: Annotated[bool, Option("--oblivious", help="The claim is only about oblivious adversaries.")] = False,
    feedback: Feedback = None,
    adversary: Annotated[list[str] | None, Option(metavar="SPEC", help="Play this one first; repeatable.")] = None,
    horizons: Annotated[
        str | None, Option(metavar="T,T,…", help="Default: 2^6 to 2^16, and on if a ratio rises.")
    ] = None,
    classes: Annotated[int | None, Option(metavar="K", help="Default: several.")] = None,
    dim: Annotated[int | None, Option(metavar="N", help="Default: several.")] = None,
    radius: Annotated[float | None, Option(metavar="B", help="Default: several.")] = None,
    arms: Annotated[int | None, Option(metavar="K", help="On arms. Default: several.")] = None,
    actions: Annotated[str | None, Option(metavar="SPEC", help="In a linear game. Default: several.")] = None,
    budget: Annotated[
        float | None, Option(metavar="SECONDS", help="A cap on the time, without compiling. Default: 110.")
    ] = None,
    witness: Annotated[
        Path | None, Option(metavar="FILE", help="For a violation. Default: a new witness.json.")
    ] = None,
    graph: Graph = None,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: Json = False,
    game: GameOption = None,
    delta: Annotated[float | None, Option(metavar="δ", help="Of a bound with high probability. Default: 0.05.")] = None,
    only_mine: Annotated[bool, Option("--only-mine", help="Play no adversaries but those of --adversary.")] = False,
    show_coins: ShowCoins = False,
    effort: Effort = 1.0,
    delay: Delay = None,
    delay_law: DelayLaw = None,
    iid: Annotated[bool, Option("--iid", help="The claim is only about i.i.d. losses, and may name gap.")] = False,
    unknown_horizon: Annotated[
        bool, Option("--unknown-horizon", help="The learner is not told T, and the claim is for every round.")
    ] = False,
    hindsight: Annotated[
        bool, Option("--hindsight", help="A claim in expectation is about each game's best comparator.")
    ] = False,
    page: Page = None,
    verbose: Annotated[bool, Option("--verbose", help="Also show every game and every lemma.")] = False,
) -> None:
    """Try to refute a regret bound. Exit status: 0 holds, 1 violated, 3 vacuous or inconclusive."""
    from proofs_check.stepwise.results import EVIDENCE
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
            learner, theorem, regret=regret, bound=bound, loss=loss, holds=holds, oblivious=oblivious,
            feedback=feedback, adversaries=adversary or (), horizons=number_list("--horizons", horizons),
            classes=classes, dim=dim, radius=radius, arms=arms, actions=actions,
            budget=budget, seed=seed, workers=workers, progress=show, game=game,
            delta=delta, only_mine=only_mine, show_coins=show_coins, effort=effort, delay=delay, delay_law=delay_law,
            iid=iid, unknown_horizon=unknown_horizon, hindsight=hindsight,
        )  # fmt: skip
    file = (witness or unused("witness", ".json")) if found.witness else None
    again = file and f"arena replay {shlex.quote(str(file))}"
    further = command_of(context, found.to_try) if found.to_try else None
    if as_json:
        more = {"witness": file and str(file), "replay": again, "note": EVIDENCE, "command": further}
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
    raise Exit(_STATUS[found.verdict])


def replay(
    witness: Annotated[Path, Argument(help="A file that arena verify wrote. The plugins that it names are run.")],
    learner: Annotated[str | None, Option(metavar="SPEC", help="In the place of the one recorded.")] = None,
    as_json: Json = False,
    game: GameOption = None,
) -> None:
    """Play a violation again. The exit status is 1 if it is still one."""
    from proofs_check.stepwise.results import plain
    from proofs_check.verification.witness import replay as play_again

    with progress_bar("Replaying"):
        found = play_again(witness, learner=learner, game=game)
    if as_json:
        console().out(to_json(plain(found)))
    else:
        same = "as recorded" if found.as_recorded else "which is not what was recorded"
        state = "is violated" if found.violated else "is not violated here"
        console().print(f"Now {found.what} {state}: {found.measured:,.7g} against {found.bound:,.7g}, {same}.")
    raise Exit(found.violated)
