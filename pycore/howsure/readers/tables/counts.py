"""Tables with a column per label, whose cells count the votes."""

import re

import numpy as np

from howsure.errors import AmbiguousInput, InputError
from howsure.readers import limits
from howsure.readers.answers import PLAIN_QUESTION, Answers
from howsure.readers.column import Codes, Column
from howsure.readers.sheet import Sheet


def all_counts(sheet: Sheet, held: list[str]) -> bool:
    return all(re.fullmatch("[0-9]{0,6}", v) for name in held for v in sheet[name].values)


def _counts(column: Column) -> Codes:
    return np.array([int(value or 0) for value in column.values], dtype=np.int64)[column.codes]


def ask_if_counts(sheet: Sheet, held: list[str]) -> None:
    """Ratings do not add up to the same number in every row, and counts of votes do."""
    if len(sheet) < 6 or not all_counts(sheet, held):
        return
    totals = np.sum([_counts(sheet[name]) for name in held[:200]], axis=0)
    varied = sum(sheet[name].n_distinct > 1 for name in held) > 1
    if varied and totals[0] > 1 and np.all(totals == totals[0]):
        raise AmbiguousInput(
            f"Every row of {sheet.name} adds up to {totals[0]}. Are its cells counts of votes, "
            "with a column per label, or ratings, with a column per annotator (wide)?",
            "layout",
            ["counts", "wide"],
        )


def from_counts(sheet: Sheet, held: list[str], item: Column) -> Answers:
    if not all_counts(sheet, held):
        raise InputError(f"Not every cell of {sheet.name} is a count. Choose another layout.")
    votes = np.column_stack([_counts(sheet[name]) for name in held])
    limits.check(int(votes.sum()), limits.ROWS, "judgments", sheet.name)
    cells = np.repeat(np.arange(votes.size), votes.ravel().astype(np.intp))
    row, column = np.divmod(cells, len(held))
    nothing = Column.constant("", len(row))
    return Answers(
        sheet,
        "table of counts",
        row,
        Column.constant(PLAIN_QUESTION, len(row)),
        item.take(row),
        nothing,
        Column.of(held).take(column),
        nothing,
        roles=dict.fromkeys(held, "label"),
    )
