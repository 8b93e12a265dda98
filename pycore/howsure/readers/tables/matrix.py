"""The cells of a matrix as answers, whichever way round it lies."""

from collections.abc import Sequence

import numpy as np

from howsure.data.column import Column
from howsure.readers.answers import Answers
from howsure.readers.sheet import Sheet


def from_cells(
    sheet: Sheet,
    format: str,
    held: Sequence[str],
    questions: Sequence[str],
    of_row: Column,
    of_column: Column,
    rows_are_people: bool = False,
) -> Answers:
    """An answer for each filled cell. `of_row` and `of_column` name its item and annotator.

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
    asked = Column.of(questions).take(column)
    item, who = of_row.take(row), of_column.take(column)
    if rows_are_people:
        item, who = who, item
    answers = Answers(sheet, format, row, asked, item, who, label.take(order))
    answers.blanks, answers.roles = len(sheet) * len(held) - len(row), dict.fromkeys(held, "label")
    return answers
