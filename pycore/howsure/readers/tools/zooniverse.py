"""Zooniverse's classifications."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from howsure.readers.answers import Answers, Collector, spread
from howsure.readers.sheet import Sheet

_NOT_LOGGED_IN = (
    "Volunteers who were not logged in are known only by their network address, so one such "
    "name may be several people."
)


def recognises(sheet: Sheet) -> bool:
    return sheet.has("user_name", "workflow_id", "annotations", "subject_ids")


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        found, versions = Collector(sheet), defaultdict(set)
        for row, tasks in enumerate(sheet.json("annotations")):
            for task in _flattened(tasks):
                # Keys such as T0 are reused by other workflows, and reworded in new versions.
                question = f"workflow {sheet['workflow_id'][row]}, task {task['task']}"
                if wording := " ".join((task.get("task_label") or "").split()):
                    question += f": {wording}"
                versions[question].add(sheet["workflow_version"][row])
                found.add(row, sheet["user_name"][row], question, _label(task.get("value")))
        roles = {"subject_ids": "item", "user_name": "annotator", "annotations": "label"}
        answers = found.answers("Zooniverse", sheet["subject_ids"], roles=roles)
        subjects = (next(iter((cell or {}).values()), None) for cell in sheet.json("subject_data"))
        answers.describe({name: c for name, c in spread(subjects).items() if name != "retired"})
        if any(name.startswith("not-logged-in") for name in sheet["user_name"].values):
            answers.notes.append(_NOT_LOGGED_IN)
        if any(len(seen) > 1 for seen in versions.values()):
            answers.notes.append("Versions of a workflow that word a task alike were read as one.")
        yield answers


def _flattened(tasks: Any) -> Iterator[dict[str, Any]]:
    """A combo task holds other tasks."""
    for task in tasks or ():
        value = task.get("value")
        is_combo = _objects(value) and all("task" in entry for entry in value)
        yield from _flattened(value) if is_combo else [task]


def _label(value: Any) -> Any:
    if _objects(value):
        # A survey task has `choice`, a dropdown `label`. A drawing has neither and stays an object.
        return [entry.get("choice") or entry.get("label") or entry for entry in value]
    return value


def _objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)
