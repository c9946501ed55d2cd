"""Playing one adversary on some seeds, and measuring the regret that a theorem speaks of."""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena import Adversary, ArenaError, Experts, Game, Learner, Result, Theorem
from arena.base.arrays import Floats, as_finite, is_sparse
from arena.base.blame import refusal
from arena.engine.driver import open_match
from arena.games.multiclass.examples import Counts, Examples
from arena.games.multiclass.fewest_mistakes import fewest_mistakes
from arena.games.multiclass.least_loss import least_loss
from arena.games.result import VectorResult, best_action
from arena.jit.events import compiling
from proofs_check.claims import seated, small_class

DELTA = 0.05  # of a bound with high probability


class OutOfTime(Exception):
    pass


class Unfit(Exception):
    """The players do not fit each other, the game or the theorem's assumptions."""


class Comparator(NamedTuple):
    """How each game's comparator is chosen: in "hindsight", as "offered" by the adversary, or "fixed" at `value`.

    That is a matrix, or an expert's index.
    """

    how: str
    value: Any = None


@dataclass(frozen=True)
class Sample:
    """For each seed, the regret and the comparator's loss. `worst` is the loss of being wrong in every round."""

    seeds: Sequence[int]
    regrets: Floats
    losses: Floats
    values: dict[str, float]
    worst: float


