"""What `obstacle` found."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from proofs_check.experiments.obstacle.series import Series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Obstacle:
    """`bias` and `formula_error` are the greatest over all of softmax's games: the norm of the estimate's mean minus
    the gradient, and the relative distance of its second moment from ‖x‖²(1 − p_y)/p_y."""

    classes: int
    radius: float
    horizons: tuple[int, ...]
    seeds: int
    seed: int
    bias: float
    formula_error: float
    series: tuple[Series, ...]
    versions: Mapping[str, str]

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **dataclasses.asdict(self)}

    def figure(self, columns: int = 2) -> Figure:
        """As a matplotlib Figure, for so many `columns` of a two-column page."""
        from proofs_check.experiments.obstacle.figure import draw

        return draw(self.series, self.horizons, self.classes, self.radius, self.seeds, columns)
