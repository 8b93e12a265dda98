"""Prodigy: choice tasks, and binary tasks whose `label` is the question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from howsure.data.cells import NO_CHOICE, as_text, label_key, parsed
from howsure.readers.reasons import CANCELLED, REGION
from howsure.readers.sheet import Sheet, spread
from howsure.readers.tools.collector import Collector, by_file

# Without named users, a session is known only by when it started.
_UNNAMED = r"(.*\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d)?"
_MOST_MENUS = 20
_FIELDS = ("answer", "label", "options", "accept", "_view_id", "config")


def recognises(sheet: Sheet) -> bool:
    return sheet.has("_input_hash", "answer")


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    questions = _questions(sheets)
    for sheet in sheets:
        who = sheet["_annotator_id"].otherwise(sheet["_session_id"])
        found, time, menus = Collector(sheet), sheet["_timestamp"].map(_moment), {}
        has_spans = bool(sheet.first("spans") or sheet.first("audio_spans"))
        # To accept or reject a span, everyone is shown the same one. Else they drew it.
        is_drawn = has_spans and not sheet["spans"].follows(sheet["_task_hash"])
        several = any(len(parsed(cell)) > 1 for cell in sheet["accept"].values if cell)
        records = zip(*map(sheet.json, _FIELDS), strict=True)
        for row, (answer, label, offered, accepted, view, config) in enumerate(records):
            if answer == "ignore" or (offered and answer == "reject"):
                found.skip(row, who[row], CANCELLED)
            elif offered:
                question, choices = _choice(_options(offered), accepted, questions)
                may_be_none = several or (config or {}).get("choice_style") == "multiple"
                chosen = choices or (NO_CHOICE if may_be_none else "")
                menus[label or question] = list(_options(offered).values()) if questions else []
                found.add(row, who[row], label or question, chosen, time=time[row])
            elif view.endswith("manual") or is_drawn or (has_spans and view == "blocks"):
                found.skip(row, who[row], REGION)
            else:
                found.add(row, who[row], label or "answer", answer, time=time[row])
        # Several questions about spans of one text differ only in their task.
        item = sheet["_task_hash" if has_spans and "options" not in sheet else "_input_hash"]
        shown = {name: sheet[name] for name in ("text", "image", "html") if name in sheet}
        table = found.table("Prodigy", item, shown | spread(sheet.json("meta")))
        table = replace(table, offered=menus)
        yield by_file(table) if all(re.fullmatch(_UNNAMED, n) for n in who.values) else table


def _moment(cell: str) -> str:
    is_epoch = re.fullmatch(r"[0-9]{9,10}", cell)
    return datetime.fromtimestamp(int(cell), UTC).isoformat() if is_epoch else cell


def _options(offered: Any) -> dict[str, str]:
    return {as_text(o["id"]): as_text(o.get("text") or o["id"]) for o in offered or ()}


def _menu(options: dict[str, str]) -> frozenset[str]:
    return frozenset(map(label_key, options.values()))


def _questions(sheets: Sequence[Sheet]) -> dict[frozenset[str], str]:
    """A name for each set of options. Empty where the options change with the item."""
    menus = {_menu(_options(cell)) for sheet in sheets for cell in sheet.json("options") if cell}
    if len(menus) > max(2, min(_MOST_MENUS, sum(map(len, sheets)) // 10)):
        return {}
    # An option that is added or reworded along the way makes no new question.
    first = {
        menu: min(" / ".join(sorted(other)) for other in menus if len(menu & other) > len(menu) / 2)
        for menu in menus
    }
    return first if len(set(first.values())) > 1 else dict.fromkeys(menus, "accept")


def _choice(
    options: dict[str, str], accepted: Any, questions: dict[frozenset[str], str]
) -> tuple[str, list[str]]:
    """The question and the choices, by their names if these are fixed and else by their ids."""
    ids = [as_text(choice) for choice in accepted or ()]
    if not questions:
        return "accept", ids
    return questions[_menu(options)], [options.get(choice, choice) for choice in ids]
