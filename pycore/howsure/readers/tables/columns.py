"""Which columns of a plain table identify the item, and which hold answers."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import is_prose, text_columns
from howsure.readers.cells import number, quoted
from howsure.readers.column import Column, distinct_share
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import Sheet
from howsure.readers.tables.vocabulary import (
    alike,
    could_be_labels,
    is_numeric,
    match_rate,
    share_within,
    vocabulary,
)

ColumnOption = Literal[
    "item_column", "annotator_column", "label_column", "text_column", "question_column"
]
NONE = "none"  # as the name of a column: there is no such column

_NEVER_ANSWERS = ("bookkeeping", "gold", "aggregate", "item", "id", "annotator", "person")


def asked_for(options: ReadOptions, option: ColumnOption) -> list[str]:
    wanted = options.get(option) or []
    return [wanted] if isinstance(wanted, str) else list(wanted)


def resolve(sheet: Sheet, wanted: str) -> str | None:
    """A column by its name, or by its position from 1."""
    is_position = wanted.isascii() and wanted.isdigit() and 0 < int(wanted[:9]) <= len(sheet.raw)
    return sheet.find(wanted) or (list(sheet)[int(wanted[:9]) - 1] if is_position else None)


def chosen(sheet: Sheet, options: ReadOptions, option: ColumnOption) -> list[str]:
    """Those of this sheet's columns that the user gave this role."""
    found = (resolve(sheet, name) for name in asked_for(options, option))
    return list(dict.fromkeys(filter(None, found)))


def unassigned(sheet: Sheet, options: ReadOptions, *taken: str) -> Sheet:
    """Without these columns, and those to which the user gave a role."""
    roles: tuple[ColumnOption, ...] = ("item_column", "annotator_column", "label_column")
    roles += ("text_column", "question_column")
    gone = {*taken, *(name for role in roles for name in chosen(sheet, options, role))}
    return sheet.only(name for name in sheet if name not in gone)


def texts_in(sheet: Sheet) -> list[str]:
    return text_columns({name: sheet[name] for name in sheet})


def is_leftover(sheet: Sheet, name: str) -> bool:
    """Whether a column is the row count that pandas or R saves along with a table."""
    words = names.words(name)
    unnamed = not sheet.titles.get(name) or words[:1] in (("unnamed",), ("index",), ("row",))
    return unnamed and all(value.isdigit() for value in sheet[name].values[:50])


def id_candidates(sheet: Sheet) -> list[str]:
    """Columns named like ids, the likeliest first."""
    named = [name for name in sheet.named("item", "id") if sheet[name].n_distinct]
    return sorted(named, key=lambda name: is_leftover(sheet, name))


def row_ids(sheet: Sheet, by_text: bool = True) -> list[str]:
    """The columns that identify the item, where each item has one row. Empty if none does."""
    named = id_candidates(sheet)
    first = [name for name in list(sheet)[:1] if not named and _looks_like_ids(sheet, name)]
    texts = texts_in(sheet) if by_text else []
    first = [name for name in first if by_text or not is_prose(sheet[name])]
    attempts = [*([name] for name in named[:1]), *([name] for name in named + first), named, texts]
    unique = (key for key in attempts if key and _nearly_unique([sheet[name] for name in key]))
    return next(unique, named[:1] or texts)


def item_columns(sheet: Sheet, options: ReadOptions) -> list[str]:
    """The user's choice, or else the row ids."""
    return chosen(sheet, options, "item_column") or row_ids(unassigned(sheet, options))


def question_column(sheet: Sheet, options: ReadOptions) -> list[str]:
    """In a table that names no annotator, the column that says what each row answers."""
    if "question_column" in options:
        return chosen(sheet, options, "question_column")
    named = unassigned(sheet, options).named("question")[:1]
    return [n for n in named if not sheet[n].follows(sheet.ids(item_columns(sheet, options)))]


def _nearly_unique(columns: Sequence[Column]) -> bool:
    return distinct_share([column.take(columns[0].filled) for column in columns]) > 0.9


