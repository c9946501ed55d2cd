"""Online multiclass prediction. Its comparators are matrices, so it has an environment and regrets of its own."""

from arena.engine.comparison import comparison_for
from arena.engine.environment import environment_for
from arena.games.multiclass.comparison import MatrixComparison
from arena.games.multiclass.environment import MulticlassEnvironment
from arena.games.multiclass.rules import Game

environment_for.register(Game, MulticlassEnvironment)
comparison_for.register(Game, MatrixComparison)
