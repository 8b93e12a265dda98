"""Totals and statistics under a table, which are known by their name or by their figures."""

import numpy as np

from howsure.data.cells import GAP_CODES, fold, number
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.sheet import Sheet
from howsure.readers.translations import in_english

_TOTALS = names.MEANS - {"median"} | {"total", "totals", "grand total", "subtotal", "sum", "```"}
_STATISTICS = names.set_of("""agreement kappa alpha icc median sd count min max minimum
    maximum std stdev deviation variance mode common lowest highest""")
_TALLEST = 8  # rows; as many must stand above it, to show what is usual
_MOST_LABELS = 12


def without_footer(sheet: Sheet) -> Sheet:
    if len(sheet) < 3:
        return sheet
    start = min(_by_name(sheet), _by_figures(sheet))
    sheet = sheet.without(np.arange(len(sheet)) >= start, "a footer")
    first = next(iter(sheet.raw.values()))
    words = [own for own in first.values if not own[-1:].isdigit()] if len(first) < 5_000 else []
    totals = {own for own in words if " ".join(_words(own)) in _TOTALS}
    is_among_ids = totals and len(words) < len(first.values) / 5
    return sheet.without(first.where(totals.__contains__), "a total") if is_among_ids else sheet


def _by_name(sheet: Sheet) -> int:
    (first, *columns), end = sheet.raw.values(), len(sheet)
    while end > 2 and first.counts[first.codes[end - 1]] == 1 and _is_summary(first[end - 1]):
        end -= 1
    for row in range(end, len(sheet)):
        # In a list of words, "alpha" is one more item.
        apart = sheet.lines[row] > sheet.lines[row - 1] + 1 or first[row - 1][-1:].isdigit()
        usual = _usual_cells(columns, row)
        if apart or (" ".join(_words(first[row])) in _TOTALS and not all(usual or [False])):
            return row
    return len(sheet)


def _is_summary(cell: str) -> bool:
    """As "Total", "Mean score" and "Std. dev.", and unlike the id "alpha 7"."""
    words = _words(cell)
    is_named = not (_TOTALS | _STATISTICS).isdisjoint(words)
    is_count = words[:2] in (["#", "of"], ["%", "of"], ["count", "of"], ["number", "of"])
    return is_count or (is_named and len(words) <= 2 and not any(map(str.isdigit, cell)))


def _words(cell: str) -> list[str]:
    return [own for word in fold(cell).split() for own in in_english(word.strip(".:"))]


def _by_figures(sheet: Sheet) -> int:
    """The first row of figures that are unlike their columns, with no row of data below it."""
    first, *columns = list(sheet.raw.values())[:50]
    start = len(sheet)
    for row in range(len(sheet) - 1, max(len(sheet) - _TALLEST, _TALLEST) - 1, -1):
        figures = [own for own in columns if _figure(own[row]) is not None]
        rare = [own for own in figures if own.counts[own.codes[row]] <= _TALLEST]
        if rare[1:] and sum(_stands_out(own, row) for own in rare) > max(1, len(figures) / 2):
            start = row
        elif _is_data(first[row], _usual_cells(columns, row)):
            break
    return start


def _figure(cell: str) -> float | None:
    return number(cell.strip("% "))


def _stands_out(column: Column, row: int) -> bool:
    """A figure under words, or one that is finer or far larger than the labels above it."""
    above = column.take(np.arange(max(row - 500, 0), row))
    value, cells = _figure(column[row]) or 0, [own for own in above.values if own]
    values = [own for own in map(_figure, cells) if own is not None]
    if not values:
        return above.repeats and bool(cells)
    is_far = len(cells) <= _MOST_LABELS and value > 3 * max(values) + 2 and value not in GAP_CODES
    return is_far or _decimals(value) > max(map(_decimals, values))


def _decimals(value: float) -> int:
    """Half points are given by people, and count as whole."""
    return len(f"{value:.6f}".rstrip("0").partition(".")[2]) if value % 0.5 else 0


def _usual_cells(columns: list[Column], row: int) -> list[bool]:
    """For each filled cell of a row: whether its value recurs in its column."""
    return [own.counts[own.codes[row]] > 2 for own in columns if own[row]]


def _is_data(name: str, usual: list[bool]) -> bool:
    return not _is_summary(name) and (sum(usual) > 1 or name[-1:].isdigit())
