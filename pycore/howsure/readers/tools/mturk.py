"""Amazon Mechanical Turk's batch results, with one item or several in a HIT."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from howsure.data.cells import as_text, fold, parsed
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.answers import REJECTED, Answers, identify, in_rows, spread, text_columns
from howsure.readers.sheet import Sheet
from howsure.readers.tables.answer_columns import gold_for
from howsure.readers.tables.slots import Columns, shared_slots, unfolded


def recognises(sheet: Sheet) -> bool:
    return "WorkerId" in sheet and bool(sheet.starting("Answer."))


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        inputs = {name[len("Input.") :]: sheet[name] for name in sheet.starting("Input.")}
        labels = _labels(sheet)
        if slots := shared_slots(inputs, labels):
            sheet = sheet.rows(np.tile(np.arange(len(sheet)), len(slots)))
            inputs, labels = unfolded(inputs, slots), unfolded(labels, slots)
        yield _answers(sheet, inputs, labels, several=bool(slots))


def _answers(sheet: Sheet, inputs: Columns, labels: Columns, several: bool) -> Answers:
    gold = [name for name in inputs if names.role(name) == "gold"]
    shown = {name: column for name, column in inputs.items() if name not in gold}
    key = identify(shown) if shown else []
    item = Column.combined([shown[name] for name in key] or [sheet["HITId"]])
    left_out = sheet["AssignmentStatus"].map(lambda s: REJECTED * (fold(s) == "rejected"))
    answers = in_rows(sheet, "MTurk", item, sheet["WorkerId"], labels, left_out, ids="issued")
    answers.describe(shown)
    answers.gold = gold_for(labels, {name: inputs[name] for name in gold})
    roles = dict.fromkeys(text_columns(shown), "text") | dict.fromkeys(key, "item")
    roles |= dict.fromkeys(gold, "gold")
    answers.roles = {} if several else {f"Input.{name}": role for name, role in roles.items()}
    answers.roles |= {"WorkerId": "annotator"} | dict.fromkeys(sheet.starting("Answer."), "label")
    return answers


def _labels(sheet: Sheet) -> Columns:
    """A column per question, from plain cells, a true/false column per option, or JSON."""
    columns = sheet.columns(sheet.starting("Answer."))
    if packed := sheet.find("Answer.taskAnswers"):
        del columns[packed]
        forms = (
            form[0] if isinstance(form, list) and form else form for form in sheet.json(packed)
        )
        for name, column in spread(forms).items():
            parts = spread(map(parsed, column))
            columns |= {f"{name}.{part}": parts[part] for part in parts} or {name: column}
    labels, options = {}, defaultdict[str, Columns](dict)
    for name, column in columns.items():
        question, _, option = re.sub(r"(?i)^Answer\.", "", name).partition(".")
        if option and set(map(fold, column.values)) <= {"true", "false", ""}:
            options[question][option] = column
        elif names.role(question) != "bookkeeping":
            labels[name] = column
    for question, boxes in options.items():
        labels[question] = _ticked(boxes)
    return labels


def _ticked(boxes: Columns) -> Column:
    if len(boxes) == 1:
        return next(iter(boxes.values()))
    rows = zip(*(column.map(fold) for column in boxes.values()), strict=True)
    ticks = ([box for box, cell in zip(boxes, row, strict=True) if cell == "true"] for row in rows)
    return Column.of(map(as_text, ticks))
