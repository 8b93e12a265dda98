"""Totals and statistics in and under a table, which are known by their name or by their figures."""

import numpy as np

from howsure.data.cells import GAP_CODES, fold, number
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.sheet import Sheet
from howsure.readers.translations import in_english

_TOTALS = names.MEANS - {"median"} | {
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub-total",
    "sum",
    "```",
}
_STATISTICS = names.set_of("""agreement kappa alpha icc median sd count min max minimum
    maximum std stdev deviation variance mode most lowest highest""")
_EXTREMES = {"max": max, "min": min}  # which are people's names too
_TALLEST = 8  # rows; as many must stand above it, to show what is usual
_MOST_LABELS = 12
_UNUSED = {"", "0"}


def without_footer(sheet: Sheet) -> Sheet:
    if len(sheet) < 3:
        return sheet
    start = min(_by_name(sheet), _by_figures(sheet), _by_tallies(sheet), _by_zeros(sheet))
    return sheet.without(np.arange(len(sheet)) >= start, "a footer")


def without_subtotals(sheet: Sheet) -> Sheet:
    """Among numbered ids: rows with a summary's name or with none, whose cells are no answers."""
    every = [*sheet.raw.values()][:50] if len(sheet) < 5_000 else []
    numbered = (
        n for n, own in enumerate(every[:3]) if own.n_distinct > _TALLEST and _are_numbered(own)
    )
    if (place := next(numbered, None)) is None:
        return sheet
    heads, columns = every[: place + 1], every[place + 1 :]
    odd = heads[-1].where(lambda cell: not cell or (not cell[-1].isdigit() and _is_summary(cell)))
    if not 0 < odd.mean() < 1 / 3:
        return sheet
    if len(named := {*map(fold, heads[-1].take(odd))}) == 1 and named <= _EXTREMES.keys():
        return sheet
    others = [own.take(~odd) for own in columns]
    for row in np.flatnonzero(odd).tolist():
        cells = [(own[row], kin) for own, kin in zip(columns, others, strict=True) if own[row]]
        if any(_is_summary(own[row]) for own in heads):
            odd[row] = _sum_up(cells)
        else:
            odd[row] = not place and _stand_alone(cells)
    return sheet.without(odd, "a total or a heading")


def _sum_up(cells: list[tuple[str, Column]]) -> bool:
    """Of cells with the rest of their columns: more figures are new there than words are known."""
    found = [(_figure(cell) is None, cell in rest.values) for cell, rest in cells]
    return found.count((False, False)) > found.count((True, True))


def _stand_alone(cells: list[tuple[str, Column]]) -> bool:
    are_new = (cell not in rest.values and len(rest.values) <= _MOST_LABELS for cell, rest in cells)
    return all(are_new) and sum(_figure(cell) is None for cell, _ in cells) < 2


def _are_numbered(ids: Column) -> bool:
    return sum(own[-1:].isdigit() for own in ids.values[:500]) > 0.7 * len(ids.values[:500])


def _by_name(sheet: Sheet) -> int:
    (first, *columns), end = sheet.raw.values(), len(sheet)
    while end > 2 and first.counts[first.codes[end - 1]] == 1 and _is_summary(first[end - 1]):
        end -= 1
    if end == len(sheet) - 1 and _is_somebody(first[end], columns):
        return len(sheet)
    for row in range(end, len(sheet)):
        # In a list of words, "alpha" is one more item.
        apart = sheet.lines[row] > sheet.lines[row - 1] + 1 or _are_numbered(
            first.take(np.arange(row))
        )
        usual = _usual_cells(columns, row)
        if apart or (" ".join(_words(first[row])) in _TOTALS and not all(usual or [False])):
            return row
    return len(sheet)


def _is_somebody(name: str, columns: list[Column]) -> bool:
    """Whether a last row called Max or Min holds other figures than the columns' extremes."""
    if not (extreme := _EXTREMES.get(fold(name))):
        return False
    last = [(_figure(own[len(own) - 1]), own) for own in columns[:50] if own[len(own) - 1]]
    return any(
        value is None or value != extreme(x for x in map(_figure, own.values) if x is not None)
        for value, own in last
    )


def _is_summary(cell: str) -> bool:
    """As "Total", "Mean score" and "Std. dev.", and unlike the id "alpha 7"."""
    words = _words(cell)
    is_named = not (_TOTALS | _STATISTICS).isdisjoint(words)
    is_count = words[:2] in (["#", "of"], ["%", "of"], ["count", "of"], ["number", "of"])
    is_subtotal = "".join(words[-1:]) in _TOTALS and len(words) <= 3
    return (
        is_count
        or is_subtotal
        or (is_named and len(words) <= 2 and not any(map(str.isdigit, cell)))
    )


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


def _by_tallies(sheet: Sheet) -> int:
    """The first of some rows that each name a label, and count it in the columns above."""
    first, *columns = list(sheet.raw.values())[:50]

    def counts(row: int, start: int) -> bool:
        held = [own for own in columns if own[row].isdigit() and len(own.values) < 50]
        above = (own.take(np.arange(start)).tally().get(first[row], 0) for own in held)
        return len(held) > 1 and all(str(n) == own[row] for n, own in zip(above, held, strict=True))

    last = range(max(len(sheet) - _MOST_LABELS - 1, _TALLEST), len(sheet) - 1)
    last = last if first.n_distinct > max(len(sheet) / 2, _TALLEST) else range(0)
    named = (row for row in last if sum(first[row] in own.values[:50] for own in columns) > 1)
    return next((row for row in named if counts(row, row) and counts(row + 1, row)), len(sheet))


def _by_zeros(sheet: Sheet) -> int:
    """The first of a template's unused rows, which have no text, and 0 from every formula."""
    (first, *columns), texts = list(sheet.raw.values())[:50], sheet.hinted("text")
    if not texts or {own[len(sheet) - 1] for own in columns} - {""} != {"0"}:
        return len(sheet)
    has_text = sheet[texts[0]].where(lambda cell: cell not in _UNUSED)
    rest = np.arange(start := int(has_text.sum()), len(sheet))
    are_unused = all({*own.take(rest).values} <= _UNUSED for own in columns)
    is_in_turn = first.counts_from(1) or {*first.take(rest).values} <= _UNUSED
    return start if start >= _TALLEST and are_unused and is_in_turn else len(sheet)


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
