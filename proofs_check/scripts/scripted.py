"""The adversary that plays a script. It is compiled once, and every script is only its data."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from arena import Choice, CompiledAdversary, CompiledView, Rules, compiled
from arena.base.arrays import Floats, Ints
from arena.jit.decorator import inner
from proofs_check.scripts.kinds import FIRST, KIND, KINDS, SIDE, TIE
from proofs_check.scripts.script import Rule, Script

RULE, ASIDE, EVENT, EVENT_ENTRY, ABOVE = range(5)  # of State.phases
END, CHANCE, LEVEL = range(3)  # of State.numbers
PHASE, EPOCH, SIZE = range(3)  # of State.now


def _dispatcher() -> Any:
    """The `play` of the rule's kind. Compiled code cannot look a function up, so this is one `if` for each."""
    given, names = "state, view, rule, t, hold", {name: inner(kind.play) for name, kind in KINDS.items()}
    branches = (f"if kind == {place}: return {name}({given})" for place, name in enumerate(KINDS))
    scope: dict[str, Any] = {"__name__": __name__, **names}
    exec("\n    ".join([f"def turn(kind, {given}):", *branches, "return 0"]), scope)
    return inner(scope["turn"])


_turn = _dispatcher()


@inner
def _average(past: Any, window: int, seen: Floats) -> None:
    if past is not None and len(past.actions):
        for k in range(len(seen)):
            seen[k] += ((k == past.actions[-1]) - seen[k]) / window


@inner
def _mean_point(points: Any, p: Floats, seen: Floats) -> None:
    for j in range(len(seen)):
        if points is None:
            seen[j] = p[j]
        else:
            seen[j] = 0.0
            for k in range(len(p)):
                seen[j] += p[k] * points[k, j]


@inner
def _read(view: CompiledView, oracle: Any, x: Floats, seen: Floats) -> None:
    """Without an oracle, `seen` is already the average of the actions."""
    if oracle is not None:
        view.policy(x, oracle.buffers.p)
        _mean_point(view.weights, oracle.buffers.p, seen)


@compiled
class State(NamedTuple):
    """`order` lists each rule's moves, and `costs` has a row for each place in it.

    `holds` and `numbers` have a layer for each length of an epoch, and `sizes` has each epoch's layer.
    """

    contexts: Floats
    context_of: Ints
    vectors: Floats
    labels: Ints
    order: Ints
    costs: Floats
    rules: Ints
    holds: Ints
    thresholds: Floats
    phases: Ints
    numbers: Floats
    starts: Ints
    sizes: Ints
    window: int  # 0 unless it reads actions
    now: Ints
    seen: Floats
    totals: Floats  # each choice's costs under "outrun"
    leaders: Floats  # their exponential weights, which are 0 outside such a round
    made: Floats  # the numbers of a move that is none of the table's, if this round's `is_made`
    is_made: Ints
    rng: np.random.Generator

    def look(self, view: CompiledView, move: int) -> None:
        _read(view, view.oracle, self.contexts[self.context_of[move]], self.seen)

    def next_epoch(self) -> None:
        self.now[PHASE] = 0
        self.now[EPOCH] += 1
        self.now[SIZE] = self.sizes[self.now[EPOCH]]
        for k in range(len(self.totals)):
            self.totals[k] = 0.0
        for rule in range(len(self.rules)):
            self.rules[rule, SIDE] = 0

    def is_over(self, view: CompiledView, phase: int, t: int) -> bool:
        if self.phases[phase, EVENT] < 0:
            return t >= self.numbers[self.now[SIZE], phase, END]  # type: ignore[no-any-return]
        self.look(view, self.phases[phase, EVENT])
        value, level = self.seen[self.phases[phase, EVENT_ENTRY]], self.numbers[0, phase, LEVEL]
        return value > level if self.phases[phase, ABOVE] else value < level  # type: ignore[no-any-return]

    def costliest(self, view: CompiledView, first: int, count: int) -> int:
        best, most, asked = 0, -math.inf, -1
        for turn in range(count):
            move, cost = self.order[first + turn], 0.0
            if self.context_of[move] != asked:
                self.look(view, move)
                asked = self.context_of[move]
            for k in range(len(self.seen)):
                cost += self.costs[first + turn, k] * (self.seen[k] - self.leaders[k])
            if cost > most + TIE:
                best, most = turn, cost
        return best

    def pick(self, view: CompiledView) -> int:
        """This round's move, or the one that it is made from."""
        if self.window:
            _average(view.past, self.window, self.seen)
        if view.t == self.starts[self.now[EPOCH] + 1]:
            self.next_epoch()
        t = view.t - self.starts[self.now[EPOCH]]
        while self.now[PHASE] < len(self.phases) - 1 and self.is_over(view, self.now[PHASE], t):
            self.now[PHASE] += 1
        phase, size = self.now[PHASE], self.now[SIZE]
        steps_aside = self.phases[phase, ASIDE] >= 0 and self.rng.random() < self.numbers[size, phase, CHANCE]
        rule = self.phases[phase, ASIDE if steps_aside else RULE]
        turn = _turn(self.rules[rule, KIND], self, view, rule, t, self.holds[size, rule])
        return self.order[self.rules[rule, FIRST] + turn]  # type: ignore[no-any-return]

    def between(self, move: int, goal: int, share: float) -> None:
        """Make the context that is that share of the way from the move's to the goal's."""
        for j in range(len(self.made)):
            self.made[j] = self.vectors[move, j] + share * (self.vectors[goal, j] - self.vectors[move, j])

    def chance_between(self, view: CompiledView, move: int, goal: int, share: float) -> float:
        """Of the move's label there."""
        self.between(move, goal, share)
        _read(view, view.oracle, self.made, self.seen)
        return self.seen[self.labels[move]]  # type: ignore[no-any-return]

    def choose(self, view: CompiledView, vector: Floats) -> int:
        self.is_made[0] = 0
        move = self.pick(view)
        for j in range(len(vector)):
            vector[j] = self.made[j] if self.is_made[0] else self.vectors[move, j]
        return self.labels[move]  # type: ignore[no-any-return]

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        move = self.pick(view)
        return self.context_of[move], self.labels[move]


