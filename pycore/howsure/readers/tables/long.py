"""Tables with a row per judgment."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from howsure.errors import AmbiguousInput
from howsure.readers import answers as reasons
from howsure.readers import names
from howsure.readers.answers import Answers, in_rows
from howsure.readers.cells import fold, natural, quoted
from howsure.readers.column import Column, are_a_key, distinct_share
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import NoLabels, Sheet, stacked
from howsure.readers.tables import columns
from howsure.readers.tables.columns import chosen, id_candidates, texts_in, unassigned
from howsure.readers.tables.vocabulary import (
    alike,
    could_be_labels,
    is_numeric,
    largest_group,
    match_rate,
    vocabulary,
)

_FLAGS = {"wascancelled": reasons.CANCELLED, "isdraft": reasons.DRAFT, "isrejected": "rejected"}


@dataclass(frozen=True)
class Roles:
    item: list[str]
    annotator: str  # empty where there is no such column
    labels: list[str]
    question: list[str]

    def spelled_as_in(self, sheet: Sheet) -> "Roles":
        item, (annotator,), labels, question = (
            [sheet.find(name) or name for name in held]
            for held in (self.item, [self.annotator], self.labels, self.question)
        )
        return Roles(item, annotator, labels, question)


def annotator_column(sheet: Sheet, options: ReadOptions, alone: bool) -> str | None:
    """The column that says who judged, by its name or else by how its values repeat."""
    if given := chosen(sheet, options, "annotator_column"):
        return given[0]
    if options.get("annotator_column") == columns.NONE:
        return None
    free = unassigned(sheet, options)
    ids = chosen(sheet, options, "item_column") or id_candidates(free) or texts_in(free)
    once = bool(ids) and not _repeats(sheet[ids[0]])
    labelled = bool(free.named("label", "subject") or chosen(sheet, options, "label_column"))
    for name in free.named("annotator", "person"):
        column = sheet[name]
        if not column.n_distinct or ((once or not ids) and _is_one_of(free, name)):
            continue
        repeated_text = any(_repeats(sheet[text]) for text in texts_in(free))
        plausible = not once or column.n_distinct == 1 or (labelled and (alone or repeated_text))
        is_item = (
            not ids and not _repeats(column) and names.key(name) in ("name", "model", "author")
        )
        if names.role(name) == "annotator" or (plausible and not is_item):
            return name
    return None if once else _by_structure(sheet, free, ids, options, alone)


def _repeats(column: Column) -> bool:
    return column.n_filled >= 1.2 * column.n_distinct


def _is_one_of(sheet: Sheet, name: str) -> bool:
    """Whether a column such as "Reviewer" holds labels, like the columns beside it."""
    own = vocabulary(sheet[name])
    others = [other for other in list(sheet)[:20] if other != name]
    others = [other for other in others if names.role(other) not in ("label", "subject")]
    alike_ones = (_same(own, sheet[o]) and match_rate(sheet[name], sheet[o]) > 0.2 for o in others)
    if len(own) < 2 or not _repeats(sheet[name]) or not any(alike_ones):
        return False
    # Coders 1 to 3 look like codes 1 to 3, but each meets an item only once.
    return not any(are_a_key(sheet[name], sheet[other]) for other in others)


def _same(words: Counter[str], column: Column) -> bool:
    theirs = vocabulary(column)
    return alike(words, theirs) and max(len(words), len(theirs)) <= 2 * min(len(words), len(theirs))


def _by_structure(
    sheet: Sheet, free: Sheet, ids: list[str], options: ReadOptions, alone: bool
) -> str | None:
    """In a long table two columns repeat, and yet no pair of their values does."""
    melted = [n for n in free if n == "variable"]  # pandas' name for whatever the columns were
    open_ = [n for n in free if names.role(n) in (None, "item", "id", "text")] + melted
    open_ = [n for n in open_ if sheet[n].n_distinct > 1 and _repeats(sheet[n])]
    open_ = [n for n in open_ if sheet[n].n_filled > 0.9 * len(sheet)]
    if not 3 <= len(sheet.raw) <= (12 if ids else 5):
        return None
    pairs = [(i, j) for i, j in permutations(dict.fromkeys(ids[:1] + open_), 2) if j in open_]
    for item, who in (pair for pair in pairs if not ids or pair[0] == ids[0]):
        rest = {n: sheet[n] for n in sheet if n not in (item, who) and could_be_labels(sheet[n])}
        if not rest or distinct_share([sheet[item], sheet[who]]) < 0.9:
            continue
        if (
            options.get("layout") != "long"
            and not ids
            and _is_matrix(sheet[item], sheet[who], rest)
        ):
            continue
        if names.role(who) in ("item", "text") and names.words(item)[:1] == ("subject",):
            return item  # in an experiment, the subjects rate the items
        several = not free.named("label") and len(largest_group(rest)) > 1
        if who in melted and (several or not alone):
            continue
        is_misnamed = who in melted or names.role(who) in ("item", "text")
        if ids and (is_misnamed or several):
            raise AmbiguousInput(
                f'Items repeat in {sheet.name}. Does the column "{who}" say who judged?',
                "annotator_column",
                [who, item, columns.NONE] if is_misnamed else [who, columns.NONE],
            )
        if ids or sheet[item].n_distinct >= sheet[who].n_distinct:
            return who
        if 2 * sheet[item].n_distinct <= sheet[who].n_distinct and _is_named_like(sheet[item]):
            return item
        raise AmbiguousInput(
            f"{sheet.name} has a row per judgment, but which column says who judged?",
            "annotator_column",
            [who, item],
        )
    return None


def _is_named_like(people: Column) -> bool:
    return not all(value.isdigit() for value in people.values[:20])


def _is_matrix(item: Column, who: Column, rest: dict[str, Column]) -> bool:
    """Three annotators' ratings can pass that test too, by chance or on a fine scale."""
    words = [vocabulary(column) for column in (item, who, *rest.values())]
    sizes = sorted(map(len, words))
    unlike = not alike(words[1], words[0]) or (sizes[-1] >= 3 * sizes[0] and len(item) >= 12)
    if unlike and (are_a_key(item, who) or not all(map(is_numeric, words))):
        return False
    in_order = len(item) >= 6 and bool(np.all(np.diff(item.codes) >= 0))
    is_grid = len(item) >= 0.8 * item.n_distinct * who.n_distinct
    return not (
        is_grid and distinct_share([item, who]) == 1 and (in_order or unlike or len(item) >= 12)
    )


