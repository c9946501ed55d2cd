"""One page about a verification, to send to a co-author."""

from __future__ import annotations

import base64
import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import arena
from arena.base.figures import STYLES, PaperFigure, as_text, dress, embedded
from arena.base.pages import render
from arena.plugins.games import portable_name
from arena.plugins.registry import make, name_of, takes_data
from proofs_check.attacking.course import course_of
from proofs_check.attacking.figure import draw
from proofs_check.attacking.results import check_page_file
from proofs_check.attacking.rivals import summary_of
from proofs_check.claims.specs import plain
from proofs_check.claims.tunings import tuned
from proofs_check.evidence.findings import Finding, Verification
from proofs_check.scripts.script import Script
from proofs_check.scripts.scripted import Scripted
from proofs_check.scripts.source import source_of

_LONGEST_DRAWN = 2**20


def _height(found: Finding) -> float:
    return found.least_constant if found.least_constant is not None else found.ratio or 0.0


def _tightest_by_horizon(games: Sequence[Finding]) -> list[Finding]:
    """For each theorem and horizon: the violation, or else the game of greatest ratio."""
    ranked = sorted(
        (each for each in games if each.ratio is not None), key=lambda e: (e.verdict == "violated", _height(e))
    )
    chosen = {(each.theorem, each.game.horizon): each for each in ranked}
    return [chosen[key] for key in sorted(chosen)]


def _draw_ratios(axes: Axes, rows: Sequence[Finding]) -> None:
    is_free, theorems = rows[0].least_constant is not None, list(dict.fromkeys(each.theorem for each in rows))
    for name, (colour, marker) in zip(theorems, STYLES, strict=False):
        own = [each for each in rows if each.theorem == name]
        errors = [
            (e.least_constant_error if is_free else (e.standard_error or 0) / abs(e.bound or 1)) or 0 for e in own
        ]
        points = [each.game.horizon for each in own], list(map(_height, own)), [2 * each for each in errors]
        axes.errorbar(*points, color=colour, marker=marker, markersize=4, capsize=2, label=as_text(name))
    if not is_free:
        axes.axhline(1, color="grey", linewidth=0.8, linestyle="--")
    if len(theorems) > 1:
        axes.legend(fontsize=7, frameon=False)
    axes.set_xscale("log", base=2)
    axes.set_xticks(sorted({each.game.horizon for each in rows}))
    axes.minorticks_off()
    axes.set_ylim(bottom=min(0, *map(_height, rows)), top=1.05 * axes.get_ylim()[1])
    dress(axes, "Tightest game ± 2 errors", "horizon $T$", "least C" if is_free else "regret/bound")


def _seed(found: Finding) -> int:
    """That of the last game which showed the violation, if there is one."""
    return int(found.evidence.get("seeds", [0])[-1])


def _adversary(found: Finding) -> arena.Adversary:
    if isinstance(found.rival, Script):
        return Scripted(found.rival)
    return make(
        arena.Adversary, found.rival, **found.game.attack_data() if takes_data(arena.Adversary, found.rival) else {}
    )


def _picture(learner: arena.Learner, shown: Finding, rows: Sequence[Finding]) -> str:
    """One game of the attack beside the ratios; or if the attack cannot be played again, those alone."""
    script, game = shown.rival if isinstance(shown.rival, Script) else None, shown.game
    if shown.rival is None or game.horizon > _LONGEST_DRAWN:
        _draw_ratios((figure := PaperFigure(figsize=(5, 3), layout="constrained")).subplots(), rows)
        return embedded(figure)
    seed, own = _seed(shown), game.equip(tuned(learner, shown.tuning))
    course = course_of(arena.play(own, _adversary(shown), game, seed=seed, record=True), script)
    title = f"One game of the attack, at {shown.setting}"
    return embedded(draw(title, game, course, lambda axes: _draw_ratios(axes, rows)))


def write_page(found: Verification, file: Path, command: str) -> None:
    check_page_file(file)
    learner, rows = make(arena.Learner, found.learner), _tightest_by_horizon(found.games)
    shown = next((each for each in found.games if each.verdict == "violated"), found.tightest)
    name, code = found.learner if isinstance(found.learner, str) else name_of(arena.Learner, learner), ""
    about = ""
    if shown and isinstance(shown.rival, Script):
        summary = f"An attack on {type(learner).__name__}, found at {shown.game.describe()}."
        code = source_of(shown.rival, shown.game, summary, shown.game.declarations())
    elif shown and shown.rival:
        about = summary_of(_adversary(shown))
        fields = ",".join(f"{key}={value!s}" for key, value in shown.game.to_dict().items() if np.isscalar(value))
        game = f"{portable_name(type(shown.game)) or shown.game.kind}:{fields}"
        code = f"import arena\n\nresult = arena.play({name!r}, {shown.rival!r}, {game!r}, seed={_seed(shown)})\n"
    witness = base64.b64encode(json.dumps(plain(found.witness)).encode()).decode() if found.witness else ""
    values: dict[str, Any] = {
        "found": found, "name": name, "rows": rows, "shown": shown, "code": code, "command": command,
        "picture": shown and _picture(learner, shown, rows), "witness": witness, "about": about,
        "replay": shlex.join(["arena", "replay", "witness.json", *["--learner", name] * (".py" in name)]),
        "failures": [each for each in found.proofs if each.first_failure and not each.unmet],
    }  # fmt: skip
    file.write_text(render("proofs_check.verification", "verification.html", **values), encoding="utf-8")
