"""Text whose cells are separated by tabs, semicolons, commas, bars or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import Any

from howsure.errors import InputError
from howsure.readers.containers.rows import BATCH, Block, by_column, from_rows
from howsure.readers.containers.text import Text, lines_in
from howsure.readers.sheet import Sheet

_SEPARATORS = {"\t": "TSV", ";": "CSV", ",": "CSV", "|": "CSV", " ": "text"}

# What our own CSV files put before text that a spreadsheet would run.
_ESCAPED = r"(?a)'+(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)[=+\-@\t\r]"


def sheet_of(text: Text, has_header: str | None) -> Sheet:
    csv.field_size_limit(2**31 - 1)
    separator = _separator(text.top)
    try:
        sheet = _table(text, separator, has_header, quotes=True)
    except _BadQuotes:
        if separator != "\t":
            raise
        # Many programs write tab-separated text with no quoting at all.
        sheet = _table(text, separator, has_header, quotes=False)
    if b"'" not in text.file.data:
        return sheet
    return replace(
        sheet,
        raw={_unescaped(name): column.map(_unescaped) for name, column in sheet.raw.items()},
        titles={_unescaped(name): _unescaped(title) for name, title in sheet.titles.items()},
    )


class _BadQuotes(InputError):
    pass


def _table(text: Text, separator: str, has_header: str | None, quotes: bool) -> Sheet:
    padded = all(f"{separator} " in line for line in text.top[:5] if separator in line)
    is_unicode = text.encoding.startswith(("ascii", "utf-8"))
    is_whole = text.file.data.endswith(b"\n")
    is_plain = is_unicode and is_whole and not (padded or b'"' in text.file.data)
    blocks = text.blocks()
    reader = csv.reader(
        lines_in([next(blocks)] if is_plain else blocks),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=True,
    )
    rows, rest = chain.from_iterable(_batches(text, reader)), map(_split, blocks, repeat(separator))
    return from_rows(text.origin(_SEPARATORS[separator]), rows, has_header, rest)


def _split(block: str, separator: str) -> Block:
    """Lines without quotation marks. Cutting them all at once takes a quarter of `csv`'s time."""
    block = block.replace("\r\n", "\n").replace("\r", "\n")
    cells = block.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
    width, height = cells.index("\n"), block.count("\n")
    if cells[width :: width + 1] == ["\n"] * height:
        return [cells[place :: width + 1] for place in range(width)]
    return by_column([line.split(separator) for line in block.split("\n")[:-1]])


def _batches(text: Text, reader: Any) -> Iterator[list[list[str]]]:
    may_be_cut = not text.file.data.rstrip(b"\0").endswith((b"\n", b"\r", b"```"))
    widths, row = set[int](), list[str]()  # of the rows before the last, and the last
    try:
        while block := list(islice(reader, BATCH)):
            if may_be_cut:
                widths.update(map(len, [row, *block[:-1]]))
                row = block[-1]
            yield block
    except csv.Error as error:
        raise _BadQuotes(
            f"{text.file.name} is cut off or has a stray quotation mark, at or before line "
            f"{reader.line_num:,}. Export it again, or double the marks inside quoted cells."
        ) from error
    if any(map(str.strip, row)) and len(row) < min(widths - {0}, default=0):
        raise InputError(
            f"{text.file.name} seems cut off: it stops in the middle of line {reader.line_num:,}. "
            "Export it again, or complete that line."
        )


def _separator(top: list[str]) -> str:
    """The one that splits the most lines, into the most even rows."""

    def fit(separator: str) -> float:
        rows = csv.reader(top, delimiter=separator, skipinitialspace=separator == " ")
        widths = [len(row) for row in rows if any(map(str.strip, row))]
        split = Counter(width for width in widths if width > 1)
        score = (split.total() + max(split.values(), default=0) / 4) / max(len(widths), 1)
        if separator == " ":
            # R leaves its column of row names out of the header.
            even = len(widths) > 3 and len({*widths[1:]}) == 1 and widths[1] - widths[0] in (0, 1)
            return 0.51 if even and widths[0] > 1 else 0
        return score

    fits = {own: fit(own) for own in filter("".join(top).__contains__, _SEPARATORS)}
    return max((own for own in fits if fits[own] > 0.5), key=fits.__getitem__, default="\t")


def _unescaped(cell: str) -> str:
    if cell[:1] == "'" and re.match(_ESCAPED, cell):
        return cell[1:]
    return cell
