"""What was read: what was taken for what, and where every row went."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from howsure.data.cells import number, quoted
from howsure.data.results import Result, Table
from howsure.data.study import Level, Study
from howsure.errors import AmbiguousInput
from howsure.readers.containers.sources import Opened
from howsure.readers.options import LAYOUTS, USES, ReadOptions
from howsure.readers.plan import ROW_PER_JUDGMENT, Pinned, Plan, TablePlan
from howsure.readers.preview import Preview
from howsure.readers.reasons import ANOTHER_QUESTION, LISTED, MACHINE, NO_ANSWER
from howsure.readers.sheet import Sheet
from howsure.wording import count, listed, team

if TYPE_CHECKING:
    from howsure.readers.clean.studies import Cleaned

EXAMPLES = 3

_BEYOND_ASCII = r"(?s)[\0-\x7f]{0,15}[^\0-\x7f].{0,25}"
_LISTED = 20
_FORMATS = {"per-annotator": "one file per annotator", "counts": "table of counts"}


@dataclass(frozen=True)
class FileRead(Result):
    """One file or sheet. `roles` has each of its columns, with None for those not used."""

    name: str
    format: str
    rows: int
    encoding: str | None = None
    sample: str | None = None  # text beyond ASCII, by which to check the encoding
    layout: str | None = None  # None for a tool's export, whose layout is fixed
    roles: dict[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry(Result):
    """Something that happened `count` times. The reason names no person and no file."""

    reason: str
    count: int
    examples: tuple[str, ...] = ()
    question: str = field(default="", repr=False)  # empty if it concerns several


@dataclass(frozen=True)
class QuestionRead(Result):
    question: str | None
    items: int
    annotators: int | None  # None where the file has no identities
    judgments: int
    labels: tuple[str, ...]
    level: Level
    numeric: bool
    multi_label: bool
    gold: int
    unlabelled: int
    unlabelled_examples: tuple[str, ...]
    with_time: int  # judgments
    with_duration: int


@dataclass(frozen=True)
class Receipt(Result):
    """`rows_in` is `rows_kept` plus the counts in `skipped`, all in `unit`: rows or answers."""

    format: str
    unit: str
    rows_in: int
    rows_kept: int
    summary: str = ""
    accounting: str = ""
    files: tuple[FileRead, ...] = ()
    layout: str | None = None
    questions: tuple[QuestionRead, ...] = ()
    all_questions: tuple[str, ...] = ()  # also those that the option `question` left out
    item_fields: tuple[str, ...] = ()
    annotator_attributes: tuple[str, ...] = ()
    machines: dict[str, str] = field(default_factory=dict)  # by name, how each is known to be one
    skipped: tuple[Entry, ...] = ()
    merged: tuple[Entry, ...] = ()
    missing: dict[str, int] = field(default_factory=dict)  # read as no answer; "" is an empty cell
    idle_annotators: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # What `skipped` is summed from, so that it can be restated for one question.
    by_question: tuple[Entry, ...] = field(default=(), repr=False)
    excluded: tuple[str, ...] = field(default=(), repr=False)  # annotators
    paths: tuple[Path, ...] = field(default=(), repr=False, compare=False)  # never to be written to

    def columns(self) -> str:
        """What the first table's columns were taken for. The page draws this instead."""
        first = next(iter(self.files), FileRead("", "", 0))
        held = defaultdict(list)
        for name, role in first.roles.items():
            held[role or "not used"].append(name)
        found = "; ".join(
            f"{role} {quoted(names, 4)}"
            for role, names in sorted(held.items(), key=lambda own: own[0] == "not used")
        )
        layout = f" The layout is {LAYOUTS[first.layout]}." if first.layout else ""
        return f"Columns: {found}.{layout}" if found else ""

    def sentences(self) -> list[str]:
        """The whole receipt as prose."""
        return list(filter(None, [self.summary, self.accounting, self.columns(), *self.notes]))

    def without_names(self) -> "Receipt":
        """The counts and reasons alone: nothing that could hold a person's or a file's name."""
        return replace(
            self,
            files=tuple(
                FileRead(f"file {n}", file.format, file.rows, file.encoding, layout=file.layout)
                for n, file in enumerate(self.files, start=1)
            ),
            item_fields=(),
            annotator_attributes=(),
            machines={},
            skipped=tuple(replace(entry, examples=()) for entry in self.skipped),
            merged=tuple(replace(entry, examples=()) for entry in self.merged),
            by_question=(),
            idle_annotators=(),
            excluded=(),
            paths=(),
            notes=(),
        )


