"""The kinds of rule. Each class says how its kind is played, how it is written in a plugin, and how it is told."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from arena import Box, Choice, NormBall, Rules

FIRST, COUNT, ENTRY, SIDE, KIND = range(5)  # a compiled rule's numbers; SIDE is a swing's memory
HALVINGS = 10  # of the line along which an edge is sought
TIE = 1e-9  # costs that differ by less are equal, so that round-off does not pick the move
_LONG = 8  # names, past which a list is told in short


class Terms(NamedTuple):
    """A rule's parts in words. `whom` is the learner or its recent actions, and `reading` is its entry of those."""

    names: list[str]
    hold: str
    rounds: str
    whom: str
    reading: str
    low: float
    high: float


class Pen(Protocol):
    """A rule's parts as code. `turns` counts the turns so far, and `size` is the length of an outcome."""

    names: list[str]
    moves: str
    hold: str
    turns: str
    entry: int
    low: str
    high: str
    size: int
    has_contexts: bool

    def reading(self, x: str) -> str:
        """What the script reads in that context."""

    def field(self, stem: str, first: str) -> str:
        """A new attribute, which starts as `first`."""

    def totals(self) -> str:
        """The script's one vector of totals, which starts at 0."""

    def table(self, skipped: int = 0) -> str:
        """The name of the moves' costs."""

    def costs(self, reading: str, skipped: int = 0, table: str = "") -> str:
        """A list of what each of `moves` costs that reading."""


def listed(names: Sequence[str], word: str = "and") -> str:
    first = [*names[:2], "…"] if len(names) > _LONG and len(set(names)) == len(names) else names[:-1]
    return names[0] if len(names) == 1 else f"{', '.join(first)} {word} {names[-1]}"


class Kind:
    """It `is_priced` if it needs its moves' costs, and it `is_timed` if it heeds the rule's `hold`.

    A rule has at least the `fewest` moves, and if it `is_pair`, no more. If it `slides`, it plays other contexts too.
    `helper` is a function that its code calls.
    """

    short: ClassVar[str]
    fewest, helper = 1, ""
    is_adaptive = is_random = is_priced = is_timed = is_pair = has_thresholds = slides = mixes = False

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> int:
        """Which of its moves is played in round t. It is compiled, as a part of the `Automaton`."""
        raise NotImplementedError

    def code(self, pen: Pen) -> Iterator[str]:
        """Lines of plain numpy that play alike, on the same seed."""
        raise NotImplementedError

    def words(self, terms: Terms) -> str:
        """What follows "it plays"."""
        raise NotImplementedError

    def suits(self, game: Rules, readings: Sequence[str]) -> bool:
        """Whether it can be played by a script that may read those."""
        return bool(readings) or not self.is_adaptive


class Cycle(Kind):
    """Its moves in turn, `hold` rounds each."""

    short, is_timed = "moves in turn", True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        return t // hold % automaton.rules[rule, COUNT] if automaton.rules[rule, COUNT] > 1 else 0

    def code(self, pen: Pen) -> Iterator[str]:
        yield f"return {pen.moves}[{pen.turns} % {len(pen.names)}]"

    def words(self, terms: Terms) -> str:
        return f"{listed(terms.names)} in turn" + f", {terms.rounds} each" * (terms.hold != "1")


