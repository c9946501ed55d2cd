"""The rounds of one game: as a search for a lemma's least slack has laid them out, or as they were played."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from arena import ArenaError, Result, Rules
from arena.base.arrays import Floats, Ints
from arena.base.errors import unknown
from arena.engine.acting import acts
from arena.engine.comparison import Comparison
from proofs_check.claims.faults import Unfit
from proofs_check.claims.replays import Branch, Opening, Turn
from proofs_check.scripts.scripted import Scripted

_COPYING = 250.0  # the effort of one round of a replay


class Values:
    """A theorem's names, as attributes."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(str(unknown("name in values", name, vars(self))))


def _frozen(array: Any) -> Any:
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


class Record:
    """Its arrays have a row for each round. `heeds_draws` says that what depends on the draws has been read.

    `effort` adds up the work that is done on it outside the user's own code. `kept` is for what its readers work out.
    """

    game: Rules
    comparison: Comparison
    x: Floats
    y: Any
    p: Floats
    _actions: Ints

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values, self.heeds_draws, self.effort, self.kept = Values(values), False, 0.0, dict[Any, Any]()

    def __len__(self) -> int:
        return len(self.p)

    def branch(self, t: int) -> Branch:
        raise NotImplementedError

    def _heed(self) -> None:
        if "is drawn" not in self.kept:
            self.kept["is drawn"] = self.heeds_draws = bool((self.p.max(axis=1) < 1).any())

    @property
    def actions(self) -> Ints:
        self._heed()
        return self._actions

    def after(self, t: int) -> Any:
        return self.branch(t).after(int(self._actions[t])).position.learner

    @property
    def learner(self) -> Any:
        return self.after(len(self) - 1)

    def _by_round(self, measure: Callable[[Branch, int], Any]) -> Floats:
        return _frozen([measure(self.branch(t), int(self._actions[t])) for t in range(len(self))])  # type: ignore[no-any-return]

    def round_losses(self, t: int) -> Floats:
        branch = self.branch(t)
        return np.array(branch.position.referee.losses(branch.x, branch.y), float)

    def round_loss(self, t: int, comparator: Floats) -> float:
        branch = self.branch(t)
        drawn = int(self._actions[t]), branch.p
        return self.comparison.round_loss(branch.position.referee, branch.x, branch.y, comparator, *drawn)

    @functools.cached_property
    def losses(self) -> Floats:
        return _frozen(list(map(self.round_losses, range(len(self)))))  # type: ignore[no-any-return]

    @functools.cached_property
    def expected(self) -> Floats:
        return np.vecdot(self.p, self.losses)  # type: ignore[no-any-return]

    @property
    def realised(self) -> Floats:
        return self.losses[np.arange(len(self)), self.actions]

    @functools.cached_property
    def _points(self) -> Floats:
        if self.branch(0).position.learner.points is None:
            raise ArenaError(f"the {self.game.kind} game has no points. Its learner's play is in p and actions.")
        return self._by_round(lambda branch, action: branch.position.learner.points[action])

    @property
    def points(self) -> Floats:
        return self._points

    @property
    def means(self) -> Floats:
        raise Unfit("it declares no means")

    def loss(self, comparators: Floats) -> Floats:
        each = np.broadcast_to(comparators, (len(self), *self.comparison.space.shape))
        return np.array([self.round_loss(t, own) for t, own in enumerate(each)])


class Retraced(Record):
    def __init__(self, opening: Opening, steps: Sequence[tuple[Branch, int]]) -> None:
        super().__init__(opening.values)
        self.opening, self.game, self.comparison, self.steps = opening, opening.game, opening.comparison, steps

    def __len__(self) -> int:
        return len(self.steps)

    def branch(self, t: int) -> Branch:
        return self.steps[t][0]

    @functools.cached_property
    def _actions(self) -> Ints:  # type: ignore[override]
        return np.array([action for _, action in self.steps])

    @functools.cached_property
    def x(self) -> Floats:  # type: ignore[override]
        return self._by_round(lambda branch, _: branch.x if len(branch.x) or not np.ndim(branch.y) else branch.y)

    @functools.cached_property
    def y(self) -> Any:
        return self._by_round(lambda branch, _: branch.y)

    @functools.cached_property
    def p(self) -> Floats:  # type: ignore[override]
        return self._by_round(lambda branch, _: branch.p)


class Played(Record):
    """The learner's state in the middle of the game is found by a replay from the `opening`, if it is asked for."""

    def __init__(
        self, result: Result, comparison: Comparison, values: Mapping[str, Any], opening: Callable[[], Opening]
    ) -> None:
        super().__init__(values)
        played = result.transcript
        assert played
        self.result, self.game, self.comparison, self._opening = result, result.game, comparison, opening
        self.x, self.y, self.p, self._actions = played.x, played.y, played.probabilities, played.actions
        self._branches: list[Branch] = []

    @property
    def turns(self) -> list[Turn]:
        contexts, outcomes = self.x[:, : self.game.contexts.shape[0]], self.y.tolist() if self.y.ndim == 1 else self.y
        return list(map(Turn, contexts, outcomes, self._actions.tolist()))

    def branch(self, t: int) -> Branch:
        if not self._branches:
            if acts(self.result.learner):
                raise ArenaError("the state of a learner that draws its own actions is known only at the game's end.")
            self.effort += _COPYING * len(self)
            self._branches = [branch for branch, _ in self._opening().follow(self.turns, 0.0)]
            if not np.allclose([each.p for each in self._branches], self.p, rtol=1e-6, atol=1e-6):
                raise Unfit("the learner does not play the same game again, so its earlier states are not known")
        return self._branches[t]

    @property
    def learner(self) -> Any:
        return self.result.learner

    @functools.cached_property
    def losses(self) -> Floats:
        if self.game.choices is None:
            return _frozen([Record.round_losses(self, t) for t in range(len(self))])  # type: ignore[no-any-return]
        self.effort += self.comparison.round_effort * len(self)
        return _frozen(self.comparison.choice_losses(self.result))  # type: ignore[no-any-return]

    def round_losses(self, t: int) -> Floats:
        return self.losses[t]  # type: ignore[no-any-return]

    def round_loss(self, t: int, comparator: Floats) -> float:
        """A claim most often asks about one comparator in every round, and that is worked out for all at once."""
        key, comparator = "the last comparator", np.asarray(comparator, float)
        if key not in self.kept or self.kept[key][0] != comparator.tobytes():
            if t:
                return super().round_loss(t, comparator)
            self.kept[key] = comparator.tobytes(), self.loss(comparator)
        return float(self.kept[key][1][t])

    @property
    def expected(self) -> Floats:
        return _frozen(self.result._course.expected)  # type: ignore[no-any-return]

    @property
    def realised(self) -> Floats:
        self._heed()
        return _frozen(self.result._course.paid)  # type: ignore[no-any-return]

    @property
    def points(self) -> Floats:
        self._heed()
        return self._points if self.result.points is None else _frozen(self.result.points)

    @functools.cached_property
    def means(self) -> Floats:
        rival = self.result.adversary
        given = self.result.means if "pseudo" in self.game.regrets else getattr(rival, "means", None)
        if isinstance(rival, Scripted):
            given = rival.script.mean_outcome(self.game.horizon)
        if given is None:
            raise Unfit("it declares no means")
        return np.broadcast_to(np.asarray(given, float), self.y.shape)

    def loss(self, comparators: Floats) -> Floats:
        self.effort += self.comparison.round_effort / 10 * len(self)
        return self.comparison.losses_along(np.asarray(comparators, float), self.result)
