"""Signs that a column was given the wrong role."""

import re

from howsure.data.cells import number, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers.answers import is_prose
from howsure.readers.cleaning.pool import Pool
from howsure.stats.arrays import Ints

_ROUNDED = re.compile(r"[1-9][.,][0-9]{1,5}E\+[12][0-9]")


def flaw_of(pool: Pool, name: str, rows: Ints, kept: Ints, label: Column) -> InputError | None:
    """What is wrong with a question whose answers are `rows`, or without repeats `kept`."""
    item = pool.item.take(rows)
    part = pool.part_at(rows)
    key = part.columns("item")
    repeats = pool.annotator.take(rows).n_distinct < len(rows)
    is_file = part.sheet.origin.container not in ("rows", "data frame")
    if key and pool.item.n_distinct == 1 and len(part.sheet) > 1 and (repeats or is_file):
        return InputError(
            f"The item column {quoted(key)} of {part.sheet.name} holds {quoted(item.values)} "
            "in every row, which makes one item in all. Name the right one with --item-column."
        )
    if len(kept) < len(rows) and (rounded := next(filter(_ROUNDED.fullmatch, item.values), None)):
        return InputError(
            f'A spreadsheet has rounded the item ids of {part.sheet.name}, as in "{rounded}", so '
            "different items share one. Save the ids as text, or name another column with "
            "--item-column."
        )
    numeric = all(number(value) is not None for value in label.values)
    if len(rows) < 10 or (numeric and pool.options.get("level") not in (None, "nominal")):
        return None
    if label.n_distinct > 0.9 * len(rows):
        return wrong_labels(pool, name, rows, "nearly one for each row", numeric)
    is_suspect = "label_column" in pool.options or is_prose(label)
    if is_suspect and label.n_distinct == item.n_distinct >= 10 and label.follows(item):
        return wrong_labels(pool, name, rows, "one for each item", numeric)
    return None


def wrong_labels(pool: Pool, name: str, rows: Ints, many: str, numeric: bool = False) -> InputError:
    part = pool.part_at(rows)
    held = part.columns("label")
    return InputError(
        f"The label column {quoted([name] if name in held else held or [name])} of "
        f"{part.sheet.name} has {pool.label.take(rows).n_distinct:,} different values, {many}. "
        "Name the right one with --label-column"
        + (", or give --level interval if these are measurements." if numeric else ".")
    )
