"""A script in plain sentences, and in the few words that fit a table."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from arena import Rules
from proofs_check.scripts.kinds import Terms
from proofs_check.scripts.script import Amount, Epochs, Move, Phase, Rule, Script

_LETTERS = "ABCDEFGHIJKLMNOPQRS"  # T is the horizon
_LONG = 8  # numbers of a vector, or moves of a script, past which they are told in short


def name_of(place: int) -> str:
    return _LETTERS[place] if place < len(_LETTERS) else f"M{place + 1}"


def power_of(amount: Amount) -> Fraction:
    return Fraction(amount.power).limit_denominator(12)


def _amount(amount: Amount) -> str:
    factor, power = f"{abs(amount.factor):,.10g}", abs(power_of(amount))
    if not power:
        return factor
    scale = {Fraction(1): "T", Fraction(1, 2): "√T"}.get(power, f"T^({power})")
    return f"{factor}/{scale}" if amount.power < 0 else scale if factor == "1" else f"{factor}·{scale}"


def _rounds(amount: Amount) -> str:
    return "1 round" if _amount(amount) == "1" else f"{_amount(amount)} rounds"


def _reading(script: Script, entry: int, move: int) -> str:
    if script.reads == "actions":
        return f"the share of choice {entry} in about the last {script.window:,} of the learner's actions"
    where = f" at the x of {name_of(move)}" if len({each.x for each in script.moves}) > 1 else ""
    if script.reads == "points":
        return f"entry {entry} of the learner's mean point{where}"
    return f"the learner's probability of choice {entry}{where}"


def _table(rule: Rule) -> str:
    """One of two moves is told by the first stretches of the rarer one."""
    order, distinct = np.array(rule.moves), sorted(set(rule.moves), key=rule.moves.count)
    if len(distinct) > 2:
        return f"the next move of a fixed table, which begins {', '.join(map(name_of, rule.moves[:8]))}"
    edges = np.flatnonzero(np.diff(np.concatenate([[0], order == distinct[0], [0]]))).reshape(-1, 2).tolist()
    spans = ", ".join(f"{begin}" + f"–{end - 1}" * (end > begin + 1) for begin, end in edges[:5]) + ", …" * (
        len(edges) > 5
    )
    rare, usual = map(name_of, distinct)
    return f"{usual}, but {rare} in {rule.moves.count(distinct[0]):,} fixed rounds ({spans})"


def _rule(script: Script, rule: Rule) -> str:
    names = list(map(name_of, rule.moves))
    if len(set(names)) == 1:
        return names[0]
    if rule.is_table:
        return _table(rule)
    whom = "the learner's recent actions" if script.reads == "actions" else "the learner"
    reading = _reading(script, rule.entry, rule.moves[0])
    return rule.definition.words(
        Terms(names, _amount(rule.hold), _rounds(rule.hold), whom, reading, rule.low, rule.high)
    )


def _span(script: Script, phase: Phase) -> str:
    if event := phase.event:
        side = "above" if event.above else "below"
        return f"until {_reading(script, event.entry, event.move)} is {side} {event.level:g}"
    assert phase.end
    if _amount(phase.end) == "1":
        return "until the last round" if phase.end.factor < 0 else "in the first round"
    return f"until {_rounds(phase.end)} {'are left' if phase.end.factor < 0 else 'have passed'}"


def _vector(values: Sequence[float]) -> str:
    """A long one is told by its runs of equal numbers."""
    runs = [(f"{value:.4g}", len(list(run))) for value, run in itertools.groupby(values)]
    if len(values) > _LONG and len(runs) <= _LONG:
        return "(" + ", ".join(text + f" {count} times" * (count > 1) for text, count in runs) + ")"
    return "(" + ", ".join(f"{each:.4g}" for each in values[: 2 * _LONG]) + ", …" * (len(values) > 2 * _LONG) + ")"


def _move(move: Move, game: Rules) -> str:
    outcome = f"the {game.outcome_name} {move.y if isinstance(move.y, int) else _vector(move.y)}"
    return f"x = {_vector(move.x)} with {outcome}" if move.x else outcome


def _epochs(epochs: Epochs) -> str:
    first = f"one epoch of {_rounds(epochs.begin)}, and then " * bool(epochs.begin.factor)
    growth = f" at first, each next {epochs.growth} times as long" * (epochs.growth > 1)
    cut = f"It cuts the game into {first}epochs of {_rounds(epochs.length)}{growth}."
    return f"{cut} It plays each as a game of its own, so that from here on T is the epoch's length."


def phases_in_words(script: Script) -> list[str]:
    sentences = [_epochs(script.epochs)] if script.epochs else []
    for place, phase in enumerate(script.phases):
        plays = f"plays {_rule(script, phase.rule)}"
        if place < len(script.phases) - 1:
            text = f"{'Then, ' * (place > 0)}{_span(script, phase)}, it {plays}."
        else:
            text = f"From then on it {plays}." if place else f"In every round it {plays}."
        if phase.aside:
            text += (
                f" But in each round, with a chance of {_amount(phase.chance)}, it plays {_rule(script, phase.aside)}."
            )
        sentences.append(text[0].upper() + text[1:])
    return sentences


def in_words(script: Script, game: Rules) -> list[str]:
    """A sentence for each phase, and one that says what the moves are."""
    moves = [f"{name_of(place)} is {_move(move, game)}" for place, move in enumerate(script.moves)]
    moves = moves if len(moves) <= _LONG else [*moves[:3], f"the plugin or the witness has the other {len(moves) - 3}"]
    return [*phases_in_words(script), "Here " + "; ".join(moves) + "."]


def in_short(script: Script) -> str:
    def rule(each: Rule) -> str:
        return "a table" if each.is_table else "a fixed move" if len(each.moves) == 1 else each.definition.short

    phases = ", then ".join(rule(phase.rule) + " with lapses" * bool(phase.aside) for phase in script.phases)
    return phases + " in each epoch" * bool(script.epochs)
