"""Which columns of a row hold answers to a question, and which the known answers."""

from collections.abc import Iterable, Mapping

import numpy as np

from howsure.data.cells import quoted
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.answers import is_prose
from howsure.readers.sheet import Sheet
from howsure.readers.vocabulary import alike, could_be_labels, share_within, vocabulary

_NEVER_ANSWERS = ("bookkeeping", "gold", "aggregate", "item", "id", "annotator", "person")


def question_columns(
    sheet: Sheet, item: Column, annotator: Column, every: bool = False
) -> list[str]:
    """The columns that annotators filled in, as opposed to facts about an item or a person.

    Beside a column named like `label`, another must show some agreement, unless `every` is set.
    """
    sheet = sheet.but(*(name for name in sheet if _shows_item(sheet[name], item)))
    plain = [name for name in sheet.named("label") if sheet[name].n_distinct]
    possible = [
        name for name in sheet.but(*sheet.named(*_NEVER_ANSWERS)) if could_be_labels(sheet[name])
    ]
    named = [name for name in possible if names.role(name) in ("label", "subject")]
    vague = [name for name in possible if names.role(name) not in ("group", "text")]
    is_strict = bool(plain) and not every

    def is_answered(name: str) -> bool:
        if name in named:
            return True
        is_personal = sheet[name].follows(annotator)
        return not is_personal and (
            not is_strict or (name in vague and _is_agreed(sheet[name], item))
        )

    varying = [name for name in possible if not sheet[name].follows(item) and is_answered(name)]
    if not varying:
        exact = [n for n in named if names.key(n) == "label" or names.role(n) == "subject"]
        found = exact or named if is_strict else [n for n in vague if not is_prose(sheet[n])]
        return found or plain or sheet.named("label", "subject")
    found = [*varying, *(name for name in named if name not in plain)]
    if not plain:
        found += _unanimous(sheet, vague, varying, item)
    elif set(plain).isdisjoint(varying):
        found += plain
    return [name for name in sheet if name in found]


def _shows_item(column: Column, item: Column) -> bool:
    """Whether this is what annotators read, even if called "Answer" or mended in one's copy."""
    if not (item.repeats and is_prose(column) and column.n_distinct > max(9, item.n_distinct / 4)):
        return False
    both = column.filled & item.filled
    versions = Column.combined([item.take(both), column.take(both)]).n_distinct
    return versions <= 1.05 * item.take(both).n_distinct


def _unanimous(sheet: Sheet, others: list[str], questions: list[str], item: Column) -> list[str]:
    """A question on which everyone agrees looks like a fact about the item, but for its labels."""
    scales = [vocabulary(sheet[name]) for name in questions]
    same = {name: vocabulary(sheet[name]) for name in others if sheet[name].follows(item)}
    return [name for name in same if any(share_within(same[name], scale) == 1 for scale in scales)]


def _is_agreed(column: Column, item: Column) -> bool:
    """Whether rows of one item match in this column clearly more often than by chance."""
    column, item = column.take(column.filled), item.take(column.filled)
    order = np.argsort(item.codes, kind="stable")
    same_item = np.diff(item.codes[order]) == 0
    matches = np.diff(column.codes[order])[same_item] == 0
    chance = float(np.sum((column.counts / len(column)) ** 2))
    margin = 0.1 * (1 - chance) + 2 * np.sqrt(chance * (1 - chance) / max(len(matches), 1))
    return len(matches) > 0 and bool(matches.mean() > chance + margin)


def gold_for(labels: Mapping[str, Column], golds: Mapping[str, Column]) -> Column | None:
    """Each question's column of known answers, stacked as `in_rows` stacks the labels."""
    if not golds:
        return None

    def owners(gold: str) -> list[str]:
        by_name = [q for q in labels if len(labels) > 1 and names.key(q) in names.key(gold)]
        known = vocabulary(golds[gold])
        return by_name or [q for q in labels if alike(known, vocabulary(labels[q]))]

    found = {
        owned[0]: golds[gold] for gold in reversed([*golds]) if len(owned := owners(gold)) == 1
    }
    return Column.stacked([found.get(q, Column.constant("", len(labels[q]))) for q in labels])


def unused_note(unused: Iterable[str]) -> list[str]:
    unused = list(unused)
    return [f"Not read as labels: the columns {quoted(unused, 10)}."] if unused else []
