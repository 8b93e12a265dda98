"""Label Studio: full JSON, and the flat JSON-MIN and CSV."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from howsure.data.cells import as_text, parsed
from howsure.data.column import Column
from howsure.readers.answers import (
    CANCELLED,
    DRAFT,
    MACHINE,
    NO_ANSWER,
    NOT_A_LABEL,
    REJECTED,
    Answers,
    Collector,
    in_rows,
    spread,
)
from howsure.readers.sheet import Sheet
from howsure.readers.tables.answer_columns import question_columns

_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_BOOKKEEPING |= {"agreement", "assigned_to", "gain", "judgments_wanted"}
_UPLOAD = r"^/data/upload/\d+/([0-9a-f]{8}-)?"
_MOMENT = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+"


def recognises(sheet: Sheet) -> bool:
    if sheet.has("id", "annotator", "annotation_id", "lead_time"):
        return True
    if not isinstance(sheet.first("data"), dict) or not (name := _annotations(sheet)):
        return False
    first = sheet.first(name)
    return not first or (isinstance(first, list) and "result" in first[0])


def read(sheets: list[Sheet]) -> list[Answers]:
    exports = [_flat(s) if "annotation_id" in s else _nested(s) for s in sheets]
    _tell_installs_apart(exports)
    return exports


def _annotations(sheet: Sheet) -> str | None:
    return sheet.find("annotations") or sheet.find("completions")


def _nested(sheet: Sheet) -> Answers:
    found = Collector(sheet)
    tasks = zip(*map(sheet.json, (_annotations(sheet) or "", "drafts", "predictions")), strict=True)
    for row, (annotations, drafts, predictions) in enumerate(tasks):
        for annotation in annotations or ():
            who = annotation.get("completed_by")
            who = who.get("email") or who.get("id") if isinstance(who, dict) else who
            if reason := _left_out(annotation):
                found.skip(row, who, reason)
                continue
            for question, label in _results(annotation["result"]):
                found.add(row, who, question, label, NOT_A_LABEL if label is None else "")
        for reason, entries in ((DRAFT, drafts), (MACHINE, predictions)):
            for _ in entries or ():
                found.skip(row, "", reason)
    data = _without_upload_prefix(spread(sheet.json("data")))
    item = data.get("item") or (sheet["id"] if "id" in sheet else sheet.positions())
    answers = found.answers("Label Studio JSON", item, ids="own" if "item" in data else "issued")
    answers.describe({name: data[name] for name in data if name not in ("item", *_BOOKKEEPING)})
    return answers


def _left_out(annotation: dict[str, Any]) -> str:
    if annotation.get("was_cancelled") or annotation.get("skipped"):
        return CANCELLED
    reviews = annotation.get("reviews") or []
    reviews = sorted(reviews, key=lambda r: (r.get("created_at") or "", r.get("id") or 0))
    if reviews and reviews[-1].get("accepted") is False:
        return REJECTED
    return "" if annotation.get("result") else NO_ANSWER


def _results(results: list[dict[str, Any]]) -> Iterator[tuple[Any, Any]]:
    for result in results:
        yield result.get("from_name") or "relations", _label(result.get("value"))


def _label(value: Any) -> Any:
    """The label in a result's value. None for a region, or an answer about one."""
    if not isinstance(value, dict) or value.keys() & {"start", "x", "points", "rle", "ranges"}:
        return None
    if "taxonomy" in value:
        return [" > ".join(map(as_text, path)) for path in value["taxonomy"]]
    kinds = ("choices", "rating", "number", "selected")
    return next((value[kind] for kind in kinds if kind in value), None)


def _flat(sheet: Sheet) -> Answers:
    item = "item" if "item" in sheet else "id"
    data = {name: sheet[name].map(_flat_label) for name in sheet.but(item, *_BOOKKEEPING)}
    data = _without_upload_prefix(data)
    questions = sheet.chosen("label") or question_columns(
        sheet.with_columns(data), sheet[item], sheet["annotator"], every=True
    )
    answers = in_rows(
        sheet,
        f"Label Studio {'JSON-MIN' if sheet.origin.container == 'JSON' else 'CSV'}",
        sheet[item],
        sheet["annotator"],
        {name: sheet[name].map(_flat_label) for name in questions},
        ids="own" if item == "item" else "issued",
        roles={item: "item", "annotator": "annotator"} | dict.fromkeys(questions, "label"),
    )
    answers.describe({name: data[name] for name in data if name not in questions})
    return answers


def _flat_label(cell: str) -> str:
    value = parsed(cell)
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = value[0]
    return as_text(_label(value)) if isinstance(value, dict) else cell


def _without_upload_prefix(data: dict[str, Column]) -> dict[str, Column]:
    """Each install files an upload under a folder and a prefix of its own."""
    return {
        name: column.map(lambda cell: re.sub(_UPLOAD, "", cell)) for name, column in data.items()
    }


def _tell_installs_apart(exports: list[Answers]) -> None:
    """Where everyone runs their own install, each export's one annotator has the same number.

    Two exports of one install differ from that: they hold annotations made at the same instant.
    """
    by_annotator = defaultdict(list)
    for export in exports:
        if export.annotator.n_distinct <= 1 and export.label.n_filled:
            by_annotator[max(export.annotator.values, default="")].append(export)
    for who, same in by_annotator.items():
        moments = [_moments(export.sheet) for export in same]
        separate = any(not moments[0] & other for other in moments[1:])
        tasks = [set((export.text or export.item).values) for export in same]
        overlap = len(set().union(*tasks)) < sum(map(len, tasks))
        if not who or (who.isdigit() and separate and overlap):
            for export in same:
                export.identity = "file"


def _moments(sheet: Sheet) -> set[str]:
    cells = sheet[_annotations(sheet) or "created_at"].values
    return {moment for cell in cells for moment in re.findall(_MOMENT, cell) or [cell]} - {"", "[]"}
