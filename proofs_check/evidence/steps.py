"""What checking a proof found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from arena import Rules
from proofs_check.claims.specs import plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EVIDENCE = "This is numerical evidence, not a proof."


@dataclass(frozen=True)
class Counterexample:
    """Start the learner in `game`, and play these rounds, each a move's numbers, its whole number and a draw.

    `game.unflatten` turns the first two into x and y: in the multiclass game they are the example and its label.

    A lemma about one round fails in the last of them, whatever its draw.
    """

    game: Rules
    rounds: Sequence[tuple[Sequence[float], int, int]]
    comparator: Sequence[Sequence[float]]
    left: float
    right: float
    entry: Sequence[int] = ()
    """The index of the entry that fails, if the sides are arrays."""


@dataclass(frozen=True)
class CheckedLemma:
    """A lemma's least `slack` over the `states` at which it applied. For an equality that is minus the greatest gap."""

    name: str
    statement: str
    relation: str
    over: str
    uses: tuple[str, ...]
    states: int
    slack: float | None
    counterexample: Counterexample | None
    is_unclear: bool = False
    """It seemed to fail, but by no more than the round-off of its arithmetic."""
    proved: bool = False
    """It is proved at every state that the learner can reach, for every T and for each K that it was tested at."""

    @property
    def shown_slack(self) -> str:
        if self.slack is None:
            return "unknown"
        return "0" if abs(self.slack) < 1e-7 and not self.counterexample else f"{self.slack:.3g}"


@dataclass(frozen=True)
class Proof:
    """A theorem's steps, each after those that it uses. `unmet` is an assumption that the learner's tuning breaks."""

    theorem: str
    steps: tuple[CheckedLemma, ...]
    unmet: str | None = None

    @property
    def first_failure(self) -> CheckedLemma | None:
        return next((step for step in self.steps if step.counterexample), None)

    @property
    def graph(self) -> Any:
        """A networkx DiGraph from each lemma to what rests on it, ending in the theorem. A lemma has its `step`."""
        import networkx as nx

        graph = nx.DiGraph([(used, step.name) for step in self.steps for used in step.uses])
        graph.add_nodes_from((step.name, {"step": step}) for step in self.steps)
        graph.add_edges_from([(name, f"theorem {self.theorem}") for name, onward in graph.out_degree if not onward])
        return graph

    def to_dict(self) -> dict[str, Any]:
        return {**plain(self), "first_failure": self.first_failure and self.first_failure.name}

    def figure(self) -> Figure:
        from proofs_check.evidence.figure import draw

        return draw([self.graph])
