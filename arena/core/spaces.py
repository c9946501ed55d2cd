"""Sets of moves and of comparators, described well enough to be searched.

Every search needs only four things of a set: a few telling members, a random one, one near a given one, and
simpler ones. The engine needs a fifth, which is to tell a member from anything else.
"""

from __future__ import annotations

import itertools
import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite, as_floats, shown
from arena.base.errors import ArenaError
from arena.base.parameters import MOST_CHOICES, POSITIVE, check_array, check_number, check_whole
from arena.jit.decorator import compiled
from arena.jit.kernels import dot, scale

TOLERANCE = 1e-6  # a move or a distribution that round-off has put this far outside its set is moved back in
NEGLIGIBLE = 1e-14  # less than this is left alone, so that a replayed transcript stays the same to the last bit
MOST_LANDMARKS = 32
MOST_COORDINATES = 2**25  # of a vector; a sparse data set has up to 2^24 features, and a bias

Member = TypeVar("Member")


class Space(ABC, Generic[Member]):
    """A set whose members are arrays of one `shape`, or for a `Choice`, whole numbers."""

    shape: tuple[int, ...]

    @abstractmethod
    def __contains__(self, value: object) -> bool: ...

    @abstractmethod
    def landmarks(self) -> Sequence[Member]:
        """A few telling members, such as its corners and its centre. The first is the plainest."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> Member:
        """A random member."""

    @abstractmethod
    def nearby(self, value: Member, step: float, rng: np.random.Generator) -> Member:
        """A random member near `value`. The `step`, from 0 to 1, is a share of the set's size."""

    @abstractmethod
    def simpler(self, value: Member) -> Iterator[Member]:
        """Members that are plainer than `value`, the plainest first. Following them must come to an end."""

    def refusal(self, what: str, value: Any) -> ArenaError:
        """The error for a `value` that is no member. `what` names it, as in "its outcome"."""
        return ArenaError(f"{what} {shown(value)} is out of range. It must {self.rule}.")

    @property
    def rule(self) -> str:
        """What a member must do, in words that follow "It must"."""
        return f"lie in the game's {type(self).__name__}"

    def compiled_check(self) -> Any:
        """A `@compiled` state whose `admit(vector)` tests membership and mends round-off; or None to use `in`."""
        return None


class Choice(Space[int]):
    """The whole numbers 0 to count − 1: labels, or the outcomes of a finite game."""

    shape = (0,)

    def __init__(self, count: int) -> None:
        self.count = check_whole("A choice's count", count, 1, MOST_CHOICES)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, numbers.Real | np.bool_) and value in range(self.count)

    def landmarks(self) -> Sequence[int]:
        return _spread(self.count, MOST_LANDMARKS)

    def sample(self, rng: np.random.Generator) -> int:
        return int(rng.integers(self.count))

    def nearby(self, value: int, step: float, rng: np.random.Generator) -> int:
        return self.sample(rng) if rng.random() < step else value

    def simpler(self, value: int) -> Iterator[int]:
        return iter(range(min(value, MOST_LANDMARKS)))

    @property
    def rule(self) -> str:
        return f"be a whole number from 0 to {self.count - 1}"


def _spread(count: int, most: int) -> list[int]:
    """Up to `most` of the numbers below `count`, evenly spaced."""
    return [round(each) for each in np.linspace(0, count - 1, min(count, most))]


def _axes(size: int, most: int) -> list[Floats]:
    check_array("landmarks × coordinates", min(size, most), size)
    return [np.eye(1, size, axis)[0] for axis in _spread(size, most)]


