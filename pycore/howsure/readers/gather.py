"""Which reader reads which sheet."""

from typing import get_args

from howsure.errors import InputError
from howsure.readers.answers import ANOTHER_QUESTION, Answers
from howsure.readers.cells import quoted
from howsure.readers.column import Column
from howsure.readers.containers.sources import Opened
from howsure.readers.options import ReadOptions, flag
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import columns, strays
from howsure.readers.tables.layout import read_tables
from howsure.readers.tables.prepare import prepared
from howsure.readers.tools import TOOLS, Tool

# An export that was edited by hand can hold anything where the tool wrote a list or an object.
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError)


def gather(opened: Opened, options: ReadOptions) -> tuple[list[Answers], list[Sheet]]:
    """The answers in each sheet, in the order given, and the sheets of known answers."""
    rest, parts = [], []
    for sheet in opened.sheets:
        if len(sheet):
            rest.append(sheet)
        else:
            opened.pass_over(sheet.origin, NoLabels(f"{sheet.name} has no rows of data."))
    for tool in TOOLS:
        if own := [sheet for sheet in rest if _recognises(tool, sheet, options)]:
            rest = [sheet for sheet in rest if sheet not in own]
            parts += _read_export(tool, own, options)
    tables, gold = strays.set_aside([prepared(sheet) for sheet in rest], opened)
    parts = strays.belonging([*parts, *read_tables(tables, options, opened)], opened)
    if (lone := strays.lone_gold(parts, options)) is not None:
        parts.remove(lone)
        gold.append(lone.sheet)
    if not parts:
        raise _nothing_read(opened, gold)
    _check_columns(parts, options)
    order = {sheet.origin: position for position, sheet in enumerate(opened.sheets)}
    return sorted(parts, key=lambda part: order[part.sheet.origin]), gold


def _recognises(tool: Tool, sheet: Sheet, options: ReadOptions) -> bool:
    try:
        return tool.recognises(sheet, options)
    except _WRONG_SHAPE:
        return False


def _read_export(tool: Tool, sheets: list[Sheet], options: ReadOptions) -> list[Answers]:
    try:
        parts = list(tool.read(sheets, options))
    except InputError:
        raise
    except _WRONG_SHAPE as error:
        raise InputError(
            f"{quoted(sheet.name for sheet in sheets)} looks like an annotation tool's export, "
            "but some record lacks a field or has one of another shape. Export it again."
        ) from error
    for part in parts:
        _reassign(part, options)
    return parts


def _reassign(part: Answers, options: ReadOptions) -> None:
    """Let the user's choice of columns, or of a task's own fields, overrule the tool's."""

    def assigned(option: columns.ColumnOption, role: str) -> Column | None:
        own = columns.chosen(part.sheet, options, option)
        found = [part.sheet[name].take(part.row) for name in own] or [
            part.facts[name] for name in columns.asked_for(options, option) if name in part.facts
        ]
        if not found or (own and {*part.columns(role)} == {*own}):
            return None
        part.roles = {name: was for name, was in part.roles.items() if was != role}
        part.roles |= dict.fromkeys(own, role)
        return Column.combined(found)

    if (item := assigned("item_column", "item")) is not None:
        part.item, part.ids = item, "own"
    if (annotator := assigned("annotator_column", "annotator")) is not None:
        part.annotator, part.identity = annotator, "given"
    if (text := assigned("text_column", "text")) is not None:
        part.text = text
    labels = columns.chosen(part.sheet, options, "label_column")
    if labels and {*part.columns("label")} != {*labels}:
        wanted = part.question.where(lambda q: not q or any(q in name for name in labels))
        if not (wanted & part.question.filled).any():
            raise InputError(
                f"{part.sheet.name} is a {part.format} export, whose labels are not in "
                f"{quoted(labels)}. Use --question to choose among its questions."
            )
        other = Column.of([ANOTHER_QUESTION, ""]).take(wanted.astype(int))
        part.left_out = part.left_out.otherwise(other)


def _nothing_read(opened: Opened, gold: list[Sheet]) -> InputError:
    if gold:
        cause = f"{gold[0].name} holds known answers, not annotators' labels."
        return InputError(f"{cause} Give it together with the labels.")
    found = " ".join([*opened.unread.values()][:3]) or "Give a CSV, JSON or workbook file."
    return InputError(f"Found no labels. {found}")


def _check_columns(parts: list[Answers], options: ReadOptions) -> None:
    for option in get_args(columns.ColumnOption):
        for name in columns.asked_for(options, option):
            if name != columns.NONE and not any(
                columns.resolve(part.sheet, name) or name in part.facts for part in parts
            ):
                there = dict.fromkeys(n for part in parts for n in (*part.sheet, *part.facts))
                raise InputError(
                    f'There is no column "{name}" for {flag(option)}, only {quoted(there, 30)}.'
                )
