"""Columns in which people tick what applies, and may mean no by an empty cell."""

import numpy as np

from howsure.data.cells import label_key
from howsure.data.column import Column
from howsure.readers.names import set_of
from howsure.readers.plan import FILE
from howsure.readers.sheet import Sheet
from howsure.stats.arrays import Ints

_TICKS = set_of("1 x y yes true ja oui sí ✓ ✔ √")
_FEWEST = 3  # ticks, and empty cells between them
_MOST_FILES = 50


def tick_columns(sheet: Sheet) -> dict[str, Column]:
    """Each with its empty cells filled, so that it is weighed like any other yes and no."""
    gapped = [] if sheet.format else [n for n in sheet if sheet[n].n_filled < len(sheet)]
    found = {name: tick for name in gapped if (tick := _tick_in(sheet[name], sheet[FILE]))}
    # In a crowd's sparse table, someone who gave only one label ticks nothing.
    sparse = (n for n in gapped if n not in found and sheet[n].n_filled < 0.8 * len(sheet))
    varied = (sheet[name] for name in sparse if found and sheet[name].n_distinct > 1)
    labels = {label_key(cell) for column in varied for cell in column.values[:12]}
    return {
        name: sheet[name].renamed({"": "0" if tick == "1" else "no"})
        for name, tick in found.items()
        if tick not in labels
    }


def _tick_in(column: Column, files: Column) -> str:
    """The one mark that some file has in this column, or nothing."""
    if not 0 < column.n_distinct <= 4 or files.n_distinct > _MOST_FILES:
        return ""
    by_file = (column.take(rows) for _, rows in files.rows_by_value())
    for own in by_file if files.n_distinct > 1 else [column]:
        marks = {*map(label_key, own.values)} - {""}
        if len(marks) == 1 and marks <= _TICKS and _is_scattered(np.flatnonzero(own.filled)):
            return min(marks)
    return ""


def _is_scattered(ticked: Ints) -> bool:
    """Unlike the rows of someone who has only begun."""
    return len(ticked) >= _FEWEST and int(np.ptp(ticked)) + 1 - len(ticked) >= _FEWEST
