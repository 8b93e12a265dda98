"""The next batch as a file that can be answered and dropped back."""

import json
from typing import Any

from howsure.checks import check_choice
from howsure.data.results import Table
from howsure.exports.tables import FORMATS, to_bytes, utf8
from howsure.workflows.next_batch import Batch

BATCH_FORMATS = (*FORMATS, "label-studio")


def batch_file(batch: Batch, format: str = "csv") -> bytes:
    check_choice("format", format, BATCH_FORMATS)
    return _tasks(batch.rows) if format == "label-studio" else to_bytes(_sheet(batch), format)


def _sheet(batch: Batch) -> Table:
    """With blanks for the label and, in an items-only list, for whoever gives it."""
    rows, blank = batch.rows, [None] * batch.rows.height
    sheet = Table({name: rows.get(name, blank) for name in ("item", "annotator", "gain", "text")})
    if batch.question is not None:
        sheet["question"] = [batch.question] * rows.height
    sheet["label"] = blank
    return sheet


def _tasks(rows: Table) -> bytes:
    """A task an item, since Label Studio would let one person answer two copies of it.

    It numbers tasks afresh on import and returns `data` as it is, so the item's id goes there.
    """
    tasks: dict[str, dict[str, Any]] = {}
    for row in rows.rows():
        item = row["item"]
        data = tasks.setdefault(
            item,
            {"item": item, "text": row["text"] or item, "gain": row["gain"], "judgments_wanted": 0},
        )
        data["judgments_wanted"] += 1
        if name := row.get("annotator"):
            data["assigned_to"] = (
                f"{data['assigned_to']}, {name}" if "assigned_to" in data else name
            )
    listed = [{"data": data} for data in tasks.values()]
    return utf8(json.dumps(listed, ensure_ascii=False, indent=1))
