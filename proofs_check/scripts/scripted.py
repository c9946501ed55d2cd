"""The adversary that plays a script. Every script is only the data of one compiled automaton."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from arena import Choice, CompiledAdversary, CompiledView, Rules, compiled
from arena.base.arrays import Floats, Ints
from arena.jit.decorator import inner
from arena.jit.kernels import copy
from arena.jit.pointers import ROOM, address_of, address_of_method, call_address
from proofs_check.scripts.automaton import CONTEXT, LABEL, READER, READERS_STATE, ROUND, Automaton, install
from proofs_check.scripts.kinds import KINDS
from proofs_check.scripts.script import Rule, Script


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


@compiled
class _Reading(NamedTuple):
    sight: CompiledView
    query: Floats
    seen: Floats

    def fill(self) -> None:
        self.sight.policy(self.query, self.sight.oracle.buffers.p)
        _mean_point(self.sight.weights, self.sight.oracle.buffers.p, self.seen)


@inner
def _offer(oracle: Any, reading: _Reading, address: int, now: Ints) -> None:
    if oracle is not None:
        now[READER], now[READERS_STATE] = address_of_method(reading, "fill"), address


@compiled
class State(NamedTuple):
    """The addresses of an automaton and of its `step`, and those of its arrays through which the two speak."""

    step: int
    automaton: int
    window: int  # 0 unless it reads actions
    now: Ints
    query: Floats
    seen: Floats
    made: Floats

    def move(self, view: CompiledView) -> None:
        if self.window:
            _average(view.past, self.window, self.seen)
        reading, self.now[ROUND] = _Reading(view, self.query, self.seen), view.t
        _offer(view.oracle, reading, address_of(reading), self.now)
        call_address(self.step, 0, self.automaton, 0)

    def choose(self, view: CompiledView, vector: Floats) -> int:
        self.move(view)
        copy(self.made, vector)
        return self.now[LABEL]  # type: ignore[no-any-return]

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        self.move(view)
        return self.now[CONTEXT], self.now[LABEL]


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

    def __reduce__(self) -> tuple[Any, ...]:
        return Scripted, (self.script,)  # unstarted, since its state holds addresses

    def __deepcopy__(self, memo: object) -> Scripted:
        return Scripted(self.script)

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
        automaton = Automaton(
            contexts, np.array([places[move.x] for move in script.moves], np.int64),
            np.array([x if isinstance(y, int) else x + y for x, y in script.moves], float),
            np.array([y if has_labels else 0 for _, y in script.moves], np.int64),
            np.array(order, np.int64), costs, np.array(rules, np.int64), np.array(holds, np.int64).T.copy(),
            np.array(thresholds, float), np.array(phases, np.int64), np.array(numbers, float).swapaxes(0, 1).copy(),
            starts.astype(np.int64), np.searchsorted(lengths, np.diff(starts)).astype(np.int64),
            np.array([-1, *[0] * LABEL], np.int64), np.zeros(contexts.shape[1]), np.full(width, 1 / width),
            np.zeros(width), np.zeros(width),
            np.zeros(contexts.shape[1] + game.outcomes.shape[0]), np.zeros(1, np.int64), rng,
        )  # fmt: skip
        self._kept = automaton, (room := np.zeros(ROOM, np.int64))
        addresses, window = (install(automaton, room), room.ctypes.data), script.window * (self.sight == "past")
        return State(*addresses, window, automaton.now, automaton.query, automaton.seen, automaton.made)
