"""Potato 1 and 2: output folders, and the combined exports.

Potato stores a name and a value for each control. For a button or a box the name is the answer.
For a slider, a menu or a row of a rubric the value is, and the name says what was asked.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from howsure.data.cells import as_text, parsed
from howsure.readers.containers.rows import from_records
from howsure.readers.reasons import FREE_TEXT, REGION
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tools.collector import Collector, by_file, noted
from howsure.wording import count

_STATE = "instance_id_to_label_to_value"
_VALUE_NAMES = {"slider", "select-one", "number", "selection", "decision", "scale_value"}
_TEXT_NAMES = {"free_response", "text_box", "justification"}
_SURVEY = "a consent or survey page"


class _Stored(NamedTuple):
    row: int
    schema: str
    controls: dict[str, str]
    clicks: list[dict[str, Any]]


def recognises(sheet: Sheet) -> bool:
    is_export = isinstance(sheet.first("labels"), dict) or sum("." in name for name in sheet) > 1
    return (
        _STATE in sheet
        or "label_annotations" in sheet
        or ("instance_id" in sheet and any(":::" in name for name in sheet))
        or (sheet.has("instance_id", "user_id") and is_export)
    )


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet | NoLabels]:
    tables = [_from_state(sheet) if _STATE in sheet else sheet for sheet in sheets]
    stored = [list(_stored(table)) for table in tables]
    everything = [entry for entries in stored for entry in entries]
    fields, single = _value_fields(everything), _single_choice(everything)
    with_state = {who for table in tables if _STATE in table for who in table["user_id"].values}
    for table, entries in zip(tables, stored, strict=True):
        if _STATE not in table and with_state and with_state >= {*table["user_id"].values}:
            yield NoLabels(f"{table.name} is an export, and the users' own files are newer.")
        else:
            yield _table(table, entries, fields, single)


def _from_state(sheet: Sheet) -> Sheet:
    """A state file in the shape of the JSON Lines export, with its log of clicks."""
    behaviour = sheet.first("instance_id_to_behavioral_data") or {}
    spans = sheet.first("instance_id_to_span_to_value") or {}
    records = []
    states: dict[str, Any] = dict.fromkeys(spans, ()) | (sheet.first(_STATE) or {})
    for item, pairs in states.items():
        labels: dict[str, dict[str, Any]] = defaultdict(dict)
        for control, value in pairs:
            labels[control["schema"]][control["name"]] = value
        about = {"behavioral_data": behaviour.get(item), "spans": spans.get(item)}
        records.append({"instance_id": item, "labels": labels} | about)
    user = {"user_id": sheet["user_id"][0], "annotator_origin": sheet.first("origin"), _STATE: 1}
    return from_records(sheet.origin, (record | user for record in records or [{}]))


def _stored(sheet: Sheet) -> Iterator[_Stored]:
    nested = sheet.find("label_annotations") or sheet.find("labels")
    records = sheet.json(nested) if nested else _from_columns(sheet)
    for row, (labels, about) in enumerate(zip(records, sheet.json("behavioral_data"), strict=True)):
        clicks = (about or {}).get("annotation_changes") or ()
        for schema, controls in (labels or {}).items():
            values = {name: as_text(value) for name, value in controls.items()}
            if used := {
                n: value for n, value in values.items() if value.lower() not in ("", "false")
            }:
                yield _Stored(
                    row, schema, used, [c for c in clicks if c.get("schema_name") == schema]
                )


def _from_columns(sheet: Sheet) -> Iterator[dict[str, dict[str, str]]]:
    mark = ":::" if any(":::" in name for name in sheet) else "."
    held = [n for n in sheet if mark in n and not n.startswith(("phase_responses", "span"))]
    held = [name for name in held if not any(other.startswith(name + mark) for other in held)]
    columns = {name: _split(name, mark, sheet[name].values) for name in held}
    settled = {schema: sheet[schema] for schema, _ in columns.values()}
    for row in range(len(sheet)):
        labels: dict[str, dict[str, str]] = defaultdict(dict)
        for name, (schema, control) in columns.items():
            labels[schema][control] = sheet[name][row]
        # A bare column settles which of several stored options was the final one.
        yield labels | {q: {final[row]: "on"} for q, final in settled.items() if final[row]}


def _split(name: str, mark: str, cells: list[str]) -> tuple[str, str]:
    """A column's schema and control, though either may hold a full stop."""
    if own := [cell for cell in cells if cell and name.endswith(mark + cell)]:
        return name.removesuffix(mark + own[0]), own[0]
    cuts = list(re.finditer(rf"{re.escape(mark)}(?! |$)(?<!\d\.(?=\d+$))", name))
    cut = cuts[-1].start() if cuts else name.index(mark)
    return name[:cut], name[cut + len(mark) :]


