"""What goes wrong in one person's answers: a slipped row, a default, blanks for no.

Only the user can mend these, so each question names the place.
"""

from collections.abc import Iterator

import numpy as np

from howsure.data.scales import is_ordered, values_of
from howsure.data.study import Study
from howsure.readers.guess.unsure import Suspicion
from howsure.stats.arrays import Floats

Faults = Iterator[tuple[float, int, str]]  # how plain each is, whose, and what is wrong

_MOST_PEOPLE, _MOST_ITEMS = 12, 3_000
_FEWEST = 12  # rows that show a fault
_STANDARD_ERRORS = 3.5
_BY_LUCK = 1e-6


def label_matrix(study: Study, most_items: int) -> Floats:
    """(annotators, items): the labels' codes, and NaN for a gap."""
    first = study.item < most_items
    matrix = np.full((study.n_annotators, min(study.n_items, most_items)), np.nan)
    matrix[study.annotator[first], study.item[first]] = study.label[first]
    return matrix


def column_faults(study: Study, may_slip: bool) -> Iterator[Suspicion]:
    if (
        not 1 < study.n_annotators <= _MOST_PEOPLE
        or not 2 * _FEWEST <= study.n_items <= _MOST_ITEMS
    ):
        return
    labels = label_matrix(study, _MOST_ITEMS)
    for check in *[_slips] * may_slip, _defaults, _blanks:
        if worst := max(check(study, labels), default=None):
            name = study.annotators[worst[1]]
            whose, is_pair = f'"{name}"', study.n_annotators == 2
            if is_pair and check is _slips:  # with nobody else to go by
                whose = '"{}" or "{}"'.format(*study.annotators)
            may_stay = is_pair or check is _blanks  # who may just check the others' answers
            why = f"{whose} {worst[2]}. If so, mend that in the file."
            yield Suspicion(why, [name], is_likely=not may_stay)


def _slips(study: Study, labels: Floats) -> Faults:
    """From some row on, the answers match the others' of the next row or the one before."""
    is_scale = is_ordered(study) or study.undecided
    answers = labels.copy()
    answers[study.annotator, study.item] = (
        values_of(study)[study.label] if is_scale else study.label
    )
    is_other = ~np.eye(len(labels), dtype=np.bool_)[:, :, None]

    def distance(lag: int) -> Floats:
        apart = answers[:, None] - np.roll(answers, -lag, axis=1)
        is_met = is_other & ~np.isnan(apart)
        apart = np.abs(apart) if is_scale else apart != 0
        met = is_met.sum(axis=1)
        mean: Floats = np.sum(apart, axis=1, where=is_met) / np.where(met > 0, met, np.nan)
        return mean

    apart = {lag: distance(lag) for lag in (-1, 0, 1)}
    for lag in -1, 1:
        # Someone who is always wrong matches any row better than their own, so try the other way.
        is_better = np.nan_to_num(np.sign([apart[own] - apart[lag] for own in (0, -lag)]))[
            ..., ::-1
        ]
        gain, telling = is_better.cumsum(axis=2), np.abs(is_better).cumsum(axis=2)
        least = np.maximum(telling / 2, _STANDARD_ERRORS * np.sqrt(telling)).clip(_FEWEST)
        is_plain = (gain[0] >= least[0]) & (gain[1] >= least[1] * 0.7)
        for who in np.flatnonzero(is_plain.any(axis=1)).tolist():
            start = study.items[-1 - gain[0, who].argmax()]
            yield (
                gain[0, who].max(),
                who,
                f'may have slipped by a row, from about item "{start}" on',
            )


def _defaults(study: Study, labels: Floats) -> Faults:
    """The last answers are all one, unlike the earlier ones and unlike the others'."""
    for who, line in enumerate(labels):
        items = np.flatnonzero(~np.isnan(line))
        start = np.flatnonzero(np.diff(line[items], prepend=-1))[-1]
        before, run, last = items[:start], items[start:], line[items[-1]]
        if min(len(before), len(run)) < _FEWEST:
            continue
        others = np.delete(labels, who, axis=0)
        usual, lately = (_share(others[:, own], last) for own in (before, run))
        own = (np.count_nonzero(line[before] == last) + 1) / (len(before) + 2)
        again = _share(np.diff(others[:, before]), 0)  # high where like items come in runs
        if np.nanmax([own, again, lately]) ** len(run) < _BY_LUCK and lately < usual + 0.2:
            why = f'gave "{study.labels[int(last)]}" to all of the last {len(run):,} items'
            yield len(run), who, f"{why}, which may be a default that was left standing"


def _blanks(study: Study, labels: Floats) -> Faults:
    """Someone's gaps fall where the others give one label."""
    for who, line in enumerate(labels):
        is_given, others = ~np.isnan(line), np.delete(labels, who, axis=0)
        first, last = np.flatnonzero(is_given)[[0, -1]]
        is_met = ~np.isnan(others).all(axis=0)
        gaps = first + np.flatnonzero((is_met & ~is_given)[first:last])
        theirs = others[:, gaps]
        if len(gaps) < _FEWEST or np.count_nonzero(np.diff(gaps) > 1) < _FEWEST / 2:
            continue
        label = int(np.bincount(theirs[~np.isnan(theirs)].astype(np.intp)).argmax())
        there, elsewhere = _share(theirs, label), _share(others[:, is_given], label)
        se = np.sqrt((1 / len(gaps) + 1 / (is_given & is_met).sum().clip(1)) / 4)
        is_unused = _share(line[gaps[0] :], label) < 0.03
        if is_unused and there > 0.6 and there - elsewhere > max(0.4, _STANDARD_ERRORS * se):
            why = f'has {len(gaps):,} gaps, mostly where the others say "{study.labels[label]}"'
            yield there - elsewhere, who, f"{why}, and an empty cell may mean that"


def _share(labels: Floats, label: float) -> float:
    """NaN where there are no answers."""
    given = np.count_nonzero(~np.isnan(labels))
    return float(np.count_nonzero(labels == label) / given) if given else np.nan
