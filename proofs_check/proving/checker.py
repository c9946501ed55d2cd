"""The checker of certificates. It needs only Python's standard library, and its arithmetic is exact.

    python checker.py certificate.json

A *problem* is a machine: a state, and for each branch of a round the cost and the next state, all as expressions. The
claim is that the expected total cost is at most a bound. That the machine is a given learner is `arena replay`'s to
check.
"""

from __future__ import annotations

import decimal
import functools
import itertools
import json
import math
import operator
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

Monomial = tuple[tuple[int, Any], ...]  # atoms, with rational exponents
Poly = dict[Monomial, Fraction]  # a vector has one atom of the kind "vector" in each monomial
INF = math.inf
ONE: Poly = {(): Fraction(1)}
UNKNOWN, NEVER_NEGATIVE, POSITIVE = range(3)
_DIGITS, _HAIR, _MOST_DEGREE = decimal.Context(50), Fraction(1, 10**40), 24


class Invalid(Exception):
    pass


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Invalid(reason)


class Atom(NamedTuple):
    """A real number, or a vector, of which only its range is used. A `constant` one has a very narrow range."""

    kind: str
    data: Any
    low: Any = -INF
    high: Any = INF
    open_low: bool = False
    open_high: bool = False
    constant: bool = False

    @property
    def sign(self) -> int:
        return UNKNOWN if self.low < 0 else POSITIVE if self.low > 0 or self.open_low else NEVER_NEGATIVE


def rounded(name: str, x: Any, side: int) -> Any:
    """exp or ln, rounded down for a `side` of −1 and up for 1. The decimal module rounds them correctly."""
    if x in (INF, -INF) or x == (name == "ln") or (name == "ln" and x <= 0):
        return INF if x == INF else (x == 0) * Fraction(1) if name == "exp" else Fraction(0) if x == 1 else -INF
    require(name == "ln" or abs(x) < 10**4, "a number is too large")
    y = Fraction(getattr(_DIGITS, name)(_DIGITS.divide(x.numerator, x.denominator)))
    return y + side * _HAIR * (abs(y) + (name == "ln"))


@functools.lru_cache(maxsize=4096)
def raised(x: Any, power: Any, side: int) -> Any:
    """x ≥ 0 to a power that is not 0, rounded in the same way."""
    if x in (0, INF):
        return x if power > 0 else INF if x == 0 else Fraction(0)
    return (
        x**power
        if power.denominator == 1
        else rounded("exp", power * rounded("ln", x, side if power > 0 else -side), side)
    )


def add(*polys: Poly) -> Poly:
    total: Poly = {}
    for poly in polys:
        for monomial, c in poly.items():
            total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: c for monomial, c in total.items() if c}


def scale(factor: Any, poly: Poly) -> Poly:
    return {monomial: factor * c for monomial, c in poly.items() if factor}


def minus(a: Poly, *others: Poly) -> Poly:
    return add(a, *(scale(-1, each) for each in others))


def frozen(poly: Poly) -> Any:
    return tuple(sorted(poly.items()))


