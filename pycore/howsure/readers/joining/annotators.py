"""Annotators who are known only by their file, folder or sheet."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from howsure.data.cells import fold
from howsure.data.column import Column, row_keys
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.names import stem
from howsure.readers.options import ReadOptions

_SEPARATOR = r"([\s_-]+)"
_BATCH = r"(?i)(^|[\s_-]+)((week|batch|part|round|day|v)[\s_-]?\d+|\d{4}-?\d\d-?\d\d)(?=$|[\s_-])"


def name_annotators(parts: list[Answers], named: set[str], options: ReadOptions) -> None:
    """After the file, folder or sheet: whichever has each person judge each item once."""
    if not parts:
        return
    books = Counter(part.sheet.origin.path[:-1] for part in parts)
    paths = []
    for path in (part.sheet.origin.path for part in parts):
        lone_sheet = len(path) > 1 and stem(path[-2]) != path[-2] and books[path[:-1]] == 1
        is_sheet = lone_sheet and stem(path[-1]) == path[-1] and len(books) > 1
        paths.append([stem(name) for name in (path[:-1] if is_sheet else path)])
    depths = range(1, max(map(len, paths)) + 1)
    levels = [[path[-min(depth, len(path))] for path in paths] for depth in depths]
    telling = [_shortened(level) for level in levels if len(set(level)) > 1]
    people = min(telling, key=lambda level: _repeats(parts, level), default=levels[0])
    if not telling and len(parts) > 1:
        people = _namesakes(parts, people[0], options)
    known = {fold(name): name for name in named}
    for part, name in zip(parts, people, strict=True):
        bare = "".join(word for word in names.words(name) if word not in names.GENERIC)
        part.annotator = Column.constant((bare and known.get(bare)) or name, len(part))


def _namesakes(parts: list[Answers], name: str, options: ReadOptions) -> list[str]:
    is_generic = all(word in names.GENERIC or word.isdigit() for word in names.words(name))
    if not is_generic and options.get("layout") != "per-annotator":
        if not _repeats(parts, [name] * len(parts)):
            return [name] * len(parts)
        raise AmbiguousInput(
            f'{len(parts)} different files are called "{name}". If they are versions of one '
            "person's file, give only the latest. Is each a different person's?",
            "layout",
            ["per-annotator"],
        )
    parts[0].notes.append(f'Each of the {len(parts)} files called "{name}" is an annotator.')
    return [f"{name} {number}" for number in range(1, len(parts) + 1)]


def _shortened(full: list[str]) -> list[str]:
    """`labels_A_week1` and `labels_B_week2` as `A` and `B`."""
    short = [re.sub(_BATCH, "", name).strip(" _-") for name in full]
    pieces = [re.split(_SEPARATOR, name) for name in (short if all(short) else full)]
    if all(own == pieces[0] for own in pieces):
        pieces = [re.split(_SEPARATOR, name) for name in full]
    for end in (-1, 0):
        while all(len(own) > 2 and own[end] == pieces[0][end] for own in pieces):
            rest = [own[:-2] if end else own[2:] for own in pieces]
            if any(len("".join(own)) < 2 or "".join(own).isdigit() for own in rest):
                break
            pieces = rest
    return ["".join(own) for own in pieces]


def _repeats(parts: Sequence[Answers], people: Sequence[str]) -> int:
    """How many answers would repeat another, if these were the annotators."""
    who = [Column.constant(name, len(part)) for part, name in zip(parts, people, strict=True)]
    stacks = [who, [part.item for part in parts], [part.question for part in parts]]
    keys = row_keys([Column.stacked(stack) for stack in stacks])
    keys = keys[np.concatenate([part.label.filled for part in parts])]
    return len(keys) - len(np.unique(keys))
