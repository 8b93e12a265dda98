"""One table and its plan to judgments. Nothing here is guessed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_letters

import numpy as np

from howsure.data import limits
from howsure.data.cells import as_text, encodable, natural, number, parsed, tidy
from howsure.data.column import Codes, Column, occurrence, row_keys
from howsure.data.judgments import Field, Judgments
from howsure.errors import InputError
from howsure.readers.headers import own_names, own_wordings
from howsure.readers.names import set_of, words
from howsure.readers.options import NONE
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT, TablePlan
from howsure.readers.reasons import JOINED, LISTED, MACHINE, by_status
from howsure.readers.sheet import Sheet
from howsure.readers.ticks import ticked_labels
from howsure.records import record

_SECONDS = {
    **dict.fromkeys(set_of("ms msec msecs millis"), 0.001),
    **dict.fromkeys(set_of("s sec secs second seconds"), 1.0),
    **dict.fromkeys(set_of("min mins minute minutes"), 60.0),
}


@record
class Part:
    """What one table holds."""

    sheet: Sheet
    plan: TablePlan
    judgments: Judgments
    blanks: int = 0  # empty cells, which have no entry among the judgments


def reshape(sheet: Sheet, plan: TablePlan) -> Part:
    """`sheet` is flat: a tool's records and any lists are rows already."""
    ticks = {name: sheet[name].renamed({"": "0"}) for name in plan.tick_column}
    table = sheet.with_columns(sheet.raw | ticks | {FILE: Column.constant(plan.called, len(sheet))})
    nothing = Column.constant("", len(sheet))
    item = nothing if plan.layout == "transposed" else _items(table, plan)
    who = table[plan.who]
    if plan.layout == "transposed":
        whose = f" ({plan.called})" * (plan.repeats == "apart")
        who = who.otherwise(sheet.positions().map(lambda row: f"row {row}{whose}"))
    left_out = sheet.left_out or by_status(plan.status_column, table)
    if sheet.machine:  # kept from the guessing so far, and now annotators like any other
        who, left_out = sheet.machine.otherwise(who), left_out.renamed({MACHINE: ""})
    held = plan.labels
    row, column, answer = _cells(table, plan)
    is_long = plan.layout in ROW_PER_JUDGMENT
    questions = [q for q, own in plan.label_group for _ in own[: 1 if is_long else None]]
    asked = Column.of(questions or [""]).take(column)
    if plan.question_column:
        stated = table[plan.question_column].take(row)
        asked = Column.combined([stated, asked], ": ") if plan.label_group[1:] else stated
        asked = asked.ranked(natural)
    headers = Column.of(n for group in plan.label_group for n in own_names(sheet, plan, *group))
    texts = [table.raw[name].map(_prose) for name in plan.text_column]
    text = Field(item, Column.combined(texts or [nothing], "\n"))
    if plan.layout == "transposed":
        wordings = (n for _, columns in plan.label_group for n in own_wordings(sheet, columns))
        text = Field(headers, Column.of(wordings))
    is_wide = plan.layout in ("wide", "grouped", "pairs")
    judgments = Judgments(
        table=np.broadcast_to(np.int32(0), len(row)),
        line=sheet.lines[row],
        question=asked,
        item=headers.take(column) if plan.layout == "transposed" else item.take(row),
        annotator=headers.take(column) if is_wide else who.take(row),
        answer=answer,
        left_out=left_out.take(row),
        time=table[plan.time_column].take(row),
        duration=_seconds(table, plan.duration_column).take(row),
        texts=text,
        fields={name: Field(item, table.raw[name]) for name in plan.field_column},
        attributes={name: Field(who, table[name]) for name in plan.attribute_column},
    )
    if plan.repeats == "together" and not plan.is_anonymous:
        judgments = _with_choices_together(judgments)
    if plan.treat_as != "annotator":
        judgments = replace(judgments, left_out=Column.constant(LISTED, len(row)))
    is_matrix = plan.layout not in (*ROW_PER_JUDGMENT, "counts")
    return Part(sheet, plan, judgments, is_matrix * (len(sheet) * len(held) - len(row)))


def _items(table: Sheet, plan: TablePlan) -> Column:
    if plan.treat_as == "attributes":
        return Column.constant("", len(table))
    item = table.ids(plan.item_column)
    if plan.item_set not in ("", NONE):
        item = item.map(lambda own: own and f"{own} ({plan.item_set})")
    if plan.repeats != "apart" or (plan.layout == "long" and plan.is_anonymous):
        return item
    earlier = occurrence(row_keys([item, table[plan.who], table[plan.question_column]]))
    suffix = Column.of(["", *(f" ({n + 1})" for n in range(1, earlier.max() + 1))]).take(earlier)
    return Column.combined([item, suffix], "").map(lambda own: "" if own[:1] == " " else own)


