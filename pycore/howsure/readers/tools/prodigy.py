"""Prodigy: choice tasks, and binary tasks whose `label` is the question."""

import re
from collections.abc import Iterator
from typing import Any

from howsure.data.cells import as_text, label_key
from howsure.readers.answers import CANCELLED, NOT_A_LABEL, Answers, Collector, spread
from howsure.readers.sheet import Sheet

# Without named users, a session is known only by when it started.
_UNNAMED = r"(.*\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d)?"
_MOST_MENUS = 20


def recognises(sheet: Sheet) -> bool:
    return sheet.has("_input_hash", "answer")


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    questions = _questions(sheets)
    for sheet in sheets:
        who = sheet["_annotator_id"].otherwise(sheet["_session_id"])
        found = Collector(sheet)
        fields = map(sheet.json, ("answer", "label", "options", "accept", "_view_id"))
        for row, (answer, label, offered, accepted, view) in enumerate(zip(*fields, strict=True)):
            if answer == "ignore" or (offered and answer == "reject"):
                found.skip(row, who[row], CANCELLED)
            elif offered:
                question, choices = _choice(_options(offered), accepted, questions)
                found.add(row, who[row], label or question, choices)
            elif view.endswith("manual"):
                found.skip(row, who[row], NOT_A_LABEL)
            else:
                found.add(row, who[row], label or "answer", answer)
        # Several questions about spans of one text differ only in their task.
        item = sheet[
            "_task_hash" if sheet.first("spans") and "options" not in sheet else "_input_hash"
        ]
        answers = found.answers("Prodigy", item)
        if all(re.fullmatch(_UNNAMED, name) for name in who.values):
            answers.identity = "file"
        shown = {name: sheet[name] for name in ("text", "image", "html") if name in sheet}
        answers.describe(shown | spread(sheet.json("meta")))
        yield answers


def _options(offered: Any) -> dict[str, str]:
    return {as_text(o["id"]): as_text(o.get("text") or o["id"]) for o in offered or ()}


def _menu(options: dict[str, str]) -> frozenset[str]:
    return frozenset(map(label_key, options.values()))


def _questions(sheets: list[Sheet]) -> dict[frozenset[str], str]:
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
