"""Which rows of a table sum up others: totals, subtotals and means.

They are found by their arithmetic, so their names may be in any language or absent. Each row is compared with the sums
and the means of some blocks of rows next to it. A match counts for as much as it would be unlikely by chance.
"""

from __future__ import annotations

import collections
import functools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from arena.base.arrays import Flags, Floats, Ints
from arena.tables.cells import Row
from arena.tables.numbers import MISSING, is_number, values_of

_WORD = re.compile(
    r"(?<![^\W\d_])(?:(?:sub|grand)?tota(?:l[es]?|al|ux|li)|sum(?:s|ma|me|men|mary|a)?|som(?:m?a|me)?|overall|all"
    r"|means?|average|avg|median[ae]?|min(?:imum)?|max(?:imum)?|sd|std(?:ev)?|deviation|variance|count"
    r"|(?:ins)?gesamt\w*|\w+summe|ergebnis|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde"
    r"|razem|celkem|toplam|итого|всего|сумма|среднее)(?![^\W\d_])|[合总總小][计計]|平均|합계|평균|^[σ∑]$"
)
_SAMPLE, _MOST_ADDED, _MOST_GROUPING = 2000, 12, 4  # rows that tell a column's kind; columns that are used
_MATCHING = 0.8  # the share of a total's numbers that are expected to match
_ODDS = 2000  # against chance, for the whole table


class _Column:
    def __init__(self, rows: Sequence[Row], at: int, mark: str) -> None:
        self._rows, self._at, self._mark = rows, at, mark
        sample = [cells[at] for _, cells in rows[:_SAMPLE]]
        filled = [cell for cell in sample if cell.lower() not in MISSING][:100]
        self.is_numeric, self.variety = 2 * sum(map(is_number, filled)) > len(filled), len(set(sample))
        self.repeats = 2 * self.variety <= len(sample) + 2

    @functools.cached_property
    def _coded(self) -> tuple[Ints, list[str]]:
        places: dict[str, int] = collections.defaultdict(lambda: len(places))
        return np.array([places[cells[self._at]] for _, cells in self._rows]), list(places)

    @property
    def codes(self) -> Ints:
        return self._coded[0]

    @functools.cached_property
    def numbers(self) -> Floats:
        values = values_of(self._coded[1], self._mark)
        return np.where(abs(values) < 1e100, values, np.nan)[self.codes]

    def marks(self) -> tuple[Flags, Flags]:
        """The rows whose cell has a word for a total; and those whose cell is out of place in this column."""
        codes, values = self._coded
        is_text = np.array([value.lower() not in MISSING and not _is_figure(value) for value in values])
        is_word = np.array([text and bool(_WORD.search(v.lower())) for v, text in zip(values, is_text, strict=True)])
        is_lone = np.bincount(codes) == 1
        is_odd = is_text | (is_lone & [not value for value in values]) if self.is_numeric else is_lone & self.repeats
        return is_word[codes], is_odd[codes]


def _is_figure(cell: str) -> bool:
    return cell[-1].isdigit() and not any(map(str.isalpha, cell.replace("e", "").replace("E", "")))


class _Numbers:
    """A numeric column, ready to be added up over any block of rows. `freedom` is as `_freedoms` gives it."""

    def __init__(self, values: Floats, freedom: float) -> None:
        self._values, self._freedom, is_known = values, freedom, ~np.isnan(values)
        known = np.where(is_known, values, 0)
        self._sums = [np.r_[0, np.cumsum(each)] for each in (is_known, known != 0, known, known**2)]
        unit = np.zeros(len(values))  # of the last digit that is written
        for digits in range(12, -1, -1):
            unit[np.round(values, digits) == values] = 10.0**-digits
        self._slack = unit / 2 + 1e-9 * abs(known) + 1e-14 * abs(known).sum()
        ordered = np.sort(values)
        alike = np.searchsorted(ordered, known + self._slack, "right") - np.searchsorted(ordered, known - self._slack)
        self._share = (alike - 1) / len(values)

    def evidence(self, starts: Ints) -> Floats:
        """For each row, the log odds that it is the sum or the mean of the rows from its start up to itself."""
        count, nonzero, total, squares = (each[:-1] - each[starts] for each in self._sums)
        mean = total / np.maximum(count, 1)
        spread = np.sqrt(np.maximum(squares / np.maximum(count, 1) - mean**2, 0))
        odds = np.full(len(starts), 1 - _MATCHING)
        for target in total, mean:
            at = np.flatnonzero((abs(self._values - target) <= self._slack) & (count > 1))
            room = spread[at] + abs(target[at] - mean[at]) + 2 * self._slack[at] + 1e-300
            chance = np.where(nonzero[at] > 1, np.maximum(self._share[at], 2 * self._slack[at] / room), 1)
            gain = np.maximum(1, self._freedom / np.maximum(chance, 1e-6))
            odds[at] = np.maximum(odds[at], 1 - _MATCHING + _MATCHING * gain)
        return np.where(np.isnan(self._values), 0, np.log(odds))


