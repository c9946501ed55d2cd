"""What the harness found, and its JSON form."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any

from arena.base.rates import Fit, interval

FORMAT_VERSION = 1
MARGIN = 0.07  # two √T curves can have intervals that do not overlap, so a difference must be more than this


@dataclass(frozen=True)
class CurvePoint:
    """One horizon: the mean regret of the chosen pair on fresh seeds, and what the search tried.

    `pilot_seeds` is the most that a pair could get in the race, and `pilot_games` what all pairs together got.
    The earliest stored results lack the latter.
    """

    horizon: int
    regret: float
    band: tuple[float, float]
    tuning: dict[str, float]
    instance: dict[str, float]
    tunings_tried: tuple[float, ...]
    instances_tried: tuple[float, ...]
    edges: tuple[str, ...]
    pilot_seeds: int
    final_seeds: int
    pilot_games: int | None = None


@dataclass(frozen=True)
class Curve:
    points: tuple[CurvePoint, ...]
    fit: Fit

    @property
    def regret(self) -> list[float]:
        return [point.regret for point in self.points]

    @property
    def exponent(self) -> float | None:
        return self.fit.exponent

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.fit.interval

    def rows(self, **names: str) -> list[dict[str, Any]]:
        """Its points as a table, whose first columns have those `names`."""
        return [
            names | {"horizon": each.horizon, "regret": each.regret, "low": each.band[0], "high": each.band[1]}
            for each in self.points
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "regret": self.regret,
            "exponent": self.exponent,
            "interval": self.interval,
            "local_slopes": self.fit.local_slopes,
            "declined": self.fit.declined,
            "points": [dataclasses.asdict(point) for point in self.points],
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Curve:
        fit = Fit(stored["local_slopes"], stored["exponent"], stored["interval"], declined=stored["declined"])
        return cls(tuple(CurvePoint(**each) for each in stored["points"]), fit)


@dataclass(frozen=True)
class BesideBound:
    """A mean regret beside a proved bound, at one value of the parameter that was varied."""

    horizon: int
    value: float
    regret: float
    standard_error: float
    bound: float


@dataclass(frozen=True)
class BoundCheck:
    claim: str
    is_floor: bool
    trials: tuple[BesideBound, ...]

    @property
    def tightest(self) -> BesideBound:
        return (min if self.is_floor else max)(self.trials, key=lambda trial: trial.regret / trial.bound)

    @property
    def holds(self) -> bool:
        trial = self.tightest
        return trial.regret >= trial.bound if self.is_floor else trial.regret <= trial.bound

    def to_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, **dataclasses.asdict(self)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> BoundCheck:
        return cls(stored["claim"], stored["is_floor"], tuple(BesideBound(**each) for each in stored["trials"]))


@dataclass(frozen=True)
class Bounds:
    """The proved curves at each horizon, and the horizon at which they cross."""

    floor: tuple[float, ...]
    exp4_bound: tuple[float, ...]
    crossing: float
    bayes: BesideBound
    """The floor for one context at a small T, beside the exact Bayes regret."""


@dataclass(frozen=True)
class Part:
    """`curves` holds the learner under test first, then the √T reference, and after a user's learner the explorer."""

    kind: str
    adversary: str
    horizons: tuple[int, ...]
    curves: dict[str, Curve]
    bounds: Bounds | None = None
    checks: dict[str, BoundCheck] = dataclasses.field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def has_floor(self) -> bool:
        """Whether the floor covers the learner under test. It says nothing of a user's, which is not checked by it."""
        return "floor" in self.checks

    @property
    def difference(self) -> tuple[float, float] | None:
        """The interval of the first exponent minus the second."""
        first, second, *_ = (curve.fit.replicates for curve in self.curves.values())
        return None if first is None or second is None else interval(first - second)

    @property
    def verdict(self) -> str:
        if self.difference is None:
            return "inconclusive"
        low, high = self.difference
        return "separated" if low > MARGIN else "not separated" if high < MARGIN else "inconclusive"

    @property
    def conclusion(self) -> str:
        first, second, *_ = self.curves
        finding = {
            "separated": f"the regret of {first} grows faster than that of {second}",
            "not separated": f"the exponent of {first} is less than {MARGIN} above that of {second}",
            "inconclusive": f"it is not clear whether the regret of {first} grows faster than that of {second}",
        }[self.verdict]
        return f"On these instances of {self.adversary}, up to T = {self.horizons[-1]:,}, {finding}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "adversary": self.adversary,
            "horizons": self.horizons,
            "verdict": self.verdict,
            "conclusion": self.conclusion,
            "difference": self.difference,
            "curves": {name: curve.to_dict() for name, curve in self.curves.items()},
            "bounds": self.bounds and dataclasses.asdict(self.bounds),
            "checks": {name: check.to_dict() for name, check in self.checks.items()},
            "notes": self.notes,
        }


@dataclass(frozen=True)
class StoredPart(Part):
    """A file has the interval of the exponents' difference, and not the replicates that it came from."""

    stored_difference: tuple[float, float] | None = None

    @property
    def difference(self) -> tuple[float, float] | None:
        return self.stored_difference

    @classmethod
    def from_dict(cls, kind: str, stored: dict[str, Any]) -> StoredPart:
        curves = {name: Curve.from_dict(each) for name, each in stored["curves"].items()}
        checks = {name: BoundCheck.from_dict(each) for name, each in stored["checks"].items()}
        bounds = stored["bounds"] and Bounds(**stored["bounds"] | {"bayes": BesideBound(**stored["bounds"]["bayes"])})
        own = stored["adversary"], stored["horizons"], curves, bounds, checks, stored["notes"], stored["difference"]
        return cls(kind, *own)
