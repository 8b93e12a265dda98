"""Potato 1 and 2: output folders, and the combined exports."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from howsure.data.cells import as_text, parsed
from howsure.data.column import Column
from howsure.readers.answers import MACHINE, NOT_A_LABEL, Answers, Collector
from howsure.readers.containers.rows import from_records
from howsure.readers.sheet import NoLabels, Sheet
from howsure.wording import count

_STATE = "instance_id_to_label_to_value"
# Under these names the stored value is the answer. Under any other, the name is.
_VALUE_NAMES = ("slider", "select-one", "number")
_FREE_TEXT = ("free_response", "text_box")
_SURVEY = "a consent or survey page"


class _Stored(NamedTuple):
    row: int
    question: str
    options: dict[str, Any]
    clicks: list[dict[str, Any]]


def recognises(sheet: Sheet) -> bool:
    return (
        _STATE in sheet
        or "label_annotations" in sheet
        or ("instance_id" in sheet and any(":::" in name for name in sheet))
        or (sheet.has("instance_id", "user_id") and _is_export(sheet))
    )


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    tables = [_from_state(sheet) if _STATE in sheet else sheet for sheet in sheets]
    stored = [list(_stored(table)) for table in tables]
    everything = [entry for entries in stored for entry in entries]
    single = set() if sheets[0].options.get("multi_label") == "yes" else _single_choice(everything)
    for table, entries in zip(tables, stored, strict=True):
        yield _answers(table, entries, single)


def _is_export(sheet: Sheet) -> bool:
    return isinstance(sheet.first("labels"), dict) or sum("." in name for name in sheet) > 1


def _from_state(sheet: Sheet) -> Sheet:
    """A state file in the shape of the JSON Lines export, with its log of clicks."""
    behaviour = sheet.first("instance_id_to_behavioral_data") or {}
    records = []
    for item, pairs in (sheet.first(_STATE) or {}).items():
        labels: dict[str, dict[str, Any]] = defaultdict(dict)
        for option, value in pairs:
            labels[option["schema"]][option["name"]] = value
        clicks = (behaviour.get(item) or {}).get("annotation_changes")
        records.append({"instance_id": item, "labels": labels, "clicks": clicks})
    user = {"user_id": sheet["user_id"][0], "annotator_origin": sheet.first("origin"), _STATE: 1}
    return from_records(sheet.origin, (record | user for record in records or [{}]))


def _stored(sheet: Sheet) -> Iterator[_Stored]:
    nested = sheet.find("label_annotations") or sheet.find("labels")
    records = sheet.json(nested) if nested else _from_columns(sheet)
    for row, (labels, clicks) in enumerate(zip(records, sheet.json("clicks"), strict=True)):
        for question, options in (labels or {}).items():
            ticked = {n: v for n, v in options.items() if as_text(v).lower() not in ("", "false")}
            own = [click for click in clicks or () if click.get("schema_name") == question]
            yield _Stored(row, question, ticked, own)


def _from_columns(sheet: Sheet) -> Iterator[dict[str, dict[str, str]]]:
    separator = ":::" if any(":::" in name for name in sheet) else "."
    columns = [(name, *name.split(separator, 1)) for name in sheet if separator in name]
    columns = [c for c in columns if not c[1].startswith(("phase_responses", "span"))]
    settled = {question: sheet[question] for _, question, _ in columns}
    for row in range(len(sheet)):
        labels: dict[str, dict[str, str]] = defaultdict(dict)
        for name, question, option in columns:
            labels[question][option] = sheet[name][row]
        # A bare column settles which of several stored options was the final one.
        yield labels | {q: {final[row]: "on"} for q, final in settled.items() if final[row]}


def _single_choice(stored: list[_Stored]) -> set[str]:
    """Up to version 2.7.1 a radio button stayed stored once clicked, as if it were a checkbox."""
    several, radio, checkbox = defaultdict(list), set(), set()
    for entry in stored:
        several[entry.question].append(len(entry.options.keys() - _FREE_TEXT) > 1)
        names = [click.get("label_name") for click in entry.clicks]
        if any(click.get("action") == "deselect" for click in entry.clicks):
            checkbox.add(entry.question)
        elif len(set(names)) < len(names) or any(click.get("old_value") for click in entry.clicks):
            radio.add(entry.question)
    rare = {question for question, flags in several.items() if sum(flags) < len(flags) / 10}
    return (radio | rare) - checkbox


def _answers(sheet: Sheet, stored: list[_Stored], single: set[str]) -> Answers:
    item = sheet["instance_id"].otherwise(sheet["id"])
    who = sheet["user_id"].otherwise(sheet["user"])
    left_out = sheet["annotator_origin"].map(_machine).otherwise(item.map(_survey_page))
    found, settled = Collector(sheet), 0
    for row, question, options, clicks in stored:
        label = [v if n in _VALUE_NAMES else n for n, v in options.items() if n not in _FREE_TEXT]
        clicks = sorted(clicks, key=lambda click: click.get("timestamp") or 0)
        chosen = [click["label_name"] for click in clicks if click.get("label_name") in label]
        if question in single and len(label) > 1 and chosen:
            label, settled = chosen[-1:], settled + 1
        reason = left_out[row] or (NOT_A_LABEL if options and not label else "")
        if options:
            found.add(row, who[row], "" if left_out[row] else question, label, reason)
    old = "label_annotations" in sheet or any(":::" in name for name in sheet)
    real_items = item.map(lambda name: "" if _survey_page(name) else name)
    answers = found.answers(f"Potato {1 if old else 2}", real_items)
    answers.describe({"text": sheet["displayed_text"]})
    if settled:
        answers.notes.append(
            f"{count(settled, 'answer')} held several options of a single-choice question. "
            "The one clicked last counts."
        )
    if not who.n_distinct:
        _name_after_folder(answers, item)
    return answers


def _name_after_folder(answers: Answers, item: Column) -> None:
    answers.identity = "file"
    if item.n_distinct < len(item):
        answers.unusable = NoLabels(
            f"{answers.sheet.name} is Potato's combined file, which names no annotators. "
            "Give the output folder, which has a folder for each of them."
        )


def _machine(cell: str) -> str:
    origin = parsed(cell)
    kind = origin.get("kind") if isinstance(origin, dict) else origin
    return MACHINE if kind in ("llm", "tool") else ""


def _survey_page(item: str) -> str:
    return _SURVEY if item.endswith(".html") and "://" not in item else ""