class Algebra:
    """Polynomials in atoms. An operation that may have no value, such as a division by what may be 0, is `Invalid`."""

    def __init__(self, work: float = INF) -> None:
        self.work = work  # monomials, after which it gives up
        self.atoms: list[Atom] = []
        self.places: dict[Any, int] = {}
        self.signs: dict[Any, int] = {}
        self.inside: set[int] = set()  # the vectors that lie in the domain, which is convex and holds 0

    def atom(self, *fields: Any, **more: Any) -> Poly:
        atom = Atom(*fields, **more)
        if (place := self.places.setdefault(atom[:2], len(self.atoms))) == len(self.atoms):
            self.atoms.append(atom)
        return {((place, 1),): Fraction(1)}

    def variable(self, name: str, span: Any) -> Poly:
        if span == "vector":
            return self.atom("vector", name)
        low, high = (
            default if each is None else Fraction(each) for each, default in zip(span, (-INF, INF), strict=False)
        )
        require(low < high, f"{name} has an empty range")
        return self.atom("variable", name, low, high, *map(bool, span[2:4]))

    def term(self, c: Fraction, powers: Mapping[int, Any]) -> Poly:
        """Whole powers of a prime go into the coefficient, and those of a sum are multiplied out."""
        self.work -= 1
        require(self.work > 0, "its polynomials are too large")
        rest, factors = [], list[Any]()
        for place, power in sorted(powers.items()):
            kind, data = self.atoms[place][:2]
            if whole := math.floor(power) if kind == "prime" or (kind == "sum" and power >= 1) else 0:
                require(abs(whole) < 10**4, "a power is too large")
                c, factors = (
                    (c * Fraction(data) ** whole, factors) if kind == "prime" else (c, factors + [data] * whole)
                )
                power -= whole
            if power:
                rest.append((place, power.numerator if power.denominator == 1 else power))
        return functools.reduce(self._product, map(dict, factors), {tuple(rest): c})

    def _product(self, a: Poly, b: Poly) -> Poly:
        terms = []
        for (one, c), (two, d) in itertools.product(a.items(), b.items()):
            powers = dict(one)
            for place, power in two:
                powers[place] = powers.get(place, 0) + power
            terms.append(self.term(c * d, powers))
        return add(*terms)

    def _cancelled(self, a: Poly, b: Poly) -> Poly:
        """Their product. Where one is a sum by which terms of the other are divided, it is not multiplied out."""
        for own, other in (a, b), (b, a):
            if len(own) > 1 and any(power < 0 and self.atoms[e].kind == "sum" for each in other for e, power in each):
                size, common, rest = self.factor(own)
                place = self.places.get(("sum", frozen(rest)), -1)
                if divided := {each: c for each, c in other.items() if dict(each).get(place, 0) < 0}:
                    whole = {tuple((common | {place: common.get(place, 0) + 1}).items()): size}
                    return add(self._product(whole, divided), self._product(own, minus(other, divided)))
        return self._product(a, b)

    def times(self, *polys: Poly) -> Poly:
        return functools.reduce(self._cancelled, polys) if polys else ONE

    def factor(self, poly: Poly) -> tuple[Fraction, dict[int, Any], Poly]:
        """Into a positive number, powers of atoms that are never negative, and a rest that has no denominator."""
        common: dict[int, Any] = {}
        while poly:
            rows = list(map(dict, poly))
            places = {place for row in rows for place in row if self.atoms[place].sign}
            least = {place: power for place in places if (power := min(row.get(place, 0) for row in rows))}
            if not least:
                return (size := abs(poly[min(poly)])), common, scale(1 / size, poly)
            common |= {place: common.get(place, 0) + power for place, power in least.items()}
            rests = ({**row, **{place: row.get(place, 0) - power for place, power in least.items()}} for row in rows)
            poly = add(*map(self.term, poly.values(), rests))
        return Fraction(1), {}, {}

    def is_zero(self, poly: Poly) -> bool:
        return not self.factor(poly)[2]

    def is_vector(self, poly: Poly) -> bool:
        return any(self.atoms[place].kind == "vector" for place, _ in next(iter(poly), ()))

    def is_constant(self, poly: Poly) -> bool:
        return all(self.atoms[place].constant for monomial in poly for place, _ in monomial)

    def span(self, poly: Poly) -> tuple[Any, Any]:
        """Two numbers between which it lies."""
        ends: list[Any] = [Fraction(0), Fraction(0)]
        for monomial, c in poly.items():
            if not all(self.atoms[place].sign for place, _ in monomial):
                return -INF, INF
            for side in -1, 1:
                parts = [
                    raised(self.atoms[place][2 + (side * power > 0)], Fraction(power), side)
                    for place, power in monomial
                ]
                ends[side * c > 0] += c * (INF if INF in parts else math.prod(parts))
        return ends[0], ends[1]

    # Signs.

    def assume(self, poly: Poly, sign: int) -> None:
        _, common, rest = self.factor(poly)
        if all(self.atoms[place].sign == POSITIVE for place in common):
            self.signs[frozen(rest)] = max(sign, self.sign(poly))

    def sign(self, poly: Poly) -> int:
        """What can be seen from the coefficients, once each atom's range is mapped to the positive numbers."""
        _, common, rest = self.factor(poly)
        if (key := frozen(rest)) not in self.signs:
            self.signs[key] = self._sign(rest)
        return min([self.signs[key], *(self.atoms[place].sign for place, power in common.items() if power)])

    def _sign(self, poly: Poly) -> int:
        free = {
            place: self.atoms[place] for monomial in poly for place, _ in monomial if not self.atoms[place].constant
        }
        if not poly or not free:
            return NEVER_NEGATIVE if not poly else POSITIVE * (self.span(poly)[0] > 0)
        if min(poly.values()) > 0 and all(self.atoms[place].sign == POSITIVE for each in poly for place, _ in each):
            return POSITIVE
        place = min(free, key=lambda each: (free[each].high < INF, free[each].low > 0, each))
        atom, parts = free[place], dict[Any, Poly]()
        for monomial, c in poly.items():
            rest = tuple(each for each in monomial if each[0] != place)
            parts.setdefault(dict(monomial).get(place, 0), {})[rest] = c
        root = math.lcm(*(Fraction(each).denominator for each in parts))
        degree = int(max(parts) * root)
        if atom.low == -INF or degree > _MOST_DEGREE or (atom.low, atom.high) == (0, INF):
            signs = {power: self.sign(each) * bool(atom.sign or power % 2 == 0) for power, each in parts.items()}
            is_strict = any(each == POSITIVE and (atom.sign == POSITIVE or not power) for power, each in signs.items())
            return min(signs.values()) and (POSITIVE if is_strict else NEVER_NEGATIVE)
        # The atom's root is low + s, or (low + high·s)/(1 + s), for an s ≥ 0.
        low, high = (
            end if root == 1 else raised(end, Fraction(1, root), e) for end, e in ((atom.low, -1), (atom.high, 1))
        )
        rows = [list[Poly]() for _ in range(degree + 1)]
        for power, part in parts.items():
            weights, n = [Fraction(1)], int(power * root)
            lines: list[Any] = [(low, 1)] * n if high == INF else [(low, high)] * n + [(1, 1)] * (degree - n)
            for a, b in lines:
                weights = [a * x + b * y for x, y in zip([*weights, 0], [0, *weights], strict=True)]
            for row, weight in zip(rows, weights, strict=False):
                row.append(scale(weight, part))
        found = []
        for row in rows:
            found.append(self.sign(add(*row)))
            if not found[-1]:
                return UNKNOWN
        ends = found[:1] * (not atom.open_low) + found[-1:] * (high < INF and not atom.open_high)
        return POSITIVE if POSITIVE in found and NEVER_NEGATIVE not in ends else NEVER_NEGATIVE

    # Functions.

    def _powers(self, poly: Poly, least: int) -> dict[int, Any]:
        """It as a product of powers of atoms, each of which has at least that sign."""
        size, powers, rest = self.factor(poly)
        require(self.sign(poly) >= least, "a divisor, a logarithm's argument or a root's is not seen to be positive")
        if rest != ONE:
            low, high = self.span(rest)
            made = self.atom(
                "sum", frozen(rest), max(low, 0), high, self.sign(rest) == POSITIVE, False, self.is_constant(rest)
            )
            place = next(iter(made))[0][0]
            powers[place] = powers.get(place, 0) + 1
        for number, step in (size.numerator, 1), (size.denominator, -1):
            for prime in range(2, 1001):
                prime = prime if prime < 1000 and prime * prime <= number else number  # it need not be a prime
                while number > 1 and number % prime == 0:
                    made = self.atom("prime", prime, Fraction(prime), Fraction(prime), constant=True)
                    place, number = next(iter(made))[0][0], number // prime
                    powers[place] = powers.get(place, 0) + step
                if number == 1:
                    break
        require(all(self.atoms[place].sign >= least for place, power in powers.items() if power), "a divisor may be 0")
        return powers

    def power(self, poly: Poly, power: Fraction) -> Poly:
        if power.denominator == 1 and 0 <= power <= _MOST_DEGREE:
            return self.times(*[poly] * int(power))
        if poly.keys() == {()} and power.denominator == 1:
            require(abs(power) < 10**4, "a power is too large")
            return {(): poly[()] ** int(power)}
        if power > 0 and self.is_zero(poly):
            return {}
        if power.denominator == 1 and not self.sign(poly) and self.sign(scale(-1, poly)):
            return scale((-1) ** int(power % 2), self.power(scale(-1, poly), power))
        powers = self._powers(poly, POSITIVE if power < 0 else NEVER_NEGATIVE)
        return self.term(Fraction(1), {place: each * power for place, each in powers.items()})

    def log(self, poly: Poly) -> Poly:
        def of(place: int) -> Poly:
            kind, data, low, high, *_, constant = self.atoms[place]
            if kind == "exp":
                return {data: Fraction(1)}
            return self.atom("log", place, rounded("ln", low, -1), rounded("ln", high, 1), constant=constant)

        return add(*(scale(power, of(place)) for place, power in self._powers(poly, POSITIVE).items() if power))

    def exp(self, poly: Poly) -> Poly:
        product = ONE
        for monomial, c in poly.items():
            if len(monomial) == 1 and monomial[0][1] == 1 and self.atoms[monomial[0][0]].kind == "log":
                place = self.atoms[monomial[0][0]].data
            else:
                constant = self.is_constant(own := {monomial: Fraction(1)})
                low, high = self.span(own) if constant else (-INF, INF)
                made = self.atom(
                    "exp", monomial, rounded("exp", low, -1), rounded("exp", high, 1), True, False, constant
                )
                place = next(iter(made))[0][0]
            product = self.times(product, self.term(Fraction(1), {place: c}))
        return product

    def plus(self, poly: Poly) -> Poly:
        """max(it, 0)."""
        if self.sign(poly) or self.sign(scale(-1, poly)):
            return poly if self.sign(poly) else {}
        size, common, rest = self.factor(poly)
        return self.times(self.term(size, common), self.atom("plus", frozen(rest), 0))

    def parts(self, vector: Poly) -> dict[int, Poly]:
        """The coefficient of each of its vector atoms."""
        require(not vector or self.is_vector(vector), "a number stands for a vector")
        parts: dict[int, Poly] = {}
        for monomial, c in vector.items():
            (place,) = (place for place, _ in monomial if self.atoms[place].kind == "vector")
            parts.setdefault(place, {})[tuple(each for each in monomial if each[0] != place)] = c
        return parts

    def inner(self, a: Poly, b: Poly) -> Poly:
        pairs = [(min(i, j), max(i, j), c, d) for i, c in self.parts(a).items() for j, d in self.parts(b).items()]
        return add(*(self.times(c, d, self.atom("inner", (i, j), 0 if i == j else -INF)) for i, j, c, d in pairs))

    def is_inside(self, vector: Poly) -> bool:
        parts = self.parts(vector)
        return parts.keys() <= self.inside and all(map(self.sign, [*parts.values(), minus(ONE, *parts.values())]))

    def project(self, vector: Poly) -> Poly:
        if not self.is_inside(vector):
            self.inside |= self.parts(vector := self.atom("vector", frozen(vector))).keys()
        return vector


