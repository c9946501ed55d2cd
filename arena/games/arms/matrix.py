"""A zero-sum matrix game. Its row player is a learner on arms, and its column player may be one too."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from arena.base.arrays import Floats, read_only
from arena.base.parameters import Range
from arena.core.players import Adversary, Learner, Observation, checked_observation, usual_feedback
from arena.core.rules import Rules
from arena.core.spaces import Simplex
from arena.core.view import Transcript
from arena.engine.environment import Environment, Keep
from arena.engine.result import Result
from arena.games.arms.referees import ArmReferee
from arena.games.arms.rules import ArmGame
from arena.games.matrices import MOST_ACTIONS, as_losses
from arena.jit.decorator import compiled
from arena.jit.kernels import dot

_NAMED = {"pennies": "0 1; 1 0", "rock_paper_scissors": "1/2 1 0; 0 1/2 1; 1 0 1/2"}
_SHAPES = (3, 3), (2, 2), (2, 5), (6, 6)


@compiled
class MatrixReferee(NamedTuple):
    arms: ArmReferee
    matrix: Floats
    mixed: Floats  # scratch

    def losses(self, x: Floats, y: Floats, out: Floats) -> None:
        for k in range(len(out)):
            out[k] = dot(self.matrix[k], y)

    def observe(self, x: Floats, y: Floats, action: int, p: Floats) -> Observation:
        self.losses(x, y, self.mixed)
        return self.arms.observe(x, self.mixed, action, p)


@dataclass(frozen=True, kw_only=True)
class MatrixGame(Rules[Floats]):
    """The learner picks a row of the `loss_matrix` A, and the adversary a distribution q over its columns.

    The rows lose Aq, and the column player gains as much. The matrix is "pennies", "rock_paper_scissors", a text such
    as "0 1; 1 0", nested lists or a file. Without one, that `instance` of a random matrix has so many `rows` and
    `columns`. Any learner on arms can play either side.

    >>> import arena
    >>> result = arena.play("hedge", "hedge", MatrixGame(loss_matrix="0 1; 0.8 0.2", horizon=10_000, feedback="full"))
    >>> result.duality_gap * 10_000 - (result.regret().lower + result.column_regret) < 1e-6
    True
    """

    horizon: int
    loss_matrix: Any = None
    rows: Annotated[int, Range(2, MOST_ACTIONS)] = 3
    columns: Annotated[int, Range(2, MOST_ACTIONS)] = 3
    instance: Annotated[int, Range(0)] = 0
    feedback: Literal["bandit", "full"] = "bandit"

    kind = "matrix"
    also_hosts = ("arms",)
    outcome_name = "mixture of columns"
    comparator_name = "row"
    final_quantities = ("column_regret", "duality_gap")

    def __post_init__(self) -> None:
        if (given := self.loss_matrix) is not None:
            matrix = as_losses(_NAMED.get(given, given) if isinstance(given, str) else given)
            vars(self).update(loss_matrix=matrix, rows=len(matrix), columns=len(matrix[0]), instance=0)
        super().__post_init__()

    @functools.cached_property
    def matrix(self) -> Floats:
        drawn = np.random.default_rng(self.instance).random((self.rows, self.columns)).round(2)
        return read_only(drawn if self.loss_matrix is None else np.array(self.loss_matrix))

    @property
    def arms(self) -> int:
        return self.rows

    @property
    def loss_range(self) -> tuple[float, float]:  # type: ignore[override]
        return min(0.0, float(self.matrix.min())), max(1.0, float(self.matrix.max()))

    def side(self, arms: int) -> ArmGame:
        """The game as a player with so many choices sees it."""
        low, high = self.loss_range
        return ArmGame(arms, self.horizon, self.feedback, low=low, high=high)

    @property
    def span(self) -> float:
        return self.side(self.rows).span

    @property
    def outcomes(self) -> Simplex:
        return Simplex(self.columns)

    @property
    def choices(self) -> int:
        return self.rows

    @property
    def symbols(self) -> dict[str, float]:
        return {"T": self.horizon, "K": self.rows, "M": self.columns, "span": self.span}

    @property
    def sizes(self) -> dict[str, str]:
        drawn = {"instance": str(self.instance)} if self.loss_matrix is None else {}
        return {"T": f"{self.horizon:,}", "K": str(self.rows), "M": str(self.columns)} | drawn

    def referee(self, learner: Learner, rng: np.random.Generator) -> MatrixReferee:
        arms: Any = self.side(self.rows).referee(learner, rng)
        return MatrixReferee(arms, self.matrix.copy(), np.zeros(self.rows))

    def compiled_feedback(self, feedback: Observation, choices: int) -> Observation:
        return checked_observation(feedback, choices, choices)

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        players = learner, getattr(adversary, "player", None)
        return {"feedback": "full" if "full" in map(usual_feedback, players) else "bandit"}

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        return [{"rows": rows, "columns": columns, "instance": each} for each in range(2) for rows, columns in _SHAPES]


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixResult(Result[MatrixGame]):
    """`strategy` is the mean of the learner's distributions."""

    strategy: Floats = field(repr=False)

    @property
    def column_regret(self) -> float:
        """What the best fixed column would have gained, minus what the column player did."""
        return float(self.rounds * (self.strategy @ self.game.matrix).max() - self.expected_loss)

    @property
    def duality_gap(self) -> float:
        """Of the two players' mean strategies: what the best reply to one gains, minus what that to the other loses."""
        return float((self.strategy @ self.game.matrix).max() - self.totals.min() / max(1, self.rounds))

    @property
    def summary(self) -> dict[str, float]:
        return {"column_regret": self.column_regret, "duality_gap": self.duality_gap}

    def quantities(self, comparator: Any = None) -> dict[str, float]:
        return super().quantities() | self.summary


class MatrixEnvironment(Environment[MatrixGame]):
    needs_rounds = 0

    def __init__(self, game: MatrixGame, learner: Learner, adversary: Adversary, keep: Keep) -> None:
        super().__init__(game, learner, adversary, keep)
        self._played = np.zeros(game.rows)
        if hasattr(adversary, "face"):
            adversary.face(learner)

    def after_rounds(self, count: int, played: Callable[[], Transcript]) -> None:
        if count:
            self._played = self._played + played().probabilities.sum(axis=0)

    def result(self, fields: dict[str, Any], played: Callable[[], Transcript]) -> MatrixResult:
        return MatrixResult(**fields, strategy=self._played / max(1, fields["rounds"]))
