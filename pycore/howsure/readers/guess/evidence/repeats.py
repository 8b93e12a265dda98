"""Does it keep the answers?"""

from collections.abc import Iterator

import numpy as np

from howsure.data.cells import quoted
from howsure.data.column import occurrence
from howsure.readers.guess import keys
from howsure.readers.guess.evidence.objection import (
    DOUBT,
    Objection,
    are_few,
    unit_of,
)
from howsure.readers.guess.profile import ROW, SHEET, Profile
from howsure.readers.guess.ratings import is_named_rating
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.wording import count


def keeps_the_answers(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    yield from _rows_lack_nothing(table, plan)
    if plan.layout == "long" and plan.is_anonymous:
        return
    key = (*unit_of(table, plan), *[plan.who] * bool(plan.who))
    if plan.who == FILE and plan.item_column and not table.outer:
        key = (*key, SHEET)  # what one of somebody's files is to the next goes by their names
    if plan.layout == "transposed":
        key = (plan.who,) if plan.who and table[plan.who].n_filled == len(table) else (ROW, FILE)
    if not (repeats := table.repeats(key)) or _lacks_ids(table, plan):
        return
    lost = sum(table.differing(key, name) for name in plan.labels[:50])
    share = repeats / len(table)
    if plan.repeats == "apart" and _are_twin_items(table, plan, key):
        yield Objection(0.5)
    elif are_few(lost, len(table) * len(plan.labels[:50])):
        is_slight = share < 0.3 or table.has_files or plan.layout == "transposed"
        weight = 1 if is_slight else 2.5 if share < 0.9 else 6
        yield Objection(weight + (plan.repeats != "last"), "", ("repeats",))
    else:
        why = f"In {repeats:,} rows an annotator answers an item again, often differently."
        # A tool writes an answer's choices one after another. A correction comes later.
        in_turn = np.count_nonzero(np.diff(table.groups(key)) == 0) > 0.9 * repeats
        are_choices = plan.repeats == "together" and in_turn and share > 0.15
        weight = DOUBT if are_choices else DOUBT + 4 * share
        yield Objection(weight + (plan.repeats != "last") * 0.2, why, ("repeats",))


def may_be_choices(table: Profile, plan: TablePlan) -> bool:
    """Whether a row may be one choice of several: nobody gives an item the same label twice."""
    if plan.layout not in ROW_PER_JUDGMENT or plan.is_anonymous or len(plan.labels) != 1:
        return False
    key = (*unit_of(table, plan), plan.who)
    is_once_each = table.repeats((*key, *plan.labels)) <= table.repeats(key) / 20
    return is_once_each and table.has_few_labels(*plan.labels) and not is_named_rating(plan.labels)


def _rows_lack_nothing(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    """Without their item, annotator or question, answers are lost. To do without the ids is no
    surer, since other files may go by them."""
    ids = tuple(table.hinted("item", "id")[:1])
    has_ids = any(keys.rank(table, name) <= keys.NUMBERED for name in plan.item_column)
    if not has_ids and 0 < (lost := keys.lacking(table, ids, plan.labels)) < len(table) / 10:
        yield Objection(0.5, _empty(ids, lost), ("item_column",))
    for option, key in (
        ("item_column", plan.item_column),
        ("annotator_column", (plan.annotator_column,) * (plan.layout == "long")),
        ("question_column", (plan.question_column,)),
    ):
        if all(key) and (lost := keys.lacking(table, key, plan.labels)) > len(table) / 500:
            yield Objection(DOUBT if option == "item_column" else 0.5, _empty(key, lost), (option,))


def _empty(key: Names, rows: int) -> str:
    return f"{quoted(key)} is empty in {count(rows, 'row')} with answers."


def _lacks_ids(table: Profile, plan: TablePlan) -> bool:
    """Rows without an id are no repeats of each other. The receipt has them, or an error does."""
    ids = table[plan.item_column[0]] if len(plan.item_column) == 1 else None
    pairs = (*plan.item_column, *filter(None, (plan.who, plan.question_column)))
    return ids is not None and table.repeats(pairs) < len(table) - ids.n_filled


def _are_twin_items(table: Profile, plan: TablePlan, key: Names) -> bool:
    """Whether a text that is met twice is met twice by everyone, as two items would be."""
    if not all(keys.rank(table, name) == keys.TEXT for name in plan.item_column):
        return False
    again = occurrence(table.groups(key)) == 1
    times = np.bincount(table.groups(unit_of(table, plan))[again])
    return again.mean() < 0.2 and bool(np.all(times != 1))
