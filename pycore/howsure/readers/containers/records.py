"""The records in JSON, however they are wrapped."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from howsure.readers import names

_WRAPPERS = {"data", "records", "rows", "items", "tasks", "results", "examples"}
_WRAPPERS |= {"annotations", "judgments", "labels"}


def records_in(values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """From the one value of a JSON file, or the many of JSON Lines."""
    values = iter(values)
    first = list(islice(values, 2))
    for value in _unwrapped(first[0]) if len(first) == 1 else chain(first, values):
        if isinstance(value, list):
            yield {f"column {place}": cell for place, cell in enumerate(value, start=1)}
        else:
            yield value if isinstance(value, dict) else {"column 1": value}


def _unwrapped(value: Any) -> Iterable[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    entries = list(value.values())
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):
        return (dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"])
    is_task = isinstance(value.get("data"), dict)
    wrapped = [value[key] for key in _WRAPPERS if _all(value.get(key), dict)]
    if wrapped and not is_task:
        # Beside the records there may be a short list of metadata, under a likelier name.
        return list(max((entry for entry in entries if _all(entry, dict)), key=len))
    # Keys such as "item" name columns; keys such as "item7" name records.
    keys_are_columns = any(names.names_column(key) for key in islice(value, 5))
    if _all(entries, list) and all(map(_is_one_persons, entries)):
        return ({"annotator": key} | record for key, own in value.items() for record in own)
    lists = [entry for entry in entries if _all(entry, dict)]
    is_record = "id" in value or any(
        names.hint(key) in ("annotator", "person", "text") and isinstance(value[key], str)
        for key in value
    )
    sizes = sorted(map(len, lists))
    if (
        lists
        and not (is_task or is_record)
        and sizes[-1] > 3 * sum(sizes[:-1])
        and len(entries) < 20
        and sizes[-1] > 5
    ):
        return list(max(lists, key=len))
    if _all(entries, list) and _are_columns(value, keys_are_columns):
        return (dict(zip(value, row, strict=True)) for row in zip(*entries, strict=True))
    if _all(entries, dict) and keys_are_columns:
        return ({key: column.get(row) for key, column in value.items()} for row in entries[0])
    if _all(entries, dict):
        return ({"key": key} | record for key, record in value.items())
    if _all(entries, list):
        return ({"key": key, "annotations": answers} for key, answers in value.items())
    if not keys_are_columns and not any(isinstance(entry, list | dict) for entry in entries):
        return ({"key": key, "label": label} for key, label in value.items())
    return [value]


def _is_one_persons(records: list[Any]) -> bool:
    """Whether these give items their labels, and do not say whose they are."""
    roles = {names.hint(key) for key in records[0]} if _all(records, dict) else set()
    has_both = roles & {"item", "id", "text"} and roles & {"label", "subject"}
    return bool(has_both) and not roles & {"annotator", "person"}


def _are_columns(lists: dict[str, list[Any]], named_so: bool) -> bool:
    """Equally long lists are columns if named so, or if they are few and named like people."""
    length, *other_lengths = set(map(len, lists.values()))
    people = all(names.hint(key) == "member" or key.isalpha() for key in lists)
    flat = not any(isinstance(own[0], dict) for own in lists.values() if own)
    return not other_lengths and (named_so or (people and flat and length > 2 * len(lists)))


def _all(entries: Any, kind: type) -> bool:
    return isinstance(entries, list) and bool(entries) and all(isinstance(e, kind) for e in entries)
