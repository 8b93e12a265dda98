"""Cells that are merged over several rows, or that people leave empty to mean "as above"."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from howsure.data.cells import quoted
from howsure.data.column import Column, distinct_share
from howsure.readers.sheet import Sheet

_LEADING = 8  # columns
_KEYS = ("item", "annotator", "question")  # these may stand anywhere
_ANSWERS = ("member", "label", "subject", "gold", "aggregate", "bookkeeping")


def filled_down(sheet: Sheet) -> Sheet:
    """A value stands for the rows under it, if a column to its right tells those rows apart."""
    leading = [name for name in [*sheet][:_LEADING] if sheet.hint(name) not in _ANSWERS]
    gapped = [name for name in leading if len(sheet) > 5 and _is_gapped(sheet.raw[name])]
    if not gapped:
        return sheet
    inner = {name: sheet[name] for name in leading if sheet[name].n_filled == len(sheet)}
    filled: dict[str, Column] = {}
    for name in reversed(gapped):
        if not (near := _may_tell_apart(sheet, name, gapped)):
            continue
        own, right = sheet[name], [n for n in near if n in inner]
        start = np.maximum.accumulate(np.arange(len(own)) * own.filled)
        is_twin = any(np.array_equal(own.filled, sheet[n].filled) for n in filled)
        headed = [inner[n] for n in right if _heads(own, inner[n], sheet.hint(n) == "annotator")]
        if is_twin or headed:
            filled[name] = sheet.raw[name].take(start)
            inner[name] = Column.combined([filled[name], *headed[:1]])
    note = f"In {quoted(reversed(filled))}, an empty cell was read as the one above it."
    return replace(sheet, raw=sheet.raw | filled, notes=sheet.notes + (note,) * bool(filled))


def _may_tell_apart(sheet: Sheet, name: str, gapped: list[str]) -> list[str]:
    """Someone who skipped rows leaves gaps too, but merged cells open a table, outermost first."""
    columns = [*sheet][:_LEADING]
    place = columns.index(name)
    if not place or sheet.hint(name) in _KEYS:
        return columns
    opening = list(takewhile(lambda n: n in gapped or sheet[n].counts_from(1), columns))
    return columns[place : len(opening) + 1] if name in opening else []


def _is_gapped(column: Column) -> bool:
    return column.n_distinct > 1 and bool(column[0]) and column.n_filled <= len(column) * 2 / 3


def _heads(outer: Column, inner: Column, are_people: bool) -> bool:
    """Whether each value of `outer` starts a new run, in which `inner` has each of its own once."""
    heads = outer.codes[outer.filled]
    runs = Column(list(map(str, range(len(heads)))), np.cumsum(outer.filled) - 1)
    if np.mean(heads[1:] == heads[:-1]) > 0.02 or distinct_share([runs, inner]) < 0.98:
        return False
    is_crossed = len(outer) >= 0.7 * len(heads) * inner.n_distinct
    starts_over = inner.take(outer.filled).counts.max() >= 0.9 * len(heads) > 3
    return is_crossed or starts_over or (are_people and outer.n_distinct == len(heads))
