"""Which reader reads which sheet."""

from howsure.errors import InputError
from howsure.readers.answers import Answers
from howsure.readers.assigned import assigned, check_columns, overrule
from howsure.readers.cells import quoted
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
    tables = [assigned(sheet, options) for sheet in tables]
    parts = strays.belonging([*parts, *read_tables(tables, options, opened)], opened)
    if (lone := strays.lone_gold(parts, options)) is not None:
        parts.remove(lone)
        gold.append(lone.sheet)
    if not parts:
        raise _nothing_read(opened, gold)
    check_columns(parts, options)
    order = {sheet.origin: position for position, sheet in enumerate(opened.sheets)}
    return sorted(parts, key=lambda part: order[part.sheet.origin]), gold


def _recognises(tool: Tool, sheet: Sheet, options: ReadOptions) -> bool:
    try:
        return tool.recognises(sheet, options)
    except _WRONG_SHAPE:
        return False


def _read_export(tool: Tool, sheets: list[Sheet], options: ReadOptions) -> list[Answers]:
    try:
        parts = list(tool.read([assigned(sheet, options) for sheet in sheets], options))
    except InputError:
        raise
    except _WRONG_SHAPE as error:
        raise InputError(
            f"{quoted(sheet.name for sheet in sheets)} looks like an annotation tool's export, "
            "but some record lacks a field or has one of another shape. Export it again."
        ) from error
    for part in parts:
        overrule(part, options)
    return parts


def _nothing_read(opened: Opened, gold: list[Sheet]) -> InputError:
    if gold:
        cause = f"{gold[0].name} holds known answers, not annotators' labels."
        return InputError(f"{cause} Give it together with the labels.")
    found = " ".join([*opened.unread.values()][:3]) or "Give a CSV, JSON or workbook file."
    return InputError(f"Found no labels. {found}")
