"""The rules of the multiclass game."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.base.arrays import Floats, as_floats, read_only
from arena.base.errors import ArenaError
from arena.base.parameters import MOST_CHOICES, POSITIVE, check_array, check_number, check_whole, parameters_of
from arena.core.attacks import Attack, telling_gaps
from arena.core.players import Adversary, Feedback, Learner
from arena.core.referee import Referee
from arena.core.rules import Rules
from arena.core.spaces import MOST_COORDINATES
from arena.core.statement import Regret
from arena.core.theorem import Theorem
from arena.engine.coins import started
from arena.games.graphs.feedback import as_feedback, check_hears_itself, size_of
from arena.games.multiclass.experts import as_experts, own_experts, small_class, takes_experts
from arena.games.multiclass.referee import MulticlassReferee, referee_for
from arena.games.multiclass.spaces import ExampleBall, Labels, MatrixBall
from arena.plugins.registry import make

_example_ball = functools.lru_cache(maxsize=16)(ExampleBall)
_MOST_KEPT = 2**24  # numbers, for a regret that was not asked for by name
_USUAL = {"classes": 3, "dim": 2, "radius": 2.0, "x_norm": 1.0}
_VARIANTS: tuple[dict[str, Any], ...] = (
    {}, {"classes": 2, "radius": 1.0}, {"classes": 2, "radius": 0.5}, {"dim": 1}, {"dim": 4}, {"dim": 8},
    {"classes": 6}, {"classes": 12}, {"radius": 4.0}, {"radius": 1.0, "x_norm": 2.0},
)  # fmt: skip
# K, n, T, B and X, the smallest first. A large ball lets scores grow, and a small one makes the projection bind.
_SMALL = ((2, 1, 1000, 6.0, 1.0), (3, 2, 10_000, 2.0, 1.0), (3, 2, 2000, 0.4, 1.5), (4, 3, 100_000, 4.0, 0.8))
_CHARGED = {"convex": "loss at W_t", "log_loss": "Σ −ln p_t(y_t)"}


def against_experts(theorem: Theorem, learner: Learner) -> bool:
    """Whether the theorem compares with a finite class, and not with all matrices."""
    has_experts = takes_experts(learner) or own_experts(learner) is not None
    return theorem.regret == "zero_one" and (has_experts or "N" in theorem.names())


@dataclass(frozen=True)
class Game(Rules[int]):
    """Online multiclass prediction: guess the label of each example, and hear whether the guess was right.

    There are K `classes`, examples in `dim` dimensions of norm at most `x_norm`, and `horizon` rounds. `radius`
    bounds the Frobenius norm of the comparator. Under "bandit" `feedback` the learner hears only right or wrong; under
    "full" it hears the label. It may also be a graph: a family's name, an edge-list file, or a networkx graph. Playing
    i then reveals, for each edge from i to j, whether j is the label.
    """

    classes: int
    dim: int
    horizon: int
    radius: float = 2.0
    x_norm: float = 1.0
    feedback: Any = "bandit"

    kind = "multiclass"
    outcome_name, choice_name, choices_name, loss_name = "label", "class", "classes", "mistakes"
    templates = "arena.games.multiclass"
    regrets = {  # noqa: RUF012
        "zero_one": Regret(),
        "surrogate": Regret("hinge"),
        "convex": Regret("own", usual=False),
        "log_loss": Regret("log", usual=False, reported=False),
    }
    method = (
        "Mistakes are expected mistakes, Σ 1 − pₜ(yₜ). A regret is against the best linear classifier in hindsight, "
        "and is a certified bracket. Curves and rankings use its lower end, which a known classifier attains."
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "classes", check_whole("classes (K)", self.classes, 2, MOST_CHOICES))
        object.__setattr__(self, "dim", check_whole("dim (n)", self.dim, 1, MOST_COORDINATES))
        check_array("classes × dim", self.classes, self.dim)
        for name in ("radius", "x_norm"):
            object.__setattr__(self, name, check_number(name, getattr(self, name), POSITIVE))
        object.__setattr__(self, "feedback", as_feedback(self.feedback, self.classes))
        super().__post_init__()

    @property
    def contexts(self) -> ExampleBall:
        return _example_ball(self.dim, self.x_norm)

    @property
    def outcomes(self) -> Labels:
        return Labels(self.classes)

    @property
    def choices(self) -> int:
        return self.classes

    @property
    def comparators(self) -> MatrixBall:
        return MatrixBall(self.classes, self.dim, self.radius)

    @property
    def symbols(self) -> dict[str, float]:
        return {"T": self.horizon, "K": self.classes, "n": self.dim, "B": self.radius, "X": self.x_norm}

    def referee(self, learner: Learner, rng: np.random.Generator) -> MulticlassReferee:
        return referee_for(self.feedback, self.classes)

    def round_losses(
        self, referee: Referee, x: Floats, y: int, comparators: Sequence[Floats], *drawn: Any
    ) -> list[float]:
        return [float((matrix @ x).argmax() != y) for matrix in comparators]

    def admit(self, learner: Learner) -> None:
        super().admit(learner)
        check_hears_itself(learner, self.feedback, self.classes)

    def python_feedback(self, feedback: Sequence[Any]) -> Feedback:
        action, correct, loss, p, label = feedback
        return Feedback(action, None if math.isnan(loss) else bool(correct), loss, p, None if label < 0 else label)

    def compiled_feedback(self, feedback: Feedback, choices: int) -> Feedback:
        label = getattr(feedback, "label", None)
        if feedback.action not in range(choices) or not (label is None or label in range(choices)):
            raise ArenaError(f"The action and label in {feedback} must be classes, 0 to {choices - 1}.")
        if label is None and self.feedback == "full":
            raise ArenaError("Under full feedback, update needs feedback.label.")
        p = read_only(as_floats(feedback.probabilities, "feedback.probabilities", (choices,)))
        label = -1 if label is None else int(label)
        return Feedback(int(feedback.action), bool(feedback.correct), float(feedback.loss), p, label)

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        classes, dim = (adversary and adversary.shape) or (size_of(given.get("feedback", "bandit")) or 3, 2)
        return {"classes": classes, "dim": dim}

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        """The usual game, and others that differ from it in one respect. A learner's own experts fix K and n."""
        experts = own_experts(learner)
        matrices = None if experts is None else as_experts(experts).matrices
        own = {} if matrices is None else {"classes": matrices.shape[1], "dim": matrices.shape[2]}
        return [_USUAL | variant | own for variant in _VARIANTS]

    @classmethod
    def small_games(cls, learner: Learner) -> list[dict[str, Any]]:
        return [dict(zip(parameters_of(Game), shape, strict=False)) for shape in _SMALL]

    def attacks(self, theorem: Theorem, learner: Learner) -> list[Attack]:
        """On noisy labels a convex loss overcharges the comparator, and even a broken learner meets most bounds.

        So these are mostly clean, or contested in a way that the comparator gains from.
        """
        # The matrix of the labels' probabilities has a norm of at most √n/X.
        linear = "realisable" if math.sqrt(self.dim) <= self.radius * self.x_norm else "oblivious"
        attacks = [
            Attack("two_front", grid={"q": (0.0, 0.05, 0.2, 0.6, 1.0)}),
            Attack("hidden_gap", linear, {"gap": telling_gaps(self.dim, self.horizon)}),
            Attack("bait_and_switch", "oblivious", {"share": (0.1, 0.4)}),
            Attack("hardest"),
            Attack("max_loss", effort=1000),
            Attack("inferred", effort=3000),
        ]
        margin = Attack("margin", "oblivious", best_comparator=True, effort=5)
        return attacks + [margin] * (not against_experts(theorem, learner))

    def attack_data(self) -> dict[str, Any]:
        """The basis vectors, none with the label that wins ties."""
        check_array("basis vectors × dim", self.dim, self.dim)
        return {"X": self.x_norm * np.eye(self.dim), "y": 1 + np.arange(self.dim) % (self.classes - 1)}

    def declarations(self) -> list[str]:
        return [f"shape = {self.classes}, {self.dim}"]

    def reference_learners(self) -> tuple[str, str]:
        return "banditron:gamma=0.2", "banditron:gamma=0.5"

    def reference_adversary(self) -> str:
        return "two_front:q=0.5" if self.dim > 1 else f"bait_and_switch:share={min(1, 120 / self.horizon)}"

    def equip(self, learner: Learner) -> Learner:
        """One that plays over experts, and was given none, gets a small class."""
        if takes_experts(learner) and all(getattr(learner, name, None) is None for name in ("experts", "step")):
            return make(Learner, learner, experts=small_class(self.classes, self.dim))
        return learner

    def claim_names(self, theorem: Theorem, learner: Learner) -> list[str]:
        counts = takes_experts(learner) or theorem.regret == "zero_one" or "N" in parameters_of(type(learner))
        if "N" in theorem.names() and not counts:
            raise ArenaError("N is the number of experts, which only a zero_one regret is measured against.")
        return [*super().claim_names(theorem, learner), "N", "g"]

    def claim_words(self, theorem: Theorem, learner: Learner) -> tuple[str, str]:
        if theorem.regret == "zero_one":
            finite = against_experts(theorem, learner)
            if own_experts(learner) is not None and not takes_experts(learner):
                return "mistakes", "the mistakes of any of its own N experts"
            return "mistakes", "the mistakes of " + ("any of N experts" if finite else "any linear classifier")
        loss = learner.convex_loss if theorem.loss == "own" else getattr(theorem.loss, "__name__", theorem.loss)
        other = f"the {loss} loss L of any matrix in the {theorem.ball} ball of radius B"
        return _CHARGED.get(theorem.regret, "mistakes"), other

    def regret_is_costly(self, adversary: Adversary) -> bool:
        """Whether a great many examples would have to be kept, and then fitted."""
        if self.horizon * (self.dim + self.classes) <= _MOST_KEPT:
            return False
        try:
            trial = started(adversary, self, owner="adversary")  # many have their rows only from then on
        except Exception:
            return True  # the game itself will report it
        return trial._fixed_rows() is None
