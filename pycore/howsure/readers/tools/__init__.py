"""Annotation tools' exports. To add a tool, write a module like these and list it here."""

from collections.abc import Iterable
from typing import Protocol

from howsure.readers.answers import Answers
from howsure.readers.sheet import Sheet
from howsure.readers.tools import (
    argilla,
    doccano,
    forms,
    label_studio,
    mturk,
    potato,
    prodigy,
    qualtrics,
    research,
    toloka,
    zooniverse,
)


class Tool(Protocol):
    def recognises(self, sheet: Sheet) -> bool: ...

    def read(self, sheets: list[Sheet]) -> Iterable[Answers]: ...


# The first that recognises a sheet reads it, so the loosest descriptions come last.
TOOLS: tuple[Tool, ...] = (
    label_studio,
    potato,
    prodigy,
    argilla,
    mturk,
    toloka,
    zooniverse,
    qualtrics,
    doccano,
    research,
    forms,
)
