"""Qualtrics: a row per response under two or three rows of headers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from howsure.data.cells import fold, parsed
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.options import NONE
from howsure.readers.sheet import Sheet, column_of
from howsure.readers.tools.collector import WHO, noted
from howsure.readers.tools.forms import rater_column

_LEFT_OUT = r"1|2|8|9|12|17|.*(preview|test|spam).*"
# Without a row of import ids, what Qualtrics calls the columns that it fills in itself.
_METADATA = (
    r"v\d+|(start|end|recorded)date|status|ipaddress|progress|durationinseconds|finished|score"
    r"|response(id|set)|recipient\w+|external\w*reference|location\w+|distributionchannel"
    r"|userlanguage"
)
_LEGACY = {"V1": "responseid", "V7": "status", "V9": "enddate", "V10": "finished"}
_SAME = {"recordid": "responseid", "durationinseconds": "duration"}
_NO_CHOICE = r".*_(TEXT|DO|FIRST_CLICK|LAST_CLICK|PAGE_SUBMIT|CLICK_COUNT)"
_UNANSWERED = "-99"


def recognises(sheet: Sheet) -> bool:
    if _import_row(sheet) is not None:
        return True
    worded = "V1" if sheet.has("V1", "V2") else "ResponseId"
    return len(sheet) > 1 and names.key(sheet[worded][0]) == "responseid"


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    return map(_table, sheets)


def _table(whole: Sheet) -> Sheet:
    row = _import_row(whole)
    wording = {name: whole[name][0] if row != 0 else whole.titles[name] for name in whole}
    about = {name: _about(whole, name, row) for name in whole}
    ids = {name: str(about[name]["ImportId"]) for name in whole}
    sheet = whole.rows(np.arange((row or 0) + 1, len(whole)))
    keys = {name: names.key(ids[name]) for name in sheet}
    meta = defaultdict(str, {_LEGACY.get(n) or _SAME.get(k, k): n for n, k in keys.items()})
    if row is None:
        asked = [name for name in sheet if not re.fullmatch(_METADATA, keys[name])]
    else:
        asked = [name for name in sheet if re.match(r"(\d+_)?QID\d+", ids[name])]
    # A rater's id may also arrive as embedded data, such as PROLIFIC_PID.
    embedded = [n for n in sheet if row is not None and ids[n] == n and n not in asked]
    rater = rater_column(sheet, {name: f"{name} {wording[name]}" for name in asked + embedded})
    columns = {name: sheet[name].map(lambda cell: cell * (cell != _UNANSWERED)) for name in sheet}
    who = columns.get(rater, sheet[""]).otherwise(sheet[meta["responseid"]])
    boxes = defaultdict(list)
    for name in (name for name in asked if "choiceId" in about[name]):
        boxes[ids[name]].append(name)
    for first, *others in (own for own in boxes.values() if own[1:]):
        columns[first] = _ticked({wording[name]: columns[name] for name in (first, *others)})
        wording[first] = wording[first].rpartition(" - ")[0]
        asked = [name for name in asked if name not in others]
    choices = [name for name in asked if name != rater and not re.fullmatch(_NO_CHOICE, ids[name])]
    is_trial = sheet[meta["status"]].where(lambda cell: re.fullmatch(_LEFT_OUT, fold(cell)))
    hints = dict.fromkeys(sheet, "unused") | dict.fromkeys(choices, "answer")
    table = replace(
        sheet,
        raw={WHO: who} | columns,
        titles={WHO: WHO} | wording,
        format="Qualtrics",
        left_out=Column.marking(is_trial, "a preview, a test or spam"),
        known={"layout": "transposed", "annotator_column": WHO if who.n_distinct else NONE},
        hints=hints | {meta["enddate"]: "time"},
    )
    has_code = any(_UNANSWERED in sheet[name].values for name in asked)
    unfinished = {"0", "false"} & set(map(fold, sheet[meta["finished"]].values))
    notes = {
        "-99, Qualtrics' code for a question left open, is no answer.": has_code,
        "Some responses are unfinished. The answers in them count.": unfinished,
    }
    return noted(table, notes)


def _import_row(sheet: Sheet) -> int | None:
    first = next(iter(sheet.raw.values()), ())
    rows = range(min(2, len(first)))
    return next((row for row in rows if re.match(r"""\{\s*["']ImportId""", first[row])), None)


def _about(sheet: Sheet, name: str, row: int | None) -> dict[str, Any]:
    about = None if row is None else parsed(sheet[name][row])
    return {"ImportId": name} | (about if isinstance(about, dict) else {})


def _ticked(boxes: dict[str, Column]) -> Column:
    """A question with several choices, split into a column for each."""
    choices = [wording.rpartition(" - ")[2] for wording in boxes]
    rows = (zip(choices, row, strict=True) for row in zip(*boxes.values(), strict=True))
    return column_of([choice for choice, cell in row if cell not in ("", "0")] for row in rows)
