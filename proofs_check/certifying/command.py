"""`arena prove`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Exit, Option

from arena.cli.options import Json, Seed, Workers, number_list, whole_number
from arena.cli.output import console, progress_bar, to_json
from arena.cli.saving import check_writable, unused
from proofs_check.claims.options import (
    ClaimOptions,
    Effort,
    LearnerSpec,
    Page,
    TheoremSpec,
    Witness,
    command_of,
    with_flags,
)

if TYPE_CHECKING:
    from proofs_check.certifying.results import Attempt

_STATUS = {"proved": 0, "violated": 1, "unproved": 3}


def _print(found: "Attempt", learner: str) -> None:
    from proofs_check.verification.printing import headline, print_attack

    out = console()
    for name, words in found.claims.items():
        out.print(headline(name), style="bold", end=" ")
        out.print(words)
    out.print(f"Verdict: {found.verdict}.", style="bold", end=" ")
    out.print(found.reason)
    for text, latex, reason in found.proof:
        out.print("    " * bool(latex) + text + f"   ({reason})" * bool(reason))
    if found.refutation and found.refutation.tightest:
        print_attack(out, found.refutation.tightest)
    if found.game:
        fields = ",".join(f"{name}={str(each).lower()}" for name, each in found.game.to_dict().items())
        again = shlex.join(["arena", "play", learner, found.adversary, "--game", f"convex:{fields}"])
        out.print(f"To play the worst sequence: {again}", soft_wrap=True)


@with_flags(ClaimOptions)
def prove(
    context: Context,
    learner: LearnerSpec,
    theorem: TheoremSpec = None,
    horizon: Annotated[
        int | None,
        Option(
            "-T",
            "--horizon",
            metavar="T",
            parser=whole_number,
            help="Default: every T. With no bound, find the worst case.",
        ),
    ] = None,
    horizons: Annotated[str | None, Option(metavar="T,T,…", help="Only these.")] = None,
    certificate: Annotated[Path | None, Option(metavar="FILE.json", help="Write the proof, for arena replay.")] = None,
    latex: Annotated[Path | None, Option(metavar="FILE.tex", help="Write the proof for an appendix.")] = None,
    page: Page = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.py", help="For the worst sequence. Default: a new worst.py.")
    ] = None,
    witness: Witness = None,
    effort: Effort = 1.0,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Prove a regret bound from the learner's code. Exit status: 0 proved, 1 violated, 3 unproved."""
    from proofs_check.attacking.results import check_page_file
    from proofs_check.certifying import experiment

    for file in filter(None, (certificate, latex, witness)):
        check_writable(file)
    if page:
        check_page_file(page)
    with progress_bar("Tracing") as show:
        found = experiment.prove(
            learner, theorem, horizon=horizon, horizons=number_list("--horizons", horizons),
            out=out or unused("worst", ".py"),
            effort=effort, seed=seed, workers=workers, progress=show, **options,
        )  # fmt: skip
    again = command_of(context, {"page": None, "as_json": False, "latex": None})
    savers: dict[str, Any] = {}
    if found.verdict == "proved":
        savers = {"certificate": (certificate, found.save_certificate), "latex": (latex, found.save_latex)}
        savers["page"] = page, lambda file: found.save_page(file, again)
    elif found.refutation:
        savers = {"witness": (witness or unused("witness", ".json"), found.save_witness)}
        savers["page"] = page, lambda file: found.refutation.save_page(file, again)
    written = {name: str(file) for name, (file, save) in savers.items() if file and not save(file)}
    stored = written.get("certificate") or written.get("witness")
    replay = stored and f"arena replay {shlex.quote(stored)}"
    if as_json:
        files = dict.fromkeys(("certificate", "latex", "page", "witness")) | written
        console().out(to_json(found.to_dict() | files | {"replay": replay}))
    else:
        _print(found, learner)
        if written:
            console().print(f"Wrote {' and '.join(written.values())}." + f" To check it: {replay}" * bool(replay))
    raise Exit(_STATUS[found.verdict])
