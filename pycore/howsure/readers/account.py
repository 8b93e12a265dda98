"""The receipt's figures and sentences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, filterfalse

from howsure.data.cells import number, quoted
from howsure.data.study import Study
from howsure.readers.answers import ANOTHER_QUESTION, Answers
from howsure.readers.cleaning.build import Question
from howsure.readers.cleaning.ledger import summed
from howsure.readers.cleaning.pool import EXCLUDED, Pool
from howsure.readers.containers.sources import Opened
from howsure.readers.options import LAYOUTS
from howsure.readers.receipt import Entry, FileRead, QuestionRead, Receipt
from howsure.readers.sheet import Sheet
from howsure.wording import count

KNOWN_ANSWERS = "known answers"

_BEYOND_ASCII = r"(?s)[\0-\x7f]{0,15}[^\0-\x7f].{0,25}"
_LISTED = 20


def of_files(
    opened: Opened, pool: Pool, questions: list[Question], wanted: list[Question], notes: list[str]
) -> Receipt:
    parts, ledger = pool.parts, pool.ledger
    studies = [question.study for question in wanted if question.study]
    files = [_part_read(part, pool.item_columns) for part in parts]
    table = next((part for part in parts if part.layout), parts[0])
    merged = (*ledger.merged, *(replace(e, question=q.name) for q in wanted for e in q.merged))
    present = pool.annotator.take(~ledger.having(EXCLUDED) & ~pool.unnamed).values
    active = {""}.union(*(q.study.annotators for q in questions if q.study))
    idle = () if studies[0].anonymous else tuple(name for name in present if name not in active)
    return Receipt(
        format=", ".join(dict.fromkeys(part.format for part in parts)),
        files=tuple(files),
        layout=table.layout,
        layouts={name: LAYOUTS[name] for name in LAYOUTS if name in (table.layout, *table.layouts)},
        all_questions=tuple(question.name for question in questions if not question.flaw),
        unit="rows" if all(map(_has_row_each, parts)) else "answers",
        rows_in=ledger.total(opened.copies),
        rows_kept=sum(study.n_judgments for study in studies),
        by_question=tuple(ledger.skipped(opened.copies, pool.question)),
        merged=merged,
        missing={marker: times for marker, times in sorted(ledger.missing.items()) if times},
        idle_annotators=idle,
        notes=(
            *_columns_note(files[0]),
            *(note for part in parts for note in (*part.sheet.notes, *part.notes)),
            *_encoding_notes(files),
            *_merge_notes(merged),
            *(f"{q.name}: {note}" if wanted[1:] else note for q in wanted for note in q.notes),
            *notes,
            *_absence_notes(studies, idle),
            *_unread_notes(opened),
        ),
    )


def of_study(study: Study) -> Receipt:
    n, question = study.n_judgments, str(study.question)
    return restated(Receipt("a study", "answers", n, n, all_questions=(question,)), [study])


def restated(receipt: Receipt, studies: Sequence[Study], chosen: bool = False) -> Receipt:
    """With the figures and sentences for these of its questions.

    Once the user has `chosen` one, what befell the others' answers is no part of its story.
    """
    own = {"", *(study.question for study in studies)}
    kept = sum(study.n_judgments for study in studies)
    entries = [
        Entry(ANOTHER_QUESTION, entry.count) if chosen and entry.question not in own else entry
        for entry in (*receipt.by_question, Entry(ANOTHER_QUESTION, receipt.rows_kept - kept))
    ]
    receipt = replace(
        receipt,
        rows_kept=kept,
        skipped=summed(entries),
        by_question=tuple(entries),
        merged=tuple(entry for entry in receipt.merged if entry.question in own),
    )
    return replace(
        receipt,
        summary=_summary(studies, receipt.format, receipt.files),
        accounting=_accounting(receipt),
        questions=tuple(map(_question_read, studies)),
    )


def reasons(skipped: Iterable[Entry]) -> str:
    return "; ".join(f"{entry.reason} ({entry.count:,})" for entry in summed(skipped))


def _has_row_each(part: Answers) -> bool:
    return part.layout in ("long", "per-annotator") and len(part) == len(part.sheet)


def _accounting(receipt: Receipt) -> str:
    came = f"{receipt.rows_in:,} {receipt.unit}"
    if not receipt.skipped:
        return f"All {came} were kept."
    markers = [marker for marker in receipt.missing if marker]
    missing = f" Read as missing: {quoted(markers)}." if markers else ""
    left_out = f"Left out: {reasons(receipt.skipped)}.{missing}"
    return f"Of {came}, {receipt.rows_kept:,} were kept. {left_out}"


def _question_read(study: Study) -> QuestionRead:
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
    sample = re.search(_BEYOND_ASCII, next(filterfalse(str.isascii, cells), ""))
    return FileRead(
        name=sheet.name,
        format=format,
        rows=len(sheet),
        encoding=sheet.origin.encoding,
        sample=sample[0] if sample and sheet.origin.encoding else None,
        layout=layout,
        roles={name: found.get(name) for name in sheet} if roles else {},
    )


def _part_read(part: Answers, groups: Iterable[str]) -> FileRead:
    roles = part.roles and dict.fromkeys(groups, "group") | part.roles
    return file_read(part.sheet, part.format, roles, part.layout)


def _summary(studies: Sequence[Study], format: str, files: Sequence[FileRead]) -> str:
    """What was found, in what, and in which columns."""
    judgments = count(sum(study.n_judgments for study in studies), "judgment")
    items = len(set().union(*(s.items for s in studies))) if studies[1:] else studies[0].n_items
    people = len(set().union(*(study.annotators for study in studies)))
    by = f"by {count(people, 'annotator')}" if people else "by unnamed annotators"
    on = f" on {len(studies):,} questions" if len(studies) > 1 else ""
    n_files = sum(file.format != KNOWN_ANSWERS for file in files)
    source = f"from {n_files:,} files or sheets " if n_files > 1 else ""
    return f"Read {judgments} of {count(items, 'item')} {by}{on} {source}({format})."


def _columns_note(file: FileRead) -> list[str]:
    held = {
        role: [name for name, own in file.roles.items() if own == role]
        for role in ("item", "annotator", "question", "label", "text", "gold", "group")
    }
    found = "; ".join(f"{role} {quoted(names, 4)}" for role, names in held.items() if names)
    layout = f" The layout is {LAYOUTS[file.layout]}." if file.layout else ""
    return [f"Columns: {found}.{layout}"] if found else []


def _encoding_notes(files: Iterable[FileRead]) -> list[str]:
    """UTF-8 and UTF-16 prove themselves. Any other encoding is a guess to be checked."""
    guessed = {f.encoding: f for f in files if f.sample and not str(f.encoding).startswith("utf")}
    return [
        f'{file.name} was read as {file.encoding}. If "{file.sample}" is wrong, name the encoding.'
        for file in guessed.values()
    ]


def _merge_notes(merged: Iterable[Entry]) -> list[str]:
    return [
        f"Counted {', '.join(entry.examples)}: {entry.reason} ({entry.count:,})."
        for entry in merged
    ]


def _absence_notes(studies: Sequence[Study], idle: Sequence[str]) -> list[str]:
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


def _unread_notes(opened: Opened) -> list[str]:
    notes = [f"Not read: {why}" for why in opened.unread.values()]
    if len(notes) > _LISTED:
        notes[_LISTED:] = [f"{len(notes) - _LISTED:,} more tables were not read."]
    others = [f"Not read, as they are no tables: {quoted(opened.others)}."]
    return notes + others if opened.others else notes
