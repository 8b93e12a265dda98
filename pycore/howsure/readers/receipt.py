"""The account of a reading: what was taken for what, and where every row went."""

from dataclasses import dataclass, field, replace
from typing import Any

from howsure.data.cells import quoted
from howsure.data.results import Result, Table
from howsure.data.study import Level, Study
from howsure.errors import AmbiguousInput
from howsure.readers.options import ReadOptions


@dataclass(frozen=True)
class Preview(Result):
    """The top of a table, under the column names that the options accept."""

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    total_rows: int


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
    # The readings on offer, the one taken among them, each in words.
    layouts: dict[str, str] = field(default_factory=dict)
    questions: tuple[QuestionRead, ...] = ()
    all_questions: tuple[str, ...] = ()  # also those that the option `question` left out
    skipped: tuple[Entry, ...] = ()
    merged: tuple[Entry, ...] = ()
    missing: dict[str, int] = field(default_factory=dict)  # read as no answer; "" is an empty cell
    idle_annotators: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    audit_blank: int = 0  # rows of an audit's random sample that came back empty
    # What `skipped` is summed from, so that it can be restated for one question.
    by_question: tuple[Entry, ...] = field(default=(), repr=False)

    def sentences(self) -> list[str]:
        """The whole receipt as prose."""
        return [self.summary, self.accounting, *self.notes]

    def without_names(self) -> "Receipt":
        """The counts and reasons alone: nothing that could hold a person's or a file's name."""
        return replace(
            self,
            files=tuple(
                FileRead(f"file {n}", file.format, file.rows, file.encoding, layout=file.layout)
                for n, file in enumerate(self.files, start=1)
            ),
            skipped=tuple(replace(entry, examples=()) for entry in self.skipped),
            merged=tuple(replace(entry, examples=()) for entry in self.merged),
            by_question=(),
            idle_annotators=(),
            notes=(),
        )


@dataclass(frozen=True)
class Dataset(Result):
    """What was read: a study for each question, and the receipt."""

    studies: tuple[Study, ...] = field(repr=False)
    receipt: Receipt
    options: ReadOptions = field(default_factory=ReadOptions, repr=False)  # as it was read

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