class Bench:
    """One learner, one theorem, one game."""

    def __init__(self, learner: Learner, theorem: Theorem, game: Any, deadline: float = math.inf) -> None:
        self.game: Game = game
        self.theorem, self._deadline = theorem, deadline
        try:
            self._learner, own = seated(learner, game)
            started = copy.deepcopy(self._learner)
            started.start(game, np.random.default_rng(0))
        except ArenaError as error:
            raise Unfit(str(error)) from None
        finite = theorem.regret == "zero_one" and (own or "N" in theorem.names())
        self.experts: Experts | None = (own or small_class(game.classes, game.dim)) if finite else None
        self.values = theorem.values(started, game) | {"delta": DELTA}
        if counted := own or self.experts:
            self.values["N"] = len(counted)
        if broken := theorem.unmet(self.values):
            raise Unfit(f"the theorem assumes {broken}")
        self._loss = None if theorem.regret in ("zero_one", "external") else theorem.loss_of(started, game)
        self._solved: dict[bytes, Any] = {}

    def _check_time(self) -> None:
        """Compiling is not counted, or the state of the cache would decide the verdict."""
        if time.time() - compiling.seconds > self._deadline:
            raise OutOfTime

    def play(self, adversary: Adversary, seeds: Sequence[int]) -> list[Result]:
        kind, results = self.theorem.regret, []
        for seed in seeds:
            players = copy.deepcopy(self._learner), copy.deepcopy(adversary)
            convex = self._loss if kind == "convex" else None
            try:
                match = open_match(*players, self.game, seed, record=kind == "log_loss", convex=convex)
            except ArenaError as error:
                raise Unfit(refusal(error)) from None
            chunk = match.chunk if all(each._runs_compiled() for each in players) else min(match.chunk, 256)
            while match.rounds < self.game.horizon:
                self._check_time()
                match.advance(min(chunk, self.game.horizon - match.rounds))
            results.append(match.result())
        return results

    def _paid(self, result: Result) -> float:
        if self.theorem.regret == "convex":
            return result._own_convex_loss(None)[1]
        if played := result.transcript:
            with np.errstate(divide="ignore"):
                return float(-np.log(played.probabilities[np.arange(len(played)), played.labels]).sum())
        return result.loss if self.theorem.holds == "high_probability" else result.expected_loss

    def _expert_losses(self, examples: Counts) -> Floats:
        assert self.experts
        x, labels, times = examples.pairs
        return np.concatenate([(block != labels) @ times for _, block in self.experts.predict_in_blocks(x)])

    def _loss_of(self, comparator: Any, examples: Examples) -> float:
        if self.experts:
            return float(self._expert_losses(examples.merged)[comparator])
        x, labels, times = examples.pairs
        scores = x @ np.transpose(comparator)
        return float(times @ (self._loss(scores, labels) if self._loss else scores.argmax(axis=1) != labels))

    def best_for(self, examples: Counts) -> Any:
        """Any comparator of the class will do for a refutation, so this need not be optimal."""
        self._check_time()
        if self.experts:
            return int(self._expert_losses(examples).argmin())
        small = len(examples.counts) <= 100 and not is_sparse(examples.rows)
        key = examples.rows.tobytes() + examples.counts.tobytes() if small else b""
        if not key or key not in self._solved:
            if self._loss is None:
                self._solved[key] = fewest_mistakes(examples, []).comparator
            else:
                tolerance = 0.05 * examples.total / math.sqrt(self.game.horizon)
                found = least_loss(examples, self._loss, self.game.radius, self.theorem.ball, tolerance)
                self._solved[key] = found.comparator
        return self._solved[key]

    def accepts(self, offered: Floats | None) -> bool:
        """Whether an adversary's own comparator is in the theorem's class."""
        if offered is None or self.experts:
            return False
        size = np.linalg.norm(offered, axis=1 if self.theorem.ball == "rows" else None).max()
        return self._loss is None or bool(size <= self.game.radius * (1 + 1e-9))

    def has(self, stored: Any) -> bool:
        """Whether a comparator from a file, an expert's index or a matrix, is in the theorem's class."""
        if self.experts:
            return stored in range(len(self.experts))
        return self.accepts(as_finite(stored, "The comparator", (self.game.classes, self.game.dim)))

    def pooled(self, results: Sequence[Result]) -> Comparator:
        """The best for these games together, to be held fixed in others."""
        if self.theorem.regret == "external":
            return Comparator("fixed", best_action(self.game, np.sum([each.totals for each in results], axis=0)))  # type: ignore[attr-defined]
        parts = [_examples(result).merged for result in results]
        if any(is_sparse(part.rows) for part in parts):
            return Comparator("fixed", self.best_for(parts[0]))
        rows, counts = np.concatenate([part.rows for part in parts]), np.concatenate([part.counts for part in parts])
        return Comparator("fixed", self.best_for(Examples(rows, counts.astype(np.int64), self.game.classes).merged))

    def _worst(self) -> float:
        if self.theorem.regret == "log_loss":
            return self.game.horizon * math.log(self.game.classes)  # what uniform guessing pays
        if self.theorem.regret != "convex" or self._loss is None:
            return self.game.horizon
        reach = self.game.radius * self.game.x_norm / (1 if self.theorem.ball == "rows" else math.sqrt(2))
        scores = np.zeros((1, self.game.classes))
        scores[0, :2] = -reach, reach
        return self.game.horizon * float(self._loss(scores, np.zeros(1, np.int64))[0])

    def sample(self, results: Sequence[Result], comparator: Comparator) -> Sample:
        losses, margins, needs_margin = [], [], "g" in self.theorem.names() and not self.experts
        for result in results:
            if isinstance(result, VectorResult):
                losses.append(result.expected_loss - result.regret(comparator=comparator.value).lower)
                continue
            examples, own = _examples(result), comparator.value
            if comparator.how == "offered":
                own = result.comparator
                if not self.accepts(own):
                    raise Unfit("the comparator that the adversary offers is outside the theorem's ball")
            elif comparator.how == "hindsight":
                own = self.best_for(examples.merged)
            losses.append(self._loss_of(own, examples))
            margins += [_strong_margin(own, examples)] if needs_margin else []
        values = self.values | ({"g": min(margins)} if margins else {})
        if broken := self.theorem.unmet(values | {"L": float(np.mean(losses))}):
            raise Unfit(f"the theorem assumes {broken}")
        regrets = np.array(list(map(self._paid, results))) - losses
        return Sample([result.seed for result in results], regrets, np.array(losses), values, self._worst())


def _examples(result: Result) -> Examples:
    assert result._examples
    return result._examples


def _strong_margin(matrix: Any, examples: Examples) -> float:
    """The greatest g with U_y·x ≥ g/2 and each other U_k·x ≤ −g/2, for U scaled to norm 1."""
    x, labels, _ = examples.pairs
    signs = 2.0 * (labels[:, None] == np.arange(examples.classes)) - 1
    return float(2 * (signs * (x @ np.transpose(matrix))).min() / max(float(np.linalg.norm(matrix)), 1e-300))
