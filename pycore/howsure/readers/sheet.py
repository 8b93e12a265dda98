"""The one shape that every container is turned into: named columns of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Any

from howsure.data.cells import as_text, encodable, fold, parsed, tidy
from howsure.data.column import Codes, Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.options import ReadOptions
from howsure.records import record
from howsure.stats.arrays import Bools, Ints, coded


class NoLabels(InputError):
    """A sound file that holds something else. In a folder or a workbook it is passed over."""


@record
class Origin:
    """Where a sheet came from. What is made from the sheet keeps this same object."""

    path: tuple[str, ...]  # folders, archives, the file and, in a workbook, the sheet
    container: str
    found: bool = False  # in a folder, archive or workbook, so perhaps unrelated
    encoding: str | None = None
    checksum: int = 0  # of its file
    integers: frozenset[str] = frozenset()  # the columns that a caller gave as whole numbers


@record
class Sheet:
    origin: Origin
    raw: dict[str, Column]  # by a name that is unique, cells as written
    titles: dict[str, str]  # each column's header as written; empty without a header
    lines: Ints  # each row's number in its file, from 1
    first_line: int = 1  # where the data starts
    dropped: dict[str, Ints] = field(default_factory=dict)  # lines that are no data, by reason
    notes: tuple[str, ...] = ()
    # What a tool's export says of itself:
    format: str = ""  # the tool, in words
    left_out: Column | None = None  # why a row does not count, or empty
    machine: Column | None = None  # the model whose answer a row is, or empty
    known: ReadOptions = field(default_factory=ReadOptions)  # roles that need no guessing
    offered: Mapping[str, Sequence[str]] = field(default_factory=dict)  # labels, by question
    rated: frozenset[str] = frozenset()  # the questions that it knows to be ratings
    hints: Mapping[str, str] = field(default_factory=dict)  # in place of what the names suggest

    @property
    def name(self) -> str:
        return "/".join(self.origin.path)

    @property
    def stem(self) -> str:
        """What the file or sheet is called, without folders and extension."""
        return names.stem(self.origin.path[-1])

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[str]:
        return iter(self.raw)

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def __getitem__(self, name: str) -> Column:
        """A column without padding. One that is not there is empty."""
        found = self.find(name)
        return Column.constant("", len(self)) if found is None else self.raw[found].tidied

    def find(self, name: str) -> str | None:
        """The column of this name, in any case."""
        return name if name in self.raw else self._by_folded_name.get(fold(name))

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {fold(name): name for name in self.raw}

    def has(self, *wanted: str) -> bool:
        return all(name in self for name in wanted)

    def hint(self, name: str) -> str | None:
        return self.hints.get(name) or names.hint(name)

    def hinted(self, *hints: str) -> list[str]:
        """The columns whose names suggest these roles, in the order of the roles."""
        return [name for hint in hints for name in self.raw if self.hint(name) == hint]

    def starting(self, prefix: str) -> list[str]:
        return [name for name in self.raw if name.casefold().startswith(prefix.casefold())]

    def columns(self, wanted: Iterable[str]) -> dict[str, Column]:
        return {name: self[name] for name in wanted}

    def json(self, name: str) -> Iterator[Any]:
        """Each row's cell, with lists and objects parsed."""
        return map(parsed, self[name])

    def first(self, name: str) -> Any:
        """A column's first value that is not empty, parsed."""
        return next(filter(None, map(parsed, self[name].values)), None)

    def positions(self) -> Column:
        """Each row's position as its id."""
        numbers, codes = coded(self.lines - self.first_line + 1)
        return Column(list(map(str, numbers.tolist())), codes)

    def ids(self, key: Sequence[str]) -> Column:
        """These columns joined into one id, or with none the positions."""
        return Column.combined([self[name] for name in key] or [self.positions()])

    def rows(self, rows: Codes | Bools) -> "Sheet":
        raw = {name: column.take(rows) for name, column in self.raw.items()}
        left_out = self.left_out and self.left_out.take(rows)
        machine = self.machine and self.machine.take(rows)
        return replace(self, raw=raw, lines=self.lines[rows], left_out=left_out, machine=machine)

    def without(self, rows: Bools, reason: str) -> "Sheet":
        if not rows.any():
            return self
        return replace(self.rows(~rows), dropped=self.dropped | {reason: self.lines[rows]})

    def with_columns(self, columns: dict[str, Column]) -> "Sheet":
        titles = {name: self.titles.get(name, name) for name in columns} if self.titles else {}
        return replace(self, raw=columns, titles=titles)

    def but(self, *gone: str) -> "Sheet":
        found = set(map(self.find, gone))
        return self.with_columns({n: own for n, own in self.raw.items() if n not in found})

    def equals(self, other: "Sheet") -> bool:
        """Whether this is the same file, given in another way."""
        same_name = self.origin.path[-1] == other.origin.path[-1] and len(self) == len(other)
        return same_name and all(list(self[name]) == list(other[name]) for name in self)


def column_of(values: Iterable[Any]) -> Column:
    """From values of any kind, as JSON holds them."""
    return Column.of(map(as_text, values)).map(encodable)


def spread(objects: Iterable[Any]) -> dict[str, Column]:
    """A column for each key of these objects, one of which belongs to each row."""
    rows = [entry if isinstance(entry, dict) else {} for entry in objects]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {tidy(encodable(str(key))): column_of(row.get(key) for row in rows) for key in keys}
