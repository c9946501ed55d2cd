"""Terms as a person reads them, in plain text or in LaTeX.

Sums and products are tidied, and nothing is multiplied out.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction

from proofs_check.proving.terms import ONE, Term, walk

_GREEK = {"η": "eta", "γ": "gamma", "ρ": "rho", "λ": "lambda", "θ": "theta", "Φ": "Phi", "ℓ": "ell"}
_LETTERS = {f"the {name}": letter for letter, name in _GREEK.items()} | {
    "curvature": "λ",
    "the last gradient": "g_last",
}
Product = tuple[Fraction, dict[Term, Fraction]]


class Writer:
    """A term that is among the `names` is written as its name.

    If the comparator `is_single`, its totals have no index.
    """

    def __init__(
        self, names: Mapping[Term, str] | None = None, is_latex: bool = False, is_single: bool = False
    ) -> None:
        self.is_single = is_single
        self.names, self.is_latex = {key: each for key, each in (names or {}).items() if key.op != "number"}, is_latex

    def pick(self, text: str, latex: str) -> str:
        return latex if self.is_latex else text

    def name(self, name: str) -> str:
        if name.endswith("′"):
            return self.name(name[:-1]) + self.pick("′", "'")
        name = (
            _LETTERS.get(name, name)
            .replace("θ of ", "θ_")
            .replace("self.state.", "")
            .replace("self.", "")
            .removeprefix("the ")
        )
        name = re.sub(
            r"\[(\d+)\]$",
            r"_\1",
            re.sub(r"^(final )?([LV])\[0\]$", lambda m: m[2] + "_T" * bool(m[1]), name) if self.is_single else name,
        )
        name = name.replace("points_0", "point")
        if not self.is_latex:
            return name
        head, tail = re.findall(r"^(.)_(.*)$" if name[1:2] == "_" else r"^(.*?)_?(\d*)$", name)[0]
        parts = [
            f"\\{_GREEK[e]} "
            if e in _GREEK
            else e
            if len(e) < 2 or e.isdigit()
            else "\\mathrm{" + re.sub(r"[^A-Za-z0-9]+", "\\\\_", e) + "}"
            for e in (head, tail)
        ]
        return parts[0] + f"_{{{parts[1]}}}" * bool(tail)

    def _product(self, term: Term, is_top: bool = False) -> Product:
        if term.op == "number":
            return term.data, {}
        if is_top or term not in self.names:
            if term.op == "times":
                (c, one), (d, other) = map(self._product, term.parts)
                return c * d, {
                    key: power for key in one | other if (power := one.get(key, 0) + other.get(key, Fraction(0)))
                }
            if term.op == "power" and (term.data.denominator == 1 or term.parts[0].op == "power"):
                c, powers = self._product(term.parts[0])
                if term.data.denominator == 1 and c:
                    return c ** int(term.data), {key: power * term.data for key, power in powers.items()}
            if term.op == "power":
                c, powers = self._product(term.parts[0])
                return Fraction(1), {
                    next(iter(powers)) if (c, *powers.values()) == (1, 1) else term.parts[0]: term.data  # type: ignore[comparison-overlap]
                }
            if term.op == "add" and len(parts := self._sum(term, is_top)) < 2:
                return parts[0] if parts else (Fraction(0), {})
        return Fraction(1), {term: Fraction(1)}

    def _sum(self, term: Term, is_top: bool = False) -> list[Product]:
        if term.op == "add" and (is_top or term not in self.names):
            parts = [each for part in term.parts for each in self._sum(part)]
        else:
            parts = [self._product(term, is_top)]
            c, powers = parts[0]
            if [*powers.values()] == [1] and (only := next(iter(powers))).op == "add" and only not in self.names:
                parts = [(c * d, each) for d, each in self._sum(only)]
        like: dict[frozenset[object], Product] = {}
        for c, powers in parts:
            key = frozenset(powers.items())
            like[key] = c + like.get(key, (Fraction(0),))[0], powers
        return [each for each in like.values() if each[0]]

    def _bracketed(self, text: str) -> str:
        return self.pick(f"({text})", f"\\left({text}\\right)")

    def _atom(self, term: Term) -> str:
        if term in self.names or term.op == "variable":
            return self.name(self.names.get(term) or term.data)
        a, *rest = [*map(self, term.parts), ""]
        if term.op == "inner":
            is_square = term.parts[0] is term.parts[1]
            return (
                self.pick(f"‖{a}‖²", f"\\|{a}\\|^2")
                if is_square
                else self.pick(f"⟨{a}, {rest[0]}⟩", f"\\langle {a}, {rest[0]}\\rangle ")
            )
        if term.op == "exp":
            return "e" if term.parts[0] is ONE else self.pick(f"exp({a})", f"\\exp{self._bracketed(a)}")
        heads = {"log": ("ln", "\\ln"), "project": ("Π", "\\Pi"), "max": ("max", "\\max")}
        if term.op in heads:
            return self.pick(*heads[term.op]) + self._bracketed(", ".join(filter(None, (a, rest[0]))))
        return self(term) if term.op == "number" and term.data.denominator == 1 else self._bracketed(self(term))

    def _raised(self, term: Term, power: Fraction) -> str:
        text = self._atom(term)
        if power == Fraction(1, 2):
            return self.pick(f"√{text}", f"\\sqrt{{{text if term in self.names else self(term)}}}")
        text = self._bracketed(text) if power != 1 and term.op == "inner" else text
        return (
            text
            if power == 1
            else self.pick(f"{text}²" if power == 2 else f"{text}^({power})", f"{{{text}}}^{{{power}}}")
        )

    def _written(self, c: Fraction, powers: Mapping[Term, Fraction]) -> str:
        ordered = sorted(
            powers.items(), key=lambda each: (each[0].is_vector or each[0].op == "inner", each[0].op != "number")
        )
        above, below = (
            [self._raised(key, side * power) for key, power in ordered if side * power > 0] for side in (1, -1)
        )
        top, bottom = (str(c.numerator), str(c.denominator)) if c.denominator <= 1000 else (f"{float(c):.6g}", "1")
        above, below = [top] * (top != "1" or not above) + above, [bottom] * (bottom != "1") + below
        if self.is_latex:
            return "\\frac{" + "\\,".join(above) + "}{" + "\\,".join(below) + "}" if below else "\\,".join(above)
        return "·".join(above) + ("/" + (f"({'·'.join(below)})" if len(below) > 1 else below[0]) if below else "")

    def __call__(self, term: Term, is_spelt_out: bool = False) -> str:
        parts = sorted(self._sum(term, is_spelt_out), key=lambda each: each[0] < 0)
        if is_spelt_out and term in self.names and parts == [(1, {term: 1})]:  # type: ignore[comparison-overlap]
            return Writer(
                {key: each for key, each in self.names.items() if key is not term}, self.is_latex, self.is_single
            )(term)
        minus = self.pick("−", "-")
        text = "".join(f" {minus if c < 0 else '+'} {self._written(abs(c), powers)}" for c, powers in parts)
        return text[3:] if text[:2] == " +" else minus + text[3:] if text else "0"


def in_text(term: Term, names: Mapping[Term, str]) -> str:
    """With what the long ones among those `names` stand for."""
    long = {key: name for key, name in names.items() if key.parts and key is not term and key in set(walk([term]))}
    writer = Writer(long, is_single=True)
    return writer(term) + "".join(
        f", {'and' if place else 'where'} {name} = {writer(key, True)}"
        for place, (key, name) in enumerate(long.items())
    )
