"""The games as a proof sees them: what is constant, what the adversary picks, what is known of that, and what it costs.

Whatever the claim leaves open is a variable. So is whatever differs among the games that it covers.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena import ArmGame, ConvexGame, Game, Learner, Rules, Theorem
from proofs_check.proving.terms import ONE, ZERO, Term, inner, project, square, term, total, variable
from proofs_check.proving.tracing.interpreter import Interpreter
from proofs_check.proving.tracing.projections import with_projections
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.states import Watch
from proofs_check.proving.tracing.values import (
    Dimension,
    Instance,
    Known,
    Refused,
    Rows,
    Unknown,
    Vector,
    array_of,
    as_term,
    exact,
    settled,
)

POSITIVE, NEVER_NEGATIVE = [0, None, True, False], [0, None, False, False]
MOST_ARMS = 32


@dataclass
class TracedRound:
    """One branch. `play` is the distribution or the point, and each outcome a chance and the learner after it.

    `costs` and each of the `totals` have that round's share, for each comparator. The `legal` terms must be seen to be
    at least 0, and those `inside` to lie in the domain. The `facts` are at least 0.
    """

    play: list[Term]
    costs: list[Term]
    outcomes: list[tuple[Term, Any]]
    totals: dict[str, list[Term]]
    facts: list[Term] = field(default_factory=list)
    legal: list[Term] = field(default_factory=list)
    inside: list[Term] = field(default_factory=list)
    label: int | None = None
    conditions: list[tuple[Term, bool]] = field(default_factory=list)


def stand_in(name: str, **attributes: Any) -> Instance:
    return Instance(None, attributes, True, name)


def _nothing() -> Any:
    return np.empty(0, object)


class Setting:
    """`symbols` are the names of a formula, and `game` is what the learner is given."""

    forks = True
    radius: Term | None = None
    ball: Term | None = None
    game: Instance
    symbols: dict[str, Any]
    covers: str

    def __init__(self, games: Sequence[Any], fixed: Collection[str], theorem: Theorem, learner: Learner, horizon: Any):
        self.games, self.usual, self.fixed, self.theorem, self.horizon = games, games[0], fixed, theorem, horizon
        self.constants: dict[str, Any] = {}
        self.inputs: dict[str, Any] = {}
        self.facts: list[Term] = []
        self.inside: list[str] = []
        self._describe(learner)

    def _describe(self, learner: Learner) -> None:
        raise NotImplementedError

    def _open(self, name: str, span: Any = POSITIVE) -> Term:
        self.constants[name] = span
        return variable(name, "vector" if span == "vector" else "")

    def _size(self, name: str, field: str, is_plain: bool = True) -> Any:
        return exact(float(getattr(self.usual, field)), name) if field in self.fixed and is_plain else self._open(name)

    def _fixed_count(self, field: str) -> int:
        if field not in self.fixed:
            raise Refused(f"the claim is about every K, and a proof is for one. Give --{field}")
        if (count := int(getattr(self.usual, field))) > MOST_ARMS:
            raise Refused(f"K may be {MOST_ARMS} at most")
        return count

    def round(self, run: Run, watch: Watch, learner: Instance) -> TracedRound:
        raise NotImplementedError

    def move(self, game: Any, learner: Any, rng: np.random.Generator) -> tuple[Any, Any, dict[str, Any]]:
        """A random x and y of a real game, and the values of the inputs that stand for them."""
        raise NotImplementedError

    def _drawn(self, run: Run, watch: Watch, learner: Instance, x: Callable[[], Any], hears: Any) -> TracedRound:
        """Of a game with K choices. If every draw leads to one state, the round has one outcome."""
        p = watch.policy(run, learner, x())
        if p.shape != (self.game.attributes["choices"],):
            raise Refused("its policy does not give K numbers")
        chances = list(map(as_term, p))
        outcomes = [
            (
                chance,
                watch.update(run, learner, x(), stand_in("feedback", action=a, probabilities=p.copy(), **hears(a))),
            )
            for a, chance in enumerate(chances)
            if chance is not ZERO
        ]
        return TracedRound(chances, [], outcomes, {}, legal=[*chances, 1 - total(chances), total(chances) - 1])


class Arms(Setting):
    def _describe(self, learner: Learner) -> None:
        game, self.arms = self.usual, self._fixed_count("arms")
        if game.feedback not in ("full", "bandit") or game.sigma or game.span == math.inf:
            raise Refused("on arms a proof needs bounded losses with no noise, and full or bandit feedback")
        self.low, self.high = (exact(float(each), "") for each in game.ends)
        self.inputs = {f"y[{k}]": [self.low, self.high, False, False] for k in range(self.arms)}
        self.y, ends = (
            list(map(variable, self.inputs)),
            {"low": self.low, "high": self.high, "span": self.high - self.low},
        )
        is_rescaled = getattr(learner, "unit_losses", False)
        self.unit = term(ends["span"] if is_rescaled else 1)
        self.heard = [(each - self.low) / self.unit for each in self.y] if is_rescaled else self.y
        self.symbols = {"T": self.horizon, "K": self.arms}
        self.game = stand_in(
            "game", arms=self.arms, dim=self.arms, choices=self.arms, horizon=self.horizon, feedback=game.feedback,
            feedback_delay=0, sigma=0, ends=(self.low, self.high), symbols=dict(self.symbols), **ends,
        )  # fmt: skip
        self.symbols |= ends | {"sigma": 0, "delay": 0}
        self.covers = (
            f"K = {self.arms}, and all losses in [{game.ends[0]:g}, {game.ends[1]:g}] under {game.feedback} feedback"
        )

    def round(self, run: Run, watch: Watch, learner: Instance) -> TracedRound:
        def hears(action: int) -> dict[str, Any]:
            is_full, hidden = self.usual.feedback == "full", Unknown("a loss that it is not shown")
            losses = array_of([each if is_full or k == action else hidden for k, each in enumerate(self.heard)])
            return {"loss": self.heard[action], "losses": losses}

        made = self._drawn(run, watch, learner, _nothing, hears)
        paid = total(p * y for p, y in zip(made.play, self.y, strict=True))
        made.costs, made.totals = [paid - each for each in self.y], {"L": self.y, "Q": list(map(square, self.y))}
        return made

    def move(self, game: Any, learner: Any, rng: np.random.Generator) -> tuple[Any, Any, dict[str, Any]]:
        y = rng.uniform(*game.ends, game.arms)  # type: ignore[call-overload]
        return np.zeros(0), y, dict(zip(self.inputs, y, strict=True))


class Multiclass(Setting):
    """The comparator's hinge loss is an input, which is at least 0 and at least 1 minus each margin."""

    def _describe(self, learner: Learner) -> None:
        theorem, self.classes = self.theorem, self._fixed_count("classes")
        if (theorem.loss, theorem.ball, self.usual.feedback) != ("hinge", "frobenius", "full"):
            raise Refused("in the multiclass game a proof needs full feedback, the hinge loss and the Frobenius ball")
        radius, self.norm = self._size("B", "radius"), self._size("X", "x_norm")
        self.rows = [self._open(f"U[{k}]", "vector") for k in range(self.classes)]
        self.facts = [term(radius) ** 2 - total(map(square, self.rows))]
        self.inputs, self.x, self.hinge = (
            {"x": "vector", "hinge": NEVER_NEGATIVE},
            variable("x", "vector"),
            variable("hinge"),
        )
        dim = Dimension(self.usual.dim if "dim" in self.fixed else None)
        self.symbols = {"T": self.horizon, "K": self.classes, "n": dim, "B": radius, "X": self.norm}
        self.game = stand_in(
            "game", classes=self.classes, choices=self.classes, dim=dim, horizon=self.horizon, radius=radius,
            x_norm=self.norm, feedback="full", feedback_delay=0, symbols=dict(self.symbols),
        )  # fmt: skip
        self.covers = f"K = {self.classes}, and all examples and labels, in {_dimensions(dim)}, under full feedback"

    def round(self, run: Run, watch: Watch, learner: Instance) -> TracedRound:
        label = run.decide("the label", [[]] * self.classes)

        def hears(action: int) -> dict[str, Any]:
            return {"correct": action == label, "loss": settled(term(int(action != label))), "label": label}

        made = self._drawn(run, watch, learner, lambda: Vector(self.x), hears)
        margins = [inner(self.rows[label] - row, self.x) for row in self.rows]
        made.facts = [term(self.norm) ** 2 - square(self.x), *(self.hinge - 1 + e for e in margins if e is not ZERO)]
        made.costs, made.totals, made.label = [1 - made.play[label] - self.hinge], {"L": [self.hinge]}, label
        return made

    def move(self, game: Any, learner: Any, rng: np.random.Generator) -> tuple[Any, Any, dict[str, Any]]:
        x = game.contexts.project(rng.normal(size=game.dim))
        return x, int(rng.integers(game.classes)), {"x": x, "hinge": rng.random()}


