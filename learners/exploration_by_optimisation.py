import ctypes
import functools
import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from arena import CompiledLearner, Range, Signal, compiled
from arena.base.arrays import Floats, Ints
from arena.base.parameters import POSITIVE
from arena.games.monitoring.rules import Monitoring
from arena.games.monitoring.tables import Matrices
from arena.jit.intrinsics import call_python
from learners._exploration_program import plan_for, usual_eta
from learners._monitoring import add_estimate
from learners._parts import softmax

_SMALL = 0.1  # times η and the span: weights below that are all alike to the program


@functools.lru_cache(maxsize=8)
def _tables(losses: bytes, signals: bytes, actions: int) -> Matrices:
    matrices = np.frombuffer(losses).reshape(actions, -1), np.frombuffer(signals, np.int64).reshape(actions, -1)
    rows: list[Any] = [tuple(map(tuple, each.tolist())) for each in matrices]
    return Matrices(*rows)


def _replan(address: int, losses: Floats, signals: Ints, low: Floats, high: Floats, eta: float) -> None:
    """For compiled code, which hands Python only copies: write the plan into the array at that address."""
    tables = _tables(losses.tobytes(), signals.tobytes(), len(losses))
    extra, estimator, value = plan_for(tables, tuple(low.tolist()), tuple(high.tolist()), eta)
    numbers = np.concatenate([[value], extra, estimator.ravel()])
    ctypes.memmove(address, numbers.ctypes.data, numbers.nbytes)


@compiled
class State(NamedTuple):
    losses: Floats  # Ŷ, for each Pareto optimal action
    q: Floats
    low: Floats  # the plan is for all q from `low` to `high`
    high: Floats
    plan: Floats  # its value, p − q, and G
    objective: Floats  # the sum of the plans' values over the rounds
    pareto: Ints
    costs: Floats
    signals: Ints
    eta: float
    ratio: float
    floor: float
    on_replan: int

    def policy(self, x: Floats, p: Floats) -> None:
        for a in range(len(p)):
            p[a] = self.plan[1 + a]
        for i in range(len(self.q)):
            p[self.pareto[i]] += self.q[i]

    def update(self, x: Floats, feedback: Signal) -> None:
        actions, outcomes = self.signals.shape
        self.objective[0] += self.plan[0]
        add_estimate(
            self.plan[1 + actions :].reshape(actions, outcomes, len(self.q)), self.signals, feedback, self.losses
        )
        softmax(-self.eta, self.losses, self.q)
        for i in range(len(self.q)):
            if not self.low[i] <= self.q[i] <= self.high[i]:
                self.surround()
                call_python(
                    self.on_replan, (self.plan.ctypes.data, self.costs, self.signals, self.low, self.high, self.eta)
                )
                break

    def surround(self) -> None:
        """Take the limits from a fixed grid, so that a plan is met again."""
        for i in range(len(self.q)):
            if self.ratio == 1:
                self.low[i] = self.high[i] = self.q[i]
            elif self.q[i] < self.floor:
                self.low[i], self.high[i] = 0.0, self.floor * self.ratio
            else:
                level = self.ratio ** math.floor(math.log(self.q[i]) / math.log(self.ratio) + 0.5)
                self.low[i], self.high[i] = level / self.ratio, level * self.ratio


@dataclass(eq=False)
class ExplorationByOptimisation(CompiledLearner[Monitoring, State]):
    """Exponential weights that solve for how to explore and estimate: the minimax rate of any game, √T or T^(2/3).

    Let q = σ(−ηŶ) on the Pareto optimal actions. Choose a distribution p and an unbiased estimator G ≥ −p/η to minimise
    v, the greatest over the outcomes of (p − q)·L/η + Σ_a q·G(a, signal)²/p_a. Play A ~ p. Update: Ŷ += G(A,
    signal)/p_A.

    With N such actions, the expected regret to each action fixed before play is at most ln N/η + η·E Σv_t. That sum is
    its `objective`. Each v is worked out again from the solver's answer, so an inexact one costs regret and not truth.
    The default η minimises the bound at the v of equal weights. A hopeless game allows no guarantee.

    Solving takes milliseconds. So it solves for all weights within a factor 1 + `slack` of a point of a grid, which
    makes v somewhat greater, and keeps that answer while q stays there. With `slack=0` it solves anew in each round.

    Lattimore and Szepesvári, Exploration by optimisation in partial monitoring, COLT 2020, in its second-order form.

    >>> import arena
    >>> learner = ExplorationByOptimisation(eta=0.02, slack=0)
    >>> round(arena.play(learner, "hidden_side", "label_efficient:horizon=1").learner.objective, 4)  # 1/√(2η)
    5.0
    """

    eta: Annotated[float | None, POSITIVE] = None
    slack: Annotated[float, Range(0, 1)] = 0.2

    plays = "partial_monitoring"
    final_quantities = ("objective",)

    @property
    def objective(self) -> float:
        return float(self.state.objective[0])

    def initial_state(self, game: Monitoring, rng: np.random.Generator) -> State:
        pareto, eta = np.array(game.classification.pareto), self.eta or usual_eta(game.tables, game.horizon)
        count, eta = len(pareto), self.tune("eta", eta)
        losses, low, high = np.zeros((3, count))
        state = State(
            losses, np.full(count, 1 / count), low, high, np.zeros(1 + game.choices + game.loss_table.size * count),
            np.zeros(1), pareto, game.loss_table.copy(), game.signal_table.copy(), eta, 1 + self.slack,
            min(_SMALL * eta * game.tables.span, 0.1 / count), id(_replan),
        )  # fmt: skip
        state.surround()
        _replan(state.plan.ctypes.data, state.costs, state.signals, low, high, eta)
        return state

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """In another process, the function has another address."""
        vars(self).update(attributes)
        if self.state is not None:
            self.state = self.state._replace(on_replan=id(_replan))
