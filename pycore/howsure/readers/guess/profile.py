"""What a table's cells show of its columns: what kind they are, and how they repeat."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from howsure.data.cells import GAP_SIGNS, label_key, parsed
from howsure.data.column import Codes, Column
from howsure.readers import names
from howsure.readers.guess.hints import hint_of
from howsure.readers.guess.scales import (
    Scale,
    agreement,
    as_values,
    is_numeric,
    scale_of,
)
from howsure.readers.guess.ticks import tick_columns
from howsure.readers.plan import FILE, RECORD, Names
from howsure.readers.sheet import Sheet
from howsure.readers.unfold import numbered_runs
from howsure.stats.arrays import Floats, coded, n_distinct

ROW = "(row)"  # in a key: a row's position in its file
SHEET = "(sheet)"  # in a key: its file, where one annotator may have several

_SAMPLE = 2_000
_MOMENT = (
    r"(\w{3} \w{3} \d\d? |\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b|\d{4}[-/.]\d\d?[-/.]\d|\d\d?:\d\d)"
    r"|1\d{9}\.\d"  # seconds since 1970
)
_NEVER_ANSWERS = names.set_of("unused input bookkeeping time duration gold aggregate item id")

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def remembered(
    function: Callable[Concatenate["Profile", _Arguments], _Result],
) -> Callable[Concatenate["Profile", _Arguments], _Result]:
    """Worked out once for a table, however many plans ask, and forgotten with it."""

    @wraps(function)
    def recall(table: "Profile", /, *given: _Arguments.args, **named: _Arguments.kwargs) -> Any:
        if (key := (function, *given, *named.items())) not in table.memo:
            table.memo[key] = function(table, *given, **named)
        return table.memo[key]

    return recall


class Profile:
    """One table, or several with the same columns. It may be an `outer` one, unfolded."""

    def __init__(self, sheet: Sheet, outer: "Profile | None" = None, unfold: Names = ()) -> None:
        self.sheet, self.outer = sheet, outer
        self.unfold: Names = (*outer.unfold, *unfold) if outer else ()
        made = (n for n in sheet if outer and (n in (*outer.new, *unfold) or n not in outer.sheet))
        self.new: Names = tuple(name for name in made if name != RECORD)
        self.columns = tuple(name for name in sheet if name != FILE)
        self.place = {name: place for place, name in enumerate(self.columns)}
        self.has_header = bool(sheet.titles)
        self.has_files = sheet[FILE].n_distinct > 1
        self.memo: dict[Any, Any] = {}
        self._initials = {n for n in self.columns if re.fullmatch("[A-Z]{2}", n) and n != "ID"}

    @cached_property
    def ticks(self) -> dict[str, Column]:
        return tick_columns(self.sheet)

    def __len__(self) -> int:
        return len(self.sheet)

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.ticks[name] if name in self.ticks else self.sheet[name]

    # Kinds of column

    @remembered
    def hint(self, name: str) -> str | None:
        """What the name suggests, unless the cells say otherwise."""
        if name in (FILE, ROW, RECORD) or (name in self._initials and len(self._initials) > 2):
            return None  # beside JK and TL, SD is a person too
        return self.sheet.hints.get(name) or hint_of(self, name)

    def hinted(self, *hints: str | None) -> list[str]:
        return [name for hint in hints for name in self._by_hint.get(hint, ())]

    @cached_property
    def _by_hint(self) -> dict[str | None, list[str]]:
        found: dict[str | None, list[str]] = {}
        for name in (name for name in self if self[name].n_distinct):
            found.setdefault(self.hint(name), []).append(name)
        return found

    @cached_property
    def runs(self) -> dict[str, dict[str, str]]:
        return numbered_runs(self)

    @remembered
    def scale(self, name: str) -> Scale:
        return scale_of(self[name])

    def pooled_scale(self, columns: Names) -> Scale:
        return sum(map(self.scale, columns[:50]), Scale())

    @remembered
    def is_numeric(self, name: str) -> bool:
        return is_numeric(self.scale(name))

    @remembered
    def is_prose(self, name: str) -> bool:
        sample = [value for value in self[name].values[:200] if value]
        length, spaces = sum(map(len, sample)), sum(value.count(" ") for value in sample)
        unspaced = sum(letter > "\u2e7f" for value in sample for letter in value[:40])
        return (length > 20 * len(sample) and spaces > 2 * len(sample)) or unspaced > 12 * len(
            sample
        )

    @remembered
    def is_complete(self, name: str) -> bool:
        """Whether nearly every cell holds something, and not just NA."""
        column = self[name]
        commonest = int(column.counts.argmax())
        gaps = column.counts[commonest] * (label_key(column.values[commonest]) in GAP_SIGNS - {""})
        return bool(column.n_filled - gaps > 0.95 * len(self))

    @remembered
    def is_measurement(self, name: str) -> bool:
        """Numbers with decimals name nothing, unless they are placed or called as ids are."""
        is_placed = name in self.columns[:2] or self.hint(name) in ("item", "id", "annotator")
        return not is_placed and self.is_numeric(name) and any("." in n for n in self.scale(name))

    @remembered
    def is_time(self, name: str) -> bool:
        sample = [value for value in self[name].values[:20] if value]
        return bool(sample) and all(re.match(_MOMENT, value) for value in sample)

    @remembered
    def is_counter(self, name: str) -> bool:
        """Whole numbers that rise from row to row, starting again at most with each file."""
        column = self[name]
        is_whole = all(value.isdigit() for value in column.values[:50] if value)
        if column.n_distinct < 5 or column.n_filled < 0.9 * len(self) or not is_whole:
            return False
        rows = np.arange(min(len(self), _SAMPLE))
        falls = np.diff(as_values(column.take(rows), numeric=True)) <= 0
        return not (falls & (np.diff(self.sheet[FILE].codes[rows]) == 0)).any()

    def is_row_count(self, name: str) -> bool:
        """Whether this is the column that pandas or R saves along with a table."""
        is_unnamed = self.has_header and not self.sheet.titles.get(name)
        is_unnamed |= names.words(name)[:1] in (("unnamed",), ("index",), ("row",), ("rownames",))
        return is_unnamed and all(value.isdigit() for value in self[name].values[:50] if value)

    @remembered
    def may_be_answers(self, name: str) -> bool:
        """By its cells alone."""
        column = self[name]
        first = parsed(max(column.values[:3], default=""))
        is_nested = isinstance(
            first[0] if isinstance(first, list) and first else first, dict | list
        )
        if not column.n_distinct or is_nested or self.is_time(name) or name == RECORD:
            return False
        if self.is_numeric(name):
            return not self.is_counter(name) and not self.is_row_count(name)
        is_judged = names.hint(name) == "person" and "member" in map(names.hint, self)
        if is_judged and self.has_files and not self.repeats((name, FILE)):
            return False  # as the students on each station's sheet, beside Examiner 1
        is_few = min(column.n_distinct, len(self.scale(name)) * 2) <= 0.8 * column.n_filled
        return is_few or (column.n_distinct <= 7 and not self.is_prose(name))

    def has_few_labels(self, name: str) -> bool:
        is_few = self[name].n_distinct < 50 and 1 < len(self.scale(name)) <= 12
        return is_few and self.may_be_answers(name)

    @remembered
    def answer_like(self) -> Names:
        """By their cells and their names."""
        possible = (name for name in self if self.hint(name) not in _NEVER_ANSWERS)
        return tuple(n for n in possible if self.hint(n) == "answer" or self.may_be_answers(n))

    # Keys: columns that are taken together

    @remembered
    def groups(self, key: Names) -> Codes:
        """A small number for each row, equal where the key is."""
        if len(key) > 1:
            return coded(self._keys(key))[1]
        if key == (SHEET,):
            return np.cumsum(np.diff(self.sheet.lines, prepend=0) < 0)
        return self.sheet.lines if key == (ROW,) else self[key[0]].codes

    def _keys(self, key: Names) -> Codes:
        last = self.groups(key[-1:])
        if len(key) == 1:
            return last
        keys: Codes = self.groups(key[:-1]).astype(np.int64) * (int(last.max()) + 1) + last
        return keys

    @remembered
    def n_groups(self, key: Names) -> int:
        if len(key) == 1 and key[0] not in (ROW, SHEET):
            return len(self[key[0]].values)
        if key[1:] and not all(self.repeats(own) for own in (key[:1], key[-1:])):
            return len(self)
        return n_distinct(self._keys(key)) if key else 1

    def repeats(self, key: Names) -> int:
        """How many rows have the key of an earlier one."""
        return len(self) - self.n_groups(key)

    @remembered
    def differing(self, key: Names, name: str) -> int:
        """How many of a column's answers would be lost, if one were kept for each key."""
        if not self.repeats(key):
            return 0
        column = self[name] if self[name].n_distinct > _SAMPLE else self[name].map(label_key)
        group = self.groups(key)[column.filled].astype(np.int64)
        return n_distinct(group * len(column.values) + column.codes[column.filled]) - n_distinct(
            group
        )

    @remembered
    def paired(self, key: Names) -> float:
        """The share of rows that have their key in common with another."""
        sizes = np.bincount(self.groups(key))
        return 1 - int(np.count_nonzero(sizes == 1)) / len(self)

    @remembered
    def departures(self, name: str, key: Names) -> float:
        """The share of a column's cells that differ from the last under their key."""
        group, cell = self.groups(key), self.groups((name,))
        if name != ROW and self[name].n_filled < len(self):
            group, cell = group[self[name].filled], cell[self[name].filled]
        last = np.zeros(int(group.max(initial=0)) + 1, dtype=cell.dtype)
        last[group] = cell
        return int(np.count_nonzero(last[group] != cell)) / max(len(cell), 1)

    def follows(self, name: str, key: Names) -> bool:
        return not self.departures(name, key)

    @remembered
    def comes_in_runs(self, name: str, who: str) -> bool:
        """Whether nobody ever comes back to a value, as with their sessions and unlike answers."""
        whose = self.groups((who,))[: 10 * _SAMPLE]
        order = np.argsort(whose, kind="stable")
        cells = whose[order].astype(np.int64) * len(self[name].values) + self[name].codes[order]
        n_runs, n_people = 1 + np.count_nonzero(np.diff(cells)), n_distinct(whose)
        return bool(n_people < n_runs == n_distinct(cells) and len(cells) >= 3 * n_people + 15)

    def is_crossed(self, key: Names, name: str) -> bool:
        """Whether the key meets each value of the column once, where chance would have it twice."""
        sizes = (np.bincount(self.groups(own)).astype(np.float64) for own in (key, (name,)))
        by_chance = np.prod([np.sum(size * (size - 1)) for size in sizes]) / (2 * len(self) ** 2)
        return bool(by_chance > 2 and self.repeats((*key, name)) < min(by_chance, len(self)) / 10)

    # Agreement, which may raise a question and never settles one

    @remembered
    def agreement_within(self, name: str, key: Names) -> tuple[float, float]:
        """Among rows with one key, and the most that chance would give."""
        rows = np.flatnonzero(self[name].filled & (self.groups(key) < 5 * _SAMPLE))[: 50 * _SAMPLE]
        item, column = self.groups(key)[rows], self[name].take(rows)
        ways = {False, self.is_numeric(name)}
        most = max(agreement(item, as_values(column, numeric), numeric) for numeric in ways)
        return most, max(0.1, 2 / max(len(rows) - n_distinct(item), 1) ** 0.5)

    def agrees_within(self, name: str, key: Names) -> bool:
        found, by_chance = self.agreement_within(name, key)
        return found > by_chance

    @remembered
    def matrix(self, columns: Names) -> tuple[Floats, bool]:
        """(columns, rows), for the first of each, and whether it holds numbers or labels' codes."""
        rows = np.arange(min(len(self), _SAMPLE))
        cells = Column.stacked([self[name].take(rows) for name in columns[:500]])
        numeric = is_numeric(self.pooled_scale(columns))
        return as_values(cells, numeric).reshape(-1, len(rows)), numeric


def is_free_text(column: Column) -> bool:
    """Whether people wrote what they liked: many cells are phrases that occur only once."""
    sample = list(zip(column.values[:_SAMPLE], column.counts, strict=False))
    once = sum(
        n == 1 and cell.count(" ") > 1 and cell[0] != "[" and ";" not in cell for cell, n in sample
    )
    return bool(once >= max(3, sum(n for cell, n in sample if cell) / 3))
