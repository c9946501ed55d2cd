"""One play of a linear game. Beyond what any game does, it shows a finite set's points and records those played."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.base.arrays import Floats
from arena.core.view import Transcript
from arena.engine.environment import Environment
from arena.engine.result import Result
from arena.games.linear.action_sets import Points
from arena.games.linear.referees import PointsReferee
from arena.games.linear.rules import LinearGame


class LinearEnvironment(Environment[LinearGame]):
    def read_weights(self) -> Floats:
        actions = self.game.actions
        return actions.points.copy() if isinstance(actions, Points) else super().read_weights()

    def appoint_referee(self, rng: Callable[[], np.random.Generator]) -> None:
        super().appoint_referee(rng)
        self._points: list[Floats] = []
        if self.keep.transcript and isinstance(self.own_referee, PointsReferee):
            self.own_referee.played = self._points

    def result(self, fields: dict[str, Any], played: Callable[[], Transcript]) -> Result:
        actions, points = self.game.actions, None
        if self.keep.transcript:
            points = actions.points[played().actions] if isinstance(actions, Points) else np.array(self._points)
        return Result(**fields, points=points)
