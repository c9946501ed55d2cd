"""The ways in which a game can end without a score."""

from arena import ArenaError


class OutOfTime(Exception):
    pass


class Unfit(Exception):
    """The players do not fit each other, the game or the theorem's assumptions."""


class Blurred(Exception):
    """A regret is past the bound by no more than the round-off of the arithmetic."""


class Crash(ArenaError):
    """The learner failed in mid-game."""