def read(sheets: list[Sheet], annotator: str, options: ReadOptions) -> Iterator[Answers]:
    """Sheets with the same columns. With no annotator column, nobody is named."""
    whole = stacked(sheets)
    annotator = whole.find(annotator) or ""
    roles = _roles(whole, annotator, options)
    for sheet in sheets:
        answers = judgments(sheet, roles.spelled_as_in(sheet), options)
        answers.layout, answers.layouts = "long", ("long", "wide", "transposed")
        if not annotator:
            answers.identity = "none"
        elif (
            names.role(annotator) not in ("annotator", "person")
            and "annotator_column" not in options
        ):
            answers.notes.append(
                f'No column is named like an annotator\'s. "{annotator}" was taken for it, and '
                f"{quoted(roles.item)} for the item, by how their values repeat."
            )
        yield answers


def judgments(sheet: Sheet, roles: Roles, options: ReadOptions, format: str = "") -> Answers:
    labels = {name: sheet[name] for name in roles.labels}
    item = sheet.ids(roles.item)
    who = sheet[roles.annotator]
    answers = in_rows(sheet, format or "long table", item, who, labels, _left_out(sheet, roles))
    if roles.question:
        asked = sheet[roles.question[0]].take(answers.row)
        answers.question = Column.combined([asked, answers.question][: len(labels)], ": ")
        answers.question = answers.question.ranked(natural)
    taken = (*roles.item, roles.annotator, *roles.labels, *roles.question)
    rest = unassigned(sheet, options, *taken)
    answers.gold = columns.gold_for(labels, {name: sheet[name] for name in rest.named("gold")})
    answers.roles = dict.fromkeys(rest.named("gold"), "gold") | dict.fromkeys(roles.labels, "label")
    answers.roles |= dict.fromkeys(roles.item, "item") | dict.fromkeys(roles.question, "question")
    answers.roles[roles.annotator] = "annotator"
    shown = [*rest, *(name for name in roles.item if names.role(name) not in ("item", "id"))]
    texts = chosen(sheet, options, "text_column")
    texts = texts or [name for name in texts_in(sheet.only(shown)) if _is_text(sheet, name, item)]
    answers.describe({name: sheet.raw[name] for name in (*texts, *rest)}, texts)
    varying = (n for n in rest if could_be_labels(sheet[n]) and not sheet[n].follows(item))
    answers.notes += columns.unused_note(n for n in varying if names.role(n) != "bookkeeping")
    return answers