class Region(Space[Floats]):
    """A set of arrays around its `centre`, of about that `radius`. A subclass need define only `project`."""

    is_bounded = True

    def __init__(self, centre: ArrayLike, radius: ArrayLike = 1.0) -> None:
        self.centre, self.radius = np.atleast_1d(as_finite(centre, "centre")), as_finite(radius, "radius")
        self.shape = self.centre.shape

    @abstractmethod
    def project(self, value: Floats) -> Floats:
        """A member near `value`, which is `value` itself if that is a member."""

    def _fits(self, value: object) -> bool:
        """Whether it is a finite array of the right shape."""
        try:
            as_finite(value, "It", self.shape)
        except ArenaError:
            return False
        return True

    def __contains__(self, value: object) -> bool:
        if not self._fits(value):
            return False
        array = as_floats(value, "It")
        return bool((abs(self.project(array) - array) <= TOLERANCE * self.radius).all())

    def landmarks(self) -> Sequence[Floats]:
        axes = [axis.reshape(self.shape) for axis in _axes(self.centre.size, MOST_LANDMARKS // 2)]
        return [self.project(self.centre + sign * self.radius * axis) for sign in (1, -1) for axis in axes]

    def sample(self, rng: np.random.Generator) -> Floats:
        """About half of the samples are on the boundary, where bounds are tight."""
        direction = rng.normal(size=self.shape)
        length = rng.uniform(0, 2) / (np.linalg.norm(direction) or 1.0)
        return self.project(self.centre + length * self.radius * direction)

    def nearby(self, value: Floats, step: float, rng: np.random.Generator) -> Floats:
        return self.project(value + step * self.radius * rng.normal(size=self.shape))

    def simpler(self, value: Floats) -> Iterator[Floats]:
        """Its first landmark, and then `value` rounded towards 0 to none, one and two decimals."""
        rounded = (np.trunc(np.round(value * 10**digits, 9)) / 10**digits + 0.0 for digits in range(3))
        for candidate in itertools.chain(self.landmarks()[:1], rounded):
            if np.array_equal(candidate, value):
                return
            if np.allclose(self.project(candidate), candidate):
                yield candidate

    def lowest(self, direction: Floats) -> Floats:
        """The member whose inner product with `direction` is least."""
        raise ArenaError(f"{type(self).__name__} must define lowest(self, direction), or the game best_comparator.")


@compiled
class BoxCheck(NamedTuple):
    low: Floats
    high: Floats

    def admit(self, vector: Floats) -> bool:
        for j in range(len(self.low)):
            if not self.low[j] <= vector[j] <= self.high[j]:
                slack = TOLERANCE * (self.high[j] - self.low[j])
                if not self.low[j] - slack <= vector[j] <= self.high[j] + slack:
                    return False
                vector[j] = min(self.high[j], max(self.low[j], vector[j]))
        return True


class Box(Region):
    """Vectors of `size` numbers, each from `low` to `high`. Either end may be a list, with an end for each number.

    >>> [0.2, 1] in Box(0, 1, size=2), [0.2, 1.5] in Box(0, 1, size=2)
    (True, False)
    """

    def __init__(self, low: ArrayLike, high: ArrayLike, size: int | None = None) -> None:
        ends = as_finite(low, "A box's low"), as_finite(high, "A box's high")
        size = max(each.size for each in ends) if size is None else size
        size = check_whole("A box's size", size, 0, MOST_COORDINATES)
        if any(each.shape not in ((), (size,)) for each in ends) or (ends[0] > ends[1]).any():
            raise ArenaError(f"A box needs low ≤ high, each one number or {size} of them, not {low!r} and {high!r}.")
        self.low, self.high = (np.full(size, each) for each in ends)
        super().__init__((self.low + self.high) / 2, (self.high - self.low) / 2)

    def project(self, value: Floats) -> Floats:
        return np.clip(value, self.low, self.high)

    def landmarks(self) -> Sequence[Floats]:
        """An interval has nine points. A box has its corners, or those next to the lowest and the highest."""
        size, shares = len(self.low), list[Any]()
        if size <= 1:
            shares += [*np.linspace(1, 0, 9 if size else 1)]
        elif 2**size < MOST_LANDMARKS:
            shares += [*map(np.array, itertools.product((1, 0), repeat=size)), 0.5]
        else:
            axes = _axes(size, MOST_LANDMARKS // 2 - 2)
            shares += [1, *(1 - axis for axis in axes), *axes, 0, 0.5]
        return [share * self.high + (1 - share) * self.low for share in shares]

    def sample(self, rng: np.random.Generator) -> Floats:
        return self.project(self.centre + self.radius * rng.uniform(-1.5, 1.5, self.shape))

    def lowest(self, direction: Floats) -> Floats:
        return np.where(direction < 0, self.high, self.low)

    @property
    def rule(self) -> str:
        low, high = (f"{each[0]:g}" if len(set(each)) == 1 else shown(each) for each in (self.low, self.high))
        return f"lie in [{low}, {high}]"

    def compiled_check(self) -> BoxCheck:
        return BoxCheck(self.low, self.high)


@compiled
class BallCheck(NamedTuple):
    radius: float

    def admit(self, vector: Floats) -> bool:
        square = dot(vector, vector)
        if square <= self.radius * self.radius * (1 + NEGLIGIBLE):
            return True
        if not math.sqrt(square) <= self.radius * (1 + TOLERANCE):
            return False
        scale(self.radius / math.sqrt(square), vector)
        return True


class NormBall(Region):
    """Vectors of `size` numbers whose Euclidean norm is at most `radius`."""

    def __init__(self, size: int, radius: float = 1.0) -> None:
        size = check_whole("A ball's size", size, 1, MOST_COORDINATES)
        super().__init__(np.zeros(size), check_number("radius", radius, POSITIVE))

    def __contains__(self, value: object) -> bool:
        return self._fits(value) and math.hypot(*as_floats(value, "It")) <= float(self.radius) * (1 + TOLERANCE)

    def project(self, value: Floats) -> Floats:
        return value * min(1.0, float(self.radius) / (math.hypot(*value) or 1.0))

    def lowest(self, direction: Floats) -> Floats:
        return -self.radius * direction / (math.hypot(*direction) or 1.0)

    @property
    def rule(self) -> str:
        return f"have a norm of at most {self.radius:g}"

    def compiled_check(self) -> BallCheck:
        return BallCheck(float(self.radius))


class WholeSpace(Region):
    """All vectors of `size` numbers. Searches start in the unit ball, and `lowest` gives that ball's lowest point."""

    is_bounded = False

    def __init__(self, size: int) -> None:
        super().__init__(np.zeros(size))

    def project(self, value: Floats) -> Floats:
        return value

    def lowest(self, direction: Floats) -> Floats:
        return -direction / (math.hypot(*direction) or 1.0)


class Simplex(Region):
    """Distributions on `size` things. As a class of comparators, its corners are the things themselves."""

    def __init__(self, size: int) -> None:
        size = check_whole("The number of actions or policies", size, 1, MOST_CHOICES)
        super().__init__(np.full(size, 1 / size))

    def project(self, value: Floats) -> Floats:
        positive = np.maximum(value, 0)
        return positive / positive.sum() if positive.any() else self.centre

    def landmarks(self) -> Sequence[Floats]:
        return _axes(len(self.centre), MOST_LANDMARKS)

    def lowest(self, direction: Floats) -> Floats:
        return np.eye(1, len(direction), int(direction.argmin()))[0]  # type: ignore[no-any-return]

    @property
    def rule(self) -> str:
        return "be a distribution"
