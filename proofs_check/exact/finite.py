"""The value of any small game that has no contexts and no memory, by a linear program in sequence form.

The learner `knows` its actions and what it has heard. A state adds the comparators' totals, which it may not know.
With r[knows, a] the chance of the learner's own actions up to a, and v the regret still to come, weighted likewise,

    v[state] ≥ Σ_a (r[knows, a]·loss(a, y) + v[next state]),  for each outcome y.

In the last round, the best comparator's loss is taken from the learner's.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, sparse

from arena import Adversary, ArenaError, Box, Choice, Learner, Referee, Rules, View
from arena.base.arrays import Floats

MOST_MOVES = 300_000
_NO_CONTEXT = np.zeros(0)


def _signal(feedback: Any) -> str:
    """All that it tells, but for the learner's own distribution."""
    fields = feedback._asdict() if hasattr(feedback, "_asdict") else {"": feedback}
    return repr([np.asarray(each).tolist() for name, each in fields.items() if name != "probabilities"])


def observed(referee: Referee, y: Any, action: int, choices: int) -> str:
    return _signal(referee.observe(_NO_CONTEXT, y, action, np.full(choices, 1 / choices)))


def moves_of(game: Rules) -> list[Any]:
    """Each outcome; or of a box, each corner."""
    space, referee = game.outcomes, game.python_referee()
    if game.choices is None or game.contexts.shape[0] or referee._has_memory or referee._follows_learner:
        raise ArenaError("Only a game with fixed actions is solved, if it has no contexts, no memory and no noise.")
    if isinstance(space, Choice):
        return list(range(space.count))
    if not (isinstance(space, Box) and space.shape[0] <= 10 and np.isfinite(game.loss_range).all()):
        raise ArenaError("The outcomes must be an arena.Choice, or a bounded arena.Box of at most 10 numbers.")
    return [space.lowest(np.array(each)) for each in itertools.product((1.0, -1.0), repeat=space.shape[0])]


def _totals(referee: Referee, totals: Any, y: Any) -> tuple[float, ...]:
    return tuple((totals + np.array(referee.comparator_losses(_NO_CONTEXT, y), float)).round(9).tolist())


@dataclass(eq=False)
class TreeLearner(Learner[Any]):
    """Its `table` has a distribution for each history of actions and signals."""

    table: dict[Any, Floats]

    plays, feedback = "any", "graph"

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._knows: tuple[Any, ...] = ()

    def policy(self, x: Floats) -> Floats:
        if self._knows not in self.table:
            raise ArenaError("it was solved for another game, or for outcomes at the corners of their box.")
        return self.table[self._knows]

    def update(self, x: Floats, feedback: Any) -> None:
        self._knows += ((feedback.action, _signal(feedback)),)


@dataclass(eq=False)
class TreeAdversary(Adversary[Any]):
    """Its `table` has a distribution over the game's `moves_of`, for each state."""

    table: dict[Any, Floats]

    plays, memory = "any", 1

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._rng, self._moves, self._referee = rng, moves_of(game), game.python_referee()
        self._state: Any = (), 0.0

    def choose(self, view: View[Any]) -> Any:
        if view.t:
            (knows, totals), action = self._state, int(view.past.actions[-1])
            heard = observed(self._referee, self._y, action, view.game.choices)
            self._state = (*knows, (action, heard)), _totals(self._referee, totals, self._y)
        self._y: Any = self._moves[self._rng.choice(len(self._moves), p=self.table[self._state])]
        return self._y


def _distributions(weights: Floats) -> Floats:
    weights = np.where(weights > 1e-13, weights, 0) + 1e-300
    return weights / weights.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