def _is_text(sheet: Sheet, name: str, item: Column) -> bool:
    """An annotator's remarks can be as wordy as an item's text."""
    return names.role(name) == "text" or sheet[name].follows(item)


def _roles(sheet: Sheet, annotator: str, options: ReadOptions) -> Roles:
    free, who = unassigned(sheet, options, annotator), sheet[annotator]
    question = (
        chosen(sheet, options, "question_column")
        if annotator
        else columns.question_column(sheet, options)
    )
    if not question and sheet.has("gain", "question"):  # a batch names the question that it asks
        question = ["question"]
    item = chosen(sheet, options, "item_column") or _item_columns(free, who, question)
    if annotator and not question:
        key = [*(sheet[name] for name in item), who]
        others = free.only(name for name in free if name not in item)
        if others.named("label") or len(others.raw) > 1:
            question, more = columns.explain_repeats(others, key, options)
            item += [] if "item_column" in options or sheet[item[0]].n_distinct < 2 else more
    rest = free.only(name for name in free if name not in item + question)
    unit = Column.combined([sheet[name] for name in item + question])
    if not annotator:
        who = sheet.positions()
    labels = chosen(sheet, options, "label_column") or columns.question_columns(rest, unit, who)
    if not labels and rest.raw:
        raise AmbiguousInput(
            f"Which column of {sheet.name} holds the labels?", "label_column", list(rest)
        )
    if not labels:
        raise NoLabels(f"{sheet.name} has no column of labels beside {quoted(sheet)}. Add one.")
    return Roles(item, annotator, labels, question)


def _item_columns(sheet: Sheet, who: Column, question: list[str]) -> list[str]:
    named = id_candidates(sheet)
    if named and names.key(named[0]) in ("item", "itemid"):
        return named[:1]
    asked = [sheet[name] for name in question or sheet.named("question")[:1]]
    unnamed = [name for name in sheet if names.role(name) in (None, "text", "person", "group")]
    unnamed.sort(key=lambda name: -sheet[name].n_distinct)
    unnamed += [name for name in sheet if names.key(name) in ("date", "time", "variable")]
    texts = texts_in(sheet)
    # Not the id of a row, which never repeats, nor of a batch, which one person meets many times.
    also = unnamed if sheet.named("label") or not (named or texts) else []
    for name in [*named, *texts, *also]:
        least = 0.97 if (named or texts) and name not in named + texts else 0.8
        if _repeats(sheet[name]) and distinct_share([sheet[name], who, *asked]) > least:
            return [name]
    if len(texts) > 1 and not named:
        return texts
    repeating = [name for name in named if _repeats(sheet[name])]
    if len(repeating) > 1 and _repeats(Column.combined([sheet[name] for name in repeating])):
        return repeating
    if found := named or texts or (unnamed if len(sheet.raw) > 1 else []):
        return found[:1]
    raise NoLabels(f"{sheet.name} has no column of items beside {quoted(sheet)}. Add one.")


def _left_out(sheet: Sheet, roles: Roles) -> Column:
    left_out = Column.constant("", len(sheet))
    for name in (name for name in sheet if name not in roles.labels):
        if names.words(name)[-1:] == ("status",):
            left_out = left_out.otherwise(
                sheet[name].map(lambda s: reasons.BY_STATUS.get(fold(s), ""))
            )
        elif reason := _FLAGS.get(names.key(name)):
            flagged = sheet[name].where(lambda cell: fold(cell) in ("true", "1", "yes"))
            left_out = left_out.otherwise(Column.of(["", reason]).take(flagged.astype(np.intp)))
    return left_out
