"""What a reader makes of a sheet: an entry for each answer, not yet cleaned."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from howsure.data.cells import as_text, encodable, natural, parsed, tidy
from howsure.data.column import Codes, Column, distinct_share
from howsure.readers import names
from howsure.readers.sheet import NoLabels, Sheet

# Why an answer is left out.
CANCELLED = "cancelled or skipped by the annotator"
REJECTED = "rejected"
DRAFT = "a draft"
MACHINE = "a model's prediction"
NOT_A_LABEL = "free text, a span or a drawing"
NO_ANSWER = "no answer"
ANOTHER_QUESTION = "another question"
# The reason that each status stands for.
BY_STATUS = {"rejected": REJECTED, "draft": DRAFT}
BY_STATUS |= dict.fromkeys(("cancelled", "canceled", "discarded", "skipped"), CANCELLED)

PLAIN_QUESTION = "label"


@dataclass(eq=False)
class Answers:
    """`row` and each column have an entry per answer.

    An empty question stands for the whole record. Several choices are a JSON list.
    """

    sheet: Sheet
    format: str
    row: Codes
    question: Column
    item: Column
    annotator: Column
    label: Column
    left_out: Column | None = None  # the reason, or empty
    text: Column | None = None
    gold: Column | None = None
    facts: dict[str, Column] = field(default_factory=dict)  # other things known of the item
    # Who answered: `annotator` says, the file's name will, or nothing does.
    identity: Literal["given", "file", "none"] = "given"
    # Ids may be the user's own, issued by a tool, or only positions in this sheet.
    ids: Literal["own", "issued", "position"] = "own"
    blanks: int = 0  # empty cells that have no entry
    roles: dict[str, str] = field(default_factory=dict)  # by column
    layout: str | None = None
    layouts: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    unusable: NoLabels | None = None  # why this sheet must not count after all

    def __len__(self) -> int:
        return len(self.row)

    def columns(self, role: str) -> list[str]:
        return [name for name in self.roles if self.roles[name] == role]

    def describe(self, data: Mapping[str, Column], text: Iterable[str] | None = None) -> None:
        """Take texts and facts from these columns, which have an entry per row of the sheet."""
        text = text_columns(data) if text is None else list(text)
        if text:
            self.text = Column.combined([data[name].map(_prose) for name in text], "\n")
            self.text = self.text.take(self.row)
        self.facts = {name: data[name].take(self.row) for name in data if name not in text}
        if self.roles:
            self.roles |= {name: "text" for name in text if name not in self.roles}


class Collector:
    """Gathers the answers in nested records, one at a time."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._rows: list[int] = []
        self._cells: tuple[list[str], ...] = ([], [], [], [])
        self._shared: dict[str, str] = {}

    def add(self, row: int, who: Any, question: Any, label: Any, left_out: str = "") -> None:
        self._rows.append(row)
        for cells, value in zip(self._cells, (who, question, label, left_out), strict=True):
            text = as_text(value)
            cells.append(self._shared.setdefault(text, text))

    def skip(self, row: int, who: Any, reason: str) -> None:
        """Leave out a whole record, whatever its questions."""
        self.add(row, who, "", "", reason)

    def answers(self, format: str, item: Column, **more: Any) -> Answers:
        """`item` has an entry per row of the sheet."""
        for row in sorted(set(range(len(self._sheet))) - set(self._rows)):
            self.skip(row, "", NO_ANSWER)
        rows = np.array(self._rows, dtype=np.intp)
        who, question, label, left_out = (Column.of(cells).map(_clean) for cells in self._cells)
        question = question.ranked(natural)
        return Answers(
            self._sheet, format, rows, question, item.take(rows), who, label, left_out, **more
        )


def in_rows(
    sheet: Sheet,
    format: str,
    item: Column,
    annotator: Column,
    labels: Mapping[str, Column],
    left_out: Column | None = None,
    **more: Any,
) -> Answers:
    """The answers of a table in which each row answers each question in `labels`."""
    item, annotator = (Column.stacked([column] * len(labels)) for column in (item, annotator))
    left_out = left_out and Column.stacked([left_out] * len(labels))
    row = np.tile(np.arange(len(sheet), dtype=np.int32), len(labels))
    question = Column.stacked([Column.constant(name, len(sheet)) for name in labels])
    label = Column.stacked(list(labels.values()))
    return Answers(sheet, format, row, question, item, annotator, label, left_out, **more)


def spread(objects: Iterable[Any]) -> dict[str, Column]:
    """A column for each key of these objects, one of which belongs to each row."""
    rows = [entry if isinstance(entry, dict) else {} for entry in objects]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {
        _clean(str(key)): Column.of(as_text(row.get(key)) for row in rows).map(_clean)
        for key in keys
    }


def text_columns(data: Mapping[str, Column]) -> list[str]:
    """The columns that show an item to a reader: those named so, or else the wordiest."""
    filled = {name: c for name, c in data.items() if c.n_filled > len(c) / 2}
    named = [name for name in filled if names.role(name) == "text"]
    named += [name for name in filled if names.key(name) == "response" and is_prose(data[name])]
    wordy = [name for name in filled if is_prose(data[name])]
    chosen = [name for name in data if name in named] or wordy[:1]
    chosen = [name for name in chosen if " " in "".join(data[name].values[:20])] or chosen[:1]
    return chosen[:3]


def is_prose(column: Column) -> bool:
    sample = [value for value in column.values[:200] if value]
    spaces = sum(value.count(" ") for value in sample)
    return bool(sample) and sum(map(len, sample)) > 20 * len(sample) and spaces > 2 * len(sample)


def identify(inputs: Mapping[str, Column]) -> list[str]:
    """Of the inputs that make up a task, the fewest that tell tasks apart, an id if possible."""
    tasks = distinct_share(list(inputs.values()))
    enough = [name for name in inputs if distinct_share([inputs[name]]) == tasks]
    enough.sort(key=lambda name: names.role(name) not in ("item", "id"))
    return enough[:1] or [name for name in inputs if len(inputs[name].values) > 1] or [*inputs]


def _prose(cell: str) -> str:
    """Tokens as a sentence, and the parts of a text as lines."""
    value = parsed(cell)
    if isinstance(value, dict):
        return _clean("\n".join(map(as_text, value.values())))
    is_tokens = isinstance(value, list) and all(isinstance(token, str) for token in value)
    return _clean(" ".join(value)) if is_tokens and value else cell


def _clean(text: str) -> str:
    return tidy(encodable(text))
