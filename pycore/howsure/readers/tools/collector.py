"""Gathers the answers in a tool's nested records into a table with a row for each."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from howsure.data.cells import as_text, encodable
from howsure.data.column import Column
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.reasons import MACHINE, NO_ANSWER
from howsure.readers.sheet import Sheet

ITEM, WHO, QUESTION, ANSWER = "(item)", "(annotator)", "(question)", "(answer)"
TIME, DURATION, GROUP = "(time)", "(duration)", "group"


class Collector:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._rows: list[int] = []
        self._cells: tuple[list[str], ...] = tuple([] for _ in range(9))
        self._shared: dict[str, str] = {}
        self.rated = set[str]()  # the questions that the tool says are ratings

    def add(
        self,
        row: int,
        who: Any,
        question: Any,
        answer: Any,
        left_out: str = "",
        time: Any = "",
        seconds: Any = "",
        part: Any = "",
        group: Any = "",
        machine: Any = "",
    ) -> None:
        """`part` tells apart several items in one record. `machine` names a model that answered."""
        self._rows.append(row)
        values = who, question, answer, time, seconds, group, left_out, part, machine
        for cells, value in zip(self._cells, values, strict=True):
            text = as_text(value)
            cells.append(self._shared.setdefault(text, text))

    def predict(self, row: int, model: Any, question: Any, answer: Any, part: Any = "") -> None:
        self.add(row, "", question, answer, MACHINE, part=part, machine=model)

    def skip(self, row: int, who: Any, reason: str) -> None:
        """Leave out a whole record, whatever its questions."""
        self.add(row, who, "", "", reason)

    def table(
        self, format: str, item: Column, fields: Mapping[str, Column], **known: Unpack[ReadOptions]
    ) -> Sheet:
        """`item` and the items' `fields` have an entry for each of the records."""
        for row in sorted(set(range(len(self._sheet))) - set(self._rows)):
            self.skip(row, "", NO_ANSWER)
        rows = np.array(self._rows, dtype=np.intp)
        *cells, left_out, part, machine = (Column.of(own).map(encodable) for own in self._cells)
        item = item.take(rows)
        if part.n_distinct:
            item = Column.combined([item, part]).map(lambda name: name.removesuffix(" / "))
        own = dict(zip((WHO, QUESTION, ANSWER, TIME, DURATION, GROUP), cells, strict=True))
        own = {ITEM: item} | {n: c for n, c in own.items() if c.n_distinct or n == ANSWER}
        # The export's other columns stay, in case the user wants one of them as an id.
        nested = [n for n in self._sheet if isinstance(self._sheet.first(n), list | dict)]
        rest = self._sheet.but(*nested, *fields).raw
        columns = own | {
            n: column.take(rows) for n, column in {**fields, **rest}.items() if n not in own
        }
        roles: ReadOptions = {
            "layout": "long",
            "item_column": [ITEM],
            "annotator_column": WHO if WHO in own else NONE,
            "question_column": QUESTION if QUESTION in own else NONE,
            "label_column": [ANSWER],
            "unfold": [NONE],
        }
        if GROUP in own:
            roles["attribute_column"] = [GROUP]
        return replace(
            self._sheet.with_columns(columns),
            lines=self._sheet.lines[rows],
            format=format,
            left_out=left_out,
            machine=machine if machine.n_distinct else None,
            rated=frozenset(self.rated),
            known=roles | known,
            hints=dict.fromkeys(rest, "unused") | {TIME: "time", DURATION: "duration"},
        )


def by_file(table: Sheet) -> Sheet:
    """For an export that does not say whose it is: its file's name does."""
    return replace(table, known=table.known | {"layout": "per-annotator", "annotator_column": NONE})


def noted(table: Sheet, notes: Mapping[str, object]) -> Sheet:
    """With those of the notes that apply."""
    return replace(table, notes=(*table.notes, *(note for note in notes if notes[note])))
