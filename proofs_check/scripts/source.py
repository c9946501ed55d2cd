"""A script as the source of a plugin in plain numpy. On the same seed it plays the same game as `Scripted`."""

from __future__ import annotations

import functools
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from arena import Adversary, Rules
from proofs_check.scripts.script import HALVINGS, ONE, Amount, Epochs, Move, Phase, Rule, Script
from proofs_check.scripts.scripted import width_of
from proofs_check.scripts.words import name_of, phases_in_words, power_of

_WIDTH = 110
_COSTLIEST = '''def costliest(moves, costs):
    """The first of the moves whose cost is the greatest, up to round-off."""
    return moves[np.argmax(np.array(costs) > max(costs) - 1e-9)]'''
_SLID = f'''def slid(move, goal, policy):
    """With x moved towards the goal, until the label's probability is halfway to what it is there."""
    x, y, way = np.array(move[0], float), move[1], np.subtract(goal, move[0])
    level, share = (policy(x)[y] + policy(x + way)[y]) / 2, 0
    for step in 0.5 ** np.arange(1, {HALVINGS + 1}):
        share += step * (policy(x + (share + step) * way)[y] < level + 1e-9)
    return x + share * way, y'''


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

    def field(self, stem: str) -> str:
        count = sum(each.startswith(f"self.{stem}") for each in self.fields)
        self.fields.append(f"self.{stem}{f'_{count + 1}' if count else ''} = False")
        return self.fields[-1].partition(" ")[0]

    def reading(self, x: str) -> str:
        policy = f"view.policy({x if self.has_contexts else ''})"
        return {"policy": policy, "points": f"({policy} @ view.weights)", "actions": "self.shares"}[self.script.reads]

    def table(self, rule: Rule) -> str:
        name = "LOSSES" + (f"_{len(self.tables) + 1}" if self.tables else "")
        self.tables.append(f"{name} = [\n" + "".join(f"    {_list(row)},\n" for row in rule.costs) + "]")
        return name

    def rows(self, table: str) -> str:
        return f"(x, _), row in zip(moves, {table})" if self.has_contexts else f"row in {table}"

    def greedy(self, rule: Rule, moves: str) -> Iterator[str]:
        own, each = [self.script.moves[place] for place in rule.moves], "x, y" if self.has_contexts else "y"
        reading, width = self.reading("x"), len(rule.costs[0])
        yield f"moves = {moves}"
        if rule.costs == tuple(move.y for move in own):
            costs = f"np.dot(y, {reading}) for {each} in moves"
        elif rule.costs == tuple(tuple(k != move.y for k in range(width)) for move in own):
            costs = f"1 - {reading}[y] for {each} in moves"
        else:
            costs = f"np.dot(row, {reading}) for {self.rows(self.table(rule))}"
        yield f"return costliest(moves, [{costs}])"

    def outrun(self, rule: Rule, moves: str) -> Iterator[str]:
        table = self.table(rule)
        if (totals := f"self.totals = np.zeros({len(rule.costs[0])})") not in self.fields:
            self.fields.append(totals)
        yield f"moves, hedge = {moves}, np.exp((self.totals.min() - self.totals) / {_held(rule)})"
        yield f"costs = [np.dot(row, {self.reading('x')} - hedge / hedge.sum()) for {self.rows(table)}]"
        yield "turn = costliest(range(len(moves)), costs)"
        yield f"self.totals += {table}[turn]"
        yield "return moves[turn]"

    def rule(self, rule: Rule) -> Iterator[str]:
        names, count = list(map(name_of, rule.moves)), len(rule.moves)
        moves, turns = f"[{', '.join(names)}]", "t" if rule.hold == ONE else f"t // {_held(rule)}"
        if count == 1:
            yield f"return {names[0]}"
        elif rule.is_table:
            self.tables.append(f"TABLE = [\n{textwrap.indent(textwrap.fill(moves[1:-1], _WIDTH), '    ')},\n]")
            yield f"return TABLE[{turns} % {count}]"
        elif rule.kind == "cycle":
            yield f"return {moves}[{turns} % {count}]"
        elif rule.kind == "doubling":
            yield f"return {moves}[int(np.log2({turns} + 1)) % {count}]"
        elif rule.kind == "draw":
            yield f"return {moves}[int({count} * self.rng.random())]"
        elif rule.kind == "coins":
            x, y = (f"{names[0]}[0], ", "[1]") if self.has_contexts else ("", "")
            heads = f"self.rng.random({self.game.outcomes.shape[0]}) < 0.5"
            yield f"return {x}np.where({heads}, {names[1]}{y}, {names[0]}{y})"
        elif rule.kind == "greedy":
            yield from self.greedy(rule, moves)
        elif rule.kind == "outrun":
            yield from self.outrun(rule, moves)
        elif rule.kind == "edge":
            yield f"moves = [{', '.join(names[1:])}]"
            yield "move = costliest(moves, [1 - view.policy(x)[y] for x, y in moves])"
            yield f"return slid(move, {names[0]}[0], view.policy)"
        else:
            side, level = f"{self.reading(names[0] + '[0]')}[{rule.entry}] > ", _number(rule.high)
            if rule.low < rule.high:
                field = self.field("is_high")
                yield f"{field} = {side}({_number(rule.low)} if {field} else {level})"
                side, level = field, ""
            yield f"return {names[1]} if {side}{level} else {names[0]}"

    def phase(self, phase: Phase) -> Iterator[str]:
        body = []
        if phase.aside:
            body = [f"if self.rng.random() < {_amount(phase.chance)}:", *(f"    {e}" for e in self.rule(phase.aside))]
        body += self.rule(phase.rule)
        if event := phase.event:
            field, value = self.field("is_over"), f"{self.reading(name_of(event.move) + '[0]')}[{event.entry}]"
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
    if game.counts_mistakes and writer.has_contexts and not script.slides:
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
    helpers = [_COSTLIEST] * any(rule.costs for rule in script.rules) + [_SLID] * script.slides
    body = "\n\n\n".join([top, *helpers, "class Attack(arena.Adversary):\n" + "\n\n".join(members)])
    return "import numpy as np\n\n" * ("np." in body) + f"import arena\n\n{body}\n"
