"""The theorems that packages install."""

import functools
import importlib.metadata

from arena.core.players import Learner
from arena.core.theorem import Theorem
from arena.plugins.registry import registered_name


@functools.cache
def installed_theorems() -> dict[str, Theorem]:
    points = importlib.metadata.entry_points(group="arena.theorems")
    return {each.name: each for point in points for each in point.load()}


def theorems_of(cls: type) -> list[Theorem]:
    """The installed theorems about this very class. A subclass may play otherwise."""
    name = registered_name(Learner, cls)
    return [each for each in installed_theorems().values() if name and each.learner == name]
