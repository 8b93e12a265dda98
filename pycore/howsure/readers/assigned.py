"""The columns to which the user gave a role."""

from dataclasses import replace
from typing import Any

from howsure.data.cells import quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers.answers import ANOTHER_QUESTION, Answers
from howsure.readers.options import NO_COLUMN, ReadOptions
from howsure.readers.sheet import Sheet

_ROLES = ("item", "annotator", "label", "text", "question")


def assigned(sheet: Sheet, options: ReadOptions) -> Sheet:
    """The sheet with what the user said about it."""
    given = {}
    for role, wanted in _asked_for(options).items():
        found = (_resolve(sheet, name) for name in wanted)
        given[role] = list(dict.fromkeys(filter(None, found)))
    return replace(sheet, options=options, given=given)


def overrule(part: Answers, options: ReadOptions) -> None:
    """Let the user's choice of columns, or of a task's own fields, overrule a tool's."""
    part.sheet = assigned(part.sheet, options)  # a reader may have made a sheet of its own
    if (item := _reassigned(part, "item", options)) is not None:
        part.item, part.ids = item, "own"
    if (annotator := _reassigned(part, "annotator", options)) is not None:
        part.annotator, part.identity = annotator, "given"
    if (text := _reassigned(part, "text", options)) is not None:
        part.text = text
    labels = part.sheet.chosen("label")
    if labels and {*part.columns("label")} != {*labels}:
        wanted = part.question.where(lambda q: not q or any(q in name for name in labels))
        if not (wanted & part.question.filled).any():
            raise InputError(
                f"{part.sheet.name} is a {part.format} export, whose labels are not in "
                f"{quoted(labels)}. Use --question to choose among its questions."
            )
        other = Column.marking(~wanted, ANOTHER_QUESTION)
        part.left_out = part.left_out.otherwise(other) if part.left_out else other


def check_columns(parts: list[Answers], options: ReadOptions) -> None:
    """Each column that the options name must be in some file."""
    for role, wanted in _asked_for(options).items():
        for name in wanted:
            is_there = any(_resolve(part.sheet, name) or name in part.facts for part in parts)
            if not is_there and name != NO_COLUMN:
                there = dict.fromkeys(n for part in parts for n in (*part.sheet, *part.facts))
                raise InputError(
                    f'There is no column "{name}" for --{role}-column, only {quoted(there, 30)}.'
                )


def _asked_for(options: ReadOptions) -> dict[str, list[str]]:
    asked: dict[str, Any] = {role: options.get(f"{role}_column") for role in _ROLES}
    return {role: [own] if isinstance(own, str) else own for role, own in asked.items() if own}


def _resolve(sheet: Sheet, wanted: str) -> str | None:
    """A column by its name, or by its position from 1."""
    positions = {str(number): name for number, name in enumerate(sheet, start=1)}
    return sheet.find(wanted) or positions.get(wanted)


def _reassigned(part: Answers, role: str, options: ReadOptions) -> Column | None:
    own = part.sheet.chosen(role)
    fields = [part.facts[name] for name in _asked_for(options).get(role, ()) if name in part.facts]
    found = [part.sheet[name].take(part.row) for name in own] or fields
    if not found or (own and {*part.columns(role)} == {*own}):
        return None
    part.roles = {name: was for name, was in part.roles.items() if was != role}
    part.roles |= dict.fromkeys(own, role)
    return Column.combined(found)
