"""Multi-armed bandits, prediction with expert advice, and the feedback graphs between them."""

from arena.engine.comparison import comparison_for
from arena.engine.environment import environment_for
from arena.games.arms.comparison import arm_comparison
from arena.games.arms.environment import ArmEnvironment
from arena.games.arms.matrix import MatrixEnvironment, MatrixGame
from arena.games.arms.rules import ArmGame

environment_for.register(ArmGame, ArmEnvironment)
environment_for.register(MatrixGame, MatrixEnvironment)
comparison_for.register(ArmGame, arm_comparison)
