"""Rows, records or columns to a sheet, without the lines that are no data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat, zip_longest
from typing import Any

import numpy as np

from howsure.data import limits
from howsure.data.cells import GAP_SIGNS, as_text, encodable, fold, number, tidy
from howsure.data.column import Coder, Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.containers.footer import without_footer, without_subtotals
from howsure.readers.containers.header import ROWS_SEARCHED, find_header
from howsure.readers.containers.merged import filled_down
from howsure.readers.sheet import Origin, Sheet
from howsure.stats.arrays import Bools, Ints

BATCH = 200  # rows at a time: too few to wake the garbage collector, which would walk every id
_EXAMPLE = re.compile(r"(example|e\.g\.?)[\s_#-]*\d?:?")
_MOST_EXAMPLES = 5


Block = Sequence[Sequence[str]]  # some rows, by column


def from_rows(
    origin: Origin,
    rows: Iterable[Sequence[str]],
    has_header: str | None,
    more: Iterable[Block] = (),
) -> Sheet:
    """A table as people type it: perhaps under a title, perhaps without a header."""
    rows = iter(rows)
    top = list(islice(rows, ROWS_SEARCHED))
    start, header = find_header(top, has_header)
    rows = chain(top[start:], rows)
    blocks = map(by_column, iter(lambda: list(islice(rows, BATCH)), []))
    columns = _coded(chain(blocks, more), len(header), "/".join(origin.path))
    lines = np.arange(len(columns[0])) + start + 1
    if header and any(column.n_distinct for column in columns[len(header) :]):
        header = _shifted_header(origin, header, columns, lines)
    sheet = from_columns(origin, header, columns, lines)
    if skipped := sum(any(map(tidy, row)) for row in top[: start - bool(header)]):
        lines_were = "line was" if skipped == 1 else f"{skipped} lines were"
        sheet = replace(sheet, notes=(f"The first {lines_were} read as a heading, not as data.",))
    sheet = _without_subheader(without_footer(replace(sheet, first_line=start + 1)))
    return without_subtotals(_without_examples(filled_down(sheet)))


def from_records(origin: Origin, records: Iterable[dict[Any, Any]]) -> Sheet:
    """A column per key. Nested values stay in their cells as JSON."""
    rows = iter(records)
    batches = iter(lambda: list(islice(rows, BATCH)), [])
    keyed = ((batch, dict.fromkeys(chain.from_iterable(batch))) for batch in batches)
    by_key = (
        {key: list(map(dict.get, batch, repeat(key))) for key in keys or [""]}
        for batch, keys in keyed
    )
    return from_batches(origin, by_key)


def from_batches(origin: Origin, batches: Iterable[dict[Any, list[Any]]]) -> Sheet:
    """From a few rows at a time, by column."""
    coders: dict[Any, Coder] = {}
    height = 0
    for batch in batches:
        size = len(next(iter(batch.values()), ()))
        _check_size(height + size, len(coders.keys() | batch.keys()), "/".join(origin.path))
        coders |= {name: Coder([""] * height) for name in batch if name not in coders}
        height += size
        for name, coder in coders.items():
            cells = batch.get(name) or [""] * size
            coder.add(cells if set(map(type, cells)) == {str} else list(map(as_text, cells)))
    columns = [coder.column().map(encodable) for coder in coders.values()]
    header = [encodable(as_text(name)) for name in coders]
    return from_columns(origin, header, columns, np.arange(height) + 1)


def from_columns(
    origin: Origin, header: Sequence[str], columns: Sequence[Column], lines: Ints | None = None
) -> Sheet:
    """Name the columns, and drop empty rows, empty unnamed columns and repeats of the header."""
    raw, titles, seen = {}, {}, Counter[str]()
    for position, column in enumerate(columns):
        title = tidy(header[position]) if position < len(header) else ""
        if title or any(map(tidy, column.values)):
            name = title or f"column {position + 1}"
            while (times := seen[fold(name)]) > 0:
                seen[fold(name)] += 1
                name = f"{name} ({times + 1})"
            seen[fold(name)] += 1
            raw[name], titles[name] = column, title
    if lines is None:
        lines = np.arange(len(columns[0]) if columns else 0) + 1
    sheet = Sheet(origin, raw, titles if header else {}, lines)
    sheet = sheet.without(_rows_equal(sheet, dict.fromkeys(raw, "")), "empty row")
    return sheet.without(_later_headers(sheet), "the header again") if header else sheet


def by_column(rows: Sequence[Sequence[str]]) -> Block:
    return list(zip_longest(*rows, fillvalue="")) or [[""] * len(rows)]


def _coded(blocks: Iterable[Block], width: int, name: str) -> list[Column]:
    coders, height = [Coder() for _ in range(max(width, 1))], 0
    for columns in blocks:
        size = len(columns[0])
        _check_size(height + size, max(len(columns), len(coders)), name)
        coders += [Coder([""] * height) for _ in columns[len(coders) :]]
        for coder, cells in zip_longest(coders, columns):
            coder.add(cells or [""] * size)
        height += size
    return [coder.column() for coder in coders]


def _check_size(height: int, width: int, name: str) -> None:
    limits.check(height, limits.ROWS, "rows", name)
    limits.check(width, limits.COLUMNS, "columns", name)
    limits.check(height * width, limits.CELLS, "cells", name, "Save it with a row per judgment.")


def _shifted_header(
    origin: Origin, header: list[str], columns: list[Column], lines: Ints
) -> list[str]:
    """R leaves its column of row names out of the header. Any other extra cell is damage."""
    if len(columns) == len(header) + 1 and _has_row_names(header, columns):
        return ["", *header]
    extra = np.any([column.where(tidy) for column in columns[len(header) :]], axis=0)
    if not extra.any():
        return header
    raise InputError(
        f"Row {lines[extra][0]:,} of {'/'.join(origin.path)} has more cells than the header's "
        f"{len(header)}. Name every column, and put quotation marks round any cell that holds "
        "the separator."
    )


def _has_row_names(header: list[str], columns: list[Column]) -> bool:
    first, second, *others = columns
    if others and names.hint(header[0]) in ("item", "id"):
        # The shift would put that name over the second column, which must not hold labels.
        these, those = {*second.values}, {*others[0].values}
        if len(these & those) > len(these | those) / 2:
            return False
    return first.n_distinct == first.n_filled and columns[-1].n_filled > first.n_filled / 2


def _rows_equal(sheet: Sheet, cells: dict[str, str]) -> Bools:
    equal = np.ones(len(sheet), dtype=np.bool_)
    for name in sorted(sheet, key=lambda name: len(sheet.raw[name].values)):
        if not equal.any():
            break
        column, wanted = sheet.raw[name], cells[name].casefold()
        same = np.array([tidy(value).casefold() == wanted for value in column.values])
        equal &= same[column.codes]
    return equal


def _later_headers(sheet: Sheet) -> Bools:
    """The rows that repeat the header. One that has other columns starts another table."""
    again, titles = _rows_equal(sheet, sheet.titles), [*map(fold, sheet.titles.values())]
    for row in _like_the_header(sheet, titles, again):
        cells, again[row] = [fold(own[row]) for own in sheet.raw.values()], True
        if any(cell not in ("", title) for cell, title in zip(cells[1:], titles[1:], strict=True)):
            raise InputError(
                f"Row {sheet.lines[row]:,} of {sheet.name} is a second header, with other columns "
                "than the first. Put what follows it in a file or sheet of its own."
            )
    return again


def _like_the_header(sheet: Sheet, titles: list[str], known: Bools) -> list[int]:
    """Rows with most of its words, or with its first and then words that are no labels."""
    columns, words = [*sheet.raw.values()][:50], {own for own in titles if number(own) is None}
    words.discard("")
    few = [own for own in columns if len(own.values) < min(len(sheet) / 2, 500)]
    hits = sum(own.where(lambda cell: cell.casefold() in words).astype(np.intp) for own in few)
    rows = np.flatnonzero(hits * ~known).tolist()
    rows = [] if len(rows) > len(sheet) / 10 else rows  # labels that are named like columns
    most = max(len(words) / 2, 1)
    rows = [row for row in rows if len(words & {fold(own[row]) for own in columns}) > most]
    if columns[1:] and titles[0] in words and len(sheet) < 50_000:
        headed = np.flatnonzero(columns[0].where(lambda cell: cell.casefold() == titles[0]))
        for row in headed[~known[headed]].tolist() if len(headed) < len(sheet) / 4 else ():
            cells = [(own[row], own.counts[own.codes[row]]) for own in columns[1:] if own[row]]
            is_worded = all(number(cell) is None and n <= len(headed) for cell, n in cells)
            rows += [row] * (is_worded and len(cells) > 1 and any(own[row] for own in few))
    return sorted({*rows} - {0})  # Qualtrics has two


def _without_subheader(sheet: Sheet) -> Sheet:
    """Without Markdown's rule under the header, or a row that explains columns of numbers."""
    if not sheet.titles or len(sheet) < 2:
        return sheet
    columns = list(sheet.raw.values())[:50]
    is_rule = all("---" in column[0] and not column[0].strip(":- ") for column in columns)
    if is_rule or (len(sheet) > 5 and _first_row_explains(columns)):
        return sheet.without(sheet.lines == sheet.lines[0], "a second row of the header")
    return sheet


