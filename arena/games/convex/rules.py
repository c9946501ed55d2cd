"""The rules of online convex optimisation, and the base of its learners."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite, as_floats, read_only
from arena.base.errors import ArenaError, IllegalAction
from arena.base.parameters import POSITIVE, Range
from arena.core.attacks import Attack
from arena.core.players import Adversary, Learner
from arena.core.referee import Referee
from arena.core.rules import Rules
from arena.core.spaces import Box, NormBall, Region, Simplex, WholeSpace
from arena.core.theorem import Theorem
from arena.games.convex.referees import ConvexReferee, Domain, Gradient, OwnReferee, Sums

_VARIANTS: tuple[dict[str, Any], ...] = (
    {}, {"dim": 1}, {"domain": "box"}, {"family": "quadratic"}, {"dim": 4},
    {"dim": 1, "radius": 8.0, "gradient_norm": 0.5}, {"dim": 1, "radius": 0.1, "gradient_norm": 3.0},
    {"dim": 1, "family": "quadratic", "curvature": 0.25},
)  # fmt: skip


@dataclass(frozen=True)
class ConvexGame(Rules[Floats]):
    """Online convex optimisation: the learner gives a point w, suffers a convex loss, and hears its gradient at w.

    The `domain` is the "ball" of that `radius` around 0, the "box" of that half side, or the "simplex". With an
    infinite radius it is the whole space. The comparators lie in it, and so must w if the game is `constrained`.

    In the "linear" `family` the loss is y·w, where the norm of y is at most `gradient_norm`; on a box or a simplex,
    each entry is. In the "quadratic" one it is curvature·‖w − y‖²/2, for a y in the domain. In the "portfolio" one it
    is −ln y·w, for price relatives y from 1/`gradient_norm` to 1. For other losses, define `loss` and `gradient` in a
    subclass.

    >>> import arena
    >>> round(arena.play("gradient_descent", "convex_minimax", ConvexGame(dim=3, horizon=100)).regret().lower, 9)
    10.0
    """

    dim: Annotated[int, Range(1, 10**6)]
    horizon: int
    radius: Annotated[float, POSITIVE] = 1.0
    gradient_norm: Annotated[float, POSITIVE] = 1.0
    domain: Literal["ball", "box", "simplex"] = "ball"
    family: Literal["linear", "quadratic", "portfolio"] = "linear"
    curvature: Annotated[float, POSITIVE] = 1.0
    constrained: bool = True

    kind = "convex"
    feedback = "gradient"
    choices = None
    comparator_name = "point"
    final_quantities = ("V", "V_1", "U")
    method = (
        "The regret is against the best fixed point of the domain in hindsight, and is exact or a certified bracket."
    )

    def __post_init__(self) -> None:
        is_unbounded = self.radius in (math.inf, "inf")  # no Range holds infinity, and neither does JSON
        vars(self).update({"radius": 1.0} if is_unbounded else {})
        super().__post_init__()
        vars(self).update({"radius": math.inf} if is_unbounded else {})
        cls, name = type(self), type(self).__name__
        if (cls.loss is ConvexGame.loss) != (cls.gradient is ConvexGame.gradient):
            raise ArenaError(f"{name} must define both loss(self, point, y) and gradient(self, point, y).")
        if self.family != "quadratic" and self.curvature != 1:
            raise ArenaError(f"curvature has no bearing on {self.family} losses. Give family=quadratic.")
        if is_unbounded and not self._is_linear:
            raise ArenaError("With radius=inf the losses must be linear, since no others have bounded gradients there.")
        if self.domain == "simplex" and not (self.radius == 1 and self.dim > 1):
            raise ArenaError("A simplex has no radius, and needs a dim of at least 2.")
        if self.family == "portfolio" and not (
            self.domain == "simplex" and self.constrained and self.gradient_norm > 1
        ):
            raise ArenaError(
                "Portfolios need domain=simplex, constrained=true, and a gradient_norm above 1, which is the greatest "
                "ratio of two price relatives."
            )
        if self._is_quadratic:  # learners are tuned by it, so it must be true
            if self.gradient_norm not in (1, longest := self.symbols["G_inf"]):
                raise ArenaError(
                    "gradient_norm has no bearing on quadratic losses, whose curvature and radius decide it."
                )
            object.__setattr__(self, "gradient_norm", longest)

    def loss(self, point: Floats, y: Floats) -> float:
        """Of a round whose outcome is y. It must be convex in the point."""
        return float(self._family_planes(point, y)[0])

    def gradient(self, point: Floats, y: Floats) -> ArrayLike:
        """Of `loss`, in the point. Where it has a kink, any subgradient will do."""
        return self._family_planes(point, y)[1]

    def _family_planes(self, points: Floats, outcomes: Floats) -> tuple[Floats, Floats]:
        if self.family == "quadratic":
            return self.curvature * np.square(points - outcomes).sum(axis=-1) / 2, self.curvature * (points - outcomes)
        products = np.vecdot(points, outcomes)
        return (products, outcomes) if self.family == "linear" else (-np.log(products), -outcomes / products[..., None])

    def planes(self, points: Floats, outcomes: Floats) -> tuple[Floats, Floats]:
        """The loss and the gradient for each row of `outcomes`, at one point or at that row of `points`."""
        if not self.has_own_losses:
            return self._family_planes(points, outcomes)
        each = np.broadcast_to(points, (len(outcomes), self.dim))
        losses, gradients = zip(*map(self.plane, each, outcomes), strict=True)
        return np.array(losses), np.array(gradients)

    def project(self, point: Floats) -> Floats:
        """The nearest point of the domain."""
        if self.domain == "simplex":
            return np.maximum(point - ((np.cumsum(np.sort(point)[::-1]) - 1) / np.arange(1, len(point) + 1)).max(), 0.0)  # type: ignore[no-any-return]
        if self.radius == math.inf:
            return point * 1.0
        if self.domain == "box":
            return np.clip(point, -self.radius, self.radius)
        return point * (self.radius / max(self.radius, math.sqrt(np.dot(point, point))))

    @property
    def has_own_losses(self) -> bool:
        return type(self).loss is not ConvexGame.loss

    @property
    def is_summed(self) -> bool:
        """Whether a sum over the rounds settles every comparator's loss. If not, a result keeps the outcomes."""
        return not self.has_own_losses and self.family != "portfolio"

    def _region(self, radius: float) -> Region:
        return Box(-radius, radius, self.dim) if self.domain != "ball" or self.dim == 1 else NormBall(self.dim, radius)

    @property
    def outcomes(self) -> Region:
        """For a user's own losses, they are by default the points of the domain."""
        if self.family == "portfolio":
            return Box(1 / self.gradient_norm, 1, self.dim)
        return self._region(self.gradient_norm) if self._is_linear else self.comparators

    @property
    def outcome_name(self) -> str:  # type: ignore[override]
        return "gradient" if self._is_linear else "market vector" if self.family == "portfolio" else "outcome"

    @property
    def _is_quadratic(self) -> bool:
        return self.family == "quadratic" and not self.has_own_losses

    @property
    def _is_linear(self) -> bool:
        return self.family == "linear" and not self.has_own_losses

    @property
    def comparators(self) -> Region:
        if self.domain == "simplex":
            return Simplex(self.dim)
        return WholeSpace(self.dim) if self.radius == math.inf else self._region(self.radius)

    @property
    def loss_range(self) -> tuple[float, float]:  # type: ignore[override]
        if self.family == "portfolio" and not self.has_own_losses:
            return 0.0, math.log(self.gradient_norm)
        sizes = self.symbols
        most = sizes["G_inf"] if self.domain == "simplex" else sizes["G"] * sizes["R"]
        most = most if self.constrained and not self.has_own_losses else math.inf
        return (0.0 if self.family == "quadratic" and not self.has_own_losses else -most), most

    @property
    def symbols(self) -> dict[str, float]:
        """R, D and G bound the norms of points, their differences and gradients. D_inf and G_inf bound an entry."""
        stretch, is_quadratic = 1.0 if self.domain == "ball" else math.sqrt(self.dim), self.family == "quadratic"
        reach, diameter, width = stretch * self.radius, 2 * stretch * self.radius, 2 * self.radius
        if self.domain == "simplex":
            reach, diameter, width = 1.0, math.sqrt(2), 1.0
        longest, entry = stretch * self.gradient_norm, self.gradient_norm
        if is_quadratic and not self.has_own_losses:
            longest, entry = self.curvature * diameter, self.curvature * width
        return {
            "T": self.horizon, "n": self.dim, "R": reach, "D": diameter, "G": longest, "D_inf": width, "G_inf": entry,
            "curvature": self.curvature * is_quadratic, "constrained": float(self.constrained),
        }  # fmt: skip

    @property
    def sizes(self) -> dict[str, str]:
        losses = "own" if self.has_own_losses else self.family
        size = f"{self.curvature:g}" if losses == "quadratic" else f"{self.gradient_norm:g}"
        domain = (
            self.domain + f" {self.radius:g}" * (self.domain != "simplex") + ", unconstrained" * (not self.constrained)
        )
        return {"T": f"{self.horizon:,}", "n": f"{self.dim:,}", "domain": domain, "losses": f"{losses} {size}"}

    def to_dict(self) -> dict[str, Any]:
        given = {"gradient_norm": 1.0} if self._is_quadratic else {"radius": "inf"} if self.radius == math.inf else {}
        return super().to_dict() | given

    def plane(self, point: Floats, y: Floats) -> tuple[float, Floats]:
        """The loss and its gradient, checked."""
        loss, gradient = self.loss(point.copy(), y.copy()), np.atleast_1d(self.gradient(point.copy(), y.copy()))
        return float(as_finite(loss, "its loss", ())), as_finite(gradient, "its gradient", point.shape).copy()

    def referee(self, learner: Learner, rng: np.random.Generator) -> ConvexReferee | OwnReferee:
        if np.shape(learner.points)[1:] != (self.dim,):  # type: ignore[arg-type]
            raise IllegalAction(f"the learner's point must be a vector of {self.dim} numbers.")
        is_box, is_simplex = self.domain != "ball", self.domain == "simplex" and self.constrained
        domain = Domain(is_box, self.radius if self.constrained else math.inf, is_simplex)
        ledger = Sums(np.zeros(self.dim), np.zeros((0, self.dim)), np.zeros(1, np.int64))
        if self.has_own_losses:
            return OwnReferee(self.plane, domain, Domain(is_box, self.gradient_norm), learner, ledger)
        points, curvature = np.array(learner.points, float), float(self.symbols["curvature"])
        return ConvexReferee(points, domain, curvature, self.family == "portfolio", ledger, np.zeros((2, self.dim)))

    def compiled_feedback(self, feedback: Gradient, choices: int) -> Gradient:
        gradient, point = (
            read_only(as_floats(getattr(feedback, name, None), f"feedback.{name}", (self.dim,)))
            for name in ("gradient", "point")
        )
        return Gradient(gradient, float(feedback.loss), point, int(feedback.action))

    @property
    def totals_size(self) -> int:
        """The totals are Σy, and for quadratic losses then Σ‖y‖² and the number of rounds."""
        return self.dim + 2 * (self.family == "quadratic")

    def best_comparator(self, totals: Floats) -> Floats:
        if self.family == "linear":
            return self.comparators.lowest(totals)
        return self.project(totals[:-2] / max(1, totals[-1]))

    def comparator_loss(self, totals: Floats, comparator: Floats) -> float:
        if self.family == "linear":
            return float(totals @ comparator)
        return float(self.curvature * (comparator @ (totals[-1] * comparator - 2 * totals[:-2]) + totals[-2]) / 2)

    def round_losses(
        self, referee: Referee, x: Floats, y: Floats, comparators: Sequence[Floats], *drawn: Any
    ) -> list[float]:
        return [self.plane(each, y)[0] for each in comparators]

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        """A learner may ask for fields, by a `suited_game` that maps them to values."""
        suited = {"dim": 2, **getattr(learner, "suited_game", {})}
        is_portfolio = given.get("family", suited.get("family")) == "portfolio"
        return ({"domain": "simplex", "gradient_norm": 4.0} if is_portfolio else {}) | suited

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        """A learner that projects onto the ball by itself must not be accused of what it does on a box."""
        if cls.loss is not ConvexGame.loss:
            return [{}]
        left_out = set() if getattr(learner, "takes_any_domain", False) else {"domain"}
        if (family := getattr(learner, "suited_game", {}).get("family")) in ("quadratic", "portfolio"):
            left_out |= {"gradient_norm"} if family == "quadratic" else {"gradient_norm", "family"}
        return [each for each in _VARIANTS if not left_out & each.keys()]

    @classmethod
    def small_games(cls, learner: Learner) -> list[dict[str, Any]]:
        return [each | {"horizon": T} for each, T in zip(cls.variants(learner), (200, 300, 1000, 200), strict=False)]

    def attacks(self, theorem: Theorem, learner: Learner) -> list[Attack]:
        gaps = {"gap": [0.0, *(min(1.0, each / math.sqrt(self.horizon)) for each in (1, 4))]}
        has_minimax = not self.has_own_losses and self.domain != "simplex"
        return [Attack("random_moves", "oblivious", gaps), *[Attack("convex_minimax")] * has_minimax]

    def reference_learners(self) -> tuple[str, str]:
        return "gradient_descent", "adagrad"

    def rate_players(self) -> tuple[str, str, str]:
        return "gradient_descent", "eta", "random_moves"


class ConvexLearner(Learner[ConvexGame]):
    """A learner that plays its attribute `point`. It sets that in `start`, and changes it in `update`.

    >>> import arena
    >>> class Descent(ConvexLearner):
    ...     def start(self, game, rng):
    ...         self.game, self.point = game, np.zeros(game.dim)
    ...
    ...     def update(self, x, feedback):
    ...         self.point = self.game.project(self.point - 0.1 * feedback.gradient)
    >>> round(arena.play(Descent(), "convex_minimax", ConvexGame(dim=3, horizon=100)).regret().lower, 9)
    10.0
    """

    plays = "convex"
    point: Floats

    @property
    def points(self) -> Floats:  # type: ignore[override]
        return np.atleast_2d(np.asarray(self.point, np.float64))

    def policy(self, x: Floats) -> Floats:
        return np.ones(1)
