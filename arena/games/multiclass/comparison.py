"""How a theorem scores a multiclass game: against a ball of matrices, or against a finite class of experts."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.base.arrays import Floats, as_finite, is_sparse, one_hot
from arena.base.errors import ArenaError
from arena.core.players import Learner
from arena.core.referee import Referee
from arena.core.theorem import Theorem
from arena.engine.comparison import Comparison
from arena.engine.result import Result
from arena.games.multiclass.examples import Counts, Examples
from arena.games.multiclass.experts import experts_of, small_class, takes_experts
from arena.games.multiclass.fewest_mistakes import fewest_mistakes
from arena.games.multiclass.least_loss import least_loss
from arena.games.multiclass.result import MulticlassResult
from arena.games.multiclass.rules import Game, against_experts
from arena.games.multiclass.spaces import MatrixBall

_FITTING, _MOST_CLASSES = 5000.0, 14


def _examples(result: Result) -> Examples:
    assert isinstance(result, MulticlassResult)
    assert result._examples
    return result._examples


class MatrixComparison(Comparison[Game]):
    """A comparator is a matrix, or an expert's index."""

    has_memory, follows_learner, reporting_effort, round_effort = False, False, 2 * _FITTING, 1.0

    def __init__(self, game: Game, theorem: Theorem, learner: Learner) -> None:
        super().__init__(game, theorem, learner)
        own, finite = experts_of(learner, game), against_experts(theorem, learner)
        self._experts = (own or small_class(game.classes, game.dim)) if finite else None
        if counted := own or self._experts:
            self.values["N"] = len(counted)
        self._loss, self._counts_mistakes = theorem.loss_of(learner, game), theorem.regret == "zero_one"
        self.record, self.convex = theorem.regret == "log_loss", self._loss if theorem.regret == "convex" else None
        if (self.record or self.convex) and theorem.covers_every_round(learner):
            raise ArenaError(f"the {theorem.regret} regret is not measured round by round. State the claim with T.")
        self._solved: dict[bytes, Any] = {}
        self._are_own = bool(own and finite) and not takes_experts(learner)  # so `start` may draw them
        self.effort = 0.0 if finite else _FITTING

    @property
    def space(self) -> MatrixBall:
        return MatrixBall(self.game.classes, self.game.dim, self.game.radius, self.theorem.ball)

    @property
    def worst(self) -> float:
        game = self.game
        if self.record:
            return game.horizon * math.log(game.classes)  # what uniform guessing pays
        if not self.convex:
            return game.horizon
        reach = game.radius * game.x_norm / (1 if self.theorem.ball == "rows" else math.sqrt(2))
        scores = np.zeros((1, game.classes))
        scores[0, :2] = -reach, reach
        return game.horizon * float(self.convex(scores, np.zeros(1, np.int64))[0])

    def loss_range(self, comparator: Any = None) -> tuple[float, float]:
        """A convex loss is greatest at a corner of the box that holds the scores."""
        game = self.game
        if self._counts_mistakes or game.classes > _MOST_CLASSES:
            return 0.0, game.horizon if self._counts_mistakes else math.inf
        norms = game.radius if comparator is None else np.linalg.norm(comparator, axis=1)
        corners = game.x_norm * norms * np.array(list(itertools.product((-1.0, 1.0), repeat=game.classes)))
        most = max(self._loss(corners, np.full(len(corners), label)).max() for label in range(game.classes))
        return 0.0, game.horizon * float(most)

    def charged(self, result: Result) -> float:
        if self.convex and isinstance(result, MulticlassResult):
            return result._own_convex_loss(None)[1]
        if self.record and (played := result.transcript):
            with np.errstate(divide="ignore"):
                return float(-np.log(played.probabilities[np.arange(len(played)), played.labels]).sum())
        return super().charged(result)

    def _expert_losses(self, result: Result) -> Floats:
        experts = experts_of(result.learner, self.game) if self._are_own else self._experts
        assert experts
        x, labels, times = _examples(result).merged.pairs
        return np.concatenate([(block != labels) @ times for _, block in experts.predict_in_blocks(x)])

    def best(self, results: Sequence[Result]) -> Any:
        if self._experts:
            return int(np.sum(list(map(self._expert_losses, results)), axis=0).argmin())
        parts = [_examples(result).merged for result in results]
        examples = parts[0]
        if len(parts) > 1 and not any(is_sparse(part.rows) for part in parts):
            rows, counts = (
                np.concatenate([each.rows for each in parts]),
                np.concatenate([each.counts for each in parts]),
            )
            examples = Examples(rows, counts.astype(np.int64), self.game.classes).merged
        small = len(examples.counts) <= 100 and not is_sparse(examples.rows)
        key = examples.rows.tobytes() + examples.counts.tobytes() if small else b""
        if not key or key not in self._solved:
            self._solved[key] = self._fit(examples)
        return self._solved[key]

    def _fit(self, examples: Counts) -> Floats | None:
        if self._counts_mistakes:
            return fewest_mistakes(examples, []).comparator
        tolerance = 0.05 * examples.total / math.sqrt(self.game.horizon)
        return least_loss(examples, self._loss, self.game.radius, self.theorem.ball, tolerance).comparator

    def loss(self, comparator: Any, result: Result) -> float:
        if self._experts:
            return float(self._expert_losses(result)[comparator])
        x, labels, times = _examples(result).pairs
        scores = x @ np.transpose(comparator)
        return float(times @ (scores.argmax(axis=1) != labels if self._counts_mistakes else self._loss(scores, labels)))

    def by_round(self, comparator: Any, result: Result, is_best: bool) -> tuple[Floats, Floats]:
        played = result.transcript
        assert played
        if self._experts:
            experts = experts_of(result.learner, self.game) if self._are_own else self._experts
            assert experts
            rows, places = np.unique(played.x, axis=0, return_inverse=True)
            advice = experts.predict(rows)[slice(None) if is_best else [comparator]]
            losses = functools.reduce(np.minimum, (np.cumsum(each[places.ravel()] != played.labels) for each in advice))
        else:
            scores = played.x @ np.transpose(comparator)
            wrong = scores.argmax(axis=1) != played.labels
            losses = np.cumsum(wrong if self._counts_mistakes else self._loss(scores, played.labels))
        return self.charged_by_round(result._course), losses.astype(float)

    def measures(self, comparator: Any, result: Result) -> dict[str, float]:
        """g, the strong margin: the greatest with U_y·x ≥ g/2 and each other U_k·x ≤ −g/2, for U scaled to norm 1."""
        if self._experts or "g" not in self.theorem.names():
            return {}
        x, labels, _ = _examples(result).pairs
        signs = 2.0 * (labels[:, None] == np.arange(self.game.classes)) - 1
        least = (signs * (x @ np.transpose(comparator))).min()
        return {"g": float(2 * least / max(float(np.linalg.norm(comparator)), 1e-300))}

    def admits(self, comparator: Any, offered: bool = False) -> bool:
        if self._experts:
            return not offered and comparator in range(len(self._experts))
        matrix = as_finite(comparator, "The comparator", (self.game.classes, self.game.dim))
        return self._counts_mistakes or bool(self.space.norms(matrix).max() <= self.game.radius * (1 + 1e-9))

    def round_loss(self, referee: Referee, x: Floats, y: int, comparator: Floats, *drawn: Any) -> float:
        return float(self._loss((comparator @ x)[None], np.array([y]))[0])

    def losses_along(self, comparators: Floats, result: Result) -> Floats:
        assert result.transcript
        scores = (comparators @ result.transcript.x[:, :, None])[..., 0]
        return self._loss(scores, result.transcript.labels)

    def suited(self, referee: Referee, moves: Sequence[tuple[Floats, int]], rng: np.random.Generator) -> Floats:
        """A random matrix, or one that fits the labels."""
        matrix, classes = rng.normal(size=self.space.shape), self.game.classes
        if rng.random() < 0.5:
            matrix = 0.01 * matrix + sum(np.outer(one_hot(y, classes) - 1 / classes, x) for x, y in moves)
        return self.space.stretched(matrix, min(1.0, rng.uniform(0.05, 1.5)))
