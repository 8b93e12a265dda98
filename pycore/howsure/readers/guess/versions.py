"""A file that comes again, changed. Read with the old one, it may keep the wrong answers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np

from howsure.data.cells import label_key, name_key, quoted
from howsure.data.column import row_keys
from howsure.data.judgments import Judgments
from howsure.readers import names
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import ReadOptions
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet
from howsure.wording import count

_MOSTLY = 0.8  # of a table's answers, given again in the other
_MOST_CHANGED = 0.4  # of those. With more, the same ids may stand for other items.
HASH = r"\b[0-9a-f]{8}\b"  # with which Label Studio ends an export's name
_MARKS = names.AGES | {"v"}


class _Overlap(NamedTuple):
    earlier: int  # tables, in the order of the files
    later: int
    within: tuple[int, ...]  # those of the two that the other mostly repeats
    shared: int  # answers
    changed: int
    lacking: int  # of the earlier one's, those that no later table has
    size: int  # of the earlier one


def check_versions(judgments: Judgments, parts: Mapping[str, Part], options: ReadOptions) -> None:
    """`parts` are the judgments' tables in their order, by the names that options give them."""
    told, called = options.get("only_for") or {}, list(parts)
    sheets = [own.sheet for own in parts.values()]
    found = [
        own
        for own in _overlaps(judgments, options.get("join") or {})
        if not any("treat_as" in told.get(called[n], {}) for n in own[:2])
    ]
    doubtful = [own for own in found if _is_doubtful(own, sheets[own.earlier], sheets[own.later])]
    if not doubtful:
        return

    def places(own: _Overlap) -> frozenset[tuple[str, ...]]:
        return frozenset(sheets[n].origin.path[:-1] for n in own[:2])

    # One workbook or folder gives way to another as a whole.
    wholes = {places(own) for own in doubtful if len(places(own)) > 1}
    found = [own for own in found if own in doubtful or places(own) in wholes]
    oldest_first = [_old_and_new(own, sheets) for own in found]
    olds, news = ([called[own[end]] for own in oldest_first] for end in (0, -1))
    choices = which_count(olds, news, [called[own.earlier] for own in found])
    pairs = [(sheets[own.earlier], sheets[own.later]) for own in found]
    tables = {called[n]: parts[called[n]] for own in found for n in own[:2]}
    if all(own.plan.who == FILE for own in tables.values()) and all(starmap(_may_be_two, pairs)):
        folders = {folder for own in tables.values() for folder in own.sheet.origin.path[-2:-1]}
        are_teams = any(names.is_person(own.removesuffix("s")) for own in folders)
        apart = {name: {"called": _whose(own.sheet)} for name, own in tables.items()}
        choices.insert(0 if are_teams else len(choices), {"only_for": apart})
    earlier, later, _, _, changed, lacking, _ = doubtful[0]
    how = (
        f"{verb} {count(n, 'answer')}"
        for verb, n in (("changes", changed), ("lacks", lacking))
        if n
    )
    raise Unsure(is_it_corrected(called[later], called[earlier], " and ".join(how)), choices)


def is_it_corrected(later: str, earlier: str, how: str) -> str:
    return (
        f"{quoted([later])} repeats the earlier {quoted([earlier])}, but {how}. "
        "Does a corrected version replace the other, or do both count?"
    )


def which_count(olds: list[str], news: list[str], firsts: list[str]) -> list[ReadOptions]:
    """The new tables alone, the old ones alone, or both."""
    uses = ("nothing", olds), ("nothing", news), ("annotator", firsts)
    return [{"only_for": {name: {"treat_as": use} for name in own}} for use, own in uses]


def overwriting(judgments: Judgments, tables: Iterable[str]) -> list[str]:
    """Those that change so many of another's answers that their ids may have started again."""
    called, found = list(tables), _overlaps(judgments, {})
    return [called[own.later] for own in found if own.changed > _MOST_CHANGED * own.shared]


def without_merged(parts: Mapping[str, Part]) -> Iterator[ReadOptions]:
    """A matrix of the people who have files of their own may be those files, put together."""
    people = {own.plan.called for own in parts.values() if own.plan.who == FILE}
    merged = [
        name
        for name, own in parts.items()
        if own.plan.layout not in ROW_PER_JUDGMENT and people & {*own.judgments.annotator.values}
    ]
    if merged:
        yield {"only_for": {name: {"treat_as": "nothing"} for name in merged}}


