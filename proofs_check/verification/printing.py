"""What `arena verify` prints."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from rich.console import Console

from arena.cli.output import table
from proofs_check.evidence.findings import Finding, Verification
from proofs_check.lemmas.printing import print_counterexample, print_proof

_MOST_COLUMNS = 5  # of a game's sizes and the learner's tuning


def _settings(games: Sequence[Finding]) -> list[dict[str, str]]:
    """If there would be too many columns, all but T share one."""
    rows = [each.game.sizes | {name: f"{value:g}" for name, value in each.tuning.items()} for each in games]
    rows = [row | ({"t": f"{each.round:,}"} if each.round else {}) for row, each in zip(rows, games, strict=True)]
    usual = dict.fromkeys((name for row in rows for name in row), "default")
    rows = [usual | row for row in rows]
    if len(rows[0]) <= _MOST_COLUMNS:
        return rows
    return [{"T": row.pop("T", ""), "setting": ", ".join(f"{k} {v}" for k, v in row.items())} for row in rows]


def _row(found: Finding, setting: dict[str, str]) -> list[str]:
    from arena.base.figures import short_number

    if found.least_constant is None:
        numbers = [short_number(found.bound or 0), f"{found.ratio:.2f}", found.verdict]
    else:
        numbers = [f"{found.least_constant:.3g}", f"{found.least_constant_error:.2g}"]
    adversary = found.adversary + "*" * (found.comparator == "hindsight")
    return [*setting.values(), adversary, short_number(found.measured or 0), *numbers]


def _print_games(out: Console, games: Sequence[Finding]) -> None:
    measured = sorted((each for each in games if each.verdict != "outside"), key=lambda each: each.game.horizon)
    if measured:
        last = ("bound", "ratio", "") if measured[0].least_constant is None else ("least C", "±")
        sizes = list((settings := _settings(measured))[0])
        numeric = {at for at in range(len(sizes) + 4) if at != len(sizes) and sizes[at : at + 1] != ["setting"]}
        out.print(table([*sizes, "tightest adversary", "regret", *last], map(_row, measured, settings), numeric))
        out.print("* against the best comparator in hindsight; the others against one fixed before play.")
    for reason, count in Counter(each.reason for each in games if each.verdict == "outside").items():
        out.print(f"Outside the assumptions in {count} game{'s' * (count > 1)}: {reason}")
    out.print()


def headline(name: str) -> str:
    return f"{name[0].upper()}{name[1:]}:" if " " in name else f"Theorem {name}:"


def _print_details(out: Console, found: Verification) -> None:
    for name in found.claims:
        out.print(headline(name), style="bold")
        _print_games(out, [each for each in (*found.games, *found.scouted) if each.theorem == name])
        for proof in found.proofs:
            if proof.theorem == name and not proof.unmet:
                print_proof(out, proof)


def _print_tightest(out: Console, found: Verification, tightest: Finding) -> None:
    if found.verdict != "violated" and tightest.least_constant is None:
        low, high = tightest.interval or (0.0, 0.0)
        spread = f", from {low:.2f} to {high:.2f} with 99% confidence" * (0.005 < high - low < math.inf)
        of = f" of {tightest.theorem}" * (len(found.claims) > 1)
        out.print(
            f"The greatest ratio of regret to the bound{of} is {tightest.ratio:.2f}{spread}, at {tightest.setting}."
        )
    print_attack(out, tightest)


def print_attack(out: Console, found: Finding) -> None:
    out.print("The attack:", style="bold", end=" ")
    out.print(" ".join(found.attack) or f"It is the adversary {found.adversary}.")


def print_verification(out: Console, found: Verification, verbose: bool = False) -> None:
    """Of several theorems, only the one that the verdict turns on is stated, unless it is `verbose`."""
    shown = next((each for each in found.games if each.verdict == "violated"), found.tightest)
    failing = [each for each in found.proofs if each.first_failure and not each.unmet]
    by_lemma = found.verdict == "violated" and not (shown and shown.verdict == "violated")
    chief = failing[0].theorem if by_lemma else shown.theorem if shown else next(iter(found.claims))
    for name in found.claims if verbose else [chief]:
        out.print(headline(name), style="bold", end=" ")
        out.print(found.claims[name])
    if verbose:
        _print_details(out, found)
    elif others := [name for name in found.claims if name != chief]:
        out.print(f"The verdict also covers {', '.join(others)}. --verbose shows them all.")
    out.print(f"Verdict: {found.verdict}.", style="bold", end=" ")
    out.print(found.reason)
    if found.verdict == "holds" and not found.proved:
        out.print(f"Covered: {'; '.join(f'{name} = {_listed(each)}' for name, each in found.covered.items())}.")
    for name, each in found.growth.items():
        (low, high), trend = each.interval, "it grows" if each.grows else "no clear growth"
        fit = f"{name}^{each.exponent:.2f} [{low:.2f}, {high:.2f}]"
        out.print(f"Over {name} = {_listed(each.values)}, the least C is like {fit}: {trend}.")
    if growing := next((each for each in found.growth.values() if each.grows), None):
        out.print("The attack: " + (" ".join(growing.attack) or f"It is the adversary {growing.adversary}."))
    elif shown and not by_lemma:
        _print_tightest(out, found, shown)
    if failing and failing[0].first_failure and not verbose:
        print_counterexample(out, failing[0].first_failure)
    for note in found.notes:
        out.print(f"Note: {note}")


def _listed(values: Sequence[Any]) -> str:
    texts = [each if isinstance(each, str) else f"{each:,.7g}" for each in values]
    return ", ".join(texts) if len(texts) < 4 or isinstance(values[0], str) else f"{texts[0]} to {texts[-1]}"
