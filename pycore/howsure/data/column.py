"""A column of text, stored as its distinct values and a code per row.

Whatever is done to a value is done once, however many rows hold it.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from howsure.data.cells import natural, natural_keys, tidy
from howsure.records import record
from howsure.stats.arrays import Bools, Ints, coded, n_distinct

Codes = NDArray[np.signedinteger[Any]]
JOINT = " / "  # between the parts of an id


@record
class Column:
    values: list[str]  # distinct, and each in use
    codes: Codes

    @staticmethod
    def of(cells: Iterable[str]) -> "Column":
        coder, cells = Coder(), iter(cells)
        while batch := list(islice(cells, 10_000)):
            coder.add(batch)
        return coder.column()

    @staticmethod
    def constant(value: str, length: int) -> "Column":
        return Column([value][:length], np.broadcast_to(np.int32(0), length))

    @staticmethod
    def marking(rows: Bools, value: str) -> "Column":
        """The value in these rows, and nothing in the others."""
        return Column.of(["", value]).take(rows.astype(np.intp))

    @staticmethod
    def stacked(columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        names = Column.of(value for column in columns for value in column.values)
        tables = np.split(names.codes, np.cumsum([len(column.values) for column in columns]))
        codes = [table[column.codes] for table, column in zip(tables, columns, strict=False)]
        return Column(names.values, np.concatenate([names.codes[:0], *codes]))

    @staticmethod
    def combined(columns: Sequence["Column"], separator: str = JOINT) -> "Column":
        """Each row's values joined into one."""
        if len(columns) == 1:
            return columns[0]
        _, first, codes = np.unique(row_keys(columns), return_index=True, return_inverse=True)
        parts = zip(*(column.take(first) for column in columns), strict=True)
        return Column.of(separator.join(part) if any(part) else "" for part in parts).take(codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.values.__getitem__, self.codes.tolist())

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    @cached_property
    def tidied(self) -> "Column":
        # A new object, since one that held itself would outlive its use.
        is_plain = all(" " not in own for own in self.values[:9]) and _is_plain(
            "".join(self.values)
        )
        tidied = self if is_plain else self.map(tidy)
        return Column(tidied.values, tidied.codes)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def filled(self) -> Bools:
        if self.n_distinct == len(self.values):
            return np.ones(len(self), dtype=np.bool_)
        filled: Bools = self.codes != self.values.index("")
        return filled

    @cached_property
    def n_filled(self) -> int:
        return int(np.count_nonzero(self.filled))

    @cached_property
    def n_distinct(self) -> int:
        """Empty cells aside."""
        return len(self.values) - ("" in self.values)

    @property
    def repeats(self) -> bool:
        """Whether values recur, and not just by a slip."""
        return self.n_filled >= 1.2 * self.n_distinct

    def tally(self) -> dict[str, int]:
        """How often each value occurs, empty cells aside."""
        pairs = zip(self.values, self.counts.tolist(), strict=True)
        return {value: times for value, times in pairs if value}

    def where(self, test: Callable[[str], object]) -> Bools:
        return np.fromiter(map(bool, map(test, self.values)), np.bool_)[self.codes]

    def map(self, change: Callable[[str], str]) -> "Column":
        changed = list(map(change, self.values))
        if changed == self.values:
            return self
        names = Column.of(changed)
        return Column(names.values, names.codes[self.codes])

    def renamed(self, names: Mapping[str, str]) -> "Column":
        return self.map(lambda value: names.get(value, value))

    def rows_by_value(self) -> Iterator[tuple[str, Ints]]:
        order = np.argsort(self.codes, kind="stable") if self.values[1:] else np.arange(len(self))
        return zip(self.values, np.split(order, np.cumsum(self.counts)), strict=False)

    def take(self, rows: Codes | Bools) -> "Column":
        if len(self.values) == 1 and rows.dtype != np.bool_:
            return Column.constant(self.values[0], len(rows))
        if len(rows) == len(self) and _are_all(rows):
            return self
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        if used.all():
            return Column(self.values, codes)
        values = list(compress(self.values, used.tolist()))
        return Column(values, (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def otherwise(self, fallback: "Column") -> "Column":
        """With empty cells filled from another column."""
        rows = np.arange(len(self)) + len(self) * ~self.filled
        return Column.stacked([self, fallback]).take(rows)

    def ranked(self, key: Callable[[str], Any]) -> "Column":
        """The same cells, coded in the order of `key`."""
        keys = natural_keys(self.values) if key is natural else list(map(key, self.values))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        if order == list(range(len(order))):
            return self
        rank = np.empty(len(order), dtype=np.int32)
        rank[order] = np.arange(len(order))
        return Column([self.values[code] for code in order], rank[self.codes])

    def by(self, key: "Column") -> dict[str, str]:
        """Each key's value: the first in sorted order where its rows differ."""
        ranked = self.ranked(str)
        values = [*ranked.values, ""]
        first = np.full(len(key.values), len(ranked.values), dtype=np.int32)
        np.minimum.at(first, key.codes[self.filled], ranked.codes[self.filled])
        pairs = zip(key.values, map(values.__getitem__, first.tolist()), strict=True)
        return {name: value for name, value in pairs if name and value}

    def counts_from(self, start: int) -> bool:
        """Whether it numbers the rows one by one."""
        return all(cell == str(row) for row, cell in enumerate(self, start))

    def follows(self, key: "Column") -> bool:
        """Whether rows with the same key hold the same value, empty cells aside."""
        both = self.filled & key.filled
        seen = np.zeros(len(key.values), dtype=self.codes.dtype)
        seen[key.codes[both]] = self.codes[both]
        return bool((seen[key.codes[both]] == self.codes[both]).all())


class Coder:
    """Builds a column from one batch of cells after another."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self._code: dict[str, int] = defaultdict(count().__next__)
        self._codes = array("i")
        self.add(cells)

    def add(self, cells: Sequence[str]) -> None:
        if len(cells) > 1:  # one call for all is quicker, and gives a tuple only for several
            self._codes += array("i", itemgetter(*cells)(self._code))
        elif cells:
            self._codes.append(self._code[cells[0]])

    def column(self) -> Column:
        return Column(list(self._code), np.frombuffer(self._codes, dtype=np.int32))


def row_keys(columns: Sequence[Column]) -> NDArray[np.int64]:
    """A number per row, equal where the rows are equal."""
    keys = columns[0].codes.astype(np.int64)
    for position, column in enumerate(columns[1:]):
        if position:
            keys = coded(keys)[1].astype(np.int64)
        keys = keys * len(column.values) + column.codes
    return keys


def distinct_share(columns: Sequence[Column]) -> float:
    """The share of rows that repeat no earlier row."""
    return max(n_distinct(row_keys(columns)), 1) / max(len(columns[0]), 1)


def occurrence(keys: Codes) -> Ints:
    """For each row, how many earlier rows have its key."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    earlier = np.empty(len(keys), dtype=np.intp)
    place = np.arange(len(keys))
    earlier[order] = place - np.maximum.accumulate(place * (ordered != np.roll(ordered, 1)))
    return earlier


def _are_all(rows: Codes | Bools) -> bool:
    """Of as many as a column has: whether they are its own, in their order."""
    if rows.dtype == np.bool_:
        return bool(rows.all())
    return bool((rows[:1] == 0).all() and (rows[1:] > rows[:-1]).all())


def _is_plain(text: str) -> bool:
    """Ids seldom need tidying, and all of them together are quickly checked."""
    return text.isascii() and text.isprintable() and " " not in text
