"""Tables with a row per judgment."""

from collections.abc import Iterator
from dataclasses import dataclass

from howsure.data.cells import fold, natural, quoted
from howsure.data.column import Column
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import (
    BY_STATUS,
    CANCELLED,
    DRAFT,
    REJECTED,
    Answers,
    in_rows,
    is_prose,
)
from howsure.readers.sheet import NoLabels, Sheet, stacked
from howsure.readers.tables.answer_columns import gold_for, question_columns, unused_note
from howsure.readers.tables.keys import explain_repeats, question_column, repeated_ids, texts_in
from howsure.readers.vocabulary import could_be_labels

_FLAGS = {"wascancelled": CANCELLED, "isdraft": DRAFT, "isrejected": REJECTED}


@dataclass(frozen=True)
class Roles:
    item: list[str]
    annotator: str  # empty where there is no such column
    labels: list[str]
    question: list[str]


def read(sheets: list[Sheet], annotator: str) -> Iterator[Answers]:
    """Sheets with the same columns. With no annotator column, nobody is named."""
    whole = stacked(sheets)
    roles = _roles(whole, annotator)
    for sheet in sheets:
        answers = judgments(sheet, roles, "long table")
        answers.layout, answers.layouts = "long", ("long", "wide", "transposed")
        if not annotator:
            answers.identity = "none"
        elif (
            names.role(annotator) not in ("annotator", "person") and "annotator" not in sheet.given
        ):
            answers.notes.append(
                f'No column is named like an annotator\'s. "{annotator}" was taken for it, and '
                f"{quoted(roles.item)} for the item, by how their values repeat."
            )
        yield answers


def judgments(sheet: Sheet, roles: Roles, format: str) -> Answers:
    labels = sheet.columns(roles.labels)
    item = sheet.ids(roles.item)
    who = sheet[roles.annotator]
    answers = in_rows(sheet, format, item, who, labels, _left_out(sheet, roles))
    if roles.question:
        asked = sheet[roles.question[0]].take(answers.row)
        answers.question = Column.combined([asked, answers.question][: len(labels)], ": ")
        answers.question = answers.question.ranked(natural)
    taken = (*roles.item, roles.annotator, *roles.labels, *roles.question)
    rest = sheet.free.but(*taken)
    answers.gold = gold_for(labels, sheet.columns(rest.named("gold")))
    answers.roles = dict.fromkeys(rest.named("gold"), "gold") | dict.fromkeys(roles.labels, "label")
    answers.roles |= dict.fromkeys(roles.item, "item") | dict.fromkeys(roles.question, "question")
    answers.roles[roles.annotator] = "annotator"
    shown = [*rest, *(name for name in roles.item if names.role(name) not in ("item", "id"))]
    texts = sheet.chosen("text") or _texts(sheet.only(shown), item)
    answers.describe(sheet.only([*texts, *rest]).raw, texts)
    varying = (n for n in rest if could_be_labels(sheet[n]) and not sheet[n].follows(item))
    answers.notes += unused_note(n for n in varying if names.role(n) != "bookkeeping")
    return answers


def _texts(unused: Sheet, item: Column) -> list[str]:
    """An annotator's remarks can be as wordy as an item's text, but do not follow the item."""
    found = {*texts_in(unused), *(name for name in unused.named("label") if is_prose(unused[name]))}
    return [
        name
        for name in unused
        if name in found and (names.role(name) == "text" or unused[name].follows(item))
    ]


def _roles(sheet: Sheet, annotator: str) -> Roles:
    free, who = sheet.free.but(annotator), sheet[annotator]
    question = sheet.chosen("question") if annotator else question_column(sheet)
    if not question and sheet.has("gain", "question"):  # a batch names the question that it asks
        question = ["question"]
    item = sheet.chosen("item") or repeated_ids(free, who, question)
    if annotator and not question:
        key = [*(sheet[name] for name in item), who]
        others = free.but(*item)
        if others.named("label") or len(others.raw) > 1:
            question, more = explain_repeats(others, key)
            item += [] if "item" in sheet.given or sheet[item[0]].n_distinct < 2 else more
    rest = free.but(*item, *question)
    unit = Column.combined([sheet[name] for name in item + question])
    if not annotator:
        who = sheet.positions()
    labels = sheet.chosen("label") or question_columns(rest, unit, who)
    if not labels and rest.raw:
        raise AmbiguousInput(
            f"Which column of {sheet.name} holds the labels?", "label_column", list(rest)
        )
    if not labels:
        raise NoLabels(f"{sheet.name} has no column of labels beside {quoted(sheet)}. Add one.")
    return Roles(item, annotator, labels, question)


def _left_out(sheet: Sheet, roles: Roles) -> Column:
    left_out = Column.constant("", len(sheet))
    for name in sheet.but(*roles.labels):
        if names.words(name)[-1:] == ("status",):
            left_out = left_out.otherwise(sheet[name].map(lambda s: BY_STATUS.get(fold(s), "")))
        elif reason := _FLAGS.get(names.key(name)):
            flagged = sheet[name].where(lambda cell: fold(cell) in ("true", "1", "yes"))
            left_out = left_out.otherwise(Column.marking(flagged, reason))
    return left_out
