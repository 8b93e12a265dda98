"""Rows that hold several judgments, in lists or in runs of columns, as a row for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from howsure.data.cells import NO_CHOICE, as_text, parsed, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.plan import FILE, PLAIN_QUESTION, RECORD
from howsure.readers.sheet import Sheet, column_of, spread

KEY = "(key)"  # as a column: an entry's key in its object
LIST = "(list)"  # as a column: which of several lists an entry came from
NUMBER = "(number)"  # as a column: which of some numbered columns a row was made from
SYSTEM = "system"  # as a column: whose columns a row was made from
_BY_SYSTEM = f"{SYSTEM}="

# As text1, "2nd marker", "Reviewer A vote" and the coder.x of R's joins.
_ORDINAL = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
_NUMBER = rf"[0-9]{{1,4}}(?:(?:st|nd|rd|th)(?![a-z]))?|^(?:{_ORDINAL})(?=[ _])"
_NUMBERED = re.compile(rf"(?i)(.*?)({_NUMBER}|(?<=[a-z][ _])[a-d](?=[ _]|$)|(?<=\.)[xy]$)([^0-9]*)")
_MOST_KEYS = 50
_SAMPLE = 1_000  # rows
_MADE = ("aggregate", "gold")
_WHOLE = (*_MADE, "text", "bookkeeping")  # objects that are one value


def unfolded(sheet: Sheet, wanted: Sequence[str]) -> Sheet:
    """`wanted` names columns of lists, outer ones first, runs of numbered columns as `text#`, or
    the systems that have columns of their own as `system=bart`."""
    if systems := systems_among(wanted):
        sheet = _from_systems(sheet, systems)
    waiting = [name for name in wanted if not name.startswith(_BY_SYSTEM)]
    while waiting:
        runs = numbered_runs(sheet)
        if slots := [name for name in waiting if name in runs]:
            sheet = _from_slots(sheet, {name: runs[name] for name in slots}, NUMBER)
        elif lists := [name for name in waiting if name in sheet]:
            # A list of values may run beside lists that are still inside the records.
            lists = [name for name in lists if "{" in sheet[name].values[-1][:2]] or lists
            sheet = with_objects_spread(_from_lists(sheet, lists))
        else:
            raise InputError(f"{sheet.name} has no column {quoted(waiting)} to unfold.")
        waiting = [name for name in waiting if name not in (slots or lists)]
    return sheet


def by_system(systems: Iterable[str]) -> tuple[str, ...]:
    return tuple(_BY_SYSTEM + name for name in systems)


def systems_among(wanted: Iterable[str]) -> list[str]:
    return [name.removeprefix(_BY_SYSTEM) for name in wanted if name.startswith(_BY_SYSTEM)]


def split_by_system(columns: Iterable[str], systems: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each column that names one of these as a word: which, and the rest of its name."""
    longest_first = sorted(systems, key=len, reverse=True)
    either = "|".join(f"({re.escape(own)})" for own in longest_first)
    pattern = re.compile(rf"(?i)([\W_]*)(?<![^\W_])(?:{either})(?![^\W_])[\W_]*")
    found = {}
    for name in columns:
        if match := pattern.search(name):
            before, after = name[: match.start()], name[match.end() :]
            rest = before + match[1][:1] * bool(before and after) + after
            found[name] = longest_first[int(match.lastindex or 0) - 2], rest
    return found


def numbered_runs(columns: Iterable[str]) -> dict[str, dict[str, str]]:
    """Under a name such as `text#`, the columns by their number or letter."""
    runs = defaultdict[str, dict[str, str]](dict)
    for match in filter(None, map(_NUMBERED.fullmatch, columns)):
        runs[f"{match[1]}#{match[3]}"][match[2].lower()] = match[0]
    return {name: run for name, run in runs.items() if len(run) > 1}


def unnumbered(run: str) -> str:
    return re.sub(r"[ _.-]?#", "", run, count=1).strip(" _.-") or run