def width_of(game: Rules) -> int:
    """The length of what a script reads."""
    return game.comparators.shape[0] if game.choices is None else game.choices


def rounds_held(rule: Rule, horizon: int) -> int:
    return max(1, round(min(rule.hold.at(horizon), 2**62)))


def flaw_of(script: Script, game: Rules) -> str | None:
    """Why a script from a file cannot be played in this game. Compiled code checks no index."""
    width, places = width_of(game), range(len(script.moves))
    if not all(
        isinstance(move.y, int) == isinstance(game.outcomes, Choice) and move.is_legal(game) for move in script.moves
    ):
        return "has a move that its game does not allow"
    fits = [bool(script.phases), script.window >= 1]
    if script.is_adaptive:
        fits.append((script.reads == "points") == (game.choices is None))
    for rule in script.rules:
        kind, count = rule.definition, len(rule.moves)
        fits += [kind.suits(game, [script.reads]), count >= kind.fewest, all(each in places for each in rule.moves)]
        fits += [rule.entry in range(width), [*map(len, rule.costs)] == [width] * count * kind.is_priced]
        fits.append(count == 2 or not kind.is_pair)
    fits += [each.event.move in places and each.event.entry in range(width) for each in script.phases if each.event]
    amounts = [
        each for phase in script.phases for each in (phase.end, phase.chance, *(r.hold for r in phase.rules)) if each
    ]
    if epochs := script.epochs:
        amounts += epochs[:2]
        fits.append(epochs.growth >= 1 and epochs.begin.factor >= 0)
    fits += [math.isfinite(each.factor) and abs(each.power) <= 1 for each in amounts]
    return None if all(fits) else "is damaged: it names a move or a choice that it does not have"


class Scripted(CompiledAdversary[Rules, State]):
    """Plays a script, in the game that it was made for and at any horizon."""

    plays = "any"

    def __init__(self, script: Script) -> None:
        self.script, self.sight = script, script.sight
        self.memory = int(self.sight == "past")

    def __deepcopy__(self, memo: object) -> Scripted:
        return Scripted(self.script)  # unstarted, which is all that a search copies

    def initial_state(self, game: Rules, rng: np.random.Generator) -> State:
        script, horizon, width = self.script, game.horizon, width_of(game)
        places = {x: place for place, x in enumerate(dict.fromkeys(move.x for move in script.moves))}
        contexts = np.array(list(places), float)
        has_labels = isinstance(game.outcomes, Choice)
        self.rows = contexts if has_labels and contexts.size and not script.slides else None
        order, rules, holds, thresholds, phases, numbers = list[int](), list[Any](), [], [], [], []
        starts = script.starts(horizon)
        lengths = sorted(set(np.diff(starts).tolist()))
        costs = np.zeros((sum(len(rule.moves) for rule in script.rules) * script.is_adaptive, width))
        for phase in script.phases:
            move, entry, level, above = phase.event or (-1, 0, 0.0, False)
            phases.append((len(rules), len(rules) + 1 if phase.aside else -1, move, entry, above))
            numbers.append([(phase.last_round(each), phase.chance.at(each), level) for each in lengths])
            for rule in phase.rules:
                if rule.costs:
                    costs[len(order) :][: len(rule.moves)] = rule.costs
                holds.append([rounds_held(rule, each) for each in lengths])
                rules.append((len(order), len(rule.moves), rule.entry, 0, [*KINDS].index(rule.kind)))
                thresholds.append((rule.low, rule.high))
                order += rule.moves
        return State(
            contexts, np.array([places[move.x] for move in script.moves], np.int64),
            np.array([x if isinstance(y, int) else x + y for x, y in script.moves], float),
            np.array([y if has_labels else 0 for _, y in script.moves], np.int64),
            np.array(order, np.int64), costs, np.array(rules, np.int64), np.array(holds, np.int64).T.copy(),
            np.array(thresholds, float), np.array(phases, np.int64), np.array(numbers, float).swapaxes(0, 1).copy(),
            starts.astype(np.int64), np.searchsorted(lengths, np.diff(starts)).astype(np.int64),
            script.window * (self.sight == "past"),
            np.array([0, -1, 0], np.int64), np.full(width, 1 / width), np.zeros(width), np.zeros(width),
            np.zeros(contexts.shape[1] + game.outcomes.shape[0]), np.zeros(1, np.int64), rng,
        )  # fmt: skip
