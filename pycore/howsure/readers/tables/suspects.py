"""Signs that the columns of a wide table are not all annotators."""

from itertools import pairwise

import numpy as np

from howsure.data.cells import GAP_CODES, GAP_SIGNS, label_key, number, quoted
from howsure.data.column import Column
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.sheet import Sheet
from howsure.readers.vocabulary import is_numeric, vocabulary
from howsure.stats.arrays import Floats

_SAMPLE = 500
# Elsewhere these may name a question, but beside people's columns they name nobody.
_SUMMARIES = {"mode", "plurality", "mostcommon", "overall", "winner", "range", "same", "equal"}


def ask_if_transposed(sheet: Sheet, held: list[str], key: str) -> None:
    """Labels of one item match more often than one person's labels of different items."""
    if len(held) <= max(len(sheet), 4) or all(names.role(name) == "member" for name in held):
        return
    by_column = _label_codes(sheet, held)
    if _matching(by_column) > _matching(by_column.T) + 0.15:
        raise AmbiguousInput(
            f"{sheet.name} has more columns than rows, and its labels agree down the columns. "
            f"Are {quoted(sheet[key].values, 3)} annotators (transposed), or items (wide)?",
            "layout",
            ["transposed", "wide"],
        )


def _matching(lines: Floats) -> float:
    """The share of neighbours within a line that are equal, gaps aside."""
    same = [a == b for line in lines for a, b in pairwise(line[~np.isnan(line)].tolist())]
    return sum(same) / max(len(same), 1)


def people_among(sheet: Sheet, held: list[str]) -> tuple[list[str], list[str]]:
    """Without the columns that sum up the others or describe the item; and notes on doubts."""
    keys = {names.key(name) for name in held}
    summaries = _SUMMARIES | ({"min", "max"} if {"min", "max"} <= keys else set())
    if len(people := [name for name in held if names.key(name) not in summaries]) > 1:
        held = people
    facts, odd = _unrelated(sheet, held)
    held, notes = [name for name in held if name not in facts], []
    if odd:
        notes.append(
            f"The numbers in {quoted(odd)} have little to do with the other columns'. If they are "
            "a fact about the items and not a person's labels, leave that column out."
        )
    if _follows_the_votes(sheet, held):
        notes.append(
            f'"{held[-1]}" never departs from the majority of the other columns. If it was made '
            "from them, leave it out, since it raises the agreement."
        )
    return held, notes


def _follows_the_votes(sheet: Sheet, held: list[str]) -> bool:
    """Whether the last column always sides with the others' majority, as none of them does."""
    if not 4 <= len(held) <= 30 or names.role(held[-1]) == "member":
        return False
    codes = _label_codes(sheet, held)
    support = (codes[:, None] == codes[None, :-1]).sum(axis=1)
    departures = ((support < support.max(axis=0)) & ~np.isnan(codes)).sum(axis=1)
    return bool(departures[-1] == 0 and departures[:-1].mean() >= 3 and support[-1].mean() > 1)


def _label_codes(sheet: Sheet, held: list[str]) -> Floats:
    """(columns, rows), for the first of each, with NaN in the gaps."""
    rows = np.arange(min(len(sheet), _SAMPLE))
    cells = Column.stacked([sheet[name].take(rows) for name in held[:_SAMPLE]]).map(label_key)
    given = cells.where(lambda cell: cell and cell not in GAP_SIGNS)
    return np.where(given, cells.codes, np.nan).reshape(-1, len(rows))


def _unrelated(sheet: Sheet, held: list[str]) -> tuple[list[str], list[str]]:
    """Columns of numbers that do not rise and fall with the rest, where the rest do.

    First those that also leave the others' scale, which are facts about the items. Then those
    that keep to it, which could as well be a careless annotator's.
    """
    unsure = [name for name in held if names.role(name) != "member"]
    if not (unsure and sheet.titles and 3 <= len(held) <= 30):
        return [], []
    if not all(is_numeric(vocabulary(sheet[name])) for name in held):
        return [], []
    rows = np.arange(min(len(sheet), _SAMPLE))
    ratings = np.array([_numbers(sheet[name].take(rows)) for name in held])
    codes = [*GAP_CODES, *(number(code) for code in sheet.options.get("missing") or ())]
    is_gap = np.isnan(ratings) | np.isin(ratings, np.array(codes, dtype=np.float64))
    ratings = ratings[:, ~is_gap.any(axis=0)]
    if ratings.shape[1] < 15 or not np.ptp(ratings, axis=1).all():
        return [], []
    related = np.corrcoef(ratings)
    np.fill_diagonal(related, -1)
    closest = related.max(axis=1)
    if not (core := ratings[closest > 0.5]).size:
        return [], []
    outside = (ratings < core.min()) | (ratings > core.max())
    apart = {name: n for n, name in enumerate(held) if name in unsure and closest[n] < 0.3}
    beyond = {name: ratings[n, outside[n]] for name, n in apart.items()}
    least = 0.1 * ratings.shape[1]
    facts = [name for name, own in beyond.items() if len(own) > least and np.ptp(own) > 0]
    return facts, [name for name in apart if name not in facts]


def _numbers(column: Column) -> Floats:
    return np.array(list(map(number, column.values)), dtype=np.float64)[column.codes]
