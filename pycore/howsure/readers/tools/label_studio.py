"""Label Studio: full JSON, and the flat JSON-MIN and CSV."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from howsure.data.cells import as_text, parsed
from howsure.data.column import Column
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.reasons import (
    CANCELLED,
    DRAFT,
    FREE_TEXT,
    NO_ANSWER,
    REGION,
    REJECTED,
    UNSHOWN,
)
from howsure.readers.sheet import Sheet, spread
from howsure.readers.tools.collector import ITEM, WHO, Collector, by_file

OWN_ID = "howsure_item"  # where a batch keeps the item's id, if the task has an `item` of its own
_FROM_A_BATCH = (OWN_ID, "assigned_to", "gain", "judgments_wanted")
_FLAT = {"id": "unused", "annotation_id": "unused", "updated_at": "unused"}
_FLAT |= {"annotator": "annotator", "created_at": "time", "lead_time": "duration"}
_REGIONS = {"start", "x", "points", "rle", "ranges", "from_id"}
_MOMENT = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+"


def recognises(sheet: Sheet) -> bool:
    if sheet.has("id", "annotator", "annotation_id", "lead_time"):
        return True
    if not isinstance(sheet.first("data"), dict) or not (name := _annotations(sheet)):
        return False
    first = sheet.first(name)
    return not first or (isinstance(first, list) and "result" in first[0])


def flatten(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Where everyone runs their own install, each export's one annotator has the same number.

    Two exports of one install differ from that: they hold annotations made at the same instant.
    """
    tables = [_flat(sheet) if "annotation_id" in sheet else _nested(sheet) for sheet in sheets]
    by_annotator = defaultdict(list)
    for n, table in enumerate(tables):
        who = table[WHO].otherwise(table["annotator"])
        if who.n_distinct <= 1:
            by_annotator[max(who.values, default="")].append(n)
    for who_alone, same in by_annotator.items():
        first, *others = (_moments(sheets[n]) for n in same)
        if not who_alone or (who_alone.isdigit() and any(not first & own for own in others)):
            for n in same:
                tables[n] = by_file(tables[n])
    return tables


def _annotations(sheet: Sheet) -> str | None:
    return sheet.find("annotations") or sheet.find("completions")


def _moments(sheet: Sheet) -> set[str]:
    cells = sheet[_annotations(sheet) or "created_at"].values
    return {moment for cell in cells for moment in re.findall(_MOMENT, cell) or [cell]} - {"", "[]"}


def _nested(sheet: Sheet) -> Sheet:
    found = Collector(sheet)
    tasks = zip(*map(sheet.json, (_annotations(sheet) or "", "drafts", "predictions")), strict=True)
    for row, (annotations, drafts, predictions) in enumerate(tasks):
        for annotation in annotations or ():
            who = annotation.get("completed_by")
            who = who.get("email") or who.get("id") if isinstance(who, dict) else who
            if reason := _left_out(annotation):
                found.skip(row, who, reason)
                continue
            when = annotation.get("created_at"), annotation.get("lead_time")
            for result in annotation["result"]:
                label, reason = _label(result.get("value") or result)
                question = result.get("from_name") or "relations"
                found.rated |= {question} if result.get("type") in ("rating", "number") else set()
                found.add(row, who, question, label, reason, *when, result.get("item_index"))
        for _ in drafts or ():
            found.skip(row, "", DRAFT)
        for prediction in predictions or ():
            _add_prediction(found, row, prediction)
    data = spread(sheet.json("data"))
    task = sheet["id"].otherwise(sheet.positions())
    item, fields, match_by = _items(data, task)
    return found.table("Label Studio JSON", item, fields, match_by=match_by)


def _add_prediction(found: Collector, row: int, prediction: Any) -> None:
    """Some exports give only a prediction's number."""
    results = prediction.get("result") if isinstance(prediction, dict) else None
    for result in results or ():
        label, reason = _label(result.get("value") or result)
        if reason:
            found.skip(row, "", reason)
        else:
            model = f"model {prediction.get('model_version') or ''}".strip()
            found.predict(row, model, result.get("from_name"), label, result.get("item_index"))
    if not results:
        found.skip(row, "", UNSHOWN)


def _items(data: Mapping[str, Column], task: Column) -> tuple[Column, dict[str, Column], str]:
    """Each task's item, its fields, and how to match it. A batch's tasks say which they repeat."""
    nothing = Column.constant("", len(task))
    own, is_batch = data.get("item", nothing), data.get("judgments_wanted", nothing).filled
    is_id = OWN_ID not in data and task.take(~is_batch).follows(own.take(~is_batch))
    given = data.get(OWN_ID, own if is_id else nothing)
    fields = {name: data[name] for name in data if name not in _FROM_A_BATCH}
    if is_id:
        fields.pop("item", None)
    return given.otherwise(task), fields, "id" if given.filled.all() else "text"


def _left_out(annotation: dict[str, Any]) -> str:
    if annotation.get("was_cancelled") or annotation.get("skipped"):
        return CANCELLED
    reviews = annotation.get("reviews") or []
    reviews = sorted(reviews, key=lambda r: (r.get("created_at") or "", r.get("id") or 0))
    if reviews and reviews[-1].get("accepted") is False:
        return REJECTED
    return "" if annotation.get("result") else NO_ANSWER


def _label(value: dict[str, Any]) -> tuple[Any, str]:
    """The label in a result's value, or why there is none."""
    if value.keys() & _REGIONS:
        return None, REGION
    for kind in value.keys() & {"choices", "taxonomy"}:
        paths = (choice if isinstance(choice, list) else [choice] for choice in value[kind])
        return [" > ".join(map(as_text, path)) for path in paths], ""
    for kind in value.keys() & {"rating", "number", "selected"}:
        return value[kind], ""
    return None, FREE_TEXT


def _flat(sheet: Sheet) -> Sheet:
    """Nothing marks the questions here, and the task's own `id` takes the place of its number."""
    data = sheet.but(*_FLAT, *sheet.starting("_data_")).raw
    item, columns, match_by = _items(data, sheet["id"])
    hints = {name: "answer" for name in columns if _is_answer(sheet.first(name))}
    columns |= {name: sheet[name].map(_flat_label) for name in hints}
    if "agreement" in columns and not any(map(str.isalpha, sheet["agreement"].values)):
        del columns["agreement"]  # Label Studio Enterprise's own figure
    elif "agreement" in columns:
        hints["agreement"] = "subject"
    known: ReadOptions = {"layout": "long", "annotator_column": "annotator", "unfold": [NONE]}
    is_task = all(cell.isdigit() for cell in sheet["id"].values)
    return replace(
        sheet.with_columns({ITEM: item} | columns | sheet.columns(filter(sheet.find, _FLAT))),
        format=f"Label Studio {'JSON-MIN' if sheet.origin.container == 'JSON' else 'CSV'}",
        known=known | {"match_by": match_by} | ({"item_column": [ITEM]} if is_task else {}),
        rated=frozenset(n for n in hints if re.search('"(rating|number)"', max(sheet[n].values))),
        hints=_FLAT | hints | {ITEM: "item"},
    )


def _is_answer(value: Any) -> bool:
    first = value[0] if isinstance(value, list) else value
    return isinstance(first, dict) and _label(first)[1] != FREE_TEXT


def _flat_label(cell: str) -> str:
    """A region stays as it is, and is left out for what it is."""
    value = parsed(cell)
    first = value[0] if isinstance(value, list) and value else value
    label, reason = _label(first) if isinstance(first, dict) else (cell, "")
    return cell if reason else as_text(label)
