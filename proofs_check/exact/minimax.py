"""The value of a small game, by a linear program.

The learner's variables are r[knows, guess]: the probability of the guesses that led there, and then of this one.
The adversary's are the program's duals. With v the regret still to come at a state, weighted likewise,

    v[state] ≥ Σ r[knows, guess]·(rise of the best count − 1[guess = label]) + Σ v[next state],  for each label.

Under full feedback the learner knows the state, and backward induction solves the same program exactly.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from arena import Adversary, ArenaError, ArmGame, Game, Learner, Rules
from arena.base.arrays import Floats, Ints
from arena.runner.jobs import Failure, Job
from arena.runner.pool import open_pool, run_in_order
from proofs_check.exact.arms import solve_arms
from proofs_check.exact.finite import Tree, TreeAdversary, TreeLearner
from proofs_check.exact.graph import Situation, alike, game_graph
from proofs_check.exact.players import CoverAdversary, CoverLearner, TableAdversary, TableLearner

# The solver's defaults leave errors of 1e-7 in each round, which add up over a long game.
_TOLERANCES = {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9}
_QUICK = 2000  # states, of a program that is solved before anyone would press Ctrl-C

Progress = Callable[[float, str], object]


@dataclass(frozen=True)
class Minimax:
    """The least expected regret that a learner can guarantee, against the best constant in hindsight.

    `learner` guarantees `upper` and `adversary` forces `lower`; both were worked out again without the solver.
    They play in `game`.
    """

    game: Rules
    value: float
    lower: float
    upper: float
    states: int
    learner: Learner = field(repr=False)
    adversary: Adversary = field(repr=False)


class _Program:
    """Row K·s + y of `gains` and of `moves` is the constraint for state s and label y."""

    def __init__(self, classes: int, horizon: int, full: bool, progress: Progress) -> None:
        graph = game_graph(classes, horizon, full, lambda t: progress(t / horizon / 3, "Listing the states"))
        self.classes, self.full = classes, full
        self.states: list[Situation] = list(graph)
        place, slots = {state: s for s, state in enumerate(self.states)}, dict[tuple[Any, int], int]()
        self.guesses: dict[Any, Ints] = {}  # for what the learner knows, the variable of each guess
        for state in self.states:
            if state.knows not in self.guesses:
                own = [slots.setdefault((state.knows, k), len(slots)) for k in alike(state, full, True)]
                self.guesses[state.knows] = np.array(own)
        self.before = {knows: None if full or not knows else slots[knows[:-1], knows[-1][0]] for knows in self.guesses}
        counts = np.array([state.counts for state in self.states])
        rises = (counts == counts.max(axis=1, keepdims=True))[:, :, None] - np.eye(classes)
        columns = np.repeat([self.guesses[state.knows] for state in self.states], classes, axis=0)
        rows, height = np.arange(rises.size) // classes, counts.size
        self.gains = sparse.csr_array((rises.ravel(), (rows, columns.ravel())), (height, len(slots)))
        edges = [(classes * place[old] + label, place[new]) for old, new, (label, _) in graph.edges(keys=True)]
        self.moves = sparse.csr_array(
            (np.ones(len(edges)), np.array(edges, int).reshape(-1, 2).T), (height, len(place))
        )

    def induct(self) -> tuple[Floats, Floats]:
        """At each state, the learner lowers the dearest labels to one level, and the adversary draws among those."""
        size, rounds = len(self.states), np.array([sum(state.counts) for state in self.states])
        counts, own = np.array([state.counts for state in self.states]), np.array(list(self.guesses.values()))
        r, v, duals = np.zeros(self.gains.shape[1]), np.zeros(size), np.zeros((size, self.classes))
        for t in range(rounds[-1], -1, -1):
            first, end = np.searchsorted(rounds, [t, t + 1])
            ahead = (self.moves[first * self.classes : end * self.classes] @ v).reshape(-1, self.classes)
            costs = ahead + (counts[first:end] == counts[first:end, :1])
            levels = (np.cumsum(-np.sort(-costs), axis=1) - 1) / np.arange(1, self.classes + 1)
            v[first:end] = levels.max(axis=1)
            r[own[first:end]] = p = np.maximum(costs - v[first:end, None], 0)
            duals[first:end] = p > 0
        return r, duals

    def solve(self) -> tuple[Floats, Floats]:
        import cvxpy as cp

        r, v = cp.Variable(self.gains.shape[1], nonneg=True), cp.Variable(len(self.states))
        sums = sparse.lil_array((len(self.guesses), r.size))
        for row, (knows, own) in enumerate(self.guesses.items()):
            for slot in own:
                sums[row, slot] += 1
            if self.before[knows] is not None:
                sums[row, self.before[knows]] = -1
        roots = np.array([each is None for each in self.before.values()], float)
        beats = sparse.kron(sparse.eye(v.size), np.ones((self.classes, 1))) @ v >= self.gains @ r + self.moves @ v
        problem = cp.Problem(cp.Minimize(v[0]), [beats, sums.tocsr() @ r == roots])
        with contextlib.suppress(cp.SolverError):
            problem.solve(cp.SCIPY, scipy_options={"method": "highs-ipm", **_TOLERANCES})
        if r.value is None:
            raise ArenaError(
                f"The linear program was not solved: {problem.status or 'the solver failed'}. Lower T or K."
            )
        return r.value, beats.dual_value.reshape(-1, self.classes)

    def strategies(self, weights: Floats, duals: Floats) -> tuple[dict[Any, Floats], Floats]:
        """Each player's distributions, which are equal on classes that it cannot tell apart."""
        labels = np.zeros_like(duals)
        for s, state in enumerate(self.states):
            first = np.array(alike(state, self.full, False))
            labels[s] = _distribution((first[:, None] == first) @ duals[s] / np.bincount(first)[first])
        return {knows: _distribution(weights[own]) for knows, own in self.guesses.items()}, labels

    def guaranteed_by(self, learner: dict[Any, Floats]) -> float:
        """The value of the adversary's best answer, by backward induction."""
        r, v = np.zeros(self.gains.shape[1]), np.zeros(len(self.states))
        for knows, own in self.guesses.items():
            r[own] = learner[knows] * (1 if self.before[knows] is None else r[self.before[knows]])
        for _ in range(sum(self.states[-1].counts) + 1):
            v = (self.gains @ r + self.moves @ v).reshape(-1, self.classes).max(axis=1)
        return float(v[0])

    def forced_by(self, adversary: Floats) -> float:
        """The value of the learner's best answer."""
        start = reach = np.eye(1, len(self.states))[0]
        for _ in range(sum(self.states[-1].counts)):
            reach = start + (reach[:, None] * adversary).ravel() @ self.moves
        costs, total = (reach[:, None] * adversary).ravel() @ self.gains, 0.0
        for knows, own in reversed(self.guesses.items()):
            least = float((costs[own] / (own[:, None] == own).sum(axis=1)).min())
            if self.before[knows] is None:
                total += least
            else:
                costs[self.before[knows]] += least
        return total


