"""The sheets of an xlsx, xls or ods file."""

import io

from howsure.data import limits
from howsure.data.cells import as_text
from howsure.errors import InputError
from howsure.readers.containers.files import Unpacked
from howsure.readers.containers.rows import from_rows
from howsure.readers.containers.text import SAVE_AS
from howsure.readers.sheet import NoLabels, Origin, Sheet

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(file: Unpacked) -> bool:
    return file.data.startswith(_WORKBOOKS)


def sheets_of(file: Unpacked, has_header: str | None) -> list[Sheet]:
    import python_calamine as calamine  # the page fetches it only when a workbook arrives

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        tables = {}
        for about in book.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                table = book.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = table.end or (-1, -1)
                cells = (last_row + 1) * (last_column + 1)
                limits.check(cells, limits.SHEET_CELLS, "cells", file.name, "Save it as CSV.")
                if cells:
                    tables[about.name] = table.to_python(skip_empty_area=False)
    except BaseException as error:
        # A damaged workbook can make the Rust library panic, which is no Exception.
        damaged = isinstance(error, calamine.CalamineError | OSError)
        if not damaged and type(error).__name__ != "PanicException":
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
            (list(map(as_text, row)) for row in rows),
            has_header,
        )
        for name, rows in tables.items()
    ]
