"""The one shape that every container is turned into: named columns of text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from howsure.arrays import Bools, Ints
from howsure.errors import InputError
from howsure.readers import limits, names
from howsure.readers.cells import as_text, fold, parsed, tidy
from howsure.readers.column import Coder, Column
from howsure.readers.header import ROWS_SEARCHED, find_header

BATCH = 200  # rows at a time: too few to wake the garbage collector, which would walk every id
_FOOTER = re.compile(r"(grand )?(totals?|sum|mean|average):?|```")


class NoLabels(InputError):
    """A sound file that holds something else. In a folder or a workbook it is passed over."""


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a sheet came from. What is made from the sheet keeps this same object."""

    path: tuple[str, ...]  # folders, archives, the file and, in a workbook, the sheet
    container: str
    found: bool = False  # in a folder, archive or workbook, so perhaps unrelated
    encoding: str | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    origin: Origin
    raw: dict[str, Column]  # by a name that is unique, cells as written
    titles: dict[str, str]  # each column's header as written; empty without a header
    lines: Ints  # each row's number in its file, from 1
    first_line: int = 1  # where the data starts
    dropped: dict[str, Ints] = field(default_factory=dict)  # lines that are no data, by reason
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "/".join(self.origin.path)

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[str]:
        return iter(self.raw)

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def __getitem__(self, name: str) -> Column:
        """A column without padding. One that is not there is empty."""
        found = self.find(name)
        return Column.constant("", len(self)) if found is None else self.raw[found].tidied

    def find(self, name: str) -> str | None:
        """The column of this name, in any case."""
        return name if name in self.raw else self._by_folded_name.get(fold(name))

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {fold(name): name for name in self.raw}

    def number_of(self, name: str) -> int:
        return list(self.raw).index(name) + 1

    def has(self, *wanted: str) -> bool:
        return all(name in self for name in wanted)

    def named(self, *roles: str) -> list[str]:
        """The columns whose names suggest these roles, in the order of the roles."""
        return [name for role in roles for name in self.raw if names.role(name) == role]

    def starting(self, prefix: str) -> list[str]:
        return [name for name in self.raw if fold(name).startswith(fold(prefix))]

    def json(self, name: str) -> Iterator[Any]:
        """Each row's cell, with lists and objects parsed."""
        return map(parsed, self[name])

    def first(self, name: str) -> Any:
        """A column's first value that is not empty, parsed."""
        return next(filter(None, map(parsed, self[name].values)), None)

    def positions(self) -> Column:
        """Each row's position as its id."""
        numbers = (self.lines - self.first_line + 1).tolist()
        return Column(list(map(str, numbers)), np.arange(len(self)))

    def rows(self, rows: Ints | Bools) -> "Sheet":
        raw = {name: column.take(rows) for name, column in self.raw.items()}
        return replace(self, raw=raw, lines=self.lines[rows])

    def without(self, rows: Bools, reason: str) -> "Sheet":
        if not rows.any():
            return self
        return replace(self.rows(~rows), dropped=self.dropped | {reason: self.lines[rows]})

    def with_columns(self, columns: dict[str, Column]) -> "Sheet":
        titles = {name: self.titles.get(name, name) for name in columns} if self.titles else {}
        return replace(self, raw=columns, titles=titles)

    def equals(self, other: "Sheet") -> bool:
        """Whether this is the same file, given in another way."""
        same_name = self.origin.path[-1] == other.origin.path[-1] and len(self) == len(other)
        return same_name and all(list(self[name]) == list(other[name]) for name in self)

    def only(self, kept: Iterable[str]) -> "Sheet":
        return self.with_columns({name: self.raw[name] for name in kept})


def stacked(sheets: Sequence[Sheet]) -> Sheet:
    """All rows under the first sheet's name, by which to judge their columns together."""
    if len(sheets) == 1:
        return sheets[0]
    header = {fold(name): name for sheet in sheets for name in sheet}.values()
    columns = {name: Column.stacked([sheet[name] for sheet in sheets]) for name in header}
    lines = np.arange(sum(map(len, sheets))) + 1
    return replace(sheets[0].with_columns(columns), lines=lines, first_line=1)


