"""A script as the source of a plugin in plain numpy. On the same seed it plays the same game as `Scripted`."""

from __future__ import annotations

import functools
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from arena import Adversary, Choice, Rules
from proofs_check.scripts.script import ONE, Amount, Epochs, Move, Phase, Rule, Script
from proofs_check.scripts.scripted import width_of
from proofs_check.scripts.words import name_of, phases_in_words, power_of

_WIDTH = 110
_COSTLIEST = '''def costliest(moves, costs):
    """The first of the moves whose cost is the greatest, up to round-off."""
    return moves[np.argmax(np.array(costs) > max(costs) - 1e-9)]'''


def _number(value: float) -> str:
    return repr(int(value)) if float(value).is_integer() else repr(float(value))


def _list(values: Sequence[float]) -> str:
    return "[" + ", ".join(map(_number, values)) + "]"


def _move(move: Move) -> str:
    y = str(move.y) if isinstance(move.y, int) else _list(move.y)
    return f"{_list(move.x)}, {y}" if move.x else y


def _amount(amount: Amount) -> str:
    factor, power = _number(abs(amount.factor)), power_of(amount)
    scale = "T" if power == 1 else f"T**{float(power)}" if power.denominator <= 2 else f"T ** ({power})"
    return factor if not power else scale if factor == "1" else f"{factor} * {scale}"


def _held(rule: Rule) -> str:
    return f"max(1, round({_amount(rule.hold)}))" if rule.hold.power else str(max(1, round(rule.hold.factor)))


def docstring(paragraphs: Sequence[str]) -> str:
    """A class's. Users' names stay text in it."""
    escaped = (each.replace("\\", "\\\\").replace('"', '\\"') for each in paragraphs)
    filled = [textwrap.fill(each, _WIDTH, break_long_words=False, break_on_hyphens=False) for each in escaped]
    return textwrap.indent('"""' + "\n\n".join(filled) + '\n"""', "    ")


class _Writer:
    """`tables` go at the top of the file, and `fields` into `start`."""

    def __init__(self, script: Script, game: Rules) -> None:
        self.script, self.game = script, game
        self.tables: list[str] = []
        self.fields = ["self.rng = rng"] * script.is_random
        self.has_contexts = bool(script.moves[0].x)

    def field(self, stem: str, first: str) -> str:
        count = sum(each.startswith(f"self.{stem}") for each in self.fields)
        self.fields.append(f"self.{stem}{f'_{count + 1}' if count else ''} = {first}")
        return self.fields[-1].partition(" ")[0]

    def reading(self, x: str) -> str:
        policy = f"view.policy({x if self.has_contexts else ''})"
        return {"policy": policy, "points": f"({policy} @ view.weights)", "actions": "self.shares"}[self.script.reads]

    def rule(self, rule: Rule) -> Iterator[str]:
        pen = _Pen(self, rule)
        if len(rule.moves) == 1:
            yield f"return {pen.names[0]}"
            return
        if rule.is_table:
            self.tables.append(f"TABLE = [\n{textwrap.indent(textwrap.fill(pen.moves[1:-1], _WIDTH), '    ')},\n]")
            pen.moves = "TABLE"
        yield from rule.definition.code(pen)

    def phase(self, phase: Phase) -> Iterator[str]:
        body = []
        if phase.aside:
            body = [f"if self.rng.random() < {_amount(phase.chance)}:", *(f"    {e}" for e in self.rule(phase.aside))]
        body += self.rule(phase.rule)
        if event := phase.event:
            field, value = self.field("is_over", "False"), f"{self.reading(name_of(event.move) + '[0]')}[{event.entry}]"
            yield f"{field} = {field} or {value} {'>' if event.above else '<'} {_number(event.level)}"
            yield f"if not {field}:"
        elif phase.end:
            yield f"if t < {'T - ' * (phase.end.factor < 0)}{_amount(phase.end)}:"
        yield from (f"    {each}" if phase.event or phase.end else each for each in body)

    def epochs(self, epochs: Epochs) -> list[str]:
        """The lines that open `choose`. What the phases remember is set afresh there, and no longer in `start`."""
        afresh, self.fields = self.fields[self.script.is_random :], self.fields[: self.script.is_random]
        begin, length = (f"int({_amount(each)})" if each.power else str(int(each.factor)) for each in epochs[:2])
        self.fields += ["T = game.horizon"] * bool(epochs.begin.power or epochs.length.power)
        length = f"max(1, {length})" if epochs.length.power else length
        self.fields.append(f"self.begin, self.end, self.length = 0, {begin}, {length}")
        body = ["self.begin, self.end = self.end, self.end + self.length"]
        body += [f"self.length *= {epochs.growth}"] * (epochs.growth > 1)
        return [
            "if view.t == self.end:  # a new epoch",
            *(f"    {each}" for each in body),
            "t, T = view.t - self.begin, min(self.end, view.game.horizon) - self.begin",
            *["if t == 0:"] * bool(afresh),
            *(f"    {each}" for each in afresh),
        ]

    def choose(self) -> list[str]:
        script, width = self.script, width_of(self.game)
        lines = [line for phase in script.phases for line in self.phase(phase)]
        if script.epochs:
            lines = self.epochs(script.epochs) + lines
        if script.sight == "past":
            self.fields.append(f"self.shares = np.full({width}, 1 / {width})")
            latest = f"np.eye({width})[view.past.actions[-1]]"
            lines = ["if view.t:", f"    self.shares += ({latest} - self.shares) / {script.window}", *lines]
        if script.epochs:
            return lines
        words = set(" ".join(lines).translate(str.maketrans("[]()*:", "      ")).split())
        names = {name: value for name, value in {"t": "view.t", "T": "view.game.horizon"}.items() if name in words}
        return [f"{', '.join(names)} = {', '.join(names.values())}"] * bool(names) + lines


