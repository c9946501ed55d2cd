"""What the learners of the convex game share."""

import math

import numpy as np

from arena import ConvexGame
from arena.base.arrays import Floats
from arena.games.convex.referees import Domain


def domain_of(game: ConvexGame, project: bool = True) -> Domain:
    return Domain(game.domain == "box", game.radius if project else math.inf, project and game.domain == "simplex")


def first_points(game: ConvexGame) -> Floats:
    """One row: the point of the domain that is nearest to 0."""
    return game.project(np.zeros(game.dim))[None]
