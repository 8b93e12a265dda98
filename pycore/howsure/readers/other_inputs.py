"""Tables that hold no judgments, and a first look at one that does."""

from itertools import islice
from typing import Any

from howsure.data.column import Column
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.readers.answers import spread
from howsure.readers.containers.files import Unpacker
from howsure.readers.containers.records import records_in
from howsure.readers.containers.sources import is_file, open_source
from howsure.readers.containers.text import Text
from howsure.readers.containers.workbook import is_workbook
from howsure.readers.names import is_aside
from howsure.readers.options import ReadOptions
from howsure.readers.receipt import Preview
from howsure.readers.sheet import Sheet
from howsure.readers.tables.keys import row_ids, texts_in

_PREVIEW_ROWS = 8
_PREVIEW_CHARACTERS = 200


def read_table(source: Any, encoding: str | None = None) -> Table:
    """One table in any container. Cells are strings, except that records keep their values."""
    files = list(Unpacker().unpack([source])) if is_file(source) else []
    records = source if isinstance(source, list) else []
    if len(files) == 1 and not is_workbook(files[0]) and (text := Text(files[0], encoding)).is_json:
        records = list(records_in(text.json_values()))
    if records and all(isinstance(record, dict) for record in records):
        keys = dict.fromkeys(key for record in records for key in record)
        return Table({key: [record.get(key) for record in records] for key in keys})
    return Table({name: list(column) for name, column in _one_sheet(source, encoding).raw.items()})


def read_items(source: Any, encoding: str | None = None) -> dict[str, str]:
    """Items' texts, or empty strings, by the ids that `read` would give them."""
    sheet = _one_sheet(source, encoding)
    if isinstance(sheet.first("data"), dict):  # Label Studio's tasks
        ids = {"id": sheet["id"]} if "id" in sheet else {}
        sheet = sheet.with_columns(ids | spread(sheet.json("data")))
    key = row_ids(sheet) or list(sheet)[:1]
    item = sheet.ids(key)
    text = Column.combined([sheet.raw[name] for name in texts_in(sheet)] or [sheet[""]], "\n")
    texts = text.by(item)
    return {name: texts.get(name, "") for name in item.values if name}


def preview(source: Any, encoding: str | None = None, header: str | None = None) -> Preview | None:
    """The top of the first table, even where `read` fails or asks. None if there is no table."""
    options: ReadOptions = {"encoding": encoding, "header": header}
    several = isinstance(source, list | tuple) and all(map(is_file, source))
    for one in source if several else [source]:
        try:
            sheets = [sheet for sheet in open_source(one, options).sheets if len(sheet)]
        except InputError:
            continue
        if sheets:
            return _top(min(sheets, key=lambda s: is_aside(s.origin.path) or len(s.raw) < 2))
    return None


def _top(sheet: Sheet) -> Preview:
    rows = range(min(len(sheet), _PREVIEW_ROWS))
    cells = (tuple(c[row][:_PREVIEW_CHARACTERS] for c in sheet.raw.values()) for row in rows)
    return Preview(sheet.name, tuple(sheet), tuple(cells), len(sheet))


def _one_sheet(source: Any, encoding: str | None) -> Sheet:
    sheets = [sheet for sheet in open_source(source, {"encoding": encoding}).sheets if len(sheet)]
    sheets = [sheet for sheet in sheets if not is_aside(sheet.origin.path)] or sheets
    if len(sheets) != 1:
        names = ", ".join(sheet.name for sheet in islice(sheets, 5))
        found = f"{len(sheets)} ({names})" if sheets else "none with any rows"
        raise InputError(f"Expected one table, and found {found}. Give a file that holds one.")
    return sheets[0]
