"""Bandit linear optimisation, on a finite set of points, a ball, a polytope or the paths of a graph."""

from arena.engine.environment import environment_for
from arena.games.linear.environment import LinearEnvironment
from arena.games.linear.rules import LinearGame

environment_for.register(LinearGame, LinearEnvironment)