class Doubling(Kind):
    """A cycle in which each turn is twice as long as the last."""

    short, is_timed = "ever longer turns", True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        return int(math.log2(t // hold + 1)) % automaton.rules[rule, COUNT]

    def code(self, pen: Pen) -> Iterator[str]:
        yield f"return {pen.moves}[int(np.log2({pen.turns} + 1)) % {len(pen.names)}]"

    def words(self, terms: Terms) -> str:
        return f"{listed(terms.names)} in turn, the first for {terms.rounds} and each next for twice as long"


class Draw(Kind):
    """One of its moves, uniformly."""

    short, is_random = "random moves", True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        return int(automaton.rng.random() * automaton.rules[rule, COUNT])

    def code(self, pen: Pen) -> Iterator[str]:
        yield f"return {pen.moves}[int({len(pen.names)} * self.rng.random())]"

    def words(self, terms: Terms) -> str:
        return f"{listed(terms.names, 'or')} at random"


class Flips(Kind):
    """Each number of the outcome comes from one of two moves, by a fair coin."""

    short, fewest = "coin flips", 2
    is_random = is_pair = mixes = True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        first = automaton.rules[rule, FIRST]
        for j in range(len(automaton.made)):
            is_heads = j >= automaton.contexts.shape[1] and automaton.rng.random() < 0.5
            automaton.made[j] = automaton.vectors[automaton.order[first + is_heads], j]
        automaton.is_made[0] = 1
        return 0

    def code(self, pen: Pen) -> Iterator[str]:
        (tails, heads), (x, y) = pen.names, (f"{pen.names[0]}[0], ", "[1]") if pen.has_contexts else ("", "")
        yield f"return {x}np.where(self.rng.random({pen.size}) < 0.5, {heads}{y}, {tails}{y})"

    def words(self, terms: Terms) -> str:
        return f"an outcome that takes each number from {listed(terms.names, 'or')} by a fair coin"

    def suits(self, game: Rules, readings: Sequence[str]) -> bool:
        return not isinstance(game.outcomes, Choice)


class Greedy(Kind):
    """The move whose costs have the greatest inner product with what the script reads."""

    short = "the costliest move"
    is_adaptive = is_priced = True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        return automaton.costliest(automaton.rules[rule, FIRST], automaton.rules[rule, COUNT])

    def code(self, pen: Pen) -> Iterator[str]:
        yield f"moves = {pen.moves}"
        yield f"return costliest(moves, {pen.costs(pen.reading('x'))})"

    def words(self, terms: Terms) -> str:
        return f"whichever of {listed(terms.names)} would cost {terms.whom} most"


class Swing(Kind):
    """The first move until `entry` of what it reads is above `high`, then the other until that is down to `low`."""

    short, fewest = "a threshold", 2
    is_adaptive = is_pair = has_thresholds = True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        automaton.look(automaton.order[automaton.rules[rule, FIRST]])
        level = automaton.thresholds[rule, 1 - automaton.rules[rule, SIDE]]
        automaton.rules[rule, SIDE] = int(automaton.seen[automaton.rules[rule, ENTRY]] > level)
        return automaton.rules[rule, SIDE]

    def code(self, pen: Pen) -> Iterator[str]:
        seen, (below, above) = f"{pen.reading(pen.names[0] + '[0]')}[{pen.entry}]", pen.names
        is_high = f"{seen} > {pen.high}"
        if pen.low != pen.high:
            is_high = pen.field("is_high", "False")
            yield f"{is_high} = {seen} > ({pen.low} if {is_high} else {pen.high})"
        yield f"return {above} if {is_high} else {below}"

    def words(self, terms: Terms) -> str:
        (below, above), passes = terms.names, f"{terms.reading} is above {terms.high:g}"
        if terms.low == terms.high:
            return f"{above} if {passes}, and else {below}"
        return f"{below} until {passes}, then {above} until it is down to {terms.low:g}, and so on"


class Edge(Kind):
    """Greedy among its moves after the first. It slides that x towards the first move's, until the label's
    probability is halfway to what it is there: to the edge of the learner's decision.
    """

    short, fewest = "the decision's edge", 2
    is_adaptive = is_priced = slides = True
    helper = f'''def slid(move, goal, policy):
    """With x moved towards the goal, until the label's probability is halfway to what it is there."""
    x, y, way = np.array(move[0], float), move[1], np.subtract(goal, move[0])
    level, share = (policy(x)[y] + policy(x + way)[y]) / 2, 0
    for step in 0.5 ** np.arange(1, {HALVINGS + 1}):
        share += step * (policy(x + (share + step) * way)[y] < level + 1e-9)
    return x + share * way, y'''

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        first = automaton.rules[rule, FIRST]
        turn = 1 + automaton.costliest(first + 1, automaton.rules[rule, COUNT] - 1)
        move, goal = automaton.order[first + turn], automaton.order[first]
        level = (automaton.chance_between(move, goal, 0.0) + automaton.chance_between(move, goal, 1.0)) / 2
        share, step = 0.0, 0.5
        for _ in range(HALVINGS):
            if automaton.chance_between(move, goal, share + step) < level + TIE:
                share += step
            step /= 2
        automaton.between(move, goal, share)
        automaton.is_made[0] = 1
        return turn

    def code(self, pen: Pen) -> Iterator[str]:
        yield f"moves = [{', '.join(pen.names[1:])}]"
        yield f"move = costliest(moves, {pen.costs(pen.reading('x'), skipped=1)})"
        yield f"return slid(move, {pen.names[0]}[0], view.policy)"

    def words(self, terms: Terms) -> str:
        goal, *others = terms.names
        start = others[0] if len(others) == 1 else f"whichever of {listed(others)} would cost the learner most"
        return f"{start}, with its x slid towards that of {goal} as far as the edge of the learner's decision"

    def suits(self, game: Rules, readings: Sequence[str]) -> bool:
        """Each label must be a choice, and the line between two contexts must be the game's."""
        has_labels = isinstance(game.outcomes, Choice) and game.outcomes.count == game.choices
        is_convex = isinstance(game.contexts, NormBall | Box) and game.contexts.shape[0] > 1
        return has_labels and is_convex and "policy" in readings


class Outrun(Kind):
    """Greedy for regret: for what a move costs the learner beyond what it costs exponential weights of the step
    1/`hold`, which have seen all the costs of such rounds.
    """

    short = "the move of most regret"
    is_adaptive = is_priced = is_timed = True

    @staticmethod
    def play(automaton: Any, rule: int, t: int, hold: int) -> Any:
        least, total, first = math.inf, 0.0, automaton.rules[rule, FIRST]
        for k in range(len(automaton.totals)):
            least = min(least, automaton.totals[k])
        for k in range(len(automaton.totals)):
            automaton.leaders[k] = math.exp((least - automaton.totals[k]) / hold)
            total += automaton.leaders[k]
        for k in range(len(automaton.totals)):
            automaton.leaders[k] /= total
        turn = automaton.costliest(first, automaton.rules[rule, COUNT])
        for k in range(len(automaton.totals)):
            automaton.totals[k] += automaton.costs[first + turn, k]
            automaton.leaders[k] = 0.0
        return turn

    def code(self, pen: Pen) -> Iterator[str]:
        table, totals = pen.table(), pen.totals()
        yield f"moves, hedge = {pen.moves}, np.exp(({totals}.min() - {totals}) / {pen.hold})"
        yield f"costs = {pen.costs(pen.reading('x') + ' - hedge / hedge.sum()', table=table)}"
        yield "turn = costliest(range(len(moves)), costs)"
        yield f"{totals} += {table}[turn]"
        yield "return moves[turn]"

    def words(self, terms: Terms) -> str:
        hedge = f"Hedge with all losses in view and a step of 1/({terms.hold})"
        return f"{Greedy().words(terms)}, beyond what it costs {hedge}"

    def suits(self, game: Rules, readings: Sequence[str]) -> bool:
        return bool(readings) and game.choices is not None


KINDS = {
    "cycle": Cycle(), "doubling": Doubling(), "draw": Draw(), "coins": Flips(), "greedy": Greedy(), "swing": Swing(),
    "edge": Edge(), "outrun": Outrun(),
}  # fmt: skip
"""By the names that witnesses store."""