@dataclass(frozen=True)
class Dataset(Result):
    """What was read: a study for each question, and the receipt."""

    studies: tuple[Study, ...] = field(repr=False)
    receipt: Receipt
    plan: Plan = field(default=Plan((), {}), repr=False)
    options: ReadOptions = field(default_factory=ReadOptions, repr=False)  # as it was read
    previews: tuple[Preview, ...] = field(default=(), repr=False)
    pinned: Pinned | None = field(default=None, repr=False)

    def noted(self, *notes: str) -> "Dataset":
        told = tuple(dict.fromkeys([*self.receipt.notes, *notes]))
        return replace(self, receipt=replace(self.receipt, notes=told))

    def _highlights(self) -> dict[str, Any]:
        receipt, read = self.receipt, self.receipt.questions
        columns = ("question", "items", "annotators", "judgments", "level")
        table = Table({name: [getattr(question, name) for question in read] for name in columns})
        table["labels"] = [quoted(question.labels) for question in read]
        return {
            "What was read": " ".join(receipt.sentences()),
            "questions": table,
            "receipt": receipt,
        }

    def study(self) -> Study:
        """The one question's study."""
        if len(self.studies) > 1:
            raise AmbiguousInput(
                f"There are {len(self.studies)} questions, and questions are never pooled.",
                "question",
                [str(study.question) for study in self.studies],
            )
        return self.studies[0]