class World:
    """The values of the `nodes`, when the variables have these."""

    def __init__(self, algebra: Algebra, nodes: Sequence[Any], values: Mapping[str, Poly]) -> None:
        self.algebra, self.nodes, self.values, self._known = algebra, nodes, values, dict[int, Poly]()
        self.products: dict[str, Poly] = {}  # of facts, which the proofs for several comparators share

    def __call__(self, node: int) -> Poly:
        if node not in self._known:
            self._known[node] = self._value(node, *self.nodes[node])
        return self._known[node]

    def number(self, node: int) -> Poly:
        require(not self.algebra.is_vector(self(node)), "a vector stands for a number")
        return self(node)

    def _value(self, node: int, op: str, a: Any, b: Any = None) -> Poly:
        algebra = self.algebra
        if op == "number":
            return scale(Fraction(a), ONE)
        if op == "variable":
            require(a in self.values, f"{a} has no value there")
            return self.values[a]
        require(
            0 <= a < node and (op not in ("add", "times", "max", "inner") or 0 <= b < node), "a node is out of order"
        )
        if op == "add":
            require(
                len({algebra.is_vector(each) for each in (self(a), self(b)) if each}) < 2,
                "a vector is added to a number",
            )
            return add(self(a), self(b))
        operations: dict[str, Callable[[], Poly]] = {
            "times": lambda: algebra.times(self.number(a), self(b)),
            "power": lambda: algebra.power(self.number(a), Fraction(b)),
            "exp": lambda: algebra.exp(self.number(a)),
            "log": lambda: algebra.log(self.number(a)),
            "max": lambda: add(self(b), algebra.plus(minus(self.number(a), self.number(b)))),
            "inner": lambda: algebra.inner(self(a), self(b)),
            "project": lambda: algebra.project(self(a)),
        }
        return operations[op]()