def _value_fields(stored: list[_Stored]) -> set[tuple[str, str]]:
    """The controls whose values are answers: a button's value never changes, and theirs do."""
    values = defaultdict[Any, set[Any]](set)
    for _, schema, controls, _ in stored:
        for name, value in controls.items():
            values[schema, name] |= {value.lower()} - {"on", "true", name.lower()}
    varying = {s for (s, name), seen in values.items() if len(seen) > 1 and name not in _TEXT_NAMES}
    return {
        (schema, name)
        for (schema, name), seen in values.items()
        if seen and (schema in varying or name in _VALUE_NAMES or name == schema)
    }


def _single_choice(stored: list[_Stored]) -> set[str]:
    """Up to version 2.7.1 a radio button stayed stored once clicked, as if it were a checkbox."""
    several, radio, checkbox = defaultdict(list), set(), set()
    for entry in stored:
        several[entry.schema].append(len(entry.controls.keys() - _TEXT_NAMES) > 1)
        names = [click.get("label_name") for click in entry.clicks]
        if any(click.get("action") == "deselect" for click in entry.clicks):
            checkbox.add(entry.schema)
        elif len(set(names)) < len(names) or any(click.get("old_value") for click in entry.clicks):
            radio.add(entry.schema)
    rare = {schema for schema, flags in several.items() if sum(flags) < len(flags) / 10}
    return (radio | rare) - checkbox


def _table(
    sheet: Sheet, stored: list[_Stored], fields: set[tuple[str, str]], single: set[str]
) -> Sheet | NoLabels:
    item = sheet["instance_id"].otherwise(sheet["id"])
    who = sheet["user_id"].otherwise(sheet["user"])
    if not who.n_distinct and item.n_distinct < len(item):
        return NoLabels(
            f"{sheet.name} is Potato's combined file, which names no annotators. "
            "Give the output folder, which has a folder for each of them."
        )
    left_out, is_machine = item.map(_survey_page), sheet["annotator_origin"].where(_is_machine)
    found, settled, seconds = Collector(sheet), 0, sheet["behavioral_data"].map(_seconds)
    when = sheet["behavioral_data"].map(_last_change)
    for row, schema, controls, clicks in stored:
        if left_out[row]:
            found.skip(row, who[row], left_out[row])
            continue
        asked = [name for name in controls if name not in _TEXT_NAMES]
        ticked = [name for name in asked if (schema, name) not in fields]
        answers: dict[str, Any] = {
            schema if name in (*_VALUE_NAMES, schema) else f"{schema}: {name}": controls[name]
            for name in asked
            if name not in ticked
        }
        found.rated.update(answers if "select-one" not in controls else ())
        clicks = sorted(clicks, key=lambda click: click.get("timestamp") or 0)
        chosen = [click["label_name"] for click in clicks if click.get("label_name") in ticked]
        if schema in single and len(ticked) > 1 and chosen:
            ticked, settled = chosen[-1:], settled + 1
        for question, answer in (answers | ({schema: ticked} if ticked else {})).items():
            if is_machine[row]:
                found.predict(row, who[row] or sheet.stem, question, answer)
            else:
                found.add(row, who[row], question, answer, time=when[row], seconds=seconds[row])
        if not asked:
            found.add(row, who[row], schema, "", FREE_TEXT)
    for row, spans in enumerate(sheet.json(sheet.find("span_annotations") or "spans")):
        if any(spans.values()) if isinstance(spans, dict) else spans:
            found.skip(row, who[row], REGION)
    is_old = "label_annotations" in sheet or any(":::" in name for name in sheet)
    real_items = item.map(lambda name: "" if _survey_page(name) else name)
    shown = {"text": sheet["displayed_text"]} if "displayed_text" in sheet else {}
    table = found.table(f"Potato {1 if is_old else 2}", real_items, shown)
    note = (
        f"{count(settled, 'answer')} held several options of a single-choice question. "
        "The one clicked last counts."
    )
    return noted(table if who.n_distinct else by_file(table), {note: settled})


def _seconds(cell: str) -> str:
    about = parsed(cell) or {}
    if phrase := re.search(r"(\d+)d (\d+)h (\d+)m (\d+)s", about.get("time_string") or ""):
        days, hours, minutes, seconds = map(int, phrase.groups())
        return str(((days * 24 + hours) * 60 + minutes) * 60 + seconds)
    return as_text((about.get("total_time_ms") or 0) / 1000 or None)


def _last_change(cell: str) -> str:
    about = parsed(cell) or {}
    clicks = about.get("annotation_changes") or ()
    return as_text(
        max((own.get("timestamp") or 0 for own in clicks), default=0)
        or about.get("session_start")
        or None
    )


def _is_machine(cell: str) -> bool:
    origin = parsed(cell)
    return (origin.get("kind") if isinstance(origin, dict) else origin) in ("llm", "tool")


def _survey_page(item: str) -> str:
    return _SURVEY if item.endswith(".html") and "://" not in item else ""
