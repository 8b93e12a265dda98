"""Tables as the bytes of a CSV, JSON Lines or xlsx file."""

import io
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from howsure import progress
from howsure.checks import check_choice
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.stats.arrays import blocks

# A Table, or the like with arrays for columns, which take less memory.
Columns = Mapping[str, Sequence[Any] | NDArray[Any]]

_FORMULA = re.compile(r"'*(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)[=+\-@\t\r]", re.ASCII)
# JSON allows these in a string, but many programs take them for the end of a line.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767


def to_bytes(table: Columns, format: str) -> bytes:
    return b"".join(to_chunks(table, format))


def to_chunks(table: Columns, format: str) -> Iterator[bytes]:
    """The file a part at a time, since it can be far larger than the study."""
    check_format(format)
    return _WRITERS[format](table)


def check_format(format: str) -> None:
    check_choice("format", format, FORMATS)


def format_of(path: Path) -> str:
    """The format that a file's name asks for."""
    if (format := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise InputError(f'Cannot tell how to write "{path}". End it in .csv, .jsonl or .xlsx.')
    return format


def _csv(table: Columns) -> Iterator[bytes]:
    """As `csv.writer` would write it. Joining whole columns of text is five times quicker."""
    for part in chain([Table({name: [name] for name in table})], _parts(table)):
        columns = list(map(_csv_cells, part.values()))
        if len(columns) == 1:
            columns = [[cell or '""' for cell in columns[0]]]
        yield utf8(_lines(["", *[","] * (len(columns) - 1)], columns, "\r\n"))


def _lines(before: list[str], columns: list[list[str]], end: str) -> str:
    """A line for each row, with something before each of its cells."""
    line = [*chain.from_iterable((own, "") for own in before), end]
    pieces = line * len(columns[0]) if columns else []
    for place, cells in enumerate(columns):
        pieces[2 * place + 1 :: len(line)] = cells
    return "".join(pieces)


def _figures(column: list[Any], gap: str) -> list[str] | None:
    """The cells as JSON has them, unless some are text."""
    import msgspec  # it writes a float's shortest digits ten times faster than `repr`

    if not set(map(type, column)) <= {float, int, bool, type(None)}:
        return None
    return msgspec.json.encode(column)[1:-1].decode().replace("null", gap).split(",")


def _csv_cells(column: list[Any]) -> list[str]:
    with suppress(TypeError):  # unless all are text
        if _is_plain("\0" + "\0".join(column)):
            return column
    if figures := _figures(column, ""):
        return figures
    if set(map(type, column)) <= {str, type(None)}:
        return list(map({cell: _csv_cell(cell) for cell in set(column)}.__getitem__, column))
    return list(map(_csv_cell, column))


def _is_plain(cells: str) -> bool:
    """Each cell follows a null. Looking for a sign is far quicker than for a pattern."""
    starts = (f"\0{sign}" for sign in "'=+-@\t" if sign in cells)
    return not any(sign in cells for sign in (*'",\r\n', *starts))


def _csv_cell(cell: Any) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)
    text = f"'{cell}" if _FORMULA.match(cell) else cell
    return '"' + text.replace('"', '""') + '"' if re.search('[",\r\n]', text) else text


def _jsonl(table: Columns) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    keys = [f"{', ' if place else '{'}{encode(name)}: " for place, name in enumerate(table)]
    for part in _parts(table):
        columns = [_figures(own, "null") or list(map(encode, own)) for own in part.values()]
        text = _lines(keys, columns, "}\n")
        yield utf8(text if text.isascii() else _LINE_BREAKS.sub(_as_escape, text))


def _as_escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def _xlsx(table: Columns) -> Iterator[bytes]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if _height(table) > _XLSX_ROWS or len(table) > _XLSX_COLUMNS:
        raise InputError(
            f"A workbook holds at most {_XLSX_ROWS:,} rows and {_XLSX_COLUMNS:,} columns, and "
            f"this table has {_height(table):,} and {len(table):,}. Export CSV or JSON Lines."
        )
    file = io.BytesIO()
    try:
        with (
            TemporaryDirectory() as scratch,
            Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book,
        ):
            _fill(book, table)
    except (OSError, FileCreateError) as error:
        raise InputError(
            f"Could not put the workbook together in the temporary folder: {error}. Make room "
            "there, or export CSV or JSON Lines."
        ) from error
    yield file.getvalue()


def _fill(book: Any, table: Columns) -> None:
    book.set_properties({"created": datetime(1980, 1, 1)})  # the same table, the same bytes
    sheet = book.add_worksheet()
    for kind in (str, np.str_):
        sheet.add_write_handler(kind, _write_text)
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, list(table))
    rows = (row for part in _parts(table) for row in zip(*part.values(), strict=True))
    for number, row in enumerate(rows, start=1):
        sheet.write_row(number, 0, row)


def _write_text(sheet: Any, row: int, column: int, text: str, *_: Any) -> Any:
    """Text stays text: left to itself, xlsxwriter makes formulas and links of it."""
    if len(text) > _XLSX_CHARACTERS:
        raise InputError(
            f"A workbook cell holds at most {_XLSX_CHARACTERS:,} characters, and row {row + 1:,} "
            f"has a text of {len(text):,}. Export CSV or JSON Lines."
        )
    text = utf8(text).decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # else written unescaped, as markup
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text) if text else 0


def _parts(table: Columns) -> Iterator[Table]:
    for rows in blocks(_height(table), len(table)):
        progress.report("Writing the results", rows.start / _height(table))
        yield Table.of({name: column[rows] for name, column in table.items()})


def _height(table: Columns) -> int:
    return len(next(iter(table.values()), ()))


def utf8(text: str) -> bytes:
    """JSON input can hold half a surrogate pair, which only its escape can carry."""
    return text.encode(errors="backslashreplace")


_WRITERS: dict[str, Callable[[Columns], Iterator[bytes]]] = {
    "csv": _csv,
    "jsonl": _jsonl,
    "xlsx": _xlsx,
}
FORMATS = tuple(_WRITERS)
