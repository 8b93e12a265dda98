"""Zooniverse's classifications."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from howsure.readers.sheet import Sheet, spread
from howsure.readers.tools.collector import Collector, noted

_NOT_LOGGED_IN = (
    "Volunteers who were not logged in are known only by their network address, so one such "
    "name may be several people."
)
_VERSIONS = "Versions of a workflow that word a task alike were read as one."


def recognises(sheet: Sheet) -> bool:
    return sheet.has("user_name", "workflow_id", "annotations", "subject_ids")


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        found, versions = Collector(sheet), defaultdict(set)
        who, workflow, version = sheet["user_name"], sheet["workflow_id"], sheet["workflow_version"]
        records = zip(sheet.json("annotations"), sheet.json("metadata"), strict=True)
        for row, (tasks, about) in enumerate(records):
            when = sheet["created_at"][row], _seconds(about)
            for task in _flattened(tasks):
                # Keys such as T0 are reused by other workflows, and reworded in new versions.
                question = f"workflow {workflow[row]}, task {task['task']}"
                if wording := " ".join((task.get("task_label") or "").split()):
                    question += f": {wording}"
                versions[question].add(version[row])
                found.add(row, who[row], question, _label(task.get("value")), "", *when)
        subjects = (next(iter((cell or {}).values()), None) for cell in sheet.json("subject_data"))
        fields = {name: column for name, column in spread(subjects).items() if name != "retired"}
        notes = {
            _NOT_LOGGED_IN: any(name.startswith("not-logged-in") for name in who.values),
            _VERSIONS: any(len(seen) > 1 for seen in versions.values()),
        }
        yield noted(found.table("Zooniverse", sheet["subject_ids"], fields), notes)


def _seconds(about: Any) -> float | None:
    try:
        start, end = (datetime.fromisoformat(about[key]) for key in ("started_at", "finished_at"))
        return (end - start).total_seconds()
    except (KeyError, TypeError, ValueError):  # volunteers' browsers write these
        return None


def _flattened(tasks: Any) -> Iterator[dict[str, Any]]:
    """A combo task holds other tasks."""
    for task in tasks or ():
        value = task.get("value")
        is_combo = _objects(value) and all("task" in entry for entry in value)
        yield from _flattened(value) if is_combo else [task]


def _label(value: Any) -> Any:
    entries = [value] if isinstance(value, dict) else value
    if _objects(entries):
        # A survey task has `choice`, a dropdown `label`. A drawing has neither and stays an object.
        return [entry.get("choice") or entry.get("label") or entry for entry in entries]
    return value


def _objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)
