"""The loss vectors and the comparators of a linear game."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.base.arrays import Floats, as_floats
from arena.core.spaces import TOLERANCE, Box, BoxCheck, Region
from arena.games.linear.action_sets import ActionSet, ConvexSet, Points


class PolarSet(Region):
    """The f with |f·y| ≤ 1 for every y of an action set."""

    def __init__(self, actions: ActionSet) -> None:
        super().__init__(np.zeros(actions.dim), np.sqrt(actions.dim) / actions.widest)
        self._actions = actions

    def __contains__(self, value: object) -> bool:
        return self._fits(value) and self._actions.reach(as_floats(value, "It")) <= 1 + TOLERANCE

    def project(self, value: Floats) -> Floats:
        return value / max(1.0, self._actions.reach(value))

    def landmarks(self) -> Sequence[Floats]:
        return Box(-1 / self._actions.widest, 1 / self._actions.widest, self._actions.dim).landmarks()

    @property
    def rule(self) -> str:
        return f"keep |f·y| ≤ 1 for every y in {self._actions}"

    def compiled_check(self) -> Any:
        """On a finite set the referee checks, as it works out each point's loss anyway."""
        return BoxCheck(np.zeros(0), np.zeros(0)) if isinstance(self._actions, Points) else None


class Hull(Region):
    """The convex hull of an action set."""

    def __init__(self, actions: ActionSet) -> None:
        self._actions = actions
        super().__init__(actions.origin)

    def __contains__(self, value: object) -> bool:
        from scipy.optimize import nnls

        if not self._fits(value):
            return False
        point, actions = as_floats(value, "It"), self._actions
        if isinstance(actions, ConvexSet):
            return bool(actions.excess(point[None])[0] <= TOLERANCE)
        assert isinstance(actions, Points)
        corners = np.r_[actions.points.T / actions.widest, np.ones((1, len(actions.points)))]
        return bool(nnls(corners, np.append(point / actions.widest, 1))[1] <= TOLERANCE)

    def lowest(self, direction: Floats) -> Floats:
        return self._actions.best(direction)

    def project(self, value: Floats) -> Floats:
        return value if value in self else self.lowest(self.centre - value)

    def landmarks(self) -> Sequence[Floats]:
        ends = np.array([self.lowest(each) for each in Box(-1, 1, len(self.centre)).landmarks()])
        return list(np.unique(ends, axis=0))

    def sample(self, rng: np.random.Generator) -> Floats:
        """Never on the boundary, where a barrier is infinite."""
        return self.centre + rng.uniform(0, 0.99) * (self.lowest(rng.normal(size=self.shape)) - self.centre)

    def nearby(self, value: Floats, step: float, rng: np.random.Generator) -> Floats:
        return (1 - step) * value + step * self.sample(rng)

    def simpler(self, value: Floats) -> Iterator[Floats]:
        return iter(())
