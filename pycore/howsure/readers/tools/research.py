"""Data sets with a record per item that holds everyone's answers, as SQuARe and HateXplain."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from howsure.data.cells import as_text, parsed
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answers import BY_STATUS, PLAIN_QUESTION, Answers, Collector
from howsure.readers.sheet import Sheet
from howsure.readers.tables.keys import row_ids

_MOST_QUESTIONS = 20
_WHO = ("annotator", "person", "id")
_NO_QUESTION = ("bookkeeping", "group", "id", "annotator", "person", "member", "item", "text")
_PEOPLE = {"annotators", "workers", "raters", "coders", "judges", "users"}
_PEOPLE |= {"annotatorids", "workerids", "raterids", "userids"}


class _Entry(NamedTuple):
    who: Any
    question: Any
    label: Any
    left_out: str = ""


def recognises(sheet: Sheet) -> bool:
    return "layout" not in sheet.options and bool(_holders(sheet))


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        holders, people = _holders(sheet), _people(sheet)
        found = Collector(sheet)
        for name in holders:
            _collect(found, sheet, name, people, alone=len(holders) == 1)
        data = sheet.but(*holders, people)
        key = sheet.chosen("item") or row_ids(data, by_text=False)
        answers = found.answers(
            "SQuARe" if "raw_annotations" in holders else "a record per item",
            sheet.ids(key[:1]),
            ids="issued",
            roles=dict.fromkeys(holders, "label") | dict.fromkeys(key, "item"),
        )
        answers.identity = "given" if answers.annotator.n_distinct else "none"
        # Labels beside the answers are made from the votes: neither judgments nor gold.
        answers.describe(data.but(*key).raw)
        yield answers


def _collect(found: Collector, sheet: Sheet, name: str, people: str, alone: bool) -> None:
    """The answers in one field. Beside other fields, its questions carry its name."""
    entries = [
        (row, entry)
        for row, (cell, who) in enumerate(zip(sheet[name], sheet[people], strict=True))
        for entry in _entries(name, parsed(cell), _listed(who), f"{row + 1} of {sheet.name}")
    ]
    idle = _idle_fields(entry for _, entry in entries)
    asked = {entry.question for _, entry in entries} - idle
    for row, (who, question, label, left_out) in entries:
        if question not in idle:
            own = question if alone else f"{name}: {question}" if len(asked) > 1 else name
            found.add(row, who, own, label, left_out)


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


def _entries(name: str, value: Any, people: list[Any], place: str) -> Iterator[_Entry]:
    """Each answer in one record's field."""
    if isinstance(value, dict) and isinstance(value.get(_who_key(value, 2)), list):
        lists = {key: entry for key, entry in value.items() if isinstance(entry, list)}
        value = [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if isinstance(value, dict):
        for key, entry in value.items():
            if entry == [] or _names_people(entry):
                answers = list(_entries(key, entry, [], place))
                alone = len({answer.question for answer in answers}) == 1
                for answer in answers:
                    yield answer._replace(question=key if alone else f"{key}: {answer.question}")
            elif isinstance(entry, dict):
                yield from _fields(key, entry)
            else:
                yield _Entry(key, name, entry)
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
        for place_in_list, label in enumerate(labels):
            yield _Entry(people[place_in_list] if people else "", name, label)


def _fields(who: Any, answer: dict[Any, Any]) -> Iterator[_Entry]:
    left_out = BY_STATUS.get(as_text(answer.get("status")).lower(), "")
    for key, label in answer.items():
        if names.role(str(key)) not in _NO_QUESTION:
            yield _Entry(who, key, label, left_out)


def _idle_fields(entries: Iterable[_Entry]) -> set[Any]:
    """Beside a plain label, the fields that never vary."""
    seen: dict[Any, set[str]] = {}
    for _, question, label, _ in entries:
        if len(values := seen.setdefault(question, set())) < 2:
            values.add(as_text(label))
    constant = {question for question, values in seen.items() if len(values) == 1}
    return constant - {PLAIN_QUESTION} if PLAIN_QUESTION in seen else set()
