"""Data sets with a record per item that holds everyone's answers, as SQuARe and HateXplain."""

from collections.abc import Iterator
from typing import Any

from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answers import PLAIN_QUESTION, Answers, Collector
from howsure.readers.cells import as_text, parsed
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import Sheet
from howsure.readers.tables.columns import chosen, row_ids

_MOST_QUESTIONS = 20
_WHO = ("annotator", "person", "id")
_NO_QUESTION = ("bookkeeping", "group", "id", "annotator", "person", "member", "item", "text")
_PEOPLE = {"annotators", "workers", "raters", "coders", "judges", "users"}
_PEOPLE |= {"annotatorids", "workerids", "raterids", "userids"}


def recognises(sheet: Sheet, options: ReadOptions) -> bool:
    return "layout" not in options and bool(_holders(sheet))


def read(sheets: list[Sheet], options: ReadOptions) -> Iterator[Answers]:
    for sheet in sheets:
        holders, people = _holders(sheet), _people(sheet)
        entries = [
            (row, *entry)
            for name in holders
            for row, (cell, who) in enumerate(zip(sheet[name], sheet[people], strict=True))
            for entry in _entries(name, parsed(cell), _listed(who), f"{row + 1} of {sheet.name}")
        ]
        found, idle = Collector(sheet), _idle_fields(entries)
        for row, who, question, label in entries:
            if question not in idle:
                found.add(row, who, question, label)
        data = sheet.with_columns({n: sheet.raw[n] for n in sheet if n not in (*holders, people)})
        key = chosen(sheet, options, "item_column") or row_ids(data, by_text=False)
        answers = found.answers(
            "SQuARe" if "raw_annotations" in holders else "a record per item",
            sheet.ids(key[:1]),
            ids="issued",
            roles=dict.fromkeys(holders, "label") | dict.fromkeys(key, "item"),
        )
        answers.identity = "given" if answers.annotator.n_distinct else "none"
        # Labels beside the answers are made from the votes: neither judgments nor gold.
        answers.describe({name: data.raw[name] for name in data if name not in key})
        yield answers


def _people(sheet: Sheet) -> str:
    """The column that lists a record's annotators, beside one that lists their labels."""
    for name in sheet:
        listed = names.key(name) in _PEOPLE or names.role(name) in ("annotator", "person")
        first = sheet.first(name) if listed else None
        if isinstance(first, list) and not isinstance(first[0], dict):
            return name
        is_joined = isinstance(first, str) and any("," in cell for cell in sheet[name].values)
        if is_joined and names.key(name) in _PEOPLE:
            return name
    return ""


def _holders(sheet: Sheet) -> list[str]:
    """The columns that hold several people's answers."""
    people = _people(sheet)
    if [name for name in sheet.named("annotator") if isinstance(sheet.first(name), str)]:
        return []
    holders = []
    for name in sheet:
        first = sheet.first(name)
        is_named = names.role(name) in ("label", "subject") or "annotations" in names.words(name)
        if name == people or names.role(name) in ("aggregate", "gold") or _is_tally(name):
            continue
        if _names_people(first) or (is_named and _is_votes(sheet, name, people)):
            holders.append(name)
    return holders


def _is_tally(name: str) -> bool:
    tallies = {"number", "n", "num", "count", "counts", "counter", "dist", "distribution", "probs"}
    return bool(tallies & set(names.words(name)))


def _names_people(value: Any, depth: int = 0) -> bool:
    """Whether this is a list of answers with names, parallel lists, or either by question."""
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], dict) and _who_key(value[0], 2) is not None
    if not isinstance(value, dict):
        return False
    key = _who_key(value, 2)
    if key is not None and isinstance(value[key], list):
        return True
    return not depth and any(_names_people(entry, 1) for entry in value.values())


def _is_votes(sheet: Sheet, name: str, people: str) -> bool:
    values = [parsed(cell) for cell in sheet[name].values[:500] if cell]
    if people:
        return any(isinstance(v, dict) or len(_listed(as_text(v))) > 1 for v in values)
    if maps := [value for value in values if isinstance(value, dict)]:
        # A few keys may be people or questions. They become columns, and are told apart there.
        by_person = any(isinstance(entry, dict) for value in maps for entry in value.values())
        return by_person or len(set().union(*maps)) > _MOST_QUESTIONS
    # Choices never repeat within one answer, and votes do.
    lists = [list(map(as_text, value)) for value in values if isinstance(value, list)]
    is_named = names.key(name) in ("annotatorlabels", "votes", "ratings")
    return any(len(set(votes)) < len(votes) or (is_named and votes[1:]) for votes in lists)


def _who_key(answer: dict[Any, Any], kinds: int = 3) -> Any:
    keys = [key for role in _WHO[:kinds] for key in answer if names.role(str(key)) == role]
    return next((key for key in keys if kinds == 3 or key != "name"), None)


def _listed(cell: str) -> list[Any]:
    value = parsed(cell)
    return value if isinstance(value, list) else cell.split(",") if cell else []


def _entries(name: str, value: Any, people: list[Any], place: str) -> Iterator[tuple[Any, ...]]:
    """Each (annotator, question, label) in one record's field."""
    if isinstance(value, dict) and isinstance(value.get(_who_key(value, 2)), list):
        lists = {key: entry for key, entry in value.items() if isinstance(entry, list)}
        value = [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if isinstance(value, dict):
        for key, entry in value.items():
            if entry == [] or _names_people(entry):
                answers = list(_entries(key, entry, [], place))
                alone = len({question for _, question, _ in answers}) == 1
                yield from ((who, key if alone else f"{key}: {q}", a) for who, q, a in answers)
            else:
                yield from _fields(key, entry) if isinstance(entry, dict) else [(key, name, entry)]
        return
    labels = value if isinstance(value, list) else _listed(as_text(value))
    if labels and all(isinstance(answer, dict) for answer in labels):
        for answer in labels:
            yield from _fields(answer.get(_who_key(answer)), answer)
    elif people and labels and len(people) != len(labels):
        raise InputError(
            f"Record {place} lists {len(people)} annotators and {len(labels)} labels, "
            "so they cannot be paired. Mend that record."
        )
    else:
        yield from ((people[n] if people else "", name, label) for n, label in enumerate(labels))


def _fields(who: Any, answer: dict[Any, Any]) -> Iterator[tuple[Any, ...]]:
    for key, label in answer.items():
        if names.role(str(key)) not in _NO_QUESTION:
            yield who, key, label


def _idle_fields(entries: list[tuple[Any, ...]]) -> set[Any]:
    """Beside a plain label, the fields that never vary."""
    seen: dict[Any, set[str]] = {}
    for _, _, question, label in entries:
        if len(values := seen.setdefault(question, set())) < 2:
            values.add(as_text(label))
    constant = {question for question, values in seen.items() if len(values) == 1}
    return constant - {PLAIN_QUESTION} if PLAIN_QUESTION in seen else set()
