"""What `prove` found, and its proof as a page and as LaTeX."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena import ArenaError, Rules
from arena.base.pages import render
from arena.cli.saving import check_writable
from proofs_check.attacking.results import check_page_file
from proofs_check.claims.specs import plain
from proofs_check.proving.telling import Line
from proofs_check.verification.experiment import Verified


def _as_latex(text: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    return unicode_to_latex(re.sub(r"\s+", " ", text), unknown_char_policy="unihex", unknown_char_warning=False)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Attempt:
    """The `verdict` is "proved", "violated" or "unproved", for the `reason` given.

    A proof says what it `covers`, and has a `certificate`. With one horizon and no bound, the worst regret is from
    `lower` to `upper`, and the `adversary` forces the first in that `game`. A violation has its `refutation`.
    """

    verdict: str
    reason: str
    learner: str
    claims: Mapping[str, str]
    covers: str | None = None
    proof: Sequence[Line] = field(default=(), repr=False)
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    lower: float | None = None
    upper: float | None = None
    adversary: Any = field(default=None, repr=False)
    game: Rules | None = None
    source: str = field(default="", repr=False)
    refutation: Verified | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        proof = [each.text + f"  ({each.reason})" * bool(each.reason) for each in self.proof]
        return {**plain(self), "proof": proof, "adversary": self.adversary if isinstance(self.adversary, str) else None}

    def _write(self, file: str | os.PathLike[str], text: str) -> None:
        if self.certificate is None:
            raise ArenaError(f"The verdict is {self.verdict}, so there is no proof to write.")
        check_writable(path := Path(file).expanduser())
        path.write_text(text, encoding="utf-8")

    def save_certificate(self, file: str | os.PathLike[str]) -> None:
        self._write(file, json.dumps(self.certificate, allow_nan=False) + "\n")

    def save_witness(self, file: str | os.PathLike[str]) -> None:
        if self.refutation is None:
            raise ArenaError(f"The verdict is {self.verdict}, so there is no witness.")
        self.refutation.save_witness(file)

    def save_page(self, file: str | os.PathLike[str], command: str = "") -> None:
        """Write one HTML page that needs no other file."""
        check_page_file(Path(file).expanduser())
        self._write(file, render("proofs_check.certifying", "proof.html", found=self, command=command))

    def save_latex(self, file: str | os.PathLike[str]) -> None:
        """Write the proof for \\input. It needs amsmath and amssymb."""
        parts = [f"\\paragraph{{A regret bound for {_as_latex(self.learner)}.}}", *map(_as_latex, self.claims.values())]
        parts += [_as_latex(f"This covers {self.covers}."), "\n\\paragraph{Proof.}"]
        for text, latex, reason in self.proof:
            beside = f"\\quad\\text{{({_as_latex(reason)})}}" * bool(reason)
            is_long = len(text) + len(reason) > 75  # only a formula in the text can break across lines
            shown = (
                f"\\begin{{flushleft}}$\\displaystyle {latex}{beside}$\\end{{flushleft}}"
                if is_long
                else f"\\[{latex}{beside}\\]"
            )
            parts.append(
                shown.replace("\\left(", "\\bigl(").replace("\\right)", "\\bigr)")
                if latex and is_long
                else shown
                if latex
                else _as_latex(text)
            )
        self._write(file, "\n".join(parts) + "\n")