def from_rows(origin: Origin, rows: Iterable[Sequence[str]], has_header: str | None) -> Sheet:
    """A table as people type it: perhaps under a title, perhaps without a header."""
    rows = iter(rows)
    top = list(islice(rows, ROWS_SEARCHED))
    start, header = find_header(top, has_header)
    columns = _coded(chain(top[start:], rows), len(header), "/".join(origin.path))
    lines = np.arange(len(columns[0]) if columns else 0) + start + 1
    if header and any(column.n_distinct for column in columns[len(header) :]):
        header = _shifted_header(origin, header, columns, lines)
    sheet = from_columns(origin, header, columns, lines)
    if skipped := sum(any(map(tidy, row)) for row in top[: start - bool(header)]):
        lines_were = "line was" if skipped == 1 else f"{skipped} lines were"
        sheet = replace(sheet, notes=(f"The first {lines_were} read as a heading, not as data.",))
    return _without_footer(replace(sheet, first_line=start + 1))


def from_records(origin: Origin, records: Iterable[dict[Any, Any]]) -> Sheet:
    """A column per key. Nested values stay in their cells as JSON."""
    coders: dict[Any, Coder] = {}
    records, height = iter(records), 0
    while batch := list(islice(records, BATCH)):
        for name in dict.fromkeys(chain.from_iterable(batch)):
            if name not in coders:
                _check_size(height + len(batch), len(coders) + 1, "/".join(origin.path))
                coders[name] = Coder(height)
        height += len(batch)
        _check_size(height, len(coders), "/".join(origin.path))
        for name, coder in coders.items():
            coder.add([as_text(record.get(name)) for record in batch])
    columns = [coder.column().map(_encodable) for coder in coders.values()]
    header = [_encodable(as_text(name)) for name in coders]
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
    return sheet.without(_rows_equal(sheet, titles), "the header again") if header else sheet


def _coded(rows: Iterator[Sequence[str]], width: int, name: str) -> list[Column]:
    coders, height = [Coder() for _ in range(width)], 0
    while batch := list(islice(rows, BATCH)):
        width = max(width, 1, *map(len, batch))
        _check_size(height + len(batch), width, name)
        coders += [Coder(height) for _ in range(width - len(coders))]
        cells = zip_longest(*batch, fillvalue="")
        for coder in coders:
            coder.add(next(cells, ()) or [""] * len(batch))
        height += len(batch)
    return [coder.column() for coder in coders]


def _check_size(height: int, width: int, name: str) -> None:
    limits.check(height, limits.ROWS, "rows", name)
    limits.check(width, limits.COLUMNS, "columns", name)
    limits.check(height * width, limits.CELLS, "cells", name, "Save it with a row per judgment.")


def _shifted_header(
    origin: Origin, header: list[str], columns: list[Column], lines: Ints
) -> list[str]:
    """R leaves its column of row names out of the header. Any other extra cell is damage."""
    first = columns[0]
    row_names = first.n_distinct == first.n_filled and columns[-1].n_filled > first.n_filled / 2
    if len(columns) == len(header) + 1 and row_names:
        return ["", *header]
    extra = np.any([column.where(tidy) for column in columns[len(header) :]], axis=0)
    if not extra.any():
        return header
    raise InputError(
        f"Row {lines[extra][0]:,} of {'/'.join(origin.path)} has more cells than the header's "
        f"{len(header)}. Put quotation marks round any cell that holds the separator."
    )


def _rows_equal(sheet: Sheet, cells: dict[str, str]) -> Bools:
    equal = np.ones(len(sheet), dtype=np.bool_)
    for name in sorted(sheet, key=lambda name: len(sheet.raw[name].values)):
        if not equal.any():
            break
        column, wanted = sheet.raw[name], cells[name].casefold()
        same = np.array([tidy(value).casefold() == wanted for value in column.values])
        equal &= same[column.codes]
    return equal


def _without_footer(sheet: Sheet) -> Sheet:
    if len(sheet) < 3:
        return sheet
    first = next(iter(sheet.raw.values()))
    alone = first.counts[first.codes[-1]] == 1
    is_footer = alone and _FOOTER.fullmatch(fold(first[-1]))
    return sheet.without(sheet.lines == sheet.lines[-1], "a footer") if is_footer else sheet


def _encodable(text: str) -> str:
    """JSON can hold half of an emoji, which no file can."""
    return text if text.isascii() else text.encode(errors="replace").decode()
