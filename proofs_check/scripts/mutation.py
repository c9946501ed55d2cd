"""Scripts near a given one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from proofs_check.scripts.kinds import KINDS
from proofs_check.scripts.palette import Palette
from proofs_check.scripts.script import MOST_PHASES, ONE, Amount, Draft, Event, Move, Phase, Rule, Script

POWERS = (0, 1 / 3, 1 / 2, 2 / 3, 1)
_MOST_MOVES = 12  # to which a mutation adds
_Item = TypeVar("_Item")


def amount_of(value: float, power: float, horizon: float, digits: int = 2) -> Amount:
    """The amount with that power, and that value at that horizon."""
    return Amount(float(f"{value / horizon**power:.{digits}g}"), power + 0.0)


def with_each_amount(script: Script, change: Callable[[Amount, int], Sequence[Amount]]) -> Iterator[Script]:
    """With one amount changed. `change` is also told the sign of its powers: 1 for rounds, and −1 for a chance."""
    for place, phase in enumerate(script.phases):
        changed = [replace(phase, end=each) for each in change(phase.end, 1)] if phase.end else []
        changed += [replace(phase, chance=each) for each in change(phase.chance, -1)] if phase.aside else []
        if phase.rule.hold != ONE:
            changed += [replace(phase, rule=replace(phase.rule, hold=each)) for each in change(phase.rule.hold, 1)]
        yield from (script.with_phase(place, each) for each in changed)


def rescaled(script: Script, horizon: int, powers: Sequence[float] = POWERS[::2]) -> Iterator[Script]:
    """Scripts that are about the same at that horizon, and differ at others."""
    span = script.span(horizon)
    return with_each_amount(script, lambda old, sign: [amount_of(old.at(span), sign * each, span) for each in powers])


class _Mutator:
    def __init__(self, script: Script, mate: Script, palette: Palette, rng: np.random.Generator) -> None:
        self.script, self.mate, self.palette, self.rng = script, mate, palette, rng
        self.draft, self.horizon = Draft(script.moves), script.span(palette.game.horizon)
        self.place = int(rng.integers(len(script.phases)))
        self.phase = script.phases[self.place]

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[int(self.rng.integers(len(items)))]

    def any_move(self) -> int:
        """One of the script's own, one near that, or any."""
        own, kind = self.pick(self.script.moves), self.rng.random()
        if kind < 0.3:
            return self.draft.place(own)
        near = self.palette.near_outcome(own, self.rng) if kind < 0.5 else self.palette.any_move(self.rng, own)
        if self.palette.has_contexts and self.rng.random() < 0.2:
            near = Move(self.palette.near_context(own.x, self.rng), near.y)
        return self.draft.place(near)

    def any_rounds(self) -> Amount:
        value = self.horizon ** self.rng.random() if self.rng.random() < 0.5 else self.horizon * self.rng.random()
        nearest = sorted(POWERS, key=lambda power: abs(np.log(max(value, 1) / self.horizon**power)))
        return amount_of(max(1, value), self.pick(nearest[:2]), self.horizon)

    def any_end(self) -> Amount:
        rounds = self.any_rounds()
        return rounds if self.rng.random() < 0.65 else Amount(-rounds.factor, rounds.power)

    def as_kind(self, moves: tuple[int, ...]) -> Rule:
        """Some rule on these moves."""
        kind = self.pick([each for each in (*KINDS, "cycle", "greedy") if self.palette.allows(each)])
        moves = moves if len(moves) > 1 else (*moves, self.any_move())
        hold = self.any_rounds() if self.rng.random() < 0.5 else ONE
        entry = int(self.rng.integers(self.palette.width))
        low, high = sorted(self.palette.any_level(entry, self.rng) for _ in range(2))
        return Rule(kind, moves, hold, entry=entry, low=self.pick((low, high)), high=high)

    def any_rule(self) -> Rule:
        kind = self.rng.random()
        if kind < 0.5:
            return Rule("cycle", (self.any_move(),))
        if kind < 0.7:
            rule = self.pick(list(self.mate.rules))
            return replace(rule, moves=tuple(self.draft.place(self.mate.moves[each]) for each in rule.moves))
        return self.as_kind(tuple(self.any_move() for _ in range(self.rng.integers(2, 4))))

    def with_rule(self, change: Callable[[Rule], Rule]) -> Script:
        name = "aside" if self.phase.aside and self.rng.random() < 0.5 else "rule"
        return self.script.with_phase(self.place, replace(self.phase, **{name: change(getattr(self.phase, name))}))  # type: ignore[arg-type]

    # The mutations. One that does not apply returns the script as it is.

    def amount(self) -> Script:
        def change(old: Amount, sign: int) -> list[Amount]:
            power = old.power if self.rng.random() < 0.7 else sign * self.pick(POWERS)
            value = old.at(self.horizon) * 2 ** (self.rng.normal() * self.pick((0.3, 1, 2)))
            most = self.horizon if sign > 0 else 1
            return [amount_of(value, power, self.horizon)] if abs(value) < most else []

        return self.pick([*with_each_amount(self.script, change)] or [self.script])

    def outcome(self) -> Script:
        place = self.rng.integers(len(self.script.moves))
        self.draft.moves[place] = self.palette.near_outcome(self.script.moves[place], self.rng)
        return self.script

    def context(self) -> Script:
        if self.palette.has_contexts:
            chosen, together = self.pick(self.script.moves), self.rng.random() < 0.5
            x = self.palette.near_context(chosen.x, self.rng)
            self.draft.moves = [
                Move(x, each.y) if each == chosen or (together and each.x == chosen.x) else each
                for each in self.draft.moves
            ]
        return self.script

    def pattern(self) -> Script:
        """One move more, one less, another, or another order."""

        def change(rule: Rule) -> Rule:
            moves, kind = list(rule.moves), self.rng.random()
            place = int(self.rng.integers(len(moves)))
            if kind < 0.35 and len(moves) < _MOST_MOVES:
                moves.insert(place + int(self.rng.integers(2)), self.any_move())
            elif kind < 0.55 and len(moves) > 1:
                del moves[place]
            elif kind < 0.7 and len(moves) > 1:
                moves = moves[place:] + moves[:place] if place else moves[::-1]
            else:
                moves[place] = self.any_move()
            return replace(rule, moves=tuple(moves))

        return self.with_rule(change)

    def kind(self) -> Script:
        return self.with_rule(lambda rule: self.as_kind(rule.moves) if self.rng.random() < 0.7 else self.any_rule())

    def threshold(self) -> Script:
        if event := self.phase.event:
            event = event._replace(level=self.palette.any_level(event.entry, self.rng))
            return self.script.with_phase(self.place, replace(self.phase, event=event))
        name = self.pick(("low", "high"))
        return self.with_rule(lambda rule: replace(rule, **{name: self.palette.any_level(rule.entry, self.rng)}))  # type: ignore[arg-type]

    def ending(self, phase: Phase) -> Phase:
        if not self.palette.readings or self.rng.random() < 0.75:
            return replace(phase, end=self.any_end(), event=None)
        entry = int(self.rng.integers(self.palette.width))
        event = Event(
            self.pick(phase.rule.moves), entry, self.palette.any_level(entry, self.rng), self.rng.random() < 0.5
        )
        return replace(phase, event=event)

    def end(self) -> Script:
        return self.script.with_phase(self.place, self.ending(self.phase))

    def more_phases(self) -> Script:
        if len(self.script.phases) == MOST_PHASES:
            return self.script
        if self.rng.random() < 0.5:
            return self.script.with_phase(self.place, self.ending(Phase(self.any_rule())), self.phase)
        after = Phase(self.any_rule(), self.phase.end, self.phase.event)
        return self.script.with_phase(self.place, self.ending(self.phase), after)

    def fewer_phases(self) -> Script:
        return self.script.with_phase(self.place) if len(self.script.phases) > 1 else self.script

    def aside(self) -> Script:
        if self.phase.aside:
            return self.script.with_phase(self.place, replace(self.phase, aside=None))
        chance = amount_of(self.horizon ** -self.rng.uniform(0.05, 0.6), -self.pick(POWERS[:3]), self.horizon)
        return self.script.with_phase(self.place, replace(self.phase, aside=self.any_rule(), chance=chance))

    def reading(self) -> Script:
        reads = self.pick(self.palette.readings or [self.script.reads])
        return replace(self.script, reads=reads, window=self.pick((1, 4, 16, 64)))

    def epochs(self) -> Script:
        return replace(self.script, epochs=None if self.script.epochs else self.palette.epochs)

    def mutant(self) -> Script:
        mutations = {
            self.amount: 5, self.outcome: 3, self.context: 3, self.pattern: 4, self.kind: 2, self.threshold: 2,
            self.end: 1, self.more_phases: 3, self.fewer_phases: 1, self.aside: 1, self.reading: 0.5,
            self.epochs: bool(self.palette.epochs),
        }  # fmt: skip
        script = self.pick([each for each, weight in mutations.items() for _ in range(int(2 * weight))])()
        return replace(script, moves=tuple(self.draft.moves))


def mutant(script: Script, mate: Script, palette: Palette, rng: np.random.Generator) -> Script | None:
    """One or two changes away. It may borrow a rule from the `mate`."""
    for _ in range(1 + (rng.random() < 0.25)):
        script = _Mutator(script, mate, palette, rng).mutant().tidied()
    return palette.finished(script)