def _without_examples(sheet: Sheet) -> Sheet:
    """A template comes with these filled in above its numbered rows, so all would agree on them."""
    if len(sheet) < 3 * _MOST_EXAMPLES:
        return sheet
    ids = next(iter(sheet.raw.values()))
    top = ids.take(np.arange(3 * _MOST_EXAMPLES))
    are_examples = top.where(lambda cell: bool(_EXAMPLE.fullmatch(fold(cell))))
    if not 0 < (n := int(are_examples.argmin())) <= _MOST_EXAMPLES or are_examples[n:].any():
        return sheet
    below = top.take(~are_examples)
    if below.repeats or not all(own[-1:].isdigit() and "example" not in fold(own) for own in below):
        return sheet
    return sheet.without(np.arange(len(sheet)) < n, "an example")


def _first_row_explains(columns: list[Column]) -> bool:
    if any(column[0] and column.counts[column.codes[0]] > 1 for column in columns):
        return False
    below = np.arange(1, min(len(columns[0]), 200))
    cells = [
        {fold(cell) for cell in column.take(below).values} - GAP_SIGNS - {""} for column in columns
    ]
    over = [
        c[0] for c, own in zip(columns, cells, strict=True) if own and None not in map(number, own)
    ]
    is_worded = any(" " in cell.strip() for cell in over) and all(
        number(cell) is None for cell in over
    )
    # Qualtrics' second row is the questions' wording, which its reader needs.
    return is_worded and not any(names.key(column[0]) == "responseid" for column in columns)