class Convex(Setting):
    """A round costs ⟨g, w − u⟩, less λ‖w − u‖²/2 if all the losses have that curvature. That is at least its regret."""

    forks = False

    def _describe(self, learner: Learner) -> None:
        game = self.usual
        families, domains = ({getattr(each, name) for each in self.games} for name in ("family", "domain"))
        if "simplex" in domains or (not game.constrained and families != {"linear"}):
            raise Refused(
                "a proof needs a domain that holds 0" if game.constrained else
                "outside the domain, quadratic losses have gradients of any size. Give family=linear in the game"
            )  # fmt: skip
        is_ball, self.u = domains == {"ball"}, self._open("u", "vector")
        radius: Any = Unknown("an infinite radius") if game.radius == math.inf else self._size("R", "radius", is_ball)
        if game.radius < math.inf:
            self.radius, self.inside, self.ball = term(radius), ["u"], term(radius) if is_ball else None
        width = radius if self.radius is None else settled(2 * self.radius)
        if families == {"quadratic"}:
            curvature = given = self._size("curvature", "curvature")
            longest = settled(term(curvature) * width)
        else:
            longest = self._size("G", "gradient_norm", is_ball and families == {"linear"})
            curvature = 0 if families == {"linear"} else self._open("curvature", NEVER_NEGATIVE)
            given = exact(1.0, "") if families == {"linear"} else self._open("game.curvature")
        self.curvature, self.longest = term(curvature if families == {"quadratic"} else 0), term(longest)
        self.inputs, self.gradient = {"g": "vector"}, variable("g", "vector")
        if "U" in self.theorem.names():
            self.facts = [self._open("U", NEVER_NEGATIVE) ** 2 - square(self.u)]
        dim = Dimension(game.dim if "dim" in self.fixed else None)
        entries = [each if is_ball else Unknown("the size of one entry, on a box") for each in (radius, width, longest)]
        self.symbols = {"T": self.horizon, "n": dim, "R": radius, "D": width, "G": longest, "D_inf": entries[1]}
        self.symbols |= {"G_inf": entries[2], "curvature": curvature, "constrained": int(game.constrained)}
        self.game = stand_in(
            "game", dim=dim, horizon=self.horizon, radius=entries[0], gradient_norm=entries[2], curvature=given,
            constrained=game.constrained, choices=None, feedback_delay=0, symbols=dict(self.symbols),
            project=Known(lambda run, point: Vector(self._projected(point))),
            **{name: next(iter(e)) for name, e in (("family", families), ("domain", domains)) if len(e) == 1},
        )  # fmt: skip
        ways = lambda point: point.value, self._projected
        self.game.attributes["the domain"] = [
            stand_in("the domain", project=Known(lambda run, point, way=way: vars(point).update(value=way(point))))  # type: ignore[attr-defined]
            for way in ways
        ]
        self.symbols |= {"U": variable("U"), "delay": 0}
        sizes = [
            f"every {e}" if e in self.constants else f"{e} = {float(self.symbols[e]):g}"
            for e in "RG"
            if self.radius and isinstance(self.symbols[e], Term) == (e in self.constants)
        ]
        losses = (
            "all λ-strongly convex losses, such as the quadratic ones,"
            if self.curvature is not ZERO
            else "all convex losses"
        )
        self.covers = f"{', '.join([*sizes, _dimensions(dim)])}, and {losses} whose gradients are at most G long"

    def _projected(self, point: Any) -> Term:
        if not isinstance(point, Vector):
            raise Refused("it projects what is not a vector of the game's dimension")
        return project(point.value) if self.radius else point.value

    def round(self, run: Run, watch: Watch, learner: Instance, gradient: Term | None = None) -> TracedRound:
        g, points = gradient or self.gradient, Interpreter(run).attribute(learner, "points")
        if not (isinstance(points, Rows) and len(points.rows) == 1 and isinstance(points.rows[0], Vector)):
            raise Refused("its point is not one vector that began as np.zeros(game.dim)")
        point, learner = points.rows[0].value, copy.deepcopy(learner)
        if list(map(as_term, watch.policy(run, learner, _nothing()))) != [ONE] or watch.stale:
            raise Refused(
                f"its policy changes something, or a round changes the kind of {', '.join(watch.stale) or 'it'}"
            )

        def learn(own: Run) -> Instance:
            loss = Unknown("the loss's value, which a proof for all convex losses cannot")
            heard = stand_in("feedback", gradient=Vector(g), point=Vector(point), loss=loss, action=0)
            return watch.update(own, learner, _nothing(), heard)

        cost = inner(g - self.curvature / 2 * (point - self.u), point - self.u)
        outcomes, inside = (
            [(ONE, with_projections(learn, run.signs, self.ball))],
            [point] * bool(self.usual.constrained and self.radius),
        )
        return TracedRound([point], [cost], outcomes, {"V": [square(g)]}, [self.longest**2 - square(g)], inside=inside)

    def move(self, game: Any, learner: Any, rng: np.random.Generator) -> tuple[Any, Any, dict[str, Any]]:
        y = game.outcomes.project(game.outcomes.sample(rng) + game.outcomes.landmarks()[0])  # a drift reaches the edge
        return np.zeros(0), y, {"g": game.plane(learner.points[0], y)[1]}


def _dimensions(dim: Dimension) -> str:
    return f"dimension {dim.value}" if dim.value else "every dimension"


SETTINGS: Mapping[type[Rules], tuple[type[Setting], str]] = {
    ArmGame: (Arms, "external"), ConvexGame: (Convex, "external"), Game: (Multiclass, "surrogate"),
}  # fmt: skip
