"""`prove`, from end to end."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

import arena
from arena import ArenaError, Learner, Theorem
from arena.plugins.registry import make, name_of
from proofs_check.attacking.results import check_plugin_file, write_plugin
from proofs_check.certifying.results import Attempt
from proofs_check.claims.options import ClaimOptions
from proofs_check.claims.stating import question_of, specs_for
from proofs_check.claims.wording import in_words
from proofs_check.proving.certificates import all_covered, certificate_of, coverage, scope_of
from proofs_check.proving.prover import Short, proved
from proofs_check.proving.telling import told
from proofs_check.proving.tracing.scope import Extent
from proofs_check.proving.tracing.values import Refused
from proofs_check.proving.worst import WorstSequence, worst_case
from proofs_check.scripts.script import Script, record_of
from proofs_check.scripts.scripted import Scripted
from proofs_check.scripts.source import in_python, source_of
from proofs_check.search.queue import FIRST
from proofs_check.verification.experiment import searching_for, verified

_SUSPECT, _EFFORT = (
    32,
    0.25,
)  # the horizon whose worst case is tried against a bound, and the effort of the search after it


def _sentence(reason: object) -> str:
    return f"{str(reason)[0].upper()}{str(reason)[1:]}".rstrip(".") + "."


def _script(found: WorstSequence) -> Script:
    return record_of(np.zeros((len(found.outcomes), 0)), found.outcomes)


def _worst(scope: Extent, name: str, out: Path | None) -> Attempt:
    """The lower end comes from playing the very plugin that is handed over."""
    assert scope.horizons
    found = worst_case(scope, scope.horizons[0])
    game, script, own = found.game, _script(found), found.proved.traced.posed.scope
    source = source_of(script, game, f"The worst sequence found for {name}, at {game.describe()}.")
    adversary = write_plugin(out, source) if out else in_python(script, game)
    lower, covers = arena.play(scope.learner, adversary, game).regret().lower, coverage(own, found.proved)
    reason = f"The worst regret is from {lower:.7g} to {found.upper:.7g}, for {covers}."
    certificate = certificate_of([(own, [found.proved])], found.upper)
    return Attempt(
        "proved",
        reason,
        name,
        {},
        covers,
        told([found.proved]),
        certificate,
        lower,
        found.upper,
        adversary,
        game,
        source,
    )


def _suspects(scope: Extent, options: Any) -> Iterator[dict[str, Any]]:
    """What to give `verify` so that it plays the worst sequence alone, if the prover has one."""
    with contextlib.suppress(Refused):
        if scope.games[0].kind != "convex":
            return
        found = worst_case(scope, max(scope.horizons or [_SUSPECT]))
        played = {"adversaries": [Scripted(_script(found))], "only_mine": True, "effort": 0.01}
        sizes = {"dim": found.game.dim} if "dim" not in scope.spec.fixed else {}
        yield {"options": options | sizes, **played, "horizons": [found.game.horizon]}


def prove(
    learner: Learner | str,
    theorem: Theorem | str | None = None,
    *,
    horizon: int | None = None,
    horizons: Sequence[int] | None = None,
    out: str | os.PathLike[str] | None = None,
    effort: float = 1.0,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
    **options: Unpack[ClaimOptions],
) -> Attempt:
    """Prove a regret bound from the learner's code, for every T, or for that `horizon` or those `horizons`.

    The claim is stated as for `verify`, and is proved only if all of it is. If it is not, a quick `verify` with that
    `effort` looks for a violation. With one horizon and no bound, it finds the worst case of a convex learner, and
    writes the worst sequence to `out` as a plugin.
    """
    if horizon is not None and horizons is not None:
        raise ArenaError("Give either -T or --horizons.")
    own, show = make(Learner, learner), progress or (lambda *_: None)
    name, horizons = name_of(Learner, learner), horizons if horizon is None else [horizon]
    spec, is_bare = (
        specs_for(own, options)[0],
        theorem is None and options.get("bound") is None and not options.get("claim"),
    )
    is_worst = is_bare and spec.rules.kind == "convex" and (len(horizons or ()) == 1 or "horizon" in spec.fixed)
    if plugin := None if out is None else Path(out).expanduser():
        check_plugin_file(plugin)
    asked: Any = {"regret": "external", **options, "bound": "T"} if is_worst else options
    question = question_of(learner, theorem, horizons, asked, FIRST)
    scopes = [scope_of(learner, each, question.sized, question.horizons) for each in question.theorems]
    claims = {} if is_worst else {e.name: in_words(e, own, question.examples[e.name]) for e in question.theorems}
    show(0.1, "Tracing")
    try:
        if is_worst:
            return _worst(scopes[0], name, plugin)
        proofs = [(each, proved(each)) for each in scopes]
    except Refused as refusal:
        reason, is_short = _sentence(refusal), isinstance(refusal, Short)
    else:
        covers = all_covered(proofs)
        lines = [line for _, cases in proofs for line in told(cases)]
        return Attempt("proved", f"The proof covers {covers}.", name, claims, covers, lines, certificate_of(proofs))
    usual: dict[str, Any] = {
        "horizons": horizons,
        "effort": _EFFORT * effort,
        "seed": seed,
        "workers": workers,
        "progress": progress,
    }
    for each in (
        () if is_worst else itertools.chain([{"options": options}], _suspects(scopes[0], options) if is_short else ())
    ):
        found = verified(searching_for(learner, theorem, **usual | each, proves=False), options.get("claim") or theorem)
        if found.witness and found.witness["kind"] == "bound":
            return Attempt("violated", found.reason, name, claims, refutation=found)
    return Attempt("unproved", reason + " A quick search found no violation either." * (not is_worst), name, claims)
