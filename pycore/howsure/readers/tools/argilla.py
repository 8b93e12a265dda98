"""Argilla 2: nested records, and the flattened form used on the Hugging Face Hub."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from howsure.readers.reasons import BY_STATUS
from howsure.readers.sheet import Sheet, spread
from howsure.readers.tools.collector import Collector, noted

_USERS = ".responses.users"
_UNNAMED = "suggestions"
_NO_STATUS = (
    "Argilla's nested export does not say which responses are drafts or discarded, so all of "
    "them count. The flattened export does."
)


def recognises(sheet: Sheet) -> bool:
    return sheet.has("_server_id", "responses") or any(name.endswith(_USERS) for name in sheet)


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    return (_nested(sheet) if "responses" in sheet else _flat(sheet) for sheet in sheets)


def _nested(sheet: Sheet) -> Sheet:
    found, has_status = Collector(sheet), False
    for row, questions in enumerate(sheet.json("responses")):
        for question, responses in (questions or {}).items():
            for response in responses or ():
                found.rated |= {question} if type(response.get("value")) is int else set()
                has_status |= "status" in response
                reason = BY_STATUS.get(response.get("status"), "")
                found.add(row, response.get("user_id"), question, response.get("value"), reason)
    for row, suggestions in enumerate(sheet.json("suggestions")):
        for question, own in suggestions.items() if isinstance(suggestions, dict) else ():
            found.predict(row, own.get("agent") or _UNNAMED, question, own.get("value"))
    item = sheet["id"].otherwise(sheet["_server_id"])
    fields = spread(sheet.json("fields")) | spread(sheet.json("metadata"))
    return noted(
        found.table("Argilla", item, fields, match_by="text"), {_NO_STATUS: not has_status}
    )


def _flat(sheet: Sheet) -> Sheet:
    found = Collector(sheet)
    for question in (name.removesuffix(_USERS) for name in sheet if name.endswith(_USERS)):
        parts = (".responses", _USERS, ".responses.status", ".suggestion", ".suggestion.agent")
        rows = zip(*(sheet.json(question + part) for part in parts), strict=True)
        for row, (labels, users, statuses, suggestion, agent) in enumerate(rows):
            for label, who, status in zip_longest(labels or (), users or (), statuses or ()):
                found.rated |= {question} if type(label) is int else set()
                found.add(row, who, question, label, BY_STATUS.get(status, ""))
            if suggestion not in (None, ""):
                found.predict(row, agent or _UNNAMED, question, suggestion)
    item = sheet["id"].otherwise(sheet["_server_id"]).otherwise(sheet.positions())
    answers = [name for name in sheet if ".responses" in name or ".suggestion" in name]
    fields = sheet.but(*answers, "id", "status", "_server_id").raw
    return found.table("Argilla", item, fields, match_by="text")