def entries_in(cell: str) -> Any:
    """A cell's list or object. Text is split at its commas, or the like."""
    value = parsed(cell)
    if not isinstance(value, str):
        return value
    marks = "#;|," if re.search(r"\S#\w", value) else ";|,"  # but not the sign in "C#, Java"
    separator = next((mark for mark in marks if mark in value), None)
    return [entry.strip() for entry in value.split(separator)] if value else []


def with_objects_spread(sheet: Sheet) -> Sheet:
    """With a column for each key of a column of objects, unless the keys are very many."""
    inner = {}
    for name, column in sheet.raw.items():
        sample = [parsed(cell) for cell in column.values[:200] if cell]
        if any(sample) and all(isinstance(v, dict) for v in sample):
            is_few = len(set().union(*sample)) <= _MOST_KEYS
            is_nested = any(isinstance(own, list | dict) for own in sample[0].values())
            says_who = names.words(name)[-1:] == ("source",)  # as feedback_source
            if is_few and sheet.hint(name) not in (_MADE if is_nested or says_who else _WHOLE):
                parts = spread(map(parsed, column.values))
                inner[name] = {key: part.take(column.codes) for key, part in parts.items()}
    if not inner:
        return sheet
    taken = [*sheet, *(key for parts in inner.values() for key in parts)]
    columns: dict[str, Column] = {}
    for name, column in sheet.raw.items():
        parts = inner.get(name, {name: column})
        is_clear = names.hint(name) not in ("annotator", "person", "item")
        is_bare = name not in inner or (is_clear and all(taken.count(key) == 1 for key in parts))
        columns |= {key if is_bare else f"{name}.{key}": part for key, part in parts.items()}
    return with_objects_spread(sheet.with_columns(columns))


def _from_systems(sheet: Sheet, systems: Sequence[str]) -> Sheet:
    split = split_by_system((name for name in sheet if name != FILE), systems)
    if not split:
        raise InputError(f"No column of {sheet.name} names the system {quoted(systems)}.")
    bare = "response" if any(rest for _, rest in split.values()) else PLAIN_QUESTION
    runs = defaultdict[str, dict[str, str]](dict)
    for name, (system, rest) in split.items():
        runs[rest or bare][system] = name
    return _from_slots(sheet, runs, SYSTEM)


def _from_slots(sheet: Sheet, runs: dict[str, dict[str, str]], called: str) -> Sheet:
    """`called` names the column that says which slot a row was."""
    slots = dict.fromkeys(slot for run in runs.values() for slot in run)
    new = {
        unnumbered(name): Column.stacked([sheet[run.get(slot, "")] for slot in slots])
        for name, run in runs.items()
    }
    new[called] = Column.stacked([Column.constant(slot, len(sheet)) for slot in slots])
    hints = {unnumbered(n): sheet.hints.get(min(run.values()), "") for n, run in runs.items()}
    rest = sheet.but(*(name for run in runs.values() for name in run.values()))
    rows = np.tile(np.arange(len(sheet)), len(slots))
    return replace(_joined(rest, rows, new), hints={**sheet.hints, **hints})


def _from_lists(sheet: Sheet, lists: list[str]) -> Sheet:
    """Lists of records follow one another. Lists of values run side by side."""
    rows, records, by_label = [], [], are_voters(sheet, lists)
    for row, cells in enumerate(zip(*(_entries(sheet[name]) for name in lists), strict=True)):
        own = dict(zip(lists, cells, strict=True))
        found = _votes(own) if by_label else _records(own, f"{row + 1:,} of {sheet.name}")
        records += found or [{}]
        rows += [row] * (len(found) or 1)
    return _joined(sheet.but(*lists), np.array(rows, dtype=np.intp), spread(records))


def _entries(column: Column) -> Iterator[Any]:
    """Among lists, a lone record is a list of one."""
    if are_digits(column):
        yield from map(list, column)
        return
    has_lists = any(cell.startswith("[") and cell != "[]" for cell in column.values)
    key = key_of_pairs(column)
    for entries in map(entries_in, column):
        if key is not None and all(map(_is_pair, entries)):
            yield {as_text(pair[key]): pair[1 - key] for pair in entries}
        else:
            yield [entries] if has_lists and isinstance(entries, dict) else entries


