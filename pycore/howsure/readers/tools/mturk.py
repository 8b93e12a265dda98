"""Amazon Mechanical Turk's batch results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from howsure.data.cells import fold, parsed
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.plan import PLAIN_QUESTION
from howsure.readers.reasons import REJECTED
from howsure.readers.sheet import Sheet, column_of, spread

Columns = dict[str, Column]


def recognises(sheet: Sheet) -> bool:
    return "WorkerId" in sheet and bool(sheet.starting("Answer."))


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        (answers, offered), inputs = _answers(sheet), sheet.starting("Input.")
        hints = dict.fromkeys(sheet, "unused") | {"HITId": "unused" if inputs else "item"}
        hints |= {"SubmitTime": "time", "WorkTimeInSeconds": "duration"}
        hints |= {name: "gold" if _hint(name) == "gold" else "input" for name in inputs}
        is_aside = {name: _hint(name) in ("bookkeeping", "time", "duration") for name in answers}
        hints |= {name: "unused" if is_aside[name] else "answer" for name in answers}
        rest = sheet.but(*sheet.starting("Answer."))
        used = [name for name in rest if hints[name] != "unused" or name == "WorkerId"]
        yield replace(
            sheet.with_columns({name: rest.raw[name] for name in used} | answers | rest.raw),
            format="MTurk",
            left_out=sheet["AssignmentStatus"].map(lambda s: REJECTED * (fold(s) == "rejected")),
            known={"layout": "long", "annotator_column": "WorkerId", "match_by": "text"},
            offered=offered,
            hints=hints,
        )


def _hint(name: str) -> str | None:
    return names.hint(re.sub(r"(?i)^(Answer|Input)\.", "", name))


def _answers(sheet: Sheet) -> tuple[Columns, dict[str, list[str]]]:
    """A column per question, and its options, from cells, true/false columns or JSON."""
    columns = sheet.columns(sheet.starting("Answer."))
    if packed := sheet.find("Answer.taskAnswers"):
        del columns[packed]
        forms = (own[0] if isinstance(own, list) and own else own for own in sheet.json(packed))
        for name, column in spread(forms).items():
            parts = spread(map(parsed, column))
            columns |= {f"{name}.{part}": parts[part] for part in parts} or {name: column}
    answers, options = {}, defaultdict[str, Columns](dict)
    for name, column in columns.items():
        question, _, option = re.sub(r"(?i)^Answer\.", "", name).partition(".")
        if option and set(map(fold, column.values)) <= {"true", "false", ""}:
            options[question][option] = column
        else:
            answers[name] = column
    single = {q: column for q, own in options.items() if len(own) == 1 for column in own.values()}
    several = {question: _ticked(own) for question, own in options.items() if len(own) > 1}
    return answers | several | _radio_groups(single), {q: list(options[q]) for q in several}


def _radio_groups(boxes: Columns) -> Columns:
    """Buttons that each have a name of their own are one question if everyone ticks just one."""
    ticks = {
        name: column.where(lambda cell: fold(cell) == "true") for name, column in boxes.items()
    }
    groups: list[list[str]] = []
    for name in boxes:
        apart = (own for own in groups if not any((ticks[name] & ticks[n]).any() for n in own))
        if (group := next(apart, None)) is None:
            groups.append(group := [])
        group.append(name)
    radios = [g for g in groups if g[1:] and np.any([ticks[n] for n in g], axis=0).mean() > 0.9]
    found = {name: boxes[name] for name in boxes if not any(name in group for group in radios)}
    for group in radios:
        name = " / ".join(group) if radios[1:] or PLAIN_QUESTION in found else PLAIN_QUESTION
        found[name] = _ticked({button: boxes[button] for button in group})
    return found


def _ticked(boxes: Columns) -> Column:
    rows = zip(*(column.map(fold) for column in boxes.values()), strict=True)
    return column_of(
        [b for b, cell in zip(boxes, row, strict=True) if cell == "true"] for row in rows
    )
