"""Results in the shapes that the page draws."""

import inspect
import shlex
from dataclasses import dataclass
from typing import Any

import numpy as np

from howsure.data.results import as_list, plain
from howsure.errors import flag
from howsure.readers import ReadOptions, command_arguments
from howsure.workflows.analyze import Analysis, analyze

_DECIMALS = 6


def findings(analysis: Analysis) -> dict[str, Any]:
    parts = "summary", "overview", "leads", "annotators", "codebook"
    return {part: getattr(analysis, part) for part in parts}


@dataclass(frozen=True)
class Plain:
    """Data that is fit for JSON already, and too large to be walked through again."""

    value: Any


def analysis_answer(analysis: Analysis) -> Plain:
    """The labels go by column, since there can be hundreds of thousands of rows."""
    decisions = {name: _shortened(column) for name, column in analysis.decisions.items()}
    return Plain(plain(findings(analysis)) | {"decisions": decisions})


def _shortened(column: list[Any]) -> list[Any]:
    """The page shows two decimals and sorts by the rest. All of them would double the answer."""
    if float not in set(map(type, column)):
        return column
    return as_list(np.array(column, dtype=float).round(_DECIMALS))


def command(file_names: list[str], reading: ReadOptions, settings: dict[str, Any]) -> str:
    """The command that gives what is on screen, from the folder that the files were in."""
    defaults = inspect.signature(analyze).parameters
    changed = [
        word
        for name, value in settings.items()
        if value != defaults[name].default
        for word in (flag(name), str(value))
    ]
    tops = dict.fromkeys(name.partition("/")[0] for name in file_names)
    options = shlex.join([*changed, "--out", "results"])
    return f"howsure analyze {command_arguments(tops, reading)} {options}"
