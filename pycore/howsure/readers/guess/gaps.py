"""Whether a marker such as NA is a label, or stands where no answer was given."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from howsure.data import cells
from howsure.data.cells import fold, label_key, number, quoted
from howsure.data.column import Column, row_keys
from howsure.data.judgments import Judgments
from howsure.readers.clean.labels import choices_in, keyed
from howsure.readers.guess.columns import CLEAR_AGREEMENT
from howsure.readers.guess.scales import agreement, gaps_among, is_numeric
from howsure.readers.guess.unsure import Ask
from howsure.readers.options import ReadOptions
from howsure.readers.reshape import Part
from howsure.stats.arrays import Ints, coded

_FEWEST = 10  # answers on either side
_MOST_GATES = 50


def gaps_of(
    tally: Mapping[str, int], separator: str, level: str, said: ReadOptions, gaps_shown: bool
) -> tuple[str, ...]:
    """`gaps_shown` says that the file has another way to show a gap than a marker such as NA."""
    key, counts = keyed(level), dict[str, int]()
    for cell, times in tally.items():
        for choice in map(key, choices_in(cell, separator) or ()):
            counts[choice] = counts.get(choice, 0) + times
    declared = {key(marker) for marker in said.get("missing") or ()}
    real = {*map(key, said.get("not_missing") or ()), *map(key, said.get("order") or ())}
    others = counts.keys() - cells.GAP_SIGNS - declared
    numbers = sum(counts[other] for other in others if number(other) is not None)
    if numbers > 0.9 * sum(counts[other] for other in others):
        usual = cells.GAP_SIGNS
    elif gaps_shown or not any(other[:1].isalnum() for other in others) or "+" in others:
        usual = cells.SURE_GAPS
    else:
        usual = cells.SURE_GAPS | cells.LIKELY_GAPS
    return tuple(sorted(counts.keys() & (usual - real) | declared))


def check_gaps(judgments: Judgments, rows: Ints, gaps: Sequence[str], ask: Ask) -> None:
    """Of one question's `rows`: whether a marker may not be what it is taken for."""
    answers = judgments.answer.take(rows)
    said_by = judgments.item.take(rows), judgments.annotator.take(rows)
    as_labels = [
        own
        for own in answers.values
        if fold(own) in cells.LIKELY_GAPS | {"not applicable"} and label_key(own) not in gaps
    ]
    marks = as_labels or _used_as_label(gaps, answers, *said_by)
    if marks and (gate := _gate(judgments, rows, marks)):
        why = f'{quoted(marks)} goes with some answers to "{gate}", and may mean not asked.'
        raise ask(why, [{"missing": marks}, {"not_missing": marks}])
    if marks and not as_labels:
        why = f"{quoted(marks)} is used as labels are, so it may be a label, or no answer."
        raise ask(why, [{"not_missing": marks}, {"missing": marks}])


def _used_as_label(gaps: Sequence[str], answers: Column, items: Column, who: Column) -> list[str]:
    """A marker that all use and mostly agree on, or beside which there is only one answer."""
    unsure = [gap for gap in gaps if gap not in cells.SURE_GAPS]
    others = [own for own in answers.values[:20] if own and fold(own) not in gaps]
    is_scale = len(others) > 2 and is_numeric(dict.fromkeys(others, 1))  # of which it is no point
    if not unsure or is_scale or who.n_distinct < 2:
        return []
    folded = answers.map(fold)
    done, given = (np.bincount(own.codes, answers.filled) for own in (who, items))
    for gap in unsure:
        is_marked = folded.where(gap.__eq__)
        marks = np.where(answers.filled, is_marked, np.nan)
        rates = np.bincount(who.codes, is_marked)[done >= 10] / done[done >= 10]
        share = np.bincount(items.codes, is_marked) / given.clip(1)
        is_disputed = np.count_nonzero((share > 0) & (share < 1)) >= 3 and (share == 1).sum() >= 3
        is_even = len(rates) > 1 and rates.min() > rates.max() / 3
        is_agreed = is_disputed and is_even and agreement(items.codes, marks) > CLEAR_AGREEMENT
        if is_agreed or gap not in gaps_among([*map(fold, answers.values[:20])]):
            return [own for own in answers.values if fold(own) == gap][:1]
    return []


def _gate(judgments: Judgments, rows: Ints, marks: Sequence[str]) -> str:
    """The question whose answers say where this one has the `marks`, as where it was skipped.

    Taken for a label, a mark would lend this question the other one's agreement.
    """
    answers = judgments.answer.take(rows)
    is_marked = answers.where(marks.__contains__)
    fewest = min(is_marked.sum(), (answers.filled & ~is_marked).sum())
    if judgments.question.n_distinct < 2 or fewest < _FEWEST:
        return ""
    keys = row_keys([judgments.item, judgments.annotator])
    for gate, theirs in islice(judgments.question.rows_by_value(), _MOST_GATES):
        _, here, there = np.intersect1d(keys[rows], keys[theirs], return_indices=True)
        given = judgments.answer.take(theirs[there])
        if (
            len(here) < 0.9 * len(rows)
            or given.n_distinct > len(here) / 5
            or {*marks} & {*given.values}
        ):
            continue
        marked, times = np.bincount(given.codes, is_marked[here]), np.bincount(given.codes)
        if np.minimum(marked, times - marked).sum() <= fewest / 10:
            return gate
    return ""


def shows_gaps_otherwise(parts: Sequence[Part]) -> bool:
    """Whether a file that has NA shows its gaps in another way, which leaves NA to be a label."""

    def shows_gaps(part: Part) -> bool:
        own = part.judgments
        full = own.item.n_distinct * max(own.annotator.n_distinct, 1) * own.question.n_distinct
        return bool(part.sheet.format) or own.answer.n_filled < max(full, len(own) + part.blanks)

    marked = [
        p
        for p in parts
        if cells.LIKELY_GAPS.intersection(map(fold, p.judgments.answer.values[:1000]))
    ]
    if not marked:
        return False
    whole = Judgments.stacked([part.judgments for part in marked])
    scatter = _scatter(whole) if not any(part.sheet.format for part in marked) else None
    return any(map(shows_gaps, marked)) if scatter is None else not scatter


def _scatter(judgments: Judgments) -> bool | None:
    """Whether a marker falls anywhere, as R's NA does. People would agree on a real label."""
    by_program = judgments.answer.where(("NA", "NULL", "null").__contains__)
    marker = judgments.answer.where(lambda cell: fold(cell) in ("na", "n/a", "null"))
    if np.count_nonzero(marker) < 5:
        return None
    unit = coded(row_keys([judgments.item, judgments.question]))[1]
    marks, answers = np.bincount(unit, marker), np.bincount(unit, judgments.answer.filled)
    beside_a_mark, chance = np.sum(marks * (answers - 1)), marks.sum() / answers.sum()
    is_apart = not np.any(marks * (answers - marks))  # as on items that nobody answered
    if is_apart and by_program.any() and answers.max() > 1:
        return True
    if np.sum(marks * (marks - 1)) < (chance + 0.15) * beside_a_mark:
        return True if by_program.any() else None
    return None if by_program.any() else False
