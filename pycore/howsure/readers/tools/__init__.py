"""Each tool's export as a flat table that says what it knows of its own columns.

To add a tool, write a module like these and list it here.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from howsure.checks import check_choice
from howsure.data.cells import quoted
from howsure.errors import InputError
from howsure.readers.options import NONE
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tools import (
    arena,
    argilla,
    batch,
    doccano,
    forms,
    generated,
    label_studio,
    mturk,
    plain,
    potato,
    prodigy,
    qrels,
    qualtrics,
    rayyan,
    research,
    toloka,
    votes,
    zooniverse,
)


class Tool(Protocol):
    def recognises(self, sheet: Sheet) -> bool: ...

    def flatten(self, sheets: Sequence[Sheet]) -> Iterable[Sheet | NoLabels]:
        """A table for each sheet, or why it must not count."""


# The first that recognises a sheet reads it, so the loosest descriptions come last.
TOOLS: dict[str, Tool] = {
    "label-studio": label_studio,
    "potato": potato,
    "prodigy": prodigy,
    "argilla": argilla,
    "mturk": mturk,
    "toloka": toloka,
    "zooniverse": zooniverse,
    "qualtrics": qualtrics,
    "rayyan": rayyan,
    "doccano": doccano,
    "research": research,
    "qrels": qrels,
    "batch": batch,
    "votes": votes,
    "generated": generated,
    "arena": arena,
    "forms": forms,
    NONE: plain,
}
# An export that was edited by hand can hold anything where the tool wrote a list or an object.
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError)


def tool_of(sheet: Sheet) -> str:
    for name, tool in TOOLS.items():
        with suppress(*_WRONG_SHAPE):
            if tool.recognises(sheet):
                return name
    return NONE


def flattened(sheets: Sequence[Sheet], tools: Sequence[str]) -> list[Sheet | NoLabels]:
    """Each sheet by its tool, which sees all of its own sheets together."""
    flat: dict[Sheet, Sheet | NoLabels] = {}
    for name in dict.fromkeys(tools):
        check_choice("tool", name, TOOLS)
        own = [sheet for sheet, tool in zip(sheets, tools, strict=True) if tool == name and sheet]
        try:
            flat |= dict(zip(own, TOOLS[name].flatten(own), strict=True))
        except InputError:
            raise
        except _WRONG_SHAPE as error:
            raise InputError(
                f"{quoted(sheet.name for sheet in own)} looks like an annotation tool's export, "
                "but some record lacks a field or has one of another shape. Export it again."
            ) from error
    return [flat.get(sheet, NoLabels(f"{sheet.name} has no rows of data.")) for sheet in sheets]
