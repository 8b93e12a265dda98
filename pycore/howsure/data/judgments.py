"""The one table that every file becomes: a row per judgment, with its items and annotators."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property

import numpy as np

from howsure.data.column import Codes, Column
from howsure.records import record


class Field(Mapping[str, str]):
    """A value for each item or annotator. Few are ever looked at, so the lookup is made late."""

    def __init__(self, owner: Column, value: Column) -> None:
        self.owner, self.value = owner, value

    @staticmethod
    def stacked(fields: Sequence["Field"]) -> "Field":
        owners, values = [own.owner for own in fields], [own.value for own in fields]
        return Field(Column.stacked(owners), Column.stacked(values))

    def renamed(self, names: Mapping[str, str]) -> "Field":
        return Field(self.owner.renamed(names), self.value)

    @cached_property
    def _by_owner(self) -> dict[str, str]:
        return self.value.by(self.owner)

    def __getitem__(self, owner: str) -> str:
        return self._by_owner[owner]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_owner)

    def __len__(self) -> int:
        return len(self._by_owner)


@record
class Judgments:
    """Answers as they were written. The arrays and columns have an entry for each.

    An empty question stands for a record that answers none. Several choices are a JSON list.
    """

    table: Codes  # its place in the source: which table, and which line there
    line: Codes
    question: Column
    item: Column
    annotator: Column
    answer: Column
    left_out: Column  # why the source itself does not count it, or empty
    time: Column
    duration: Column  # in seconds
    texts: Field  # what annotators were shown
    fields: Mapping[str, Field] = field(default_factory=dict)  # of the items, by name
    attributes: Mapping[str, Field] = field(default_factory=dict)  # of the annotators, by name

    def __len__(self) -> int:
        return len(self.line)

    @staticmethod
    def stacked(parts: Sequence["Judgments"]) -> "Judgments":
        if len(parts) == 1:
            return parts[0]
        names = "question", "item", "annotator", "answer", "left_out", "time", "duration"
        return Judgments(
            table=np.concatenate([part.table for part in parts]),
            line=np.concatenate([part.line for part in parts]),
            texts=Field.stacked([part.texts for part in parts]),
            fields=_by_name(part.fields for part in parts),
            attributes=_by_name(part.attributes for part in parts),
            **{name: Column.stacked([getattr(part, name) for part in parts]) for name in names},
        )

    def with_items(self, names: Mapping[str, str]) -> "Judgments":
        """With some items under other ids."""
        if not names:
            return self
        fields = {name: own.renamed(names) for name, own in self.fields.items()}
        item, texts = self.item.renamed(names), self.texts.renamed(names)
        return replace(self, item=item, texts=texts, fields=fields)


def _by_name(parts: Iterable[Mapping[str, Field]]) -> dict[str, Field]:
    spelling: dict[str, str] = {}
    found: dict[str, list[Field]] = {}
    for name, own in (entry for part in parts for entry in part.items()):
        found.setdefault(spelling.setdefault(name.casefold(), name), []).append(own)
    return {name: Field.stacked(own) for name, own in found.items()}
