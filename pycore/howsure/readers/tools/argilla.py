"""Argilla 2: nested records, and the flattened form used on the Hugging Face Hub."""

from collections.abc import Iterator
from itertools import zip_longest

from howsure.readers.answers import BY_STATUS, MACHINE, Answers, Collector, spread
from howsure.readers.sheet import Sheet

_USERS = ".responses.users"
_NO_STATUS = (
    "Argilla's nested export does not say which responses are drafts or discarded, so all of "
    "them count. The flattened export does."
)


def recognises(sheet: Sheet) -> bool:
    return sheet.has("_server_id", "responses") or any(name.endswith(_USERS) for name in sheet)


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        yield _nested(sheet) if "responses" in sheet else _flattened(sheet)


def _nested(sheet: Sheet) -> Answers:
    found, has_status = Collector(sheet), False
    for row, questions in enumerate(sheet.json("responses")):
        for question, responses in (questions or {}).items():
            for response in responses or ():
                has_status |= "status" in response
                reason = BY_STATUS.get(response.get("status"), "")
                found.add(row, response.get("user_id"), question, response.get("value"), reason)
    for row, suggestions in enumerate(sheet.json("suggestions")):
        for _ in suggestions or ():
            found.skip(row, "", MACHINE)
    item = sheet["id"].otherwise(sheet["_server_id"])
    answers = found.answers("Argilla", item, ids="issued", notes=[] if has_status else [_NO_STATUS])
    answers.describe(spread(sheet.json("fields")) | spread(sheet.json("metadata")))
    return answers


def _flattened(sheet: Sheet) -> Answers:
    found = Collector(sheet)
    for question in (name.removesuffix(_USERS) for name in sheet if name.endswith(_USERS)):
        parts = (".responses", _USERS, ".responses.status", ".suggestion")
        rows = zip(*(sheet.json(question + part) for part in parts), strict=True)
        for row, (labels, users, statuses, suggestion) in enumerate(rows):
            for label, who, status in zip_longest(labels or (), users or (), statuses or ()):
                found.add(row, who, question, label, BY_STATUS.get(status, ""))
            if suggestion:
                found.skip(row, "", MACHINE)
    item = sheet["id"].otherwise(sheet["_server_id"]).otherwise(sheet.positions())
    answers = found.answers("Argilla", item, ids="issued")
    data = [n for n in sheet if ".responses" not in n and ".suggestion" not in n]
    answers.describe({n: sheet[n] for n in data if n not in ("id", "status", "_server_id")})
    return answers
