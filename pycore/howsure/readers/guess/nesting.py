"""Columns that may hold several judgments in a row, and so need unfolding."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

from howsure.data.cells import as_text, number, parsed
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.guess.columns import ASKED, holds_people
from howsure.readers.guess.hints import are_units
from howsure.readers.guess.profile import Profile, remembered
from howsure.readers.guess.systems import systems_in
from howsure.readers.plan import FILE, Names
from howsure.readers.unfold import (
    are_digits,
    are_voters,
    by_system,
    entries_in,
    key_of_pairs,
    systems_among,
    unfolded,
    unnumbered,
)

_SAMPLE = 200
_DEEPEST = 3
_NEVER = ("unused", "aggregate", "gold", "bookkeeping", "time", "duration", "answer", "input")
_RATINGS = ("ratings", "scores", "votes", "grades")
_TALLIES = {"number", "n", "num", "count", "counts", "counter", "dist", "distribution", "probs"}


@remembered
def view(table: Profile, unfold: Names) -> Profile:
    return Profile(unfolded(table.sheet, unfold), table, unfold) if unfold else table


@remembered
def views(table: Profile) -> list[Profile]:
    """The table unfolded in each way that could give judgments."""
    systems = () if systems_among(table.unfold) else systems_in(table)
    ways = (*_lists(table), *_slots(table), by_system(systems))
    return [own for unfold in filter(None, ways) for own in _opened(table, unfold)]


def _opened(table: Profile, unfold: Names, depth: int = 1) -> Iterator[Profile]:
    """Unfolded so, and then by the lists that this brought to light."""
    with suppress(InputError):  # lists that cannot be paired are evidence against
        yield (inner := view(table, unfold))
        if depth < _DEEPEST and "#" not in unfold[0]:
            for deeper in [own for own in _lists(inner) if own[-1] in inner.new]:
                yield from _opened(inner, deeper, depth + 1)


def _sample(table: Profile, name: str) -> list[Any]:
    column = table[name]
    split = list if are_digits(column) else entries_in
    return [split(column[row]) for row in range(min(len(table), _SAMPLE))]


def _is_listed(table: Profile, name: str) -> bool:
    """JSON, or short entries joined by commas under a name such as `ratings`."""
    cells = [cell for cell in table[name].values[:_SAMPLE] if cell]
    if table.hint(name) in _NEVER or _TALLIES & {*names.words(name)} or not cells:
        return False
    if all(not isinstance(parsed(cell), str) for cell in cells):
        return True
    if names.is_called(name, *_RATINGS) and are_digits(table[name]):
        return True
    lists = [
        entries_in(cell) for cell in cells if number(cell) is None and re.search("[,;|#]", cell)
    ]
    entries = {as_text(entry) for own in lists for entry in own}
    is_short = all(len(entry) < (60 if len(entries) < 12 else 30) for entry in entries)
    return len(lists) > len(cells) / 2 and is_short and not table.is_time(name)


def _lists(table: Profile) -> Iterator[Names]:
    """Lists of records with the same keys go together, as do lists of the same lengths."""
    together = defaultdict[Any, list[str]](list)
    for name in (name for name in table if _is_listed(table, name)):
        sample = _sample(table, name)
        records = [e for own in sample if isinstance(own, list) for e in own if isinstance(e, dict)]
        shape = frozenset(records[0]) if records else tuple(map(len, sample))
        together[name if any(isinstance(own, dict) for own in sample) else shape].append(name)
    yield from _voters(table)
    lone = [own[0] for shape, own in together.items() if isinstance(shape, tuple) and not own[1:]]
    people, votes = list(filter(lists_people, lone)), [n for n in lone if holds_votes(table, n)]
    if people and votes and people[0] != votes[0]:
        unfolded(table.sheet, [people[0], votes[0]])  # says which record's lists differ in length
    for shape, columns in together.items():
        if (
            not isinstance(shape, tuple)
            or any(holds_votes(table, name) for name in columns)
            or any(map(lists_people, columns))
            or (table.hint(columns[0]) in ASKED and key_of_pairs(table[columns[0]]) is not None)
        ):
            yield tuple(columns)


def _voters(table: Profile) -> Iterator[Names]:
    """Neighbouring lists, one for each label, of those who gave it."""
    for is_list, run in groupby(table, lambda name: table[name].values[-1].startswith("[")):
        columns = tuple(name for name in run if table.hint(name) not in ("item", "id", "text"))
        if is_list and not table.hinted("annotator") and are_voters(table.sheet, columns):
            yield columns


def lists_people(name: str) -> bool:
    return names.hint(name.rpartition(".")[2]) == "annotator" or names.is_called(
        name, "users", "userids"
    )


@remembered
def holds_votes(table: Profile, name: str) -> bool:
    """Votes are few and repeat within a list. One person's choices never do, and words are many."""
    lists = [list(map(as_text, own)) for own in _sample(table, name) if isinstance(own, list)]
    entries = [entry for own in lists for entry in own]
    repeats = len(entries) - sum(len(set(own)) for own in lists)
    is_named = table.hint(name) in ("label", "subject")
    if names.is_called(name, *_RATINGS) and all(number(entry) is not None for entry in entries):
        return len(entries) > len(lists)
    return repeats > len(lists) / (5 if is_named else 2) and (is_named or len(set(entries)) <= 12)


