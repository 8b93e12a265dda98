"""A plain table made regular, before its layout is judged."""

import numpy as np

from howsure.data.cells import number, parsed
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.answers import spread
from howsure.readers.sheet import Sheet
from howsure.readers.tables.keys import row_ids
from howsure.readers.tables.slots import shared_slots, unfolded, unnumbered
from howsure.readers.vocabulary import is_numeric, vocabulary


def prepared(sheet: Sheet) -> Sheet:
    return _flattened(_without_subheader(sheet))


def _without_subheader(sheet: Sheet) -> Sheet:
    """Without Markdown's rule under the header, or a row that explains columns of numbers."""
    if not sheet.titles or len(sheet) < 2:
        return sheet
    columns = [sheet[name] for name in list(sheet)[:50]]
    is_rule = all("---" in column[0] and not column[0].strip(":-") for column in columns)
    if is_rule or (len(sheet) > 5 and _first_row_explains(columns)):
        return sheet.without(sheet.lines == sheet.lines[0], "a second row of the header")
    return sheet


def _first_row_explains(columns: list[Column]) -> bool:
    if any(column[0] and column.counts[column.codes[0]] > 1 for column in columns):
        return False
    below = np.arange(1, min(len(columns[0]), 200))
    numeric = [c[0] for c in columns if is_numeric(vocabulary(c.take(below))) and c[0]]
    return any(" " in cell for cell in numeric) and all(number(cell) is None for cell in numeric)


def _flattened(sheet: Sheet) -> Sheet:
    """With a column for each key of a nested object, and a row for each numbered judgment."""
    columns: dict[str, Column] = {}
    for name, column in sheet.raw.items():
        sample = [parsed(cell) for cell in column.values[:50] if cell]
        if any(sample) and names.role(name) != "text" and all(isinstance(v, dict) for v in sample):
            parts = spread(sheet.json(name))
            bare = names.role(name) == "label" and not any(key in sheet for key in parts)
            columns |= {key if bare else f"{name}.{key}": part for key, part in parts.items()}
        else:
            columns[name] = column
    if columns.keys() != sheet.raw.keys():
        sheet = sheet.with_columns(columns)
    people = [name for name in sheet if names.role(unnumbered(name)) in ("annotator", "person")]
    labels = [name for name in sheet if names.role(unnumbered(name)) in ("label", "subject")]
    if not (slots := shared_slots(people, labels)):
        return sheet
    ids = {} if row_ids(sheet) else {"item": sheet.positions()}
    tall = sheet.with_columns(ids | sheet.raw).rows(np.tile(np.arange(len(sheet)), len(slots)))
    numbered = unfolded(sheet.raw, slots)
    shared = {name: tall.raw[name] for name in tall if unnumbered(name) not in numbered}
    return tall.with_columns(shared | numbered)
