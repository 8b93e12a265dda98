"""The records in JSON, however they are wrapped."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from howsure.readers import limits, names

_WRAPPERS: tuple[str, ...] = (
    "data",
    "records",
    "rows",
    "items",
    "tasks",
    "results",
    "examples",
    "annotations",
)
_WRAPPERS += ("judgments", "labels")


def records_in(values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """From the one value of a JSON file, or the many of JSON Lines."""
    values = iter(values)
    first = list(islice(values, 2))
    for value in _unwrapped(first[0]) if len(first) == 1 else chain(first, values):
        if isinstance(value, list):
            yield {f"column {place}": cell for place, cell in enumerate(value, start=1)}
        else:
            yield value if isinstance(value, dict) else {"column 1": value}


def loads(text: str) -> Any:
    """`json.loads`, which raises RecursionError at our limit and not at the machine's."""
    value = json.loads(text)
    if text.count("[") + text.count("{") > limits.JSON_DEPTH and _nested_beyond(value):
        raise RecursionError
    return value


def _unwrapped(value: Any) -> Iterable[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    entries = list(value.values())
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):
        return (dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"])
    is_task = isinstance(value.get("data"), dict)
    wrapped = [value[key] for key in _WRAPPERS if _all(value.get(key), dict)]
    if len(wrapped) == 1 and not is_task:
        return list(wrapped[0])
    # Keys such as "item" name columns; keys such as "item7" name records.
    keys_are_columns = any(names.role(key) and key.isalpha() for key in islice(value, 5))
    if _all(entries, list) and keys_are_columns and len(set(map(len, entries))) == 1:
        return (dict(zip(value, row, strict=True)) for row in zip(*entries, strict=True))
    if _all(entries, dict) and keys_are_columns:
        return ({key: column.get(row) for key, column in value.items()} for row in entries[0])
    if _all(entries, dict):
        return ({"key": key} | record for key, record in value.items())
    if _all(entries, list):
        return ({"key": key, "annotations": answers} for key, answers in value.items())
    return [value]


def _all(entries: Any, kind: type) -> bool:
    return isinstance(entries, list) and bool(entries) and all(isinstance(e, kind) for e in entries)


def _nested_beyond(value: Any) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1):
        containers = [entry for entry in level if isinstance(entry, list | dict)]
        if not containers:
            return False
        level = [e for c in containers for e in (c.values() if isinstance(c, dict) else c)]
    return True