def _distribution(weights: Floats) -> Floats:
    weights = np.where(weights > 1e-14, weights, 0)
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def _solved_apart(program: _Program | Tree, progress: Progress) -> tuple[Floats, Floats]:
    """In a worker, since the solver itself cannot be interrupted."""
    with futures.ThreadPoolExecutor(1) as thread, open_pool(1, None) as pool:
        answer = thread.submit(run_in_order, pool, [Job(program.solve, ())])
        while not futures.wait([answer], 0.2).done:
            progress(1 / 3, f"Solving a linear program of {len(program.states):,} states")
    (found,) = answer.result()
    if isinstance(found, Failure):
        raise ArenaError(found.message)
    return found  # type: ignore[no-any-return]


def _checked(game: Rules, lower: float, upper: float, states: int, learner: Learner, adversary: Adversary) -> Minimax:
    if not abs(upper - lower) <= 1e-6:
        raise ArenaError(f"The solver's strategies are not optimal: the value is between {lower:.7g} and {upper:.7g}.")
    return Minimax(game, (lower + upper) / 2, min(lower, upper), max(lower, upper), states, learner, adversary)


def _by_tree(game: Rules, show: Progress) -> Minimax:
    tree = Tree(game, show)
    p, q = tree.solve() if len(tree.states) <= _QUICK else _solved_apart(tree, show)
    players = TreeLearner(dict(zip(tree.knows, p, strict=True))), TreeAdversary(dict(zip(tree.states, q, strict=True)))
    return _checked(game, *tree.ends(p, q), len(tree.states), *players)


def _on_arms(game: ArmGame, show: Progress) -> Minimax:
    found = solve_arms(game.arms, game.horizon, lambda done: show(done / game.horizon, "Solving"))
    players = CoverLearner(game, found.learner), CoverAdversary(game, found.adversary)
    return _checked(game, found.lower, found.upper, len(found.learner), *players)


def minimax(
    classes: int | Rules, horizon: int | None = None, feedback: str = "bandit", *, progress: Progress | None = None
) -> Minimax:
    """Solve the game of one fixed x, in which an adaptive adversary picks the labels; or else the game given.

    That has no contexts and no memory. Of a box of outcomes, the adversary plays only the corners.

    `progress` is told the share done, and a line to show.

    >>> round(minimax(classes=3, horizon=3).value * 91, 6)
    118.0
    >>> round(minimax(ArmGame(arms=2, horizon=7, feedback="full")).value * 32, 6)
    35.0
    """
    show = progress or (lambda *_: None)
    if isinstance(classes, Rules):
        if horizon is not None or feedback != "bandit":
            raise ArenaError("A game has its own horizon and feedback. Give it alone.")
        is_full = isinstance(classes, ArmGame) and classes == ArmGame(classes.arms, classes.horizon, "full")
        return _on_arms(classes, show) if is_full else _by_tree(classes, show)  # type: ignore[arg-type]
    game = Game(classes, 1, horizon, feedback=feedback)  # type: ignore[arg-type]
    if feedback not in ("bandit", "full"):
        raise ArenaError(f"Games are solved under bandit or full feedback, not {feedback}.")
    if game.classes > 50:
        raise ArenaError("A state has K² moves, so K may be 50 at most.")
    program = _Program(game.classes, game.horizon, feedback == "full", show)
    if program.full:
        solution = program.induct()
    else:
        solution = program.solve() if len(program.states) <= _QUICK else _solved_apart(program, show)
    show(0.9, "Checking both strategies")
    guesses, labels = program.strategies(*solution)
    lower, upper = program.forced_by(labels), program.guaranteed_by(guesses)
    players = TableLearner(game, guesses), TableAdversary(game, dict(zip(program.states, labels, strict=True)))
    return _checked(game, lower, upper, len(program.states), *players)
