"""The rules of one multiclass game."""

from dataclasses import dataclass
from typing import Any, ClassVar

from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.games.graphs.feedback import as_feedback


@dataclass(frozen=True)
class Game:
    """K `classes`, examples in `dim` dimensions of norm at most `x_norm`, and `horizon` rounds.

    `radius` bounds the Frobenius norm of the comparator. Under "bandit" `feedback` the learner hears
    only right or wrong; under "full" it hears the label. It may also be a graph: a family's name, an edge-list
    file, or a networkx graph. Playing i then reveals, for each edge from i to j, whether j is the label.
    """

    classes: int
    dim: int
    horizon: int
    radius: float = 2.0
    x_norm: float = 1.0
    feedback: Any = "bandit"

    kind: ClassVar[str] = "multiclass"

    def __post_init__(self) -> None:
        for name, letter, least in (("classes", "K", 2), ("dim", "n", 1), ("horizon", "T", 1)):
            object.__setattr__(self, name, check_whole(f"{name} ({letter})", getattr(self, name), least))
        for name in ("radius", "x_norm"):
            object.__setattr__(self, name, check_number(name, getattr(self, name), POSITIVE))
        object.__setattr__(self, "feedback", as_feedback(self.feedback, self.classes))

    @property
    def symbols(self) -> dict[str, float]:
        """Its numbers, as formulas name them."""
        return {"T": self.horizon, "K": self.classes, "n": self.dim, "B": self.radius, "X": self.x_norm}

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))
