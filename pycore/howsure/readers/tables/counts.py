"""Tables with a column per label, whose cells count the votes."""

import re

import numpy as np

from howsure.data import limits
from howsure.data.cells import number, quoted
from howsure.data.column import Codes, Column
from howsure.errors import AmbiguousInput, InputError
from howsure.readers.answers import PLAIN_QUESTION, Answers
from howsure.readers.sheet import NoLabels, Sheet

_SAMPLE = 2_000


def all_counts(sheet: Sheet, held: list[str]) -> bool:
    return all(re.fullmatch("[0-9]{0,6}", v) for name in held for v in sheet[name].values)


def _counts(column: Column) -> Codes:
    return np.array([int(value or 0) for value in column.values], dtype=np.int64)[column.codes]


def ask_if_counts(sheet: Sheet, held: list[str]) -> None:
    """Ratings do not add up to much the same number in every row, and counts of votes do."""
    if len(sheet) < 6 or not all_counts(sheet, held):
        return
    cells = np.array([_counts(sheet[name])[:_SAMPLE] for name in held[:200]])
    totals, spread = cells.sum(axis=0), cells.var(axis=1)
    is_even = totals.var() <= (0.25 * spread.sum() if len(sheet) >= 15 and cells.min() == 0 else 0)
    if is_even and (usual := round(totals.mean())) > 1 and np.count_nonzero(spread) > 1:
        raise AmbiguousInput(
            f"Every row of {sheet.name} adds up to {'about ' if totals.var() else ''}{usual}. "
            "Are its cells counts of votes, with a column per label, or ratings, with a column "
            "per annotator (wide)?",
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
    asked, nobody = Column.constant(PLAIN_QUESTION, len(row)), Column.constant("", len(row))
    label, roles = Column.of(held).take(column), dict.fromkeys(held, "label")
    return Answers(sheet, "table of counts", row, asked, item.take(row), nobody, label, roles=roles)


def refuse_cross_table(sheet: Sheet) -> None:
    """Two annotators' labels along the top and down the side, with counts between."""
    if not 2 <= len(sheet) <= 30 or len(sheet.raw) < 3:
        return
    (_, *side), *columns = (
        [sheet.titles[n], *sheet[n]] if sheet.titles else [*sheet[n]] for n in sheet
    )
    tops = [column[0] for column in columns][: len(side)]
    is_counted = all(re.fullmatch("[0-9]*", cell) for column in columns for cell in column[1:])
    if is_counted and len(tops) > 1 and tops == side and all(number(top) is None for top in tops):
        raise NoLabels(
            f"{sheet.name} is a cross table of {quoted(tops)}, which does not say who gave which "
            "item what. Give the labels themselves, with a row per item."
        )