def _looks_like_ids(sheet: Sheet, name: str) -> bool:
    """For a first column with no telling name, which could as well be an annotator's."""
    column, others = sheet[name], [sheet[other] for other in list(sheet)[1:6]]
    if not others or names.role(name) == "member" or column.n_filled < 0.9 * len(sheet):
        return False
    own, theirs = vocabulary(column), vocabulary(Column.stacked(others))
    if not (is_numeric(own) and any(number(word) is not None for word in theirs)):
        return column.n_distinct > 0.5 * len(sheet) and share_within(own, theirs) < 0.3
    if column.n_distinct < column.n_filled or not all(word.isdigit() for word in own):
        return False
    if sheet.titles and not sheet.titles[name]:
        return True
    rising = len(own) > 4 and all(int(a) < int(b) for a, b in pairwise(own))
    return (rising or not alike(own, theirs)) and match_rate(column, others[0]) < 0.5


def question_columns(
    sheet: Sheet, item: Column, annotator: Column, every: bool = False
) -> list[str]:
    """The columns that annotators filled in, as opposed to facts about an item or a person.

    Beside a column named like `label`, another must show some agreement, unless `every` is set.
    """
    plain = [name for name in sheet.named("label") if sheet[name].n_distinct]
    possible = [
        name
        for name in sheet
        if names.role(name) not in _NEVER_ANSWERS and could_be_labels(sheet[name])
    ]
    named = [name for name in possible if name in plain or names.role(name) == "subject"]
    varying = [
        name
        for name in possible
        if not sheet[name].follows(item) and (name in named or not sheet[name].follows(annotator))
    ]
    if plain and not every:
        varying = [name for name in varying if name in named or _is_agreed(sheet, name, item)]
    if not varying:
        others = [name for name in possible if names.role(name) not in ("group", "text")]
        exact = [n for n in named if names.key(n) == "label" or names.role(n) == "subject"]
        others = [name for name in others if not is_prose(sheet[name])]
        return (
            (exact or named if plain and not every else others)
            or plain
            or sheet.named("label", "subject")
        )
    # A question on which everyone agrees looks like a fact about the item, but for its labels.
    scales = [vocabulary(sheet[name]) for name in varying]
    beside_plain = bool(set(plain) & set(varying))
    unanimous = [
        name
        for name in possible
        if (name in named and not (beside_plain and name in plain))
        or (
            not plain
            and names.role(name) not in ("group", "text")
            and sheet[name].follows(item)
            and any(share_within(vocabulary(sheet[name]), scale) == 1 for scale in scales)
        )
    ]
    lone_plain = [] if beside_plain else plain
    return [name for name in sheet if name in (*varying, *unanimous, *lone_plain)]


def _is_agreed(sheet: Sheet, name: str, item: Column) -> bool:
    """Whether rows of one item match in this column clearly more often than by chance."""
    if names.role(name) in ("group", "text"):
        return False
    column, item = sheet[name].take(sheet[name].filled), item.take(sheet[name].filled)
    order = np.argsort(item.codes, kind="stable")
    same_item = np.diff(item.codes[order]) == 0
    matches = np.diff(column.codes[order])[same_item] == 0
    chance = float(np.sum((column.counts / len(column)) ** 2))
    margin = 0.1 * (1 - chance) + 2 * np.sqrt(chance * (1 - chance) / max(len(matches), 1))
    return len(matches) > 0 and bool(matches.mean() > chance + margin)


def explain_repeats(
    sheet: Sheet, key: Sequence[Column], options: ReadOptions
) -> tuple[list[str], list[str]]:
    """Where many rows share a key: a column of questions, or one that completes the item's id."""
    if "question_column" in options or distinct_share(key) > 0.8:
        return [], []
    others = [
        name
        for name in sheet
        if names.role(name) not in ("bookkeeping", "label", "subject", "member", "gold")
        and 1 < sheet[name].n_distinct < len(sheet)
    ]
    able = [name for name in others if distinct_share([*key, sheet[name]]) > 0.97]
    few = [name for name in able if sheet[name].n_distinct <= min(200, len(sheet) / 4)]
    if questions := [name for name in few if names.may_name_question(name)]:
        return questions[:1], []
    if parts := [name for name in able if names.role(name) in ("item", "id", "text")]:
        return [], parts[:1]
    if not able and distinct_share([*key, *(sheet[name] for name in others[:8])]) > 0.97:
        few = others[:8]  # as the two models of a comparison, which only together name the item
    if few:
        raise AmbiguousInput(
            f"In {sheet.name} the same person answers the same item in several rows, which "
            f"differ in {quoted(few)}. Does that column say which question a row answers? "
            "If it is part of the item's id, add it to the item's columns. With none, "
            "the last row counts.",
            "question_column",
            [*few, NONE],
        )
    return [], []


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
