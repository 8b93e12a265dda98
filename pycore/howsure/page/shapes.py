"""Results in the shapes that the page draws."""

import json
import re
import shlex
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

from howsure.annotators.timeline import Timeline
from howsure.coefficients.groups import Groups
from howsure.comparisons.design import system_fields
from howsure.data.results import Table
from howsure.errors import flag
from howsure.labels.analysis import Leads, Overview, Summary
from howsure.labels.codebook.review import Codebook
from howsure.page.rows import Items
from howsure.project.model import Project, Settings
from howsure.readers import File, ReadOptions, command_arguments
from howsure.readers.options import combined
from howsure.readers.preview import Preview
from howsure.workflows import analyze

Shape = TypeVar("Shape")

SAVED = "study.howsure"

_DECIMALS = 6
_MADE_HERE = r"pasted\.tsv|.* \(\d+\)(\.\w+)?"  # names that no file on the user's disk may have


@dataclass(frozen=True)
class Plain(Generic[Shape]):
    """Data that is fit for JSON already, and too large to be walked through again."""

    value: Any


@dataclass(frozen=True)
class Offer:
    """One way to read the files."""

    summary: str
    options: ReadOptions  # all of them, and not only those that are new
    previews: tuple[Preview, ...]
    works: bool = True


@dataclass(frozen=True)
class Analysis:
    summary: Summary
    overview: Overview
    leads: Leads
    annotators: Table
    codebook: Codebook
    groups: Groups | None
    timeline: Timeline | None

    @classmethod
    def of(cls, analysis: analyze.Analysis) -> "Analysis":
        return cls(*(getattr(analysis, name) for name in Analysis.__annotations__))


def items_of(analysis: analyze.Analysis) -> Plain[Items]:
    study, items = analysis.study, analysis.items
    if not study.texts and (systems := system_fields(study)):
        sides = [[study.fields[name].get(item, "") for item in items["item"]] for name in systems]
        items = Table(items, text=list(map(" against ".join, zip(*sides, strict=True))))
    shown = (name for name in items if name in Items.__annotations__)
    return Plain({name: encoded(_rounded(items[name])) for name in shown})


def _rounded(column: list[Any]) -> list[Any]:
    """The page shows two decimals and sorts by the rest. All of them would double the answer."""
    if isinstance(next((own for own in column if own is not None), None), float):
        column = np.array(column, dtype=float).round(_DECIMALS).tolist()
    return column


def encoded(value: Any) -> msgspec.Raw:
    """As JSON, which takes less memory while it waits."""
    try:
        return msgspec.Raw(msgspec.json.encode(value))  # several times quicker
    except UnicodeEncodeError:  # half an emoji, which only `json` can carry
        return msgspec.Raw(json.dumps(value).encode())


def needs_saving(project: Project[File]) -> bool:
    """Whether the files on disk and some options would not give what is on screen."""
    made_here = any(re.fullmatch(_MADE_HERE, file.name) for file in project.files)
    return bool(made_here or project.work or project.pinned)


def command(project: Project[File], question: dict[str, str]) -> str:
    """The command that gives what is on screen, from the folder that the files were in."""
    if needs_saving(project):
        return f"howsure analyze {command_arguments([SAVED], combined(question))} --out results"
    changed = [
        word
        for name, value in vars(project.settings).items()
        if value != getattr(Settings(), name)
        for word in (flag(name), str(value))
    ]
    tops = dict.fromkeys(file.name.partition("/")[0] for file in project.files)
    reading = command_arguments(tops, combined(project.reading, question))
    return f"howsure analyze {reading} {shlex.join([*changed, '--out', 'results'])}"
