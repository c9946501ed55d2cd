"""The syntax of ARFF, as Weka reads it. Commas and blanks divide tokens alike, and only a bare ? is missing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.base.errors import ArenaError
from arena.tables.faults import broken

_KINDS = {"numeric": "numeric", "real": "numeric", "integer": "numeric", "string": "string", "date": "date"}
_TOKEN = r"""%.*|[{{}}]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{{}}'"{}]+|['"]"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}

Entries = dict[int, str | None]


class Attribute(NamedTuple):
    """Its `kind` is "numeric", "string", "date" or "nominal". The last has `values`, each with its place."""

    name: str
    kind: str
    values: dict[str, int]


class DataRow(NamedTuple):
    """A sparse row leaves out some `entries`. One that is missing is None."""

    line: int
    entries: Entries
    weight: float


def _tokens(line: int, text: str, percent_in_words: bool = True) -> list[str]:
    """With their quotes, and without a comment."""
    tokens = re.findall(_TOKEN.format("" if percent_in_words else "%"), text)
    if "'" in tokens or '"' in tokens:
        raise broken(line, "a quote is left open.")
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _text(token: str) -> str:
    """An empty text keeps its quotes, to be told from one that is missing."""
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1]) or "''"


def _attribute(line: int, tokens: Sequence[str]) -> Attribute:
    """Whatever follows a type, such as a range, is not read."""
    if len(tokens) < 3:
        raise broken(line, "an attribute needs a name and a type.")
    name, kind = _text(tokens[1]), re.split(r"[\[(%]", tokens[2].lower())[0]
    if kind == "{":
        if "}" not in tokens:
            raise broken(line, f"the values of {name} do not end with }}.")
        values = dict.fromkeys(map(_text, tokens[3 : tokens.index("}")]))
        return Attribute(name, "nominal", {value: place for place, value in enumerate(values)})
    if kind not in _KINDS:
        raise broken(line, f"{name} has the type {tokens[2]!r}, not numeric, string, date or {{values}}.")
    return Attribute(name, _KINDS[kind], {})


def _instance(line: int, tokens: list[str], width: int) -> DataRow:
    if tokens[0].lower() in ("@relation", "@attribute", "@data"):
        raise broken(line, f"{tokens[0]} starts a second header. If it is like the first, delete it with its @data.")
    weight = 1.0
    if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
        try:
            tokens, weight = tokens[:-3], float(tokens[-2])
        except ValueError:
            raise broken(line, f"its weight {tokens[-2]!r} is no number.") from None
    indices = list(range(width if tokens[0] != "{" else 0))
    if tokens[0] == "{":
        words, tokens, last = tokens[1:-1:2], tokens[2:-1:2], tokens[-1]
        indices = [int(word) if word.isdecimal() and len(word) < 10 else width for word in words]
        if (
            last != "}"
            or len(set(indices)) != len(tokens)
            or len(words) != len(tokens)
            or max(indices, default=0) >= width
        ):
            raise broken(line, f"it is not {{INDEX VALUE, …}}, with different indices from 0 to {width - 1}.")
    elif len(tokens) != width:
        advice = "Quote a value that has a space" if len(tokens) > width else "Write ? for one that is missing"
        raise broken(line, f"it has {len(tokens)} values, for {width} attributes. {advice}.")
    return DataRow(line, {at: None if t == "?" else _text(t) for at, t in zip(indices, tokens, strict=True)}, weight)


def parse(text: str) -> tuple[list[Attribute], Iterator[DataRow]]:
    lines, attributes = enumerate(text.split("\n"), 1), list[Attribute]()
    for line, words in lines:
        keyword = (tokens := _tokens(line, words) if words.lstrip()[:9].lower() != "@relation" else []) and tokens[
            0
        ].lower()
        if keyword == "@attribute":
            attributes.append(_attribute(line, tokens))
        elif keyword and keyword.partition("%")[0] == "@data":
            break
        elif keyword:
            raise broken(line, f"it is not ARFF: {tokens[0]!r} stands where @attribute or @data should.")
    if not attributes:
        raise ArenaError("it declares no @attribute.")
    # Weka takes any % for a comment, but other writers leave one bare in a declared value.
    has_percent = any("%" in value for each in attributes for value in each.values)
    rows = ((line, _tokens(line, words, has_percent)) for line, words in lines)
    return attributes, (_instance(line, tokens, len(attributes)) for line, tokens in rows if tokens)
