"""A script as data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from arena import Rules
from arena.base.arrays import Floats, Ints
from proofs_check.scripts.kinds import KINDS, Kind

Reading = Literal["policy", "points", "actions"]
MOST_PHASES = 4
LONGEST_CYCLE = 24  # a longer one is told and written as a table
_SIGHTS = {"policy": "policy", "points": "weights", "actions": "past"}


class Move(NamedTuple):
    """A context, which may be empty, and an outcome."""

    x: tuple[float, ...]
    y: int | tuple[float, ...]

    @classmethod
    def of(cls, x: Any, y: Any) -> Move:
        return cls(tuple((np.asarray(x, float) + 0.0).tolist()), tuple((y + 0.0).tolist()) if np.ndim(y) else int(y))

    @property
    def arrays(self) -> tuple[Floats, Any]:
        return np.array(self.x, float), self.y if isinstance(self.y, int) else np.array(self.y, float)

    def is_legal(self, game: Rules) -> bool:
        x, y = self.arrays
        return x in game.contexts and y in game.outcomes


class Amount(NamedTuple):
    """factor·T^power, so that a script means something at every horizon."""

    factor: float
    power: float = 0.0

    def at(self, horizon: int) -> float:
        return float(self.factor * horizon**self.power)


ONE = Amount(1)


@dataclass(frozen=True)
class Rule:
    """How a round's move is picked among `moves`, which are places in the script's table. See `kinds.py`."""

    kind: str
    moves: tuple[int, ...]
    hold: Amount = ONE
    costs: tuple[tuple[float, ...], ...] = ()
    entry: int = 0
    low: float = 0.5
    high: float = 0.5

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"there is no kind of rule called {self.kind!r}")

    @property
    def definition(self) -> Kind:
        return KINDS[self.kind]

    @property
    def is_table(self) -> bool:
        return self.kind == "cycle" and len(self.moves) > max(LONGEST_CYCLE, len(set(self.moves)))


class Event(NamedTuple):
    """That `entry` of what the script reads, in the context of one of its moves, is `above` the `level`, or below."""

    move: int
    entry: int
    level: float
    above: bool


@dataclass(frozen=True)
class Phase:
    """It follows its `rule`, but with that `chance` in each round the rule `aside`.

    It ends at an `event`, or else at the round `end`, which counts back from T if it is negative.
    """

    rule: Rule
    end: Amount | None = None
    event: Event | None = None
    aside: Rule | None = None
    chance: Amount = Amount(0)  # noqa: RUF009

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.rule, self.aside) if self.aside else (self.rule,)

    def last_round(self, horizon: int) -> float:
        return horizon if self.end is None else self.end.at(horizon) + horizon * (self.end.factor < 0)


class Epochs(NamedTuple):
    """From the round `begin`, one of that `length`, and each next `growth` times as long. Both are rounded down."""

    begin: Amount
    length: Amount
    growth: int

    def starts(self, horizon: int) -> Ints:
        """The rounds before `begin` are an epoch too."""
        begin, length = (int(min(each.at(horizon), horizon)) for each in (self.begin, self.length))
        if self.growth == 1:
            return np.union1d([0], np.arange(begin, horizon, max(1, length)))
        starts, length = {0}, max(1, length)
        while begin < horizon:
            starts.add(begin)
            begin, length = begin + length, length * self.growth
        return np.array(sorted(starts))


@dataclass(frozen=True)
class Script:
    """Phases, one after the other. The last goes on to the end.

    If it has `epochs`, it starts afresh in each of them, as in a game of that length.

    An adaptive one `reads` the learner's "policy"; its mean point, in a game of "points"; or an average of its past
    "actions", in which the latest has the weight 1/`window`.
    """

    moves: tuple[Move, ...]
    phases: tuple[Phase, ...]
    reads: Reading = "policy"
    window: int = 1
    epochs: Epochs | None = None

    @property
    def rules(self) -> Iterator[Rule]:
        return (rule for phase in self.phases for rule in phase.rules)

    @property
    def is_adaptive(self) -> bool:
        return any(rule.definition.is_adaptive for rule in self.rules) or any(phase.event for phase in self.phases)

    @property
    def slides(self) -> bool:
        """Whether it plays contexts between those of its moves."""
        return any(rule.definition.slides for rule in self.rules)

    @property
    def is_table(self) -> bool:
        """Whether it lists a whole game's moves, and so is of use at one horizon only."""
        return any(rule.is_table for rule in self.rules)

    @property
    def is_random(self) -> bool:
        return any(rule.definition.is_random for rule in self.rules) or any(each.aside for each in self.phases)

    @property
    def is_fixed(self) -> bool:
        """Whether it plays the same moves in every game."""
        return not (self.is_adaptive or self.is_random)

    @property
    def is_iid(self) -> bool:
        """Whether every round's move is drawn afresh, by one law."""
        are_drawn = all(rule.definition.is_random or len(rule.moves) == 1 for rule in self.rules)
        return are_drawn and len(self.phases) == 1 and not self.epochs

    def mean_outcome(self, horizon: int) -> Floats | None:
        """If it is i.i.d."""
        if not self.is_iid:
            return None
        means = [np.mean([self.moves[each].y for each in rule.moves], axis=0) for rule in self.rules]
        return means[0] + min(1.0, self.phases[0].chance.at(horizon)) * (means[-1] - means[0])  # type: ignore[no-any-return]

    @property
    def sight(self) -> str:
        return _SIGHTS[self.reads] if self.is_adaptive else "none"

    def starts(self, horizon: int) -> Ints:
        """The first round of each epoch, and then the horizon."""
        return np.append(self.epochs.starts(horizon) if self.epochs else 0, horizon)

    def span(self, horizon: int) -> int:
        """The greatest T at which its phases are played in such a game."""
        return int(np.diff(self.starts(horizon)).max())

    def with_phase(self, place: int, *phases: Phase) -> Script:
        """With these phases, or none, in the place of that one."""
        return replace(self, phases=(*self.phases[:place], *phases, *self.phases[place + 1 :]))

    def with_rules(self, change: Callable[[Rule], Rule]) -> Script:
        phases = (
            replace(each, rule=change(each.rule), aside=change(each.aside) if each.aside else None)
            for each in self.phases
        )
        return replace(self, phases=tuple(phases))

    def tidied(self) -> Script:
        """Without what has no effect, and with its moves in the order of their use, so that like scripts are equal."""
        table: dict[Move, int] = {}

        def place(old: int) -> int:
            return table.setdefault(self.moves[old], len(table))

        def tidy(rule: Rule) -> Rule:
            moves = tuple(map(place, rule.moves))
            if len(set(moves)) == 1:
                return Rule("cycle", moves[:1])
            kind, thresholds = rule.definition, dict[str, Any]()
            moves = moves[:2] if kind.is_pair else tuple(dict.fromkeys(moves)) if kind.is_priced else moves
            if kind.has_thresholds:
                thresholds = {"entry": rule.entry, "low": min(rule.low, rule.high), "high": rule.high}
            return Rule(rule.kind, moves, rule.hold if kind.is_timed else ONE, **thresholds)

        *early, last = self.with_rules(tidy).phases
        early = [
            replace(each, end=None, event=each.event._replace(move=place(each.event.move))) if each.event else each
            for each in early
        ]
        phases = [
            each if each.aside not in (None, each.rule) else replace(each, aside=None, chance=Amount(0))
            for each in (*early, replace(last, end=None, event=None))
        ]
        is_timed = len(phases) > 1 or phases[0].aside or phases[0].rule.hold != ONE
        script = Script(tuple(table), tuple(phases), epochs=self.epochs if is_timed else None)
        if not script.is_adaptive:
            return script
        return replace(script, reads=self.reads, window=self.window if self.reads == "actions" else 1)


