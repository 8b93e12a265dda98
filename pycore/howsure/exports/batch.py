"""The next batch as a file that can be answered and dropped back."""

import json
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from howsure.checks import check_choice
from howsure.data.cells import parsed
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.exports.tables import FORMATS, to_bytes, utf8
from howsure.readers.tools.generated import ORIGIN
from howsure.readers.tools.label_studio import OWN_ID
from howsure.workflows.next_batch import Batch

BATCH_FORMATS = (*FORMATS, "label-studio")

_SAMPLE = 100


def batch_file(batch: Batch, format: str = "csv") -> bytes:
    check_choice("format", format, BATCH_FORMATS)
    return _tasks(batch) if format == "label-studio" else to_bytes(_sheet(batch), format)


def batch_format(out: Path | None) -> str:
    ending = "csv" if out is None else out.suffix.lower().removeprefix(".")
    if ending not in (*FORMATS, "json"):
        raise InputError(
            f'Cannot tell how to write "{out}". End it in .csv, .jsonl, .xlsx or, for Label '
            "Studio tasks, .json."
        )
    return "label-studio" if ending == "json" else ending


def _sheet(batch: Batch) -> Table:
    """With blanks for the label and, in an items-only list, for whoever gives it."""
    rows, blank = batch.rows, [None] * batch.rows.height
    sheet = Table({name: rows.get(name, blank) for name in ("item", "annotator", "gain", "text")})
    if batch.question is not None:
        sheet["question"] = [batch.question] * rows.height
    sheet["label"] = blank
    return sheet


def _tasks(batch: Batch) -> bytes:
    """A task an item, since Label Studio would let one person answer two copies of it.

    A project takes only tasks with the keys that it shows, so each has its item's fields. It
    numbers tasks afresh on import and returns `data` as it is, so the item's id goes there too.
    """
    tasks: dict[str, dict[str, Any]] = {}
    id_key = OWN_ID if "item" in batch.fields else "item"
    items = list(map(str, batch.rows["item"]))
    values = {name: _as_given(own, items) for name, own in batch.fields.items()}
    for row in batch.rows.rows():
        item = str(row["item"])
        fields = {name: own[item] for name, own in values.items()}
        if fields.get("origin") == ORIGIN:  # what a model was asked for would sway the annotator
            fields.pop("class", None)
        about = {id_key: item, "text": row["text"] or item} | fields
        data = tasks.setdefault(item, about | {"gain": row["gain"], "judgments_wanted": 0})
        data["judgments_wanted"] += 1
        if name := str(row.get("annotator", "")):
            data["assigned_to"] = ", ".join(filter(None, [data.get("assigned_to"), name]))
    listed = [{"data": data} for data in tasks.values()]
    return utf8(json.dumps(listed, ensure_ascii=False, indent=1))


def _as_given(field: Mapping[str, str], items: list[str]) -> dict[str, Any]:
    """Lists and objects as such, where the field holds nothing else. Among texts, "[1]" is text."""
    cells = {item: field.get(item, "") for item in items}
    sample = filter(None, chain(cells.values(), islice(field.values(), _SAMPLE)))
    is_text = any(isinstance(parsed(cell), str) for cell in sample)
    return cells if is_text else {item: parsed(cell) for item, cell in cells.items()}