def _with_choices_together(judgments: Judgments) -> Judgments:
    """Where a row is one choice: the first row of each answer stands for all of them."""
    rows = np.flatnonzero(judgments.answer.filled & ~judgments.left_out.filled)
    keys = row_keys([judgments.item, judgments.annotator, judgments.question])[rows]
    chosen = defaultdict[int, dict[str, None]](dict)
    for key, choice in zip(keys.tolist(), judgments.answer.take(rows), strict=True):
        chosen[key][choice] = None
    lists = Column.of(as_text([*own]) if len(own) > 1 else min(own) for own in chosen.values())
    is_first, place = occurrence(keys) == 0, np.arange(len(judgments))
    place[rows[is_first]] = len(judgments) + np.arange(len(lists))
    is_joined = np.isin(place, rows[~is_first])
    return replace(
        judgments,
        answer=Column.stacked([judgments.answer, lists]).take(place),
        left_out=judgments.left_out.otherwise(Column.marking(is_joined, JOINED)),
    )


def _cells(table: Sheet, plan: TablePlan) -> tuple[Codes, Codes, Column]:
    """Each answer's row, its column among the plan's labels (in a long table, its question),
    and the answer itself."""
    held = plan.labels or ("",)
    if plan.layout == "counts":
        votes = np.column_stack([_counts(table, name) for name in held])
        limits.check(int(votes.sum()), limits.ROWS, "judgments", table.name)
        cells = np.repeat(np.arange(votes.size), votes.ravel().astype(np.intp))
        row, column = np.divmod(cells, len(held))
        labels = Column.of(n for group in plan.label_group for n in own_names(table, plan, *group))
        return row, column, labels.take(column)
    if plan.layout in ROW_PER_JUDGMENT:
        groups = plan.label_group or (("", held),)
        cut = [ticked_labels(table, q, own) if own[1:] else table[own[0]] for q, own in groups]
        rows: Sequence[Codes] = [np.arange(len(table), dtype=np.int32)] * len(cut)
    else:
        rows = _filled_rows(table, plan)
        cut = [table[name].take(own) for name, own in zip(held, rows, strict=True)]
    column = np.repeat(np.arange(len(cut), dtype=np.int32), [len(own) for own in rows])
    return np.concatenate(rows), column, Column.stacked(cut)


def _filled_rows(table: Sheet, plan: TablePlan) -> Sequence[Codes]:
    """A row or a column with no answer keeps one empty cell, so that it can be listed."""
    rows = []
    for _, columns in plan.label_group:
        filled = [table[name].filled for name in columns]
        filled[0] = filled[0] | ~np.any(filled, axis=0)
        rows += [np.flatnonzero(own) if own.any() else np.arange(1) for own in filled]
    return rows


def _counts(table: Sheet, name: str) -> Codes:
    column = table[name]
    if not all(re.fullmatch(r"[0-9]{0,6}(\.0)?", value) for value in column.values):
        raise InputError(f"Not every cell of {table.name} is a count. Choose another layout.")
    counts = [int(float(value or 0)) for value in column.values]
    return np.array(counts, dtype=np.int64)[column.codes]


def _seconds(table: Sheet, name: str) -> Column:
    """In the unit that the cell or else the column's name ends in. 1:05 is 65 seconds."""

    def in_seconds(unit: str) -> float | None:
        return _SECONDS.get("millis" if unit.startswith("millis") else unit)

    usual = in_seconds("".join(words(name)[-1:])) or 1

    def seconds(cell: str) -> str:
        amount = cell.rstrip(ascii_letters)
        unit = in_seconds(cell[len(amount) :].lower()) if amount != cell else usual
        parts = [number(part.strip()) for part in reversed(amount.split(":"))]
        total = sum((part or 0) * 60**place for place, part in enumerate(parts))
        is_known = unit and None not in parts
        return str(round(total * (1 if parts[1:] else unit or 1), 9)) if is_known else ""

    return table[name].map(seconds)


def _prose(cell: str) -> str:
    """Tokens as a sentence, and the parts of a text as lines."""
    value = parsed(cell)
    if isinstance(value, dict):
        return tidy(encodable("\n".join(map(as_text, value.values()))))
    is_tokens = isinstance(value, list) and all(isinstance(token, str) for token in value)
    return tidy(encodable(" ".join(value))) if is_tokens and value else cell
