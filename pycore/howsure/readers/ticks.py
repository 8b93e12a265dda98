"""One answer that is spread over a column for each label, with a tick under those that apply."""

import re
from itertools import compress

import numpy as np

from howsure.data.cells import GAP_SIGNS, NO_CHOICE, as_text, label_key, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers.names import set_of
from howsure.readers.plan import Names
from howsure.readers.sheet import Sheet
from howsure.stats.arrays import Bools

TICKS = set_of("1 x y yes true ja oui sí ✓ ✔ √")
MARKS = TICKS | set_of("0 n no false nein non") | GAP_SIGNS | {""}  # ticked or not


def ticked(column: Column) -> Bools:
    return column.where(lambda cell: label_key(cell) in TICKS)


def ticked_labels(sheet: Sheet, question: str, columns: Names) -> Column:
    """The names of each row's ticked columns, less the question's. Several are several choices."""
    for name in columns:
        if odd := {*map(label_key, sheet[name].values)} - MARKS:
            raise InputError(
                f'In {sheet.name} a row is a judgment, so the columns of "{question}" must hold '
                f'ticks, but "{name}" has {quoted(sorted(odd))}. Choose another layout.'
            )
    labels = [re.sub(rf"^{re.escape(question)}[\W_]\s*(?=.)", "", name) for name in columns]
    marks = [Column.marking(ticked(sheet[name]), "x") for name in columns]
    is_answered = np.any([sheet[name].filled for name in columns], axis=0)
    rows = Column.combined([*marks, Column.marking(is_answered, "x")], ",")
    chosen = {row: list(compress(labels, row.split(","))) for row in rows.values if row}
    if all(len(own) <= 1 for own in chosen.values()):
        return rows.renamed({row: "".join(own) for row, own in chosen.items()})
    return rows.renamed({row: as_text(own or [NO_CHOICE]) for row, own in chosen.items()})
