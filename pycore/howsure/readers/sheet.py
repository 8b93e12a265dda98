"""The one shape that every container is turned into: named columns of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from howsure.data.cells import fold, parsed
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.options import ReadOptions
from howsure.stats.arrays import Bools, Ints


class NoLabels(InputError):
    """A sound file that holds something else. In a folder or a workbook it is passed over."""


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a sheet came from. What is made from the sheet keeps this same object."""

    path: tuple[str, ...]  # folders, archives, the file and, in a workbook, the sheet
    container: str
    found: bool = False  # in a folder, archive or workbook, so perhaps unrelated
    encoding: str | None = None

    @property
    def stems(self) -> tuple[str, ...]:
        """The path, the same for a copy of the file."""
        return tuple(map(names.stem, self.path))


@dataclass(frozen=True, eq=False)
class Sheet:
    origin: Origin
    raw: dict[str, Column]  # by a name that is unique, cells as written
    titles: dict[str, str]  # each column's header as written; empty without a header
    lines: Ints  # each row's number in its file, from 1
    first_line: int = 1  # where the data starts
    dropped: dict[str, Ints] = field(default_factory=dict)  # lines that are no data, by reason
    notes: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    # The columns that the options name, by role. One that is not in this sheet is left out.
    given: Mapping[str, list[str]] = field(default_factory=dict)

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

    def number_of(self, name: str) -> int:
        return list(self.raw).index(name) + 1

    def has(self, *wanted: str) -> bool:
        return all(name in self for name in wanted)

    def named(self, *roles: str) -> list[str]:
        """The columns whose names suggest these roles, in the order of the roles."""
        return [name for role in roles for name in self.raw if names.role(name) == role]

    def starting(self, prefix: str) -> list[str]:
        return [name for name in self.raw if fold(name).startswith(fold(prefix))]

    def chosen(self, role: str) -> list[str]:
        """The columns to which the user gave this role."""
        return self.given.get(role, [])

    @cached_property
    def free(self) -> "Sheet":
        """Without the columns to which the user gave a role."""
        return self.but(*chain.from_iterable(self.given.values()))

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
        numbers = (self.lines - self.first_line + 1).tolist()
        return Column(list(map(str, numbers)), np.arange(len(self)))

    def ids(self, key: Sequence[str]) -> Column:
        """These columns joined into one id, or with none the positions."""
        return Column.combined([self[name] for name in key] or [self.positions()])

    def rows(self, rows: Ints | Bools) -> "Sheet":
        raw = {name: column.take(rows) for name, column in self.raw.items()}
        return replace(self, raw=raw, lines=self.lines[rows])

    def without(self, rows: Bools, reason: str) -> "Sheet":
        if not rows.any():
            return self
        return replace(self.rows(~rows), dropped=self.dropped | {reason: self.lines[rows]})

    def with_columns(self, columns: dict[str, Column]) -> "Sheet":
        titles = {name: self.titles.get(name, name) for name in columns} if self.titles else {}
        return replace(self, raw=columns, titles=titles)

    def equals(self, other: "Sheet") -> bool:
        """Whether this is the same file, given in another way."""
        same_name = self.origin.path[-1] == other.origin.path[-1] and len(self) == len(other)
        return same_name and all(list(self[name]) == list(other[name]) for name in self)

    def only(self, kept: Iterable[str]) -> "Sheet":
        return self.with_columns(
            {name: self.raw[name] for name in filter(None, map(self.find, kept))}
        )

    def but(self, *gone: str) -> "Sheet":
        found = set(map(self.find, gone))
        return self.only(name for name in self if name not in found)


def stacked(sheets: Sequence[Sheet]) -> Sheet:
    """All rows under the first sheet's name, by which to judge their columns together."""
    if len(sheets) == 1:
        return sheets[0]
    header: dict[str, str] = {}
    for name in chain(*sheets):
        header.setdefault(fold(name), name)
    columns = {n: Column.stacked([sheet[n] for sheet in sheets]) for n in header.values()}
    lines = np.arange(sum(map(len, sheets))) + 1
    return replace(sheets[0].with_columns(columns), lines=lines, first_line=1)
