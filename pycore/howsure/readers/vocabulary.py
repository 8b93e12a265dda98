"""Which columns draw on the same set of labels."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice

import numpy as np

from howsure.data.cells import GAP_SIGNS, label_key, number, parsed
from howsure.data.column import Column
from howsure.readers.answers import is_prose

_SAMPLE = 1_000
_Group = tuple[Counter[str], set[str]]  # labels, and the columns that use them


def vocabulary(column: Column) -> Counter[str]:
    """How often each label occurs, gaps aside. Several choices in a cell count one by one."""
    found = Counter[str]()
    for value, times in islice(zip(column.values, column.counts, strict=True), _SAMPLE):
        choices = parsed(value)
        for choice in choices if isinstance(choices, list) else value.split(";"):
            if (key := label_key(str(choice))) and key not in GAP_SIGNS:
                found[key] += int(times)
    return found


def is_numeric(words: Mapping[str, int]) -> bool:
    return bool(words) and all(number(word) is not None for word in words)


def alike(these: Counter[str], those: Counter[str]) -> bool:
    """Whether these could be answers to the question that those answer."""
    if not these or not those:
        return False
    if share_within(these, those) >= 0.5:
        return True
    if len(these) <= 2 * len(those) + 4 and share_within(those, these) >= 0.5:
        return True
    if not (is_numeric(these) and is_numeric(those)):
        return False
    # Measurements seldom repeat, but they cover much the same range.
    (low, high), (other_low, other_high) = _range(these), _range(those)
    narrow, wide = sorted([high - low, other_high - other_low])
    return low <= other_high and other_low <= high and wide <= 4 * narrow


def share_within(these: Counter[str], those: Mapping[str, int]) -> float:
    return sum(times for word, times in these.items() if word in those) / max(these.total(), 1)


def groups(columns: Mapping[str, Column]) -> list[list[str]]:
    """Columns that share their labels, the largest group first. Empty columns are in none."""
    own = {name: words for name, column in columns.items() if (words := vocabulary(column))}
    sizes = sorted(map(len, own.values())) or [0]
    usual = (sizes[len(sizes) // 2] + sizes[(len(sizes) - 1) // 2]) / 2
    found = [(own[name], {name}) for name in sorted(own, key=lambda n: abs(len(own[n]) - usual))]
    # With few rows, two columns may share no label until a third has joined one of them.
    while len(merged := _merged(found)) < len(found):
        found = merged
    found.sort(key=lambda group: -len(group[1]))
    place = {name: position for position, name in enumerate(columns)}
    return [sorted(members, key=place.__getitem__) for _, members in found]


def largest_group(columns: Mapping[str, Column]) -> list[str]:
    return next(iter(groups(columns)), [])


def _merged(found: list[_Group]) -> list[_Group]:
    merged: list[_Group] = []
    for words, members in found:
        group = next((group for group in merged[:50] if alike(words, group[0])), None)
        if group is None:
            merged.append(group := (Counter(), set()))
        if len(group[0]) < _SAMPLE:
            group[0].update(words)
        group[1].update(members)
    return merged


def could_be_labels(column: Column) -> bool:
    repeats = column.n_distinct <= 0.8 * column.n_filled
    is_small = column.n_filled <= 8 and not is_prose(column)
    return column.n_filled > 0 and (repeats or is_small or is_numeric(vocabulary(column)))


def match_rate(first: Column, second: Column) -> float:
    """Of the rows that both fill, the share with the same label."""
    both = first.filled & second.filled
    codes = Column.stacked([first.take(both), second.take(both)]).map(label_key).codes
    return float(np.mean(np.equal(*np.split(codes, 2)))) if both.any() else 0.0


def _range(words: Counter[str]) -> tuple[float, float]:
    values = [number(word) or 0.0 for word in words]
    return min(values), max(values)