def _slots(table: Profile) -> Iterator[Names]:
    """Runs of numbered answers beside runs that say whose they are, or what about."""
    together = defaultdict[frozenset[str], dict[str, str]](dict)
    for name, run in table.runs.items():
        together[frozenset(run)][name] = min(run.values())
    for runs in together.values():
        hints = {
            name: table.sheet.hints.get(first) or names.hint(unnumbered(name))
            for name, first in runs.items()
        }
        answers = [
            n
            for n, first in runs.items()
            if hints[n] in (None, "label", "subject", "answer") and first in table.answer_like()
        ]
        named = [name for name in answers if hints[name]]
        about = [
            n
            for n in runs
            if hints[n] in ("item", "id", "text", "part", "input")
            or (hints[n] in (None, "subject") and not table.may_be_answers(runs[n]))
        ]
        about += [name for name in runs if not hints[name] and _are_disjoint(table, name)]
        answers = [name for name in answers if name not in about]
        whose = [name for name in runs if hints[name] in ("annotator", "person")]
        people = [name for name in runs if names_people(table, name)]
        others = [n for n in runs if n not in people and runs[n] in table.answer_like()]
        are_items = are_units([*runs]) and any(map(table.may_be_answers, runs.values()))
        are_items = are_items and _has_rows_each(table)
        if (answers and about) or (named and whose) or (people and others) or are_items:
            yield tuple(runs)


def _has_rows_each(table: Profile) -> bool:
    """Whether each annotator has several rows. With one each, the table is just transposed."""
    who = next(iter(table.hinted("annotator")), FILE)
    return table[who].n_distinct > 1 and table.n_groups((who, FILE)) <= len(table) / 2


@remembered
def names_people(table: Profile, run: str) -> bool:
    """Whether rater1 and rater2 hold names, which never match in a row, as labels would."""
    first, second, *_ = table.runs[run].values()
    both = table[first].filled & table[second].filled
    if both.sum() < 10 or not (table[first].repeats and table[second].repeats):
        return False
    pairs = list(islice(zip(*(table[n].take(both) for n in (first, second)), strict=True), _SAMPLE))
    these, those = map(Counter, zip(*pairs, strict=True))
    by_chance = sum(these[name] * those[name] for name in these) / len(pairs)
    is_named = names.is_person(run) or names.hint(unnumbered(run)) == "annotator"
    are_names = (by_chance >= 1.5 and len(these) > 2) or len(these) == len(those) == 1
    is_telling = is_named or are_names or holds_people(table, first)
    return is_telling and all(a != b for a, b in pairs)


def _are_disjoint(table: Profile, run: str) -> bool:
    """Whether each column has values of its own, as ids do and labels never."""
    values = [set(table[name].values) - {""} for name in table.runs[run].values()]
    return len(set().union(*values)) > max(0.9 * sum(map(len, values)), 2 * len(values))
