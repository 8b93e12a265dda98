"""The sheets of an xlsx, xls or ods file."""

import io
import re
from itertools import pairwise
from operator import itemgetter
from typing import IO

from howsure.data import limits
from howsure.data.cells import as_text
from howsure.errors import InputError
from howsure.readers.containers.files import Unpacked
from howsure.readers.containers.rows import from_rows
from howsure.readers.containers.text import SAVE_AS
from howsure.readers.sheet import NoLabels, Origin, Sheet

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED_CELL = rb'<(?:\w+:)?c r="([A-Z]+)([0-9]+)"[^>/]*>'
_EMPTY_ROWS, _EMPTY_COLUMNS = 10_000, 1_000  # between a table and a stray cell
_HARMLESS_CELLS = 200_000


def is_workbook(file: Unpacked) -> bool:
    return file.data.startswith(_WORKBOOKS)


def sheets_of(file: Unpacked, has_header: str | None) -> list[Sheet]:
    import zipfile
    import zlib

    import python_calamine as calamine  # the page fetches it only when a workbook arrives

    try:
        if file.data.startswith(b"PK"):
            _check_extent(file)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        tables = {}
        for about in book.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                table = book.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = table.end or (-1, -1)
                cells = (last_row + 1) * (last_column + 1)
                _check_cells(cells, file)
                if cells:
                    tables[about.name] = table
    except BaseException as error:
        # A damaged workbook can make the Rust library panic, which is no Exception.
        damage = calamine.CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError
        is_damaged = isinstance(error, (*damage, RuntimeError))
        if not is_damaged and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{file.name} cannot be opened as a workbook: it is damaged, has a password or is "
            f"another kind of document. {SAVE_AS}"
        ) from error
    if not tables:
        raise NoLabels(f"{file.name} is empty. Export or save it again.")
    several = len(tables) > 1
    return [
        from_rows(
            Origin((*file.path, name) if several else file.path, "workbook", file.found or several),
            (list(map(as_text, row)) for row in table.iter_rows()),
            has_header,
        )
        for name, table in tables.items()
    ]


def _check_extent(file: Unpacked) -> None:
    """The library lays a sheet out in full up to its farthest cell, so look for that one first."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(file.data)) as book:
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, book.namelist()):
            with book.open(name) as stream:
                rows, columns = _filled(stream)
            for kind, used, most in ("row", rows, _EMPTY_ROWS), ("column", columns, _EMPTY_COLUMNS):
                far = [after for before, after in pairwise(used) if after - before > most]
                if far and rows[-1] * columns[-1] > _HARMLESS_CELLS:
                    raise InputError(
                        f"{file.name} has something in {kind} {far[0]:,}, far from its table. "
                        f"It may be only a space. Delete that {kind}, or save the table as CSV."
                    )
            _check_cells(rows[-1] * columns[-1], file)


def _filled(sheet: IO[bytes]) -> tuple[list[int], list[int]]:
    """The numbers of the rows and of the columns that hold something, after a 0."""
    letters, digits, block = set[bytes](), set[bytes](), b""
    while more := sheet.read(2**22):
        block = block[-200:] + more  # a tag may span two blocks
        cells = re.findall(_FILLED_CELL, block)
        letters.update(map(itemgetter(0), cells))
        digits.update(map(itemgetter(1), cells))
    columns = (sum((c - 64) * 26**n for n, c in enumerate(own[::-1])) for own in letters)
    return sorted({0, *map(int, digits)}), sorted({0, *columns})


def _check_cells(cells: int, file: Unpacked) -> None:
    limits.check(cells, limits.SHEET_CELLS, "cells", file.name, "Save it as CSV.")
