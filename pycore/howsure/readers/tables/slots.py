"""Rows that hold several judgments in numbered columns, as text1, label1, text2, label2."""

import re
from collections import defaultdict
from collections.abc import Iterable

from howsure.data.column import Column

Columns = dict[str, Column]

_NUMBERED = re.compile(r"(.*?)[_ -]?([0-9]{1,4})([^0-9]*)")


def shared_slots(these: Iterable[str], those: Iterable[str]) -> list[str]:
    """The numbers that a run of columns among these shares with a run among those."""
    theirs = _runs(those)
    shared = [numbers for numbers in _runs(these) if len(numbers) > 1 and numbers in theirs]
    longest: set[str] = max(shared, key=len, default=set())
    return sorted(longest, key=int)


def unnumbered(name: str) -> str:
    match = _NUMBERED.fullmatch(name)
    return match[1] + match[3] or "item" if match else name


def unfolded(columns: Columns, slots: list[str]) -> Columns:
    """The columns that carry these numbers, stacked a slot after another."""
    runs = defaultdict[str, Columns](dict)
    for name, column in columns.items():
        if (match := _NUMBERED.fullmatch(name)) and match[2] in slots:
            runs[unnumbered(name)][match[2]] = column
    blank = Column.constant("", len(next(iter(columns.values()))))
    return {
        name: Column.stacked([run.get(slot, blank) for slot in slots]) for name, run in runs.items()
    }


def _runs(names: Iterable[str]) -> list[set[str]]:
    numbers = defaultdict(set)
    for match in filter(None, map(_NUMBERED.fullmatch, names)):
        numbers[unnumbered(match[0])].add(match[2])
    return list(numbers.values())
