"""Which reader reads which sheet."""

from collections import defaultdict
from contextlib import suppress

from howsure.data.cells import quoted
from howsure.errors import InputError
from howsure.readers.answers import Answers
from howsure.readers.assigned import assigned, check_columns, overrule
from howsure.readers.containers.sources import Opened
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import strays
from howsure.readers.tables.layout import read_tables
from howsure.readers.tables.prepare import prepared
from howsure.readers.tools import TOOLS, Tool

# An export that was edited by hand can hold anything where the tool wrote a list or an object.
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError)


def gather(opened: Opened, options: ReadOptions) -> tuple[list[Answers], list[Sheet]]:
    """The answers in each sheet, in the order given, and the sheets of known answers."""
    by_tool = defaultdict[Tool | None, list[Sheet]](list)
    for sheet in (assigned(sheet, options) for sheet in opened.sheets):
        if len(sheet):
            by_tool[_tool_of(sheet)].append(sheet)
        else:
            opened.pass_over(sheet.origin, NoLabels(f"{sheet.name} has no rows of data."))
    parts = [part for tool in TOOLS if tool in by_tool for part in _exported(tool, by_tool[tool])]
    for part in parts:
        overrule(part, options)
    tables = [assigned(prepared(sheet), options) for sheet in by_tool[None]]
    tables, gold = strays.set_aside(tables, opened)
    parts = strays.belonging([*parts, *read_tables(tables, opened)], opened)
    if (lone := strays.lone_gold(parts, options)) is not None:
        parts.remove(lone)
        gold.append(lone.sheet)
    if not parts:
        raise _nothing_read(opened, gold)
    check_columns(parts, options)
    order = {sheet.origin: position for position, sheet in enumerate(opened.sheets)}
    return sorted(parts, key=lambda part: order[part.sheet.origin]), gold


def _tool_of(sheet: Sheet) -> Tool | None:
    for tool in TOOLS:
        with suppress(*_WRONG_SHAPE):
            if tool.recognises(sheet):
                return tool
    return None


def _exported(tool: Tool, sheets: list[Sheet]) -> list[Answers]:
    try:
        return list(tool.read(sheets))
    except InputError:
        raise
    except _WRONG_SHAPE as error:
        raise InputError(
            f"{quoted(sheet.name for sheet in sheets)} looks like an annotation tool's export, "
            "but some record lacks a field or has one of another shape. Export it again."
        ) from error


def _nothing_read(opened: Opened, gold: list[Sheet]) -> InputError:
    if gold:
        cause = f"{gold[0].name} holds known answers, not annotators' labels."
        return InputError(f"{cause} Give it together with the labels.")
    found = " ".join([*opened.unread.values()][:3]) or "Give a CSV, JSON or workbook file."
    return InputError(f"Found no labels. {found}")
