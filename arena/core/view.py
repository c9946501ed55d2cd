"""What an adversary is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from typing_extensions import TypeVar

from arena.base.arrays import Floats, Ints
from arena.base.errors import ArenaError

GameType = TypeVar("GameType", default=Any)
SIGHTS = ("none", "past", "policy", "weights")


def sees(sight: str, part: str) -> bool:
    """Whether an adversary of that sight is shown `part`. Each sight includes those before it in `SIGHTS`."""
    return SIGHTS.index(sight) >= SIGHTS.index(part)


@dataclass(frozen=True, eq=False)
class Transcript:
    """Finished rounds, oldest first, one row each. The arrays are read-only.

    `x` has the contexts and `y` the outcomes. `labels` is `y` if the outcomes are whole numbers, and else is all 0.
    In a game that has no contexts and whose outcomes are vectors, `x` repeats them.
    """

    x: Floats
    labels: Ints
    actions: Ints
    probabilities: Floats
    y: Any

    @property
    def losses(self) -> Any:
        """Another name for `y`, for a game whose outcomes are loss vectors."""
        return self.y

    def __len__(self) -> int:
        return len(self.labels)


class OutOfSight(ArenaError, AttributeError):
    """An adversary asked for more than it declared. `hasattr` on a view therefore works."""


@dataclass(frozen=True, eq=False, repr=False)
class View(Generic[GameType]):
    """The round number `t`, from 0, the `game`, and as much more as the adversary's sight allows."""

    t: int
    game: GameType
    _past: Callable[[int], Transcript] | None = None
    _policy: Callable[..., Floats] | None = None
    _weights: Callable[[], Floats] | None = None

    @property
    def past(self) -> Transcript:
        """The earlier rounds, or the last `memory` of them."""
        if self._past is None:
            raise OutOfSight('view.past is out of its sight. Declare sight = "past" in the class.')
        return self._past(self.t)

    @property
    def policy(self) -> Callable[..., Floats]:
        """`view.policy(x)` is the distribution that the learner would use for x now; with no context, give none."""
        if self._policy is None:
            raise OutOfSight('view.policy is out of its sight. Declare sight = "policy" in the class.')
        return self._policy

    @property
    def weights(self) -> Floats:
        """A read-only copy of the learner's K×n matrix, or of the points that its policy is over."""
        if self._weights is None:
            raise OutOfSight('view.weights is out of its sight. Declare sight = "weights" in the class.')
        return self._weights()