class _Pen:
    """What the code of a rule's kind is written with."""

    def __init__(self, writer: _Writer, rule: Rule) -> None:
        self._writer, self._rule, self.reading, self.field = writer, rule, writer.reading, writer.field
        self.names, self.hold, self.entry = list(map(name_of, rule.moves)), _held(rule), rule.entry
        self.moves, self.turns = f"[{', '.join(self.names)}]", "t" if rule.hold == ONE else f"t // {self.hold}"
        self.low, self.high = _number(rule.low), _number(rule.high)
        self.size, self.has_contexts = writer.game.outcomes.shape[0], writer.has_contexts

    def totals(self) -> str:
        if (line := f"self.totals = np.zeros({width_of(self._writer.game)})") not in self._writer.fields:
            self._writer.fields.append(line)
        return "self.totals"

    def table(self, skipped: int = 0) -> str:
        tables = self._writer.tables
        name = "LOSSES" + (f"_{len(tables) + 1}" if tables else "")
        tables.append(f"{name} = [\n" + "".join(f"    {_list(row)},\n" for row in self._rule.costs[skipped:]) + "]")
        return name

    def costs(self, reading: str, skipped: int = 0, table: str = "") -> str:
        """Costs that are the outcome itself, or 1 for each wrong label, need no table."""
        outcomes, costs = [self._writer.script.moves[each].y for each in self._rule.moves], self._rule.costs
        each = "x, y" if self.has_contexts else "y"
        if not table and costs == tuple(outcomes):
            return f"[np.dot(y, {reading}) for {each} in moves]"
        if not table and costs == tuple(tuple(k != y for k in range(len(costs[0]))) for y in outcomes):
            return f"[1 - {reading}[y] for {each} in moves]"
        table = table or self.table(skipped)
        rows = f"(x, _), row in zip(moves, {table})" if self.has_contexts else f"row in {table}"
        return f"[np.dot(row, {reading}) for {rows}]"


def _method(signature: str, lines: Sequence[str]) -> list[str]:
    return [f"    def {signature}:\n" + textwrap.indent("\n".join(lines), " " * 8)] if lines else []


@functools.lru_cache(maxsize=16)
def _plugin(source: str) -> Any:
    exec(source, names := {"__name__": __name__})
    return names["Attack"]


def in_python(script: Script, game: Rules) -> Adversary:
    """The plugin itself, for a game that is too short to pay for compiling `Scripted`."""
    return _plugin(source_of(script, game, ""))()  # type: ignore[no-any-return]


def source_of(script: Script, game: Rules, summary: str, declarations: Sequence[str] = ()) -> str:
    """The class is called Attack. `declarations` are further lines of its head."""
    writer = _Writer(script, game)
    choose = writer.choose()
    if isinstance(game.outcomes, Choice) and writer.has_contexts and not script.slides:
        firsts = {move.x: name_of(place) for place, move in reversed(list(enumerate(script.moves)))}
        writer.fields.append(f"self.rows = np.array([{', '.join(f'{e}[0]' for e in sorted(firsts.values()))}], float)")
    head = [f"plays = {game.kind!r}", f"sight = {script.sight!r}", f"memory = {int(script.sight == 'past')}"]
    members = [
        docstring([summary, " ".join(phases_in_words(script))]),
        textwrap.indent("\n".join([*(each.replace("'", '"') for each in head), *declarations]), "    "),
        *_method("start(self, game, rng)", writer.fields),
        *_method("choose(self, view)", choose),
    ]
    top = "\n".join([*(f"{name_of(place)} = {_move(move)}" for place, move in enumerate(script.moves)), *writer.tables])
    helpers = [_COSTLIEST] * any(rule.costs for rule in script.rules) + [
        *filter(None, {each.definition.helper for each in script.rules})
    ]
    body = "\n\n\n".join([top, *helpers, "class Attack(arena.Adversary):\n" + "\n\n".join(members)])
    return "import numpy as np\n\n" * ("np." in body) + f"import arena\n\n{body}\n"
