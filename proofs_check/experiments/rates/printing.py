"""The harness's findings as text."""

from rich.console import Console

from arena.cli.output import table
from proofs_check.experiments.rates.results import MARGIN, BoundCheck, Curve, Part

_TITLES = {
    "zero_one": "Zero-one regret: expected mistakes, less those of the best of the same 9 experts, against hidden_gap",
    "surrogate": "Surrogate regret: expected mistakes, less the least hinge loss at radius 2, against two_front",
    "linear": "External regret on the four corners of a square, against hidden_signs",
}


def _settings(values: dict[str, float]) -> str:
    return " ".join(f"{name}={value:.3g}" for name, value in values.items()) or "as given"


def print_curve(console: Console, name: str, curve: Curve) -> None:
    if curve.interval:
        low, high = curve.interval
        console.print(f"\n{name}: exponent {curve.exponent:.3f}, 95% interval [{low:.3f}, {high:.3f}]", style="bold")
    else:
        console.print(f"\n{name}: no exponent, because {curve.fit.declined}", style="bold")
    rows = [
        (
            f"{point.horizon:,}",
            f"{point.regret:,.1f}",
            f"{point.band[0]:,.0f} to {point.band[1]:,.0f}",
            "" if slope is None else f"{slope:.2f}",
            _settings(point.tuning),
            _settings(point.instance),
        )
        for point, slope in zip(curve.points, (None, *curve.fit.local_slopes), strict=True)
    ]
    console.print(table(("T", "regret", "95% band", "slope", "best tuning", "worst instance"), rows, numeric=range(4)))


def print_check(console: Console, check: BoundCheck) -> None:
    trial = check.tightest
    console.print(
        f"{'Holds' if check.holds else 'FAILS'}: {check.claim}. Closest of {len(check.trials)}: "
        f"{trial.regret:,.0f} ± {trial.standard_error:,.0f} against {trial.bound:,.0f}, at T = {trial.horizon:,}."
    )


def print_part(console: Console, part: Part) -> None:
    console.rule()
    console.print(_TITLES[part.kind], style="bold")
    for name, curve in part.curves.items():
        print_curve(console, name, curve)
    console.print()
    for check in part.checks.values():
        print_check(console, check)
    if part.bounds and part.has_floor:
        bayes = part.bounds.bayes
        console.print(
            f"The floor covers learners that learn only from exploration rounds, and no others. For one context at "
            f"T = {bayes.horizon:,} it is {bayes.bound:.1f}, and the exact Bayes regret {bayes.regret:.1f}. It passes "
            f"Exp4's bound at T = {part.bounds.crossing:,.0f}; from there their separation is proved. hidden_gap "
            "adapts only once, to the learner's first distribution."
        )
    for note in part.notes:
        console.print(f"Note: {note}", style="yellow")
    if part.difference:
        low, high = part.difference
        console.print(f"The exponents differ by {low:.3f} to {high:.3f}; separated means surely more than {MARGIN}.")
    console.print(f"Verdict: {part.verdict}. {part.conclusion}\n", style="bold")
