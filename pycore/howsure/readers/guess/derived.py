"""Columns that a program made from the answers: recodings, sums, marks and consensuses."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from howsure.readers import names
from howsure.readers.guess.columns import AGREEMENT
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.scales import agreement_across, alike
from howsure.readers.plan import Names
from howsure.stats.arrays import Floats

_TELLING_ROWS = 10
_MOST_SUMMED = 30  # columns


# Where a row is a judgment


def is_recoding(table: Profile, name: str, other: str) -> bool:
    """As a label beside its number."""
    is_same = table.follows(name, (other,)) and table.follows(other, (name,))
    is_same &= table[name].repeats  # measurements that never recur all follow each other
    are_asked = names.is_subject(name) and names.is_subject(other)
    if are_asked and set(names.words(name)).isdisjoint(names.words(other)):
        return False
    return is_same and not alike(table.scale(name), table.scale(other))


def may_come_from(table: Profile, name: str, other: str, unit: Names, who: str) -> bool:
    """As bitter_high or old_bitter from bitter, or as whether an answer was the known one."""
    if name == other or table[other].n_filled < 0.9 * table[name].n_filled:
        return False
    is_later = table.place[name] > table.place[other]
    if is_later and _is_rescaled(table, name, other, who):
        return True
    if {*names.words(other)} < {*names.words(name)} and table[other].repeats:
        is_sparse = table[name].n_filled < table[other].n_filled / 2
        is_version = is_sparse and alike(table.scale(name), table.scale(other))
        keys = unit, (who,) * bool(who)
        return is_version or any(table.follows(name, (*key, other)) for key in keys)
    disputes = table.departures(name, unit) * len(table)
    is_plain = table.hint(other) == "label" and not table.hint(name) and disputes > 0
    is_telling = is_later and disputes >= _TELLING_ROWS and table.paired((*unit, other)) > 0.4
    is_telling = is_telling and not table.follows(other, (name,))
    return (is_plain or is_telling) and table.follows(name, (*unit, other))


def is_made(table: Profile, name: str, asked: Iterable[str], unit: Names, who: str) -> bool:
    """Whether a column follows from an answer, or sums up several."""
    if any(table.has_few_labels(own) and table.follows(name, (*unit, own)) for own in asked):
        return True
    numbers = tuple(filter(table.is_numeric, asked))
    if not (numbers and table.is_numeric(name)):
        return False
    if any(_is_rescaled(table, name, own, who) for own in numbers):
        return True
    return is_formula(table.matrix((name,))[0][0], table.matrix(numbers)[0])


def is_total(table: Profile, name: str, before: Sequence[str]) -> bool:
    """Whether a column is just the sum of the two or more that stand last `before` it."""
    parts = tuple(takewhile(table.is_numeric, reversed(before[-_MOST_SUMMED:])))
    if not (parts[1:] and table.is_numeric(name)):
        return False
    line, sums = table.matrix((name,))[0][0], np.nancumsum(table.matrix(parts)[0], axis=0)[1:]
    known = ~np.isnan(line)
    is_telling = known.sum() >= _TELLING_ROWS and len(table.scale(name)) > 3
    return bool(is_telling and np.isclose(sums, line)[:, known].all(axis=1).any())


def _is_rescaled(table: Profile, name: str, other: str, who: str) -> bool:
    """As a rating in its giver's own standard deviations."""
    is_fine = table.is_numeric(name) and any(len(own) > 4 for own in table.scale(name))
    key = (who, other) if who else (other,)
    is_function = is_fine and table.repeats(key) > len(table) / 4 and table.follows(name, key)
    return is_function or (is_fine and "z" in names.words(name))


# Where a row is an item