def _in_order(moves: Sequence[Move], order: tuple[int, ...]) -> Script:
    """Rounds that only repeat a short cycle are kept as that cycle, which is told in fewer words."""
    periods = (each for each in range(1, min(LONGEST_CYCLE, len(order) // 2) + 1) if order[each:] == order[:-each])
    return Script(tuple(moves), (Phase(Rule("cycle", order[: next(periods, None)])),))


def table_of(moves: Sequence[Move]) -> Script:
    """The oblivious script that plays these moves, one in each round."""
    places = {move: place for place, move in enumerate(dict.fromkeys(moves))}
    return _in_order(list(places), tuple(map(places.__getitem__, moves)))


def record_of(contexts: Floats, outcomes: Any) -> Script:
    """The oblivious script that plays these very rounds."""
    rounds = np.column_stack([contexts, outcomes])
    _, first, order = np.unique(rounds, axis=0, return_index=True, return_inverse=True)
    moves, places = [Move.of(contexts[t], outcomes[t]) for t in np.sort(first)], first.argsort().argsort()
    return _in_order(moves, tuple(places[order.ravel()].tolist()))


class Draft:
    """Builds a script from moves, and keeps the table of them."""

    def __init__(self, moves: Sequence[Move] = ()) -> None:
        self.moves = list(moves)

    def place(self, move: Move) -> int:
        self.moves.append(move)
        return len(self.moves) - 1

    def rule(self, kind: str, *moves: Move, **settings: Any) -> Rule:
        return Rule(kind, tuple(map(self.place, moves)), **settings)