def are_digits(column: Column) -> bool:
    """As 32211 for five grades: numbers of three digits or more, made of just a few."""
    cells = [cell for cell in column.values[:_SAMPLE] if cell]
    is_long = sum(len(cell) > 2 for cell in cells) > 0.8 * len(cells)
    is_long &= not {cell[-1] for cell in cells} <= {"0", "5"}  # as points are
    return is_long and all(map(str.isdecimal, cells)) and len({*"".join(cells)}) < 8


def key_of_pairs(column: Column) -> int | None:
    """In lists of [annotator, label], which stand for objects: the place of the annotator."""
    lists = [entries_in(cell) for cell in column.values if cell[:2] in ("[[", "[(")]
    pairs = [pair for own in lists if isinstance(own, list) for pair in own]
    if not pairs or not all(map(_is_pair, pairs)):
        return None
    sides = [[[as_text(pair[place]) for pair in own] for own in lists] for place in (0, 1)]
    is_unique = [all(len({*own}) == len(own) for own in side) for side in sides]
    return is_unique.index(True) if sum(is_unique) == 1 else None


def _is_pair(entry: Any) -> bool:
    return isinstance(entry, list) and len(entry) == 2


def are_voters(sheet: Sheet, lists: Sequence[str]) -> bool:
    """Whether there is a list for each label, of those who gave it: nobody is in two of a row."""
    if len(lists) < 2:
        return False
    rows = [*islice(zip(*(map(entries_in, sheet[name]) for name in lists), strict=True), _SAMPLE)]
    if not all(isinstance(own, list) for row in rows for own in row):
        return False
    people = [[as_text(entry) for own in row for entry in own] for row in rows]
    under = Counter(
        who for side in zip(*rows, strict=True) for who in {*map(as_text, chain(*side))}
    )
    are_uneven = any(len({*map(len, row)}) > 1 for row in rows)
    do_recur = sum(times > 1 for times in under.values()) > len(under) / 4
    return are_uneven and do_recur and all(len({*own}) == len(own) for own in people)


def _votes(voters: dict[str, Any]) -> list[dict[str, Any]]:
    label = {
        name: re.sub(r"^.*[^\d.]\.(?=.)", "", name) for name in voters
    }  # less its object's name
    return [{"annotator": who, "label": label[name]} for name in voters for who in voters[name]]


def _records(cells: dict[str, Any], place: str) -> list[dict[str, Any]]:
    records, values = [], {}
    for name, entries in cells.items():
        source = {LIST: name} if len(cells) > 1 else {}
        if isinstance(entries, dict):
            pairs = ((k, v if isinstance(v, dict) else {name: v}) for k, v in entries.items())
            records += [{KEY: key} | record for key, record in pairs]
        elif any(isinstance(entry, dict) for entry in entries):
            records += [source | entry for entry in entries if isinstance(entry, dict)]
        elif entries:
            values[name] = [NO_CHOICE if entry == [] else entry for entry in entries]
    if len(set(map(len, values.values()))) > 1:
        sizes = " and ".join(f"{len(entries)} {name}" for name, entries in values.items())
        raise InputError(f"Record {place} lists {sizes}, so they cannot be paired. Mend it.")
    rows = zip(*values.values(), strict=True)
    return records + [dict(zip(values, row, strict=True)) for row in rows]


def _joined(outer: Sheet, rows: Any, new: dict[str, Column]) -> Sheet:
    """The new columns beside their records' own. Of two with one name, the inner one keeps it."""
    tall = outer.but(RECORD).rows(rows)
    clashing = {tall.find(name) for name in new}
    kept = {f"{name} (record)" if name in clashing else name: tall.raw[name] for name in tall}
    record = column_of(range(1, len(outer) + 1)).take(rows)
    return tall.with_columns(kept | {RECORD: record} | new)