def fact(world: World, given: Sequence[Poly], rule: str, *nodes: Any) -> Poly:
    """What the rule shows to be at least 0. This is all the mathematics that a proof may appeal to."""
    algebra, times, half = world.algebra, world.algebra.times, Fraction(1, 2)

    def need(*conditions: Poly) -> None:
        require(all(map(algebra.sign, conditions)), f"a condition of the rule {rule} is not seen to hold")

    if rule == "hoeffding":  # for a distribution p, and each x from a to b: ln Σp·eˣ ≤ Σp·x + (b − a)²/8
        a, b, *pairs = map(world.number, nodes)
        ps, xs = pairs[::2], pairs[1::2]
        need(*ps, minus(ONE, *ps), minus(add(*ps), ONE), *(minus(x, a) for x in xs), *(minus(b, x) for x in xs))
        mean, moment = (add(*(times(p, f(x)) for p, x in zip(ps, xs, strict=True))) for f in (dict, algebra.exp))
        return minus(add(mean, scale(half / 4, times(minus(b, a), minus(b, a)))), algebra.log(moment))
    a, b = world(nodes[0]), world(nodes[1]) if len(nodes) > 1 else {}
    if rule == "square":
        return algebra.inner(a, a) if algebra.is_vector(a) else times(a, a)
    if rule in ("projection", "inside"):  # for b in the domain: ⟨Πa − a, b − Πa⟩ ≥ 0, and ‖b‖ is at most the radius
        require(algebra.is_inside(b), "a point is not seen to lie in the domain")
        if rule == "inside":
            return minus(times(*[world.values["the radius"]] * 2), algebra.inner(b, b))
        return algebra.inner(minus(near := algebra.project(a), a), minus(b, near))
    a, b = world.number(nodes[0]), world.number(nodes[1]) if len(nodes) > 1 else {}
    if rule in ("given", "sign"):
        require(
            any(algebra.is_zero(minus(a, each)) for each in given) if rule == "given" else algebra.sign(a), f"no {rule}"
        )
        return a
    if rule == "log_tangent":  # ln a − ln b ≤ a/b − 1
        return minus(add(times(a, algebra.power(b, Fraction(-1))), algebra.log(b)), ONE, algebra.log(a))
    if rule == "log_below":  # ln(1 + a) ≥ a − a², for a ≥ −1/2
        need(add(a, scale(half, ONE)))
        return minus(add(algebra.log(add(ONE, a)), times(a, a)), a)
    if rule in ("exp_below_0", "exp_below_1"):  # eᵃ ≤ 1 + a + c·a², with c = 1/2 for a ≤ 0, and e − 2 for a ≤ 1
        need(minus(scale(rule == "exp_below_1", ONE), a))
        c = scale(half, ONE) if rule == "exp_below_0" else minus(algebra.exp(ONE), ONE, ONE)
        return minus(add(ONE, a, times(c, a, a)), algebra.exp(a))
    if rule == "plus_above":  # max(a, 0) ≥ a
        return minus(algebra.plus(a), a)
    if rule == "plus_square":  # max(a + b, 0)² ≤ (max(a, 0) + b)²
        return minus(times(*[add(algebra.plus(a), b)] * 2), times(*[algebra.plus(add(a, b))] * 2))
    require(rule in ("root_rises", "root_tangent"), f"there is no rule {rule}")
    power = world.number(nodes[2])[()]
    require(0 < power < 1 and len(world(nodes[2])) == 1, "a root's exponent is not a number between 0 and 1")
    rise = minus(algebra.power(b, power), algebra.power(a, power))
    if rule == "root_rises":  # aʳ ≤ bʳ, for 0 ≤ a ≤ b
        need(minus(b, a))
        return rise
    return add(rise, scale(power, times(algebra.power(b, power - 1), minus(a, b))))  # aʳ is under its tangent at b


