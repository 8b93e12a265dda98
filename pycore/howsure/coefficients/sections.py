"""A titled table with the words that go with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from howsure.data.results import Result, Table


@dataclass(frozen=True)
class Section(Result):
    title: str
    note: str  # how to read the table, what it leaves out, or why it is empty
    table: Table


def table_of(columns: Sequence[str], rows: Iterable[Sequence[Any]] = ()) -> Table:
    listed = list(rows)
    return Table({name: [row[k] for row in listed] for k, name in enumerate(columns)})