def of_files(opened: Opened, cleaned: "Cleaned", studies: list[Study], notes: list[str]) -> Receipt:
    parts = cleaned.parts
    files = [file_read(part.sheet, part.plan) for part in parts]
    asked = {study.question for study in studies}
    merged = tuple(entry for entry in cleaned.merged if entry.question in ("", *asked))
    idle = () if studies[0].anonymous else cleaned.idle_annotators()
    has_rows = (
        p.plan.layout in ROW_PER_JUDGMENT and len(p.judgments) == len(p.sheet) for p in parts
    )
    is_flat = not any(
        part.plan.unfold or ("label_column" in part.sheet.known and part.plan.tool != "batch")
        for part in parts
    )
    return Receipt(
        format=", ".join(dict.fromkeys(file.format for file in files)),
        files=tuple(files),
        layout=next(filter(None, (file.layout for file in files)), None),
        all_questions=tuple(cleaned.studies),
        item_fields=tuple(studies[0].fields),
        annotator_attributes=tuple(studies[0].attributes),
        machines=dict(cleaned.plan.annotators.machines),
        unit="rows" if is_flat and all(has_rows) else "answers",
        rows_in=cleaned.total(opened.copies),
        rows_kept=sum(study.n_judgments for study in studies),
        by_question=tuple(cleaned.skipped(opened.copies)),
        merged=merged,
        missing={marker: times for marker, times in sorted(cleaned.missing.items()) if times},
        idle_annotators=idle,
        excluded=cleaned.plan.exclude,
        notes=(
            *dict.fromkeys(note for part in parts for note in part.sheet.notes),
            *_plan_notes([part.plan for part in parts], cleaned.plan, asked),
            *_machine_notes(cleaned.plan.annotators.machines, studies),
            *_encoding_notes(files),
            *(
                f"Counted {', '.join(own.examples)}: {own.reason} ({own.count:,})."
                for own in merged
            ),
            *notes,
            *cleaned.notes,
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
        summary=_summary(studies, receipt),
        accounting=_accounting(receipt),
        questions=tuple(map(_question_read, studies)),
    )


def summed(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """One entry for each reason, the commonest first."""
    counts, places = Counter[str](), defaultdict[str, list[str]](list)
    for entry in entries:
        counts[entry.reason] += entry.count
        places[entry.reason] += entry.examples
    return tuple(
        Entry(reason, count, tuple(dict.fromkeys(places[reason]))[:EXAMPLES])
        for reason, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
        if count
    )


def listed_reasons(skipped: Iterable[Entry]) -> str:
    return "; ".join(f"{entry.reason} ({entry.count:,})" for entry in skipped)


def file_read(sheet: Sheet, plan: TablePlan) -> FileRead:
    is_labels, roles = plan.treat_as == "annotator", plan.roles()
    cells = chain(sheet, *(column.values for column in sheet.raw.values()))
    is_plain = sheet.origin.encoding in (None, "ascii")
    sample = (
        None if is_plain else re.search(_BEYOND_ASCII, next(filterfalse(str.isascii, cells), ""))
    )
    format = sheet.format or _FORMATS.get(plan.layout, f"{plan.layout} table")
    return FileRead(
        name=sheet.name,
        format=format if is_labels else USES[plan.treat_as],
        rows=len(sheet),
        encoding=sheet.origin.encoding,
        sample=sample and sample[0],
        layout=plan.layout if is_labels and not sheet.format else None,
        roles={
            name: roles.get(name)
            for name in sheet
            if name in roles or sheet.hints.get(name) != "unused"
        },
    )


def _accounting(receipt: Receipt) -> str:
    came = count(receipt.rows_in, receipt.unit.removesuffix("s"))
    if not receipt.skipped:
        return f"All {came} were kept." if receipt.rows_in > 1 else f"The {came} was kept."
    markers = [marker for marker in receipt.missing if marker]
    missing = f" Read as missing: {quoted(markers)}." if markers else ""
    left_out = f"Left out: {listed_reasons(receipt.skipped)}.{missing}"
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
        with_time=study.time.n_filled if study.time else 0,
        with_duration=0 if study.duration is None else int((study.duration >= 0).sum()),
    )


def _summary(studies: Sequence[Study], receipt: Receipt) -> str:
    """What was found, and in what."""
    judgments = count(sum(study.n_judgments for study in studies), "judgment")
    items = len(set().union(*(s.items for s in studies))) if studies[1:] else studies[0].n_items
    machines = len(set().union(*(study.machines for study in studies)))
    people = len(set().union(*(study.annotators for study in studies))) - machines
    by = f"by {team(people, machines) or 'unnamed annotators'}"
    on = f" on {len(studies):,} questions" if len(studies) > 1 else ""
    n_files = sum(file.format != USES["gold"] for file in receipt.files)
    source = f"from {n_files:,} files or sheets " if n_files > 1 else ""
    extras = ["times"] * any(s.time for s in studies) + ["durations"] * any(
        s.duration is not None for s in studies
    )
    extra = f", with their {listed(extras)}," if extras else ""
    return f"Read {judgments}{extra} of {count(items, 'item')} {by}{on} {source}({receipt.format})."


def _plan_notes(tables: Sequence[TablePlan], plan: Plan, asked: set[str | None]) -> list[str]:
    notes = []
    if (
        sum(
            own.layout == "per-annotator" and not own.item_column and own.match_by == "id"
            for own in tables
        )
        > 1
    ):
        notes.append(
            "The files have no ids or texts, so their rows were matched by position. "
            "That is right only if nobody sorted their file."
        )
    separators = {own.separator for name, own in plan.questions.items() if name in asked} - {""}
    return notes + [
        f'Answers such as "a{own}b" were read as several choices.' for own in sorted(separators)
    ]


def _machine_notes(machines: Mapping[str, str], studies: Sequence[Study]) -> list[str]:
    by_reason = {
        why: [name for name in machines if machines[name] == why] for why in machines.values()
    }
    named = "; ".join(f"{quoted(names, 8)} ({why})" for why, names in by_reason.items())
    is_apart = any(study.judges for study in studies)
    fate = " They are kept out of the people's agreement, labels and verdicts." * is_apart
    return [f"Taken for machines: {named}.{fate}"] * bool(machines)


def _encoding_notes(files: Iterable[FileRead]) -> list[str]:
    """UTF-8 and UTF-16 prove themselves. Any other encoding is a guess to be checked."""
    guessed = {f.encoding: f for f in files if f.sample and not str(f.encoding).startswith("utf")}
    return [
        f'{file.name} was read as {file.encoding}. If "{file.sample}" is wrong, name the encoding.'
        for file in guessed.values()
    ]


def _absence_notes(studies: Sequence[Study], idle: Sequence[str]) -> list[str]:
    notes = [f"No labels were kept from {quoted(idle)}."] if idle else []
    judged = set[str]().union(*(study.items for study in studies if len(studies) > 1))
    unlabelled = dict.fromkeys(i for study in studies for i in study.unlabelled if i not in judged)
    if unlabelled:
        nobody = "No person" if any(study.judges for study in studies) else "Nobody"
        notes.append(
            f"{nobody} labelled {count(len(unlabelled), 'item')}: {quoted(unlabelled, 3)}."
        )
    if any(study.anonymous for study in studies):
        notes.append(
            "The file does not say who gave each label. Agreement and the votes' probabilities "
            "hold, but annotators cannot be assessed."
        )
    return notes


def _unread_notes(opened: Opened) -> list[str]:
    notes = [f"Not read: {why}" for why in opened.unread]
    if len(notes) > _LISTED:
        notes[_LISTED:] = [f"{len(notes) - _LISTED:,} more tables were not read."]
    others = [f"Not read, as they are no tables: {quoted(opened.others)}."]
    return notes + others if opened.others else notes


def cleaning(receipt: Receipt) -> str | None:
    """Leaving an annotator out or merging labels can raise alpha, so a paper has to say so."""
    no_cleaning = ANOTHER_QUESTION, LISTED, MACHINE, NO_ANSWER
    skipped = [entry for entry in receipt.skipped if entry.reason not in no_cleaning]
    done = [
        f"{verb} {sum(entry.count for entry in entries):,} "
        f"({'; '.join(f'{entry.reason}: {entry.count:,}' for entry in entries)})"
        for verb, entries in (("left out", skipped), ("recoded", receipt.merged))
        if entries
    ]
    return f"Of the {receipt.unit} read, we first {listed(done)}." if done else None