def show(world: World, given: Sequence[Poly], goal: Poly, terms: Iterable[Any], what: str) -> None:
    """That the goal is at least 0: it is a sum of products of facts, and a rest whose sign can be seen."""
    products = []
    for term in terms:
        if (key := repr(term)) not in world.products:
            world.products[key] = world.algebra.times(*(fact(world, given, *each) for each in term))
        products.append(world.products[key])
    require(world.algebra.sign(minus(goal, *products)), f"{what} is not shown")


class Induction:
    """The state is always `state`(t, θ), for a θ in its `ranges` that keeps the `invariants`.

    The proof's potential Φ has

    first: the cost so far + Φ ≤ `budget`, after no round, or if it `peels` after one;
    round: the cost of a round + the mean of Φ after it ≤ Φ before it;
    end:   budget − Φ ≤ the bound, after T rounds.

    So the expected total cost is at most the bound. There is a cost, a Φ, a budget and a bound for each comparator. If
    no round draws, Φ and the budget may name the final value of a total, since the argument is then about one path.
    """

    def __init__(self, problem: Mapping[str, Any], proof: Mapping[str, Any], work: float) -> None:
        self.algebra = Algebra(work)
        self.problem, self.proof, self.nodes = problem, proof, [*problem["nodes"], *proof["nodes"]]
        is_sure = all(len(each["outcomes"]) == 1 for each in problem["branches"])
        self.totals = problem["totals"] if is_sure else []
        names = [*problem["constants"], *problem["inputs"], *problem["start"], *proof["ranges"], "t", "the radius"]
        require(
            len({*names, *(f"final {each}" for each in problem["totals"])}) == len(names) + len(problem["totals"]),
            "a name is used twice",
        )

    def world(self, *values: Mapping[str, Poly]) -> World:
        return World(self.algebra, self.nodes, functools.reduce(operator.or_, values, self.constants))

    def variables(self, ranges: Mapping[str, Any]) -> dict[str, Poly]:
        return {name: self.algebra.variable(name, span) for name, span in ranges.items()}

    def begin(self) -> list[Poly]:
        """Start afresh, since a branch's conditions must not outlast it. It returns what is given of the constants."""
        problem, self.algebra = self.problem, Algebra(self.algebra.work)
        self.constants = self.variables(problem["constants"])
        self.algebra.inside |= {
            place for name in problem["inside"] for place in self.algebra.parts(self.constants[name])
        }
        if problem["radius"] is not None:
            self.constants["the radius"] = self.world()(problem["radius"])
        self.finals = self.variables({f"final {each}": [0, None] for each in self.totals})
        return list(map(self.world(), problem["facts"]))

    def state(self, t: Poly, theta: Mapping[str, Poly]) -> dict[str, Poly]:
        world = self.world(known := {"t": t, **theta})
        return known | {name: world(self.proof["state"][name]) for name in self.problem["start"]}

    def reached(self, world: World, given: list[Poly], t: Poly, state: Mapping[str, int], step: Any) -> World:
        """Check that this is the state of the θ that the step names, and that θ is allowed."""
        algebra, theta = self.algebra, {name: world(step["theta"][name]) for name in self.proof["ranges"]}
        for name, span in self.proof["ranges"].items():
            require(not theta[name] or algebra.is_vector(theta[name]) == (span == "vector"), f"{name} has another type")
            for end, side, is_open in () if span == "vector" else ((span[0], 1, span[2]), (span[1], -1, span[3])):
                room = None if end is None else scale(side, minus(theta[name], scale(Fraction(end), ONE)))
                require(room is None or algebra.sign(room) > bool(is_open), f"{name} is not seen to stay in its range")
        values = self.state(t, theta)
        for name in self.problem["start"]:
            require(algebra.is_zero(minus(values[name], world(state[name]))), f"{name} does not keep its form")
            values[name] = world(state[name])
        for invariant, terms in zip(self.proof["invariants"], step["kept"], strict=True):
            show(world, given, self.world(values).number(invariant), terms, "an invariant")
        return self.world(values, self.finals)

    def step(self, branch: Any, steps: Any, is_first: bool) -> None:
        problem, proof, given = self.problem, self.proof, self.begin()
        algebra, start = self.algebra, self.world()
        if is_first:
            now = {"t": {}, **{name: start(node) for name, node in problem["start"].items()}}
        else:
            now = self.state(algebra.variable("t", [int(bool(proof["peels"])), None]), self.variables(proof["ranges"]))
            given += map(self.world(now).number, proof["invariants"])
        before = self.world(self.finals) if is_first else self.world(now, self.finals)
        world = self.world(now, self.finals, self.variables(problem["inputs"]))
        if branch is None:
            after = self.reached(world, given, {}, problem["start"], steps["outcomes"][0])
            chances, afters, costs = [ONE], [after], [dict[Any, Any]()] * len(problem["bounds"])
        else:
            for node, is_strict in branch["conditions"]:
                if algebra.sign(scale(-1, world(node))) > (not is_strict):
                    return  # the branch is never taken
                algebra.assume(world(node), POSITIVE if is_strict else NEVER_NEGATIVE)
            given += map(world, [*branch["facts"], *(node for node, _ in branch["conditions"])])
            is_legal = all(map(algebra.sign, map(world, branch["legal"]))) and all(
                map(algebra.is_inside, map(world, branch["inside"]))
            )
            require(is_legal, "the learner's play is not seen to be a distribution, or a point of the domain")
            pairs, t = list(zip(branch["outcomes"], steps["outcomes"], strict=True)), add(now["t"], ONE)
            afters = [self.reached(world, given, t, state, own) for (_, state), own in pairs]
            chances, costs = [world(chance) for (chance, _), _ in pairs], list(map(world, branch["costs"]))
        rows = zip(costs, proof["potentials"], proof["budgets"], steps["terms"], strict=True)
        for cost, potential, budget, terms in rows:
            means = (
                algebra.times(chance, after.number(potential)) for chance, after in zip(chances, afters, strict=True)
            )
            goal = minus(before.number(budget if is_first else potential), cost, *means)
            show(world, given, goal, terms, "the potential's start" if is_first else "the inequality of one round")

    def end(self) -> None:
        proof, given = self.proof, self.begin()
        now = self.state(self.world()(self.problem["horizon"]), self.variables(proof["ranges"]))
        given += map(self.world(now).number, proof["invariants"])
        finals = {f"final {name}": now[name] for name in self.totals}
        world, budgets = self.world(now, finals), self.world(finals)
        for bound, potential, budget, terms in zip(
            self.problem["bounds"], proof["potentials"], proof["budgets"], proof["end"], strict=True
        ):
            goal = minus(add(world(bound), world.number(potential)), budgets.number(budget))
            show(world, given, goal, terms, "the bound at the end")

    def check(self) -> None:
        branches = self.problem["branches"]
        for branch, steps in zip(branches if self.proof["peels"] else [None], self.proof["first"], strict=True):
            self.step(branch, steps, is_first=True)
        for branch, steps in zip(branches, self.proof["round"], strict=True):
            self.step(branch, steps, is_first=False)
        self.end()