def is_coarsening(table: Profile, name: str, other: str) -> bool:
    """As 0 and 1 from 0, 1 and 2. Two people never differ in just one way, and always in that."""
    is_coarser = 1 < len(table.scale(name)) < len(table.scale(other)) <= len(table) / _TELLING_ROWS
    is_whole = table[name].n_filled == table[other].n_filled
    lost = sum(n for label, n in table.scale(other).items() if label not in table.scale(name))
    return is_coarser and is_whole and lost >= _TELLING_ROWS and table.follows(name, (other,))


def summaries(matrix: Floats, numeric: bool, is_trusted: Sequence[bool]) -> list[bool]:
    """For each line of (annotators, items): whether it may sum up the others.

    A consensus hardly ever departs from the others' majority, and a person does now and then.
    Of someone whose name is to be trusted, that takes clearer evidence.
    """
    trusted, found = np.flatnonzero(is_trusted), []
    for place, line in enumerate(matrix):
        peers = trusted if len(trusted) > 1 else np.arange(len(matrix))
        rest = matrix[peers[peers != place]]
        if len(rest) < 2 or np.isnan(rest).all() or np.count_nonzero(~np.isnan(line)) < 4:
            found.append(False)
            continue
        own, *others = _departures(np.vstack([line, rest]))
        usual = np.mean(others) * np.mean(~np.isnan(line)) / np.mean(~np.isnan(rest))
        has_twin = (rest == line).mean(axis=1).max() > 0.97
        if numeric and _is_their_mean(matrix, place, rest):
            found.append(True)
        elif not has_twin and len(rest) == 2 and _is_unrelated_to_one(line, rest, numeric):
            found.append(False)  # it is the one whose answers are amiss that makes no majority
        elif is_trusted[place]:
            is_alone = (~(rest == line).any(axis=0) & ~np.isnan(line)).any()
            found.append(bool(own == 0 and usual >= 5 and not (is_alone or has_twin)))
        else:
            is_made = own <= usual / 5 and (usual > 0 or has_twin)
            sources = (rest, *(matrix[:end] for end in range(2, place)[-2:])) if numeric else ()
            found.append(bool(is_made) or any(is_formula(line, own) for own in sources))
    return found


def _is_unrelated_to_one(line: Floats, rest: Floats, numeric: bool) -> bool:
    weakest = min(agreement_across(np.array([line, other]), numeric) for other in rest)
    return max(weakest, agreement_across(rest, numeric)) < AGREEMENT


def _is_their_mean(matrix: Floats, place: int, rest: Floats) -> bool:
    """Whether a line's fractions sum up coarser ones: the rest, or the few on one side of it."""
    line, before, after = matrix[place], matrix[:place], matrix[place + 1 :]
    if not len(fractions := line[line % 1 > 0]):
        return False
    runs = [rest, *(before[start:] for start in range(len(before) - 1))]
    runs += [after[:end] for end in range(2, len(after) + 1)]
    coarser = (n for n in runs if not (n % 0.5 > 0).any() and not np.isin(fractions, n).all())
    return any(is_formula(line, run) for run in coarser)


def _departures(matrix: Floats) -> list[int]:
    """For each line: on how many items the others have a majority for another label."""
    same = matrix[:, None] == matrix[None, :]
    backing, found = same.sum(axis=1), []
    for place, line in enumerate(matrix):
        most = np.delete(backing - same[:, place], place, axis=0).max(axis=0)
        found.append(int(np.sum((backing[place] - 1 < most) & (most > 1) & ~np.isnan(line))))
    return found


def is_formula(line: Floats, rest: Floats) -> bool:
    """Whether the line is the sum, mean, median, least or most of the rest, perhaps rounded."""
    known = ~np.isnan(line) & ~np.isnan(rest).all(axis=0)
    line, rest = line[known], rest[:, known]
    if len(line) < 5 or not np.ptp(line):
        return False
    rounding = 0.501 if np.all(line == np.round(line)) else 0.051
    formulas = np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax
    return any(np.all(np.abs(line - own(rest, axis=0)) < rounding) for own in formulas)
