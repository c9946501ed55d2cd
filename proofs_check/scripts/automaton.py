"""What a script does in a round. It is compiled once, for all games and learners, and is called by its address.

Inlined into the loop, it would be compiled anew for each learner and sight, for several seconds each time.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from arena import compiled
from arena.base.arrays import Floats, Ints
from arena.jit.decorator import entry, inner
from arena.jit.kernels import copy
from arena.jit.pointers import address_of_method, call_address, store_in
from proofs_check.scripts.kinds import FIRST, KIND, KINDS, SIDE, TIE

RULE, ASIDE, EVENT, EVENT_ENTRY, ABOVE = range(5)  # of Automaton.phases
END, CHANCE, LEVEL = range(3)  # of Automaton.numbers
EPOCH, PHASE, SIZE, ROUND, READER, READERS_STATE, CONTEXT, LABEL = range(8)  # of Automaton.now


def _dispatcher() -> Any:
    """The `play` of the rule's kind. Compiled code cannot look a function up, so this is one `if` for each."""
    given, names = "automaton, rule, t, hold", {name: inner(kind.play) for name, kind in KINDS.items()}
    branches = (f"if kind == {place}: return {name}({given})" for place, name in enumerate(KINDS))
    scope: dict[str, Any] = {"__name__": __name__, **names}
    exec("\n    ".join([f"def turn(kind, {given}):", *branches, "return 0"]), scope)
    return inner(scope["turn"])


_turn = _dispatcher()


@compiled
class Automaton(NamedTuple):
    """`order` lists each rule's moves, and `costs` has a row for each place in it.

    `holds` and `numbers` have a layer for each length of an epoch, and `sizes` has each epoch's layer. The caller
    leaves the ROUND in `now`, with a READER: a function that fills `seen` for the `query`, or else 0.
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
    now: Ints
    query: Floats
    seen: Floats
    totals: Floats  # each choice's costs under "outrun"
    leaders: Floats  # their exponential weights, which are 0 outside such a round
    made: Floats  # the real numbers of the round's move, which its rule may have `is_made` itself
    is_made: Ints
    rng: np.random.Generator

    def read(self, x: Floats) -> None:
        if self.now[READER]:
            copy(x, self.query)
            call_address(self.now[READER], 0, self.now[READERS_STATE], 0)

    def look(self, move: int) -> None:
        self.read(self.contexts[self.context_of[move]])

    def next_epoch(self) -> None:
        self.now[PHASE] = 0
        self.now[EPOCH] += 1
        self.now[SIZE] = self.sizes[self.now[EPOCH]]
        for k in range(len(self.totals)):
            self.totals[k] = 0.0
        for rule in range(len(self.rules)):
            self.rules[rule, SIDE] = 0

    def is_over(self, phase: int, t: int) -> bool:
        if self.phases[phase, EVENT] < 0:
            return t >= self.numbers[self.now[SIZE], phase, END]  # type: ignore[no-any-return]
        self.look(self.phases[phase, EVENT])
        value, level = self.seen[self.phases[phase, EVENT_ENTRY]], self.numbers[0, phase, LEVEL]
        return value > level if self.phases[phase, ABOVE] else value < level  # type: ignore[no-any-return]

    def costliest(self, first: int, count: int) -> int:
        best, most, asked = 0, -math.inf, -1
        for turn in range(count):
            move, cost = self.order[first + turn], 0.0
            if self.context_of[move] != asked:
                self.look(move)
                asked = self.context_of[move]
            for k in range(len(self.seen)):
                cost += self.costs[first + turn, k] * (self.seen[k] - self.leaders[k])
            if cost > most + TIE:
                best, most = turn, cost
        return best

    def pick(self) -> int:
        """This round's move, or the one that it is made from."""
        if self.now[ROUND] == self.starts[self.now[EPOCH] + 1]:
            self.next_epoch()
        t = self.now[ROUND] - self.starts[self.now[EPOCH]]
        while self.now[PHASE] < len(self.phases) - 1 and self.is_over(self.now[PHASE], t):
            self.now[PHASE] += 1
        phase, size = self.now[PHASE], self.now[SIZE]
        steps_aside = self.phases[phase, ASIDE] >= 0 and self.rng.random() < self.numbers[size, phase, CHANCE]
        rule = self.phases[phase, ASIDE if steps_aside else RULE]
        turn = _turn(self.rules[rule, KIND], self, rule, t, self.holds[size, rule])
        return self.order[self.rules[rule, FIRST] + turn]  # type: ignore[no-any-return]

    def between(self, move: int, goal: int, share: float) -> None:
        """Make the context that is that share of the way from the move's to the goal's."""
        for j in range(len(self.made)):
            self.made[j] = self.vectors[move, j] + share * (self.vectors[goal, j] - self.vectors[move, j])

    def chance_between(self, move: int, goal: int, share: float) -> float:
        """Of the move's label there."""
        self.between(move, goal, share)
        self.read(self.made)
        return self.seen[self.labels[move]]  # type: ignore[no-any-return]

    def step(self) -> None:
        """Leave the round's move in `made`, and its CONTEXT and LABEL in `now`."""
        self.is_made[0] = 0
        move = self.pick()
        self.now[CONTEXT], self.now[LABEL] = self.context_of[move], self.labels[move]
        if not self.is_made[0]:
            copy(self.vectors[move], self.made)


@entry
def install(automaton: Automaton, room: Ints) -> int:
    """Put it into that room, and give the address of its `step`."""
    store_in(room, automaton)
    return address_of_method(automaton, "step")  # type: ignore[no-any-return]