BITS = 64  # of the fixed-point numbers of a Gram matrix's proof


class Near(NamedTuple):
    """`unit` times a vector that is within `error` of Σ c·atom, for atoms of norm at most 1, in units of 2^−BITS.

    It is a mixture of points of the domain, whose weights add up to `mass`, unless that is None.
    """

    c: dict[int, int]
    error: int
    unit: Poly
    mass: Poly | None = None

    @property
    def size(self) -> int:
        return sum(map(abs, self.c.values()))


class Unrolled:
    """A game of fixed length. Its cost is a sum of inner products, and so is linear in the Gram matrix X of the atoms.

    With multipliers y ≥ 0 for facts ⟨A, X⟩ ≤ c, the cost is at most Σy·c − ⟨S, X⟩, for S = Σy·A − the cost's matrix.
    The proof has an L with S = LLᵀ + E. No entry of X passes 1, so the cost is at most Σy·c + Σ|E|.
    """

    def __init__(self, problem: Mapping[str, Any]) -> None:
        self.algebra = algebra = Algebra()
        ranges = problem["constants"].items()
        self.world = World(algebra, problem["nodes"], {name: algebra.variable(name, span) for name, span in ranges})
        self.vectors: dict[int, Near] = {}
        self.projected: dict[int, int] = {}
        self.count = 0
        for node, (op, a, *b) in enumerate(problem["nodes"]):
            if op == "project" or (op == "variable" and a in problem["norms"]):
                atom = Near({self.count: 1 << BITS}, 0, ONE)
                norm = problem["radius"] if op == "project" else problem["norms"][a]
                is_inside, self.count = op == "project" or a in problem["inside"], self.count + 1
                self.vectors[node] = self.scaled(self.world(norm), atom)._replace(mass=ONE if is_inside else None)
                self.projected |= {node: a} if op == "project" else {}
            elif op == "times" and b[0] in self.vectors:
                self.vectors[node] = self.scaled(self.world(a), self.vectors[b[0]])
            elif op == "add" and a in self.vectors:
                self.vectors[node] = self.sum(self.vectors[a], self.vectors[b[0]])

    def vector(self, node: int) -> Near:
        require(node in self.vectors or self.world.nodes[node] == ["number", "0"], "a number stands for a vector")
        return self.vectors.get(node, Near({}, 0, {}, {}))

    def scaled(self, factor: Poly, vector: Near) -> Near:
        algebra = self.algebra
        unit = {tuple(each for each in next(iter(factor), ()) if not algebra.atoms[each[0]].constant): Fraction(1)}
        number = algebra.times(factor, algebra.power(unit, Fraction(-1)))
        require(algebra.is_constant(number), "a coefficient depends on a parameter in another way than as a unit")
        low, high = (math.floor(each * 2**BITS) for each in algebra.span(number))
        error = ((vector.error + vector.size) * (high - low + 1) + vector.error * abs(low) >> BITS) + len(vector.c) + 1
        mass = None if vector.mass is None or low < 0 else algebra.times(factor, vector.mass)
        return Near({i: c * low >> BITS for i, c in vector.c.items()}, error, algebra.times(unit, vector.unit), mass)

    def sum(self, a: Near, b: Near, sign: int = 1) -> Near:
        require(a.unit == b.unit or not (a.unit and b.unit), "the proof for one horizon needs sums of like units")
        c = {i: a.c.get(i, 0) + sign * b.c.get(i, 0) for i in a.c.keys() | b.c.keys()}
        mass = None if a.mass is None or b.mass is None or sign < 0 else add(a.mass, b.mass)
        return Near(c, a.error + b.error, a.unit or b.unit, mass)

    def is_inside(self, vector: Near) -> bool:
        return vector.mass is not None and bool(self.algebra.sign(minus(ONE, vector.mass)))

    def upper(self, problem: Mapping[str, Any], proof: Mapping[str, Any]) -> Poly:
        require(
            all(self.is_inside(self.vector(each)) for each in problem["points"]),
            "a point is not seen to lie in the domain",
        )
        costs = [(-1 << BITS, self.vector(a), self.vector(b)) for a, b in problem["costs"]]
        units = {frozen(self.algebra.times(a.unit, b.unit)) for _, a, b in costs} - {()}
        require(len(units) == 1, "the proof for one horizon needs costs of one unit")
        matrix, total, terms = [[0] * self.count for _ in range(self.count)], 0, costs
        for i, y in zip(range(self.count), proof["norms"], strict=True):
            require(type(y) is int and y >= 0, "a multiplier is negative")
            matrix[i][i], total = y << 2 * BITS, total + (y << 2 * BITS)
        for p, q, y in proof["projections"]:  # ⟨z − Πz, q − Πz⟩ ≤ 0, for a q in the domain
            near, other = self.vectors[p], Near({}, 0, {}, {}) if q is None else self.vector(q)
            require(type(y) is int and y >= 0 and self.is_inside(other), "a multiplier is negative, or a point outside")
            terms.append((y, self.sum(self.vector(self.projected[p]), near, -1), self.sum(other, near, -1)))
        for y, a, b in terms:
            total += abs(y) * (a.error * (b.size + b.error) + b.error * a.size)
            for i, c in a.c.items():
                for j, d in b.c.items():
                    matrix[i][j] += y * c * d
        rows = proof["factor"]
        require(
            len(rows) == self.count and all(type(each) is int for row in rows for each in row), "the factor is damaged"
        )
        for i in range(self.count):
            for j in range(i + 1):
                product = sum(map(operator.mul, rows[i], rows[j])) << BITS
                total += abs(matrix[i][j] + matrix[j][i] - 2 * product) if j < i else abs(matrix[i][i] - product)
        return scale(Fraction(total, 8**BITS), dict(units.pop()))


def check(problem: Mapping[str, Any], proof: Mapping[str, Any], work: float = INF) -> Fraction | None:
    """Raise `Invalid`, unless the proof shows the problem's bound. A game of fixed length also gives its own number."""
    try:
        if "branches" in problem:
            Induction(problem, proof, work).check()
            return None
        game = Unrolled(problem)
        upper = game.upper(problem, proof)
        is_under = problem["bound"] is None or game.algebra.sign(minus(game.world(problem["bound"]), upper))
        require(is_under, "the bound is under the worst case that the proof shows")
        return next(iter(upper.values()))
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError) as error:
        raise Invalid(f"it is damaged ({type(error).__name__}: {error})") from None


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8-sig") as file:
        cases = json.load(file)["cases"]
    try:
        require(cases, "it has no cases")
        for case in cases:
            check(case["problem"], case["proof"])
    except Invalid as reason:
        sys.exit(f"Invalid: {reason}.")
    print(f"Valid: the bound of each problem is proved. Problems: {len(cases)}.")
