"""Qualtrics: a row per response under two or three rows of headers."""

import re
from collections.abc import Iterator

import numpy as np

from howsure.data.cells import fold, parsed
from howsure.data.column import Column
from howsure.readers.answers import Answers
from howsure.readers.sheet import Sheet
from howsure.readers.tables.survey import rater_column, survey

_LEFT_OUT = r"1|2|8|9|12|17|.*(preview|test|spam).*"
_METADATA = {"_recordid": "V1", "status": "V7", "finished": "V10"}  # with its legacy columns
_LEGACY_METADATA = r"V\d+|Location(Latitude|Longitude|Accuracy)"
_ANSWER = r"(\d+_)?QID\d+"
_UNANSWERED = "-99"


def recognises(sheet: Sheet) -> bool:
    return _import_row(sheet) is not None or _is_legacy(sheet)


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    return map(_answers, sheets)


def _answers(whole: Sheet) -> Answers:
    row = _import_row(whole)
    wording = {name: whole[name][0] if row != 0 else whole.titles[name] for name in whole}
    ids = {name: _import_id(whole, name, row) for name in whole}
    sheet = whole.rows(np.arange((row or 0) + 1, len(whole)))
    meta = {fold(ids[name]): name for name in sheet}
    asked = [name for name in sheet if re.match(_ANSWER, ids[name])]
    # A rater's id may also arrive as embedded data, such as PROLIFIC_PID.
    embedded = [name for name in sheet if name not in asked and ids[name] == name]
    if row is None:
        meta, embedded = _METADATA, []
        asked = [name for name in sheet if not re.fullmatch(_LEGACY_METADATA, name)]
    rater = rater_column(sheet, {name: f"{name} {wording[name]}" for name in asked + embedded})
    response, status, finished = (sheet[meta.get(key, "")] for key in _METADATA)
    who = sheet[rater].map(_answered).otherwise(response).otherwise(sheet.positions())
    choices = {name: wording[name] for name in asked if name != rater and _is_choice(ids[name])}
    cells = sheet.with_columns({name: sheet[name].map(_answered) for name in sheet})
    answers = survey(cells, "Qualtrics", choices, who, short_names=True)
    is_trial = status.where(lambda cell: re.fullmatch(_LEFT_OUT, fold(cell)))
    answers.left_out = Column.marking(is_trial[answers.row], "a preview, a test or spam")
    answers.roles[rater or "ResponseId"] = "annotator"
    if any(_UNANSWERED in sheet[name].values for name in asked):
        answers.notes.append("-99, Qualtrics' code for a question left open, is no answer.")
    if {"0", "false"} & set(map(fold, finished.values)):
        answers.notes.append("Some responses are unfinished. The answers in them count.")
    return answers


def _import_row(sheet: Sheet) -> int | None:
    first = next(iter(sheet.raw.values()), ())
    return next((row for row in range(min(2, len(first))) if '"ImportId"' in first[row]), None)


def _is_legacy(sheet: Sheet) -> bool:
    return sheet.has("V1", "V2") and fold(sheet["V1"][0]).replace(" ", "") == "responseid"


def _import_id(sheet: Sheet, name: str, row: int | None) -> str:
    about = None if row is None else parsed(sheet[name][row])
    return str(about.get("ImportId")) if isinstance(about, dict) else name


def _is_choice(import_id: str) -> bool:
    """Not typed text, a timer or the order in which choices were shown."""
    return not re.search(r"_(TEXT|DO|FIRST_CLICK|LAST_CLICK|PAGE_SUBMIT|CLICK_COUNT)$", import_id)


def _answered(cell: str) -> str:
    return "" if cell == _UNANSWERED else cell