def _freedoms(columns: Sequence[Floats]) -> Floats:
    """The share of each column's spread that those before it leave open. One that follows them proves nothing."""
    ranks = np.array([np.searchsorted(np.sort(each), each) for each in columns], float).T[:_SAMPLE]
    ranks -= ranks.mean(axis=0)
    left = abs(np.diagonal(np.linalg.qr(ranks, "r")))
    return np.r_[left, np.zeros(len(columns) - len(left))] / np.maximum(np.linalg.norm(ranks, axis=0), 1e-9)  # type: ignore[no-any-return]


def _blocks(count: int, groupings: Sequence[Ints]) -> Iterator[tuple[Ints, Ints]]:
    """For each row, where a block above it starts; and a code that is shared by rows that are totals together."""
    rows = np.arange(count)
    yield np.zeros(count, np.int64), rows
    for codes in groupings:
        order, starts = np.argsort(codes, kind="stable"), np.zeros(count, np.int64)
        starts[order[1:]] = np.where(np.diff(codes[order]) == 0, order[:-1] + 1, 0)
        yield starts, codes  # since the last row with the same cell, such as Subtotal
        runs = np.maximum.accumulate(np.where(np.r_[True, np.diff(codes) != 0], rows, 0))
        yield np.r_[0, runs[:-1]], rows  # the run of rows with one cell, such as a class


def _evidence(added: Sequence[_Column], grouping: Sequence[_Column], order: Ints) -> Floats:
    """For each row in that order, the log odds that it sums up a block before it."""
    values = [each.numbers[order] for each in added]
    columns, best = list(map(_Numbers, values, _freedoms(values))), np.zeros(len(order))
    for starts, codes in _blocks(len(order), [each.codes[order] for each in grouping]):
        own = sum((each.evidence(starts) for each in columns), np.zeros(len(order)))
        best = np.maximum(best, np.where(own > 0, np.maximum(own, np.bincount(codes, own)[codes]), 0))
    return best


def find_totals(rows: Sequence[Row], mark: str) -> tuple[list[int], bool]:
    """The lines of the rows that may be totals; and whether that is sure, since both their names and numbers say so."""
    count, columns = len(rows), [_Column(rows, at, mark) for at in range(len(rows[0][1]))]
    added = sorted((each for each in columns if each.is_numeric), key=lambda each: -each.variety)[:_MOST_ADDED]
    grouping = sorted((each for each in columns if each.repeats), key=lambda each: (each.is_numeric, each.variety))
    grouping = [each for each in grouping if each.variety > 1][:_MOST_GROUPING]
    has_word, is_odd, is_named = np.zeros((3, count), bool)
    for column in columns:
        if column in (columns[0], columns[-1], *added, *grouping) or not column.is_numeric:
            words, odd = column.marks()
            has_word, is_odd = has_word | words, is_odd | odd
            is_named |= words & (odd | (not column.repeats))  # and not a class or a category, such as "average"
    # The fewer rows stand out as a row does, the less arithmetic it takes to single it out.
    needed = np.full(count, float(_ODDS * count))
    needed[[0, -1]] = _ODDS
    for marked in has_word, is_odd:
        needed[marked] = np.minimum(needed[marked], 50.0 * marked.sum() ** 2)
    evidence = np.zeros(count)
    while (
        added and len(left := np.flatnonzero(evidence < np.log(needed))) > 2
    ):  # a grand total shows once subtotals are gone
        for order in left, left[::-1]:
            found = _evidence(added, grouping, order)
            if (is_new := found >= np.log(needed[order])).any():
                evidence[order[is_new]] = found[is_new]
                break
        else:
            break
    is_total = (evidence > 0) | (is_named & is_odd)
    is_sure = np.array_equal(is_total, has_word) and (evidence[is_total] >= np.log(_ODDS)).all()
    return [rows[at][0] for at in np.flatnonzero(is_total).tolist()], bool(is_sure)
