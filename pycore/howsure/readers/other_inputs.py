"""Tables that hold no judgments."""

from itertools import islice
from typing import Any

from howsure.data.results import Table
from howsure.errors import InputError
from howsure.readers.containers.files import Unpacker
from howsure.readers.containers.records import records_in
from howsure.readers.containers.sources import is_file, is_text, open_source
from howsure.readers.containers.text import Text
from howsure.readers.guess.auxiliary_files import list_plan
from howsure.readers.names import is_aside
from howsure.readers.reshape import reshape
from howsure.readers.sheet import Sheet, spread
from howsure.readers.tools import generated


def read_table(source: Any, encoding: str | None = None) -> Table:
    """One table in any container. Cells are strings, except that records keep their values."""
    if isinstance(source, Table):
        return source
    files = list(Unpacker().unpack([source])) if is_file(source) else []
    records = source if isinstance(source, list) else []
    if len(files) == 1 and is_text(files[0]) and (text := Text(files[0], encoding)).is_json:
        records = list(records_in(text.json_values()))
    if records and all(isinstance(record, dict) for record in records):
        keys = dict.fromkeys(key for record in records for key in record)
        return Table({key: [record.get(key) for record in records] for key in keys})
    return Table({name: list(column) for name, column in _one_sheet(source, encoding).raw.items()})


def read_items(source: Any, encoding: str | None = None) -> tuple[dict[str, str], dict[str, Any]]:
    """Items' texts, or empty strings, by the ids that `read` would give them; and their fields."""
    sheet = _one_sheet(source, encoding)
    if isinstance(sheet.first("data"), dict):  # Label Studio's tasks
        ids = {"id": sheet["id"]} if "id" in sheet else {}
        sheet = sheet.with_columns(ids | spread(sheet.json("data")))
    if generated.recognises(sheet):
        (sheet,) = generated.flatten([sheet])
    plan = list_plan(sheet, "items", {})
    if not plan.item_column:
        plan = list_plan(sheet, "items", {"item_column": list(sheet)[:1]})
    listed = reshape(sheet, plan).judgments
    return {item: listed.texts.get(item, "") for item in listed.item.values if item}, dict(
        listed.fields
    )


def _one_sheet(source: Any, encoding: str | None) -> Sheet:
    sheets = [sheet for sheet in open_source(source, {"encoding": encoding}).sheets if len(sheet)]
    sheets = [sheet for sheet in sheets if not is_aside(sheet.origin.path)] or sheets
    if len(sheets) != 1:
        names = ", ".join(sheet.name for sheet in islice(sheets, 5))
        found = f"{len(sheets)} ({names})" if sheets else "none with any rows"
        raise InputError(f"Expected one table, and found {found}. Give a file that holds one.")
    return sheets[0]
