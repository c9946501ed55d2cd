"""A tournament's summary as a LaTeX table, in which a user's name stays text."""

from __future__ import annotations

import math

import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

from arena.tournament.summaries import PAIR, Measure, failures_in, is_wide, longest
from arena.tournament.tables import Tables


def _text(name: str) -> str:
    """The braces keep a name that starts with [ or * from being read as part of the line break before it."""
    plain = unicode_to_latex(" ".join(name.split()), unknown_char_policy="replace", unknown_char_warning=False)
    return "{" + str(plain).replace("|", r"\textbar{}").replace("--", "-{}-") + "}"


def _with_error(mean: float, half: float) -> str:
    """To the second figure of the band's half-width, or with no band to four figures."""
    has_band = bool(half > 1e-9 * abs(mean))
    size = half if has_band else abs(mean) / 100 or 1.0
    decimals = min(12, max(0, 1 - math.floor(math.log10(size))))
    text = f"{mean:,.{decimals}f}" + rf" \pm {half:,.{decimals}f}" * has_band
    return "$" + text.replace(",", "{,}") + "$"


def _failures(means: pd.DataFrame) -> str:
    return rf"\emph{{{failures_in(means)}}}"


def latex_table(found: Tables, measure: Measure) -> str:
    averages = found.means(measure.kind)
    last, pairs = longest(averages), averages.groupby(PAIR)
    fits = found.exponents(measure.kind).set_index(PAIR)
    wide = is_wide(last)
    has_fits = measure.kind != "error" and fits.exponent.notna().any()
    lines = [" & ".join(["adversary", "learner", "$T$", _text(str(measure)), *["exponent"] * int(has_fits)]) + r" \\"]
    for adversary, rows in last.groupby("adversary", sort=False):
        lines.append(r"\hline")
        for place, row in enumerate(rows.itertuples()):
            fit, pair = fits.loc[row.learner, adversary], pairs.get_group((row.learner, adversary))
            if row.failed:
                value = _failures(last.loc[[row.Index]])
            else:
                half = max(row.high - row.mean, row.mean - row.low)
                value = r"$\geq$ " * bool(wide[row.Index]) + _with_error(row.mean, half)
            if pair.failed.sum() > row.failed:  # at shorter horizons too
                value += f" (over all $T$, {_failures(pair)})"
            cells = [
                _text(adversary) * (not place),
                _text(found._label(last.loc[[row.Index]])),
                f"{row.horizon:,}",
                value,
            ]
            exponent = "--" if fit.declined else _with_error(fit.exponent, (fit.high - fit.low) / 2)
            lines.append(" & ".join([*cells, *[exponent] * int(has_fits)]) + r" \\")
    counts = last.seeds[last.failed == 0].tolist() or [0]
    seeds = " to ".join(map(str, dict.fromkeys((min(counts), max(counts)))))
    comment = f"% Means over {seeds} seed(s), with the half-widths of their 95 per cent intervals."
    head = r"\begin{tabular}{llrr" + "r" * int(has_fits) + "}"
    return "\n".join([comment, head, r"\hline", *lines, r"\hline", r"\end{tabular}", ""])
