"""The cells of a matrix as answers, whichever way round it lies."""

from collections.abc import Sequence

import numpy as np

from howsure.readers.answers import Answers
from howsure.readers.column import Column
from howsure.readers.sheet import Sheet


def from_cells(
    sheet: Sheet,
    format: str,
    held: Sequence[str],
    questions: Sequence[str],
    of_row: Column,
    of_column: Column,
) -> Answers:
    """An answer for each filled cell, with the item `of_row` and the annotator `of_column`.

    A row or a column with no answer keeps one empty cell, so that it can be listed.
    """
    answered = {question: np.zeros(len(sheet), dtype=np.bool_) for question in questions}
    for name, question in zip(held, questions, strict=True):
        answered[question] |= sheet[name].filled
    rows = []
    for name, question in zip(held, questions, strict=True):
        kept = sheet[name].filled | ~answered.pop(question, np.True_)
        kept[:1] |= not kept.any()
        rows.append(np.flatnonzero(kept))
    row = np.concatenate(rows)
    column = np.repeat(np.arange(len(held)), [len(own) for own in rows])
    order = np.argsort(row, kind="stable")
    label = Column.stacked([sheet[name].take(own) for name, own in zip(held, rows, strict=True)])
    row, column = row[order], column[order]
    return Answers(
        sheet,
        format,
        row,
        Column.of(questions).take(column),
        of_row.take(row),
        of_column.take(column),
        label.take(order),
        Column.constant("", len(row)),
        blanks=len(sheet) * len(held) - len(row),
        roles=dict.fromkeys(held, "label"),
    )
