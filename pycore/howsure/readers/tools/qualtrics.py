"""Qualtrics: a row per response under two or three rows of headers."""

import re
from collections.abc import Iterator

import numpy as np

from howsure.readers.answers import Answers
from howsure.readers.cells import fold, parsed
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import Sheet
from howsure.readers.tables.survey import rater_column, survey

_LEFT_OUT = r"1|2|8|9|12|17|.*(preview|test|spam).*"
_LEGACY_METADATA = r"V\d+|Location(Latitude|Longitude|Accuracy)"
_ANSWER = r"(\d+_)?QID\d+"
_UNANSWERED = ("-99",)


def recognises(sheet: Sheet, options: ReadOptions) -> bool:
    return _import_row(sheet) is not None or (len(sheet) > 0 and _is_legacy(sheet))


def read(sheets: list[Sheet], options: ReadOptions) -> Iterator[Answers]:
    for whole in sheets:
        row = _import_row(whole)
        wording = {name: whole[name][0] if row != 0 else whole.titles[name] for name in whole}
        ids = {name: _import_id(whole, name, row) for name in whole}
        sheet = whole.rows(np.arange((row or 0) + 1, len(whole)))
        meta = {fold(ids[name]): sheet[name] for name in sheet}
        if row is None:
            asked = [name for name in sheet if not re.fullmatch(_LEGACY_METADATA, name)]
            meta = {"_recordid": sheet["V1"], "status": sheet["V7"], "finished": sheet["V10"]}
        else:
            asked = [name for name in sheet if re.match(_ANSWER, ids[name])]
        # A rater's id may also arrive as embedded data, such as PROLIFIC_PID.
        embedded = [n for n in sheet if n not in asked and ids[n] == n and row is not None]
        rater = rater_column(sheet, {n: f"{n} {wording[n]}" for n in asked + embedded})
        response = meta.get("_recordid") or sheet.positions()
        status = meta.get("status") or sheet[""]
        answers = survey(
            sheet.with_columns({name: sheet[name].map(_answered) for name in sheet}),
            "Qualtrics",
            {n: wording[n] for n in asked if n != rater and _is_choice(ids[n])},
            sheet[rater].map(_answered).otherwise(response) if rater else response,
            status.map(
                lambda s: "a preview, a test or spam" * bool(re.fullmatch(_LEFT_OUT, fold(s)))
            ),
        )
        answers.roles |= {rater or "ResponseId": "annotator"}
        if any(code in sheet[name].values for name in asked for code in _UNANSWERED):
            answers.notes.append("-99, Qualtrics' code for a question left open, is no answer.")
        if {"0", "false"} & set(map(fold, (meta.get("finished") or sheet[""]).values)):
            answers.notes.append("Some responses are unfinished. The answers in them count.")
        yield answers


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
    return "" if cell in _UNANSWERED else cell
