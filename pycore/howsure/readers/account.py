"""The receipt's figures and sentences."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from howsure.readers.answers import Answers
from howsure.readers.cells import number, quoted
from howsure.readers.options import LAYOUTS
from howsure.readers.receipt import Entry, FileRead, QuestionRead
from howsure.readers.sheet import Sheet
from howsure.study import Study
from howsure.wording import count

_BEYOND_ASCII = re.compile(r"[\0-\x7f]{0,15}[^\0-\x7f].{0,25}", re.DOTALL)
_LISTED = 20


def question_read(study: Study) -> QuestionRead:
    return QuestionRead(
        question=study.question,
        items=study.n_items,
        annotators=None if study.anonymous else study.n_annotators,
        judgments=study.n_judgments,
        labels=study.labels,
        level=study.level,
        numeric=all(number(label) is not None for label in study.labels),
        multi_label=bool(study.choices),
        gold=len(study.gold),
        unlabelled=len(study.unlabelled),
        unlabelled_examples=study.unlabelled[:_LISTED],
    )


def file_read(sheet: Sheet, format: str, roles: dict[str, str], layout: str | None) -> FileRead:
    found = {sheet.find(name): role for name, role in roles.items()}
    cells = chain(sheet, *(column.values for column in sheet.raw.values()))
    foreign = (_BEYOND_ASCII.search(cell) for cell in cells if not cell.isascii())
    sample = next((match[0] for match in islice(foreign, 1) if match), None)
    return FileRead(
        name=sheet.name,
        format=format,
        rows=len(sheet),
        encoding=sheet.origin.encoding,
        sample=sample if sheet.origin.encoding else None,
        layout=layout,
        roles={name: found.get(name) for name in sheet} if roles else {},
    )


def part_read(part: Answers, groups: Iterable[str]) -> FileRead:
    roles = part.roles and dict.fromkeys(groups, "group") | part.roles
    return file_read(part.sheet, part.format, roles, part.layout)


def summary(studies: Sequence[Study], format: str, files: Sequence[FileRead]) -> str:
    """What was found, in what, and in which columns."""
    judgments = count(sum(study.n_judgments for study in studies), "judgment")
    items = len(set().union(*(s.items for s in studies))) if studies[1:] else studies[0].n_items
    people = len(set().union(*(study.annotators for study in studies)))
    by = f"by {count(people, 'annotator')}" if people else "by unnamed annotators"
    on = f" on {len(studies):,} questions" if len(studies) > 1 else ""
    source = f"from {len(files):,} files or sheets " if len(files) > 1 else ""
    return f"Read {judgments} of {count(items, 'item')} {by}{on} {source}({format})."


def columns_note(file: FileRead) -> list[str]:
    held = {
        role: [name for name, own in file.roles.items() if own == role]
        for role in ("item", "annotator", "question", "label", "text", "gold", "group")
    }
    found = "; ".join(f"{role} {quoted(names, 4)}" for role, names in held.items() if names)
    layout = f" The layout is {LAYOUTS[file.layout]}." if file.layout else ""
    return [f"Columns: {found}.{layout}"] if found else []


def encoding_notes(files: Iterable[FileRead]) -> list[str]:
    """UTF-8 and UTF-16 prove themselves. Any other encoding is a guess to be checked."""
    guessed = {f.encoding: f for f in files if f.sample and not str(f.encoding).startswith("utf")}
    return [
        f'{file.name} was read as {file.encoding}. If "{file.sample}" is garbled, say what it is.'
        for file in guessed.values()
    ]


def accounting(
    unit: str, rows_in: int, kept: int, skipped: Sequence[Entry], missing: dict[str, int]
) -> str:
    if not skipped:
        return f"All {rows_in:,} {unit} were kept."
    reasons = "; ".join(f"{entry.reason} ({entry.count:,})" for entry in skipped)
    markers = [marker for marker in missing if marker]
    return f"Of {rows_in:,} {unit}, {kept:,} were kept. Left out: {reasons}." + (
        f" Read as missing: {quoted(markers)}." if markers else ""
    )


def merge_notes(merged: Iterable[Entry]) -> list[str]:
    return [
        f"Counted {', '.join(entry.examples)}: {entry.reason} ({entry.count:,})."
        for entry in merged
    ]


def absence_notes(studies: Sequence[Study], idle: Sequence[str]) -> list[str]:
    notes = [f"No labels were kept from {quoted(idle)}."] if idle else []
    judged = set[str]().union(*(study.items for study in studies if len(studies) > 1))
    unlabelled = dict.fromkeys(i for study in studies for i in study.unlabelled if i not in judged)
    if unlabelled:
        notes.append(f"Nobody labelled {count(len(unlabelled), 'item')}: {quoted(unlabelled, 3)}.")
    if any(study.anonymous for study in studies):
        notes.append(
            "The file does not say who gave each label. Agreement and the votes' probabilities "
            "hold, but annotators cannot be assessed."
        )
    return notes
