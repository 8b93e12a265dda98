"""A plan says how to read some files, in full. It is plain data, and can be given as options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, cast

from howsure.data.cells import GAP_CODES, GAP_SIGNS
from howsure.data.judgments import Judgments
from howsure.readers.options import NONE, ReadOptions, combined
from howsure.stats.arrays import Bools

Names = tuple[str, ...]
Groups = tuple[tuple[str, Names], ...]  # each question, with its columns

FILE = "(file)"  # as a column: what the row's file or sheet is called
RECORD = "(record)"  # as a column: which row a row was unfolded from
PLAIN_QUESTION = "label"

ROW_PER_JUDGMENT = ("long", "per-annotator")
UNNAMED = ("anonymous", "counts")


@dataclass(frozen=True)
class TablePlan:
    """How to read one file or sheet. Each field is the option of the same name."""

    treat_as: str = "annotator"
    tool: str = NONE
    unfold: Names = ()
    layout: str = "long"
    item_column: Names = ()  # with none, a row's position is its item
    annotator_column: str = ""
    question_column: str = ""
    label_group: Groups = ()
    repeats: str = "last"
    tick_column: Names = ()  # in these, an empty cell is the label 0
    # These say which table is which, among several.
    called: str = ""
    match_by: str = "id"
    item_set: str = ""  # tables of different sets share no items
    gold_sample: str = ""  # with neither word, a column `sample` says which rows are random
    # These describe the judgments, and change no figure of agreement.
    text_column: Names = ()
    time_column: str = ""
    duration_column: str = ""
    status_column: str = ""  # says which rows were rejected or cancelled
    gold_column: Groups = ()
    field_column: Names = ()
    attribute_column: Names = ()

    @cached_property
    def labels(self) -> Names:
        return tuple(name for _, columns in self.label_group for name in columns)

    @property
    def who(self) -> str:
        """The column that says whose a row is, or nothing."""
        return FILE if self.layout == "per-annotator" else self.annotator_column

    @property
    def is_anonymous(self) -> bool:
        return self.layout in UNNAMED or (self.layout == "long" and not self.annotator_column)

    def roles(self) -> dict[str, str]:
        """By column. Of two roles, the later one here is the column's main one."""
        held = {
            "field": self.field_column,
            "attribute": self.attribute_column,
            "text": self.text_column,
            "status": [self.status_column],
            "time": [self.time_column],
            "duration": [self.duration_column],
            "gold": [name for _, columns in self.gold_column for name in columns],
            "gold" if self.treat_as == "gold" else "label": self.labels,
            "question": [self.question_column],
            "annotator": [self.annotator_column],
            "item": self.item_column,
        }
        return {name: role for role, columns in held.items() for name in columns if name}

    def options(self, *wanted: str) -> ReadOptions:
        """These settings, or else all, as options."""
        said: dict[str, Any] = {}
        for name in wanted or [own.name for own in fields(self)]:
            value = getattr(self, name)
            if name == "gold_column":
                value = tuple(column for _, columns in value for column in columns)
            if name == "label_group" and value == grouped(self.layout, self.labels):
                name, value = "label_column", self.labels
            if name == "gold_sample" and not value:
                continue
            if name == "label_group":
                said[name] = {question: list(columns) for question, columns in value}
            else:
                said[name] = list(value or [NONE]) if isinstance(value, tuple) else value or NONE
        return cast(ReadOptions, said)


@dataclass(frozen=True)
class LabelPlan:
    """What the cells of one question mean. Each field is the option of the same name."""

    level: str = "nominal"
    order: Names = ()
    missing: Names = ()
    separator: str = ""  # between several choices in a cell
    multi_label: str = "yes"  # "no" leaves out several choices; "ordered" takes a list whole
    merge: Mapping[str, str] = field(default_factory=dict)
    undecided: bool = False  # whole numbers that may be ratings; as options, no level at all
    truth: str = "one"

    def options(self) -> ReadOptions:
        gaps = {"not_missing": sorted({*GAP_SIGNS, *map(str, GAP_CODES)} - {*self.missing})}
        own = {name: value for name, value in vars(self).items() if name != "undecided"}
        rest = {"separator": self.separator or NONE, "similar_labels": "keep"}
        return combined(own | {"level": None if self.undecided else self.level}, gaps, rest)


@dataclass(frozen=True)
class AnnotatorPlan:
    machines: Mapping[str, str] = field(
        default_factory=dict
    )  # by name, how each is known to be one
    pool_machines: bool = False
    independent: bool = False
    group: str = ""  # as `Study.group_by`
    date_order: str = ""

    def apart(self, judgments: Judgments) -> Bools:
        """(judgments,): those of machines that stay out of the people's figures."""
        theirs = judgments.annotator.where(self.machines.__contains__)
        has_people = (~theirs & judgments.answer.filled & ~judgments.left_out.filled).any()
        return theirs & (has_people and not self.pool_machines)

    def options(self) -> ReadOptions:
        return {
            "machines": list(self.machines) or [NONE],
            "pool_machines": "yes" if self.pool_machines else "no",
            "independent": "yes" if self.independent else "no",
            "annotator_group_column": self.group,
            "date_order": self.date_order,
        }


@dataclass(frozen=True)
class Plan:
    tables: tuple[TablePlan, ...]  # one for each sheet, in their order
    questions: Mapping[str, LabelPlan]  # those to analyse
    exclude: Names = ()
    join: Mapping[str, str] = field(default_factory=dict)  # annotators who are one person
    annotators: AnnotatorPlan = AnnotatorPlan()

    @property
    def key(self) -> Names:
        """What the first table of labels calls its ids."""
        return next((own.item_column for own in self.tables if own.treat_as == "annotator"), ())

    def options(self, tables: Sequence[str]) -> ReadOptions:
        """All of it as options, given what the tables are called."""
        said = [{name: own.options()} for name, own in zip(tables, self.tables, strict=True)]
        said += [{question: own.options()} for question, own in self.questions.items()]
        whole = {"exclude": [*self.exclude, NONE], "join": self.join}
        return combined(whole, self.annotators.options(), *({"only_for": own} for own in said))


@dataclass(frozen=True)
class Pin:
    """One table as it was found and read."""

    path: Names
    checksum: int  # of its file
    encoding: str | None
    header: bool
    rows: int
    plan: TablePlan


@dataclass(frozen=True)
class Pinned:
    """A whole reading, kept so that no later guess can alter it."""

    tables: tuple[Pin, ...]
    questions: Mapping[str, LabelPlan]
    exclude: Names
    join: Mapping[str, str]
    options: dict[str, Any]  # those under which it was made
    annotators: AnnotatorPlan | None = None


def grouped(layout: str, labels: Names) -> Groups:
    """What label columns are, if nothing more is said: a question each, or one together."""
    if layout in ROW_PER_JUDGMENT:
        return tuple((name, (name,)) for name in labels)
    return ((PLAIN_QUESTION, labels),) if labels else ()