class Tree:
    """Row M·s + j of `gains` and of `moves` is the constraint for state s and outcome j."""

    def __init__(self, game: Rules, show: Callable[[float, str], object]) -> None:
        self.game, self.outcomes, referee, count = game, moves_of(game), game.python_referee(), game.choices or 0
        losses = [np.array(referee.losses(_NO_CONTEXT, y), float) for y in self.outcomes]
        heard = [[(a, observed(referee, y, a, count)) for a in range(count)] for y in self.outcomes]
        self.states: dict[Any, int] = {((), 0.0): 0}
        self.knows: dict[Any, int] = {(): 0}
        gains, moves, layer = [], [], list(self.states)
        for t in range(game.horizon):
            show(t / game.horizon / 3, "Listing the states")
            known, is_last = len(self.states), t == game.horizon - 1
            for (knows, totals), (j, y) in itertools.product(layer, enumerate(self.outcomes)):
                if len(self.states) * len(self.outcomes) * count > MOST_MOVES:
                    raise ArenaError(f"With T = {game.horizon:,} the game has more than {MOST_MOVES:,} moves. Lower T.")
                row, after = self.states[knows, totals] * len(self.outcomes) + j, _totals(referee, totals, y)
                best = game.comparator_loss(np.array(after), game.best_comparator(np.array(after))) if is_last else 0
                for action, step in enumerate(heard[j]):
                    gains.append((losses[j][action] - best, row, self.knows[knows] * count + action))
                    if not is_last:
                        self.knows.setdefault((*knows, step), len(self.knows))
                        moves.append((1, row, self.states.setdefault(((*knows, step), after), len(self.states))))
            layer = list(self.states)[known:]
        height = len(self.states) * len(self.outcomes)
        self.gains, self.moves = (
            _matrix(gains, height, len(self.knows) * count),
            _matrix(moves, height, len(self.states)),
        )
        self.before = [self.knows[each[:-1]] * count + each[-1][0] if each else -1 for each in self.knows]

    def solve(self) -> tuple[Floats, Floats]:
        """The learner's distribution for each thing that it knows, and the adversary's for each state."""
        size, count, width = len(self.states), self.game.choices or 0, len(self.outcomes)
        beats = sparse.hstack([self.gains, self.moves - sparse.kron(sparse.eye(size), np.ones((width, 1)))])
        flows = [(1, each // count, each) for each in range(self.gains.shape[1])]
        flows += [(-1, row, each) for row, each in enumerate(self.before) if row]
        first, limits = self.gains.shape[1], [(0, None)] * self.gains.shape[1] + [(None, None)] * size
        found = optimize.linprog(
            np.eye(1, first + size, first)[0], beats, np.zeros(size * width),
            _matrix(flows, len(self.knows), first + size),
            np.eye(1, len(self.knows))[0], limits, "highs-ipm",
        )  # fmt: skip
        if not found.success:
            raise ArenaError(f"The linear program was not solved: {found.message}")
        return _distributions(found.x[:first].reshape(-1, count)), _distributions(
            -found.ineqlin.marginals.reshape(size, -1)
        )

    def ends(self, learner: Floats, adversary: Floats) -> tuple[float, float]:
        """What the adversary forces and the learner guarantees, by the best answer to each."""
        r, v, start = learner.copy(), np.zeros(len(self.states)), np.eye(1, len(self.states))[0]
        for row, each in enumerate(self.before):
            r[row] *= r.flat[each] if row else 1
        reach = start
        for _ in range(self.game.horizon):
            v = (self.gains @ r.ravel() + self.moves @ v).reshape(len(v), -1).max(axis=1)
            reach = start + (reach[:, None] * adversary).ravel() @ self.moves
        costs = ((reach[:, None] * adversary).ravel() @ self.gains).reshape(r.shape)
        for row in range(len(costs) - 1, 0, -1):
            costs.flat[self.before[row]] += costs[row].min()
        return float(costs[0].min()), float(v[0])


def _matrix(entries: Any, height: int, width: int) -> Any:
    values, rows, columns = np.array(entries, float).reshape(-1, 3).T
    return sparse.csr_array((values, (rows.astype(int), columns.astype(int))), (height, width))