def _whose(sheet: Sheet) -> str:
    return "/".join(map(names.stem, sheet.origin.path[-2:]))


def _may_be_two(one: Sheet, other: Sheet) -> bool:
    """As experts/rater1 and students/rater1, but not week1/Ben and week2/Ben."""
    shared = {*names.words(_whose(one))} & {*names.words(_whose(other))}
    return _whose(one) != _whose(other) and names.GIVEN_NAMES.isdisjoint(shared)


def _old_and_new(overlap: _Overlap, sheets: Sequence[Sheet]) -> list[int]:
    """The one that the other repeats is the old one. If each does, their names tell."""
    pair = [overlap.earlier, overlap.later]
    if rise(sheets[overlap.earlier], sheets[overlap.later]) < 0:
        pair.reverse()
    return sorted(pair, key=lambda n: n not in overlap.within)


def _is_doubtful(overlap: _Overlap, earlier: Sheet, later: Sheet) -> bool:
    """Whether the later one takes answers out, or changes some and may not be the later at all."""
    newer = rise(earlier, later)
    is_patch = overlap.earlier not in overlap.within and newer >= 0
    if is_patch or overlap.changed > _MOST_CHANGED * overlap.shared:
        return False
    # A tool's running export, under a new name, loses a withdrawn answer now and then.
    is_meant = earlier.stem == later.stem or not are_few(overlap.lacking, overlap.size)
    if overlap.lacking and is_meant:
        return True
    if newer > 0:  # many changes, as after a discussion, make both versions worth a look
        return not are_few(overlap.changed, overlap.size)
    return bool(overlap.changed) and (newer < 0 or not are_in_order(earlier, later))


def rise(earlier: Sheet, later: Sheet) -> int:
    """By how much the later one is named newer. Within one series, its number says more."""
    (series, before), (other, after) = _series(earlier), _series(later)
    steps = [new - old for old, new in zip(before, after, strict=False) if new != old]
    if series == other and steps:
        return -(steps[0] < 0 and later.origin.found)
    return names.age(later.origin.path) - names.age(earlier.origin.path)


def are_in_order(earlier: Sheet, later: Sheet) -> bool:
    """By the user's word, by their numbers, or by the dates that tools put in their names."""
    if earlier.stem == later.stem and len(earlier.name) > len(later.name):
        return False  # as "ana (1).csv" before ana.csv, where the alphabet puts it
    if "copy" in names.words(later.origin.path[-1]):  # kept to be safe, or made to be edited
        return False
    (series, before), (other, after) = _series(earlier), _series(later)
    return (series == other and len(before) <= len(after)) or not later.origin.found


def _series(sheet: Sheet) -> tuple[list[str], list[int]]:
    """The words that all its versions share, and its numbers."""
    words = names.words(re.sub(HASH, "", " ".join(map(names.stem, sheet.origin.path))))
    spelled = [word for word in words if word.isalpha() and word not in _MARKS]
    return spelled, [int(word) for word in words if word.isdecimal()]


def _overlaps(judgments: Judgments, join: Mapping[str, str]) -> Iterator[_Overlap]:
    who = judgments.annotator.renamed(join).map(name_key)
    given = np.flatnonzero(judgments.answer.filled & who.filled)
    keys = row_keys([own.take(given) for own in (judgments.item, who, judgments.question)])
    order = np.argsort(keys, kind="stable")
    keys, table = keys[order], judgments.table[given[order]]
    answer = judgments.answer.map(label_key).codes[given[order]]
    is_again, is_next = np.diff(keys) == 0, np.diff(table) != 0
    sizes = np.bincount(np.delete(table, np.flatnonzero(is_again & ~is_next)))
    at = np.flatnonzero(is_again & is_next)
    lacking = sizes - np.bincount(table[at], minlength=len(sizes))
    pairs = list(zip(table[at].tolist(), table[at + 1].tolist(), strict=True))
    changed = Counter(pairs[n] for n in np.flatnonzero(answer[at] != answer[at + 1]))
    for pair, shared in sorted(Counter(pairs).items()):
        if within := tuple(n for n in pair if shared >= _MOSTLY * sizes[n]):
            of_earlier = int(lacking[pair[0]]), int(sizes[pair[0]])
            yield _Overlap(*pair, within, shared, changed[pair], *of_earlier)
