"""Labels in a finished study that may be no answers: codes for a gap, and slips of the hand."""

import re
from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from howsure.data.cells import GAP_CODES, GAP_SIGNS, fold, grade, number, reach_of
from howsure.data.scales import is_ordered
from howsure.data.study import Study
from howsure.readers.guess.columns import AGREEMENT
from howsure.readers.guess.ratings import is_no_opinion
from howsure.readers.guess.scales import agreement
from howsure.readers.guess.synonyms import MOST, TEAM, usage
from howsure.stats.arrays import Floats

_SKIPPED = (
    r"skip(ped)?|(un|not[ _])(labell?ed|annotated|rated|coded)|todo|[(\[](blank|empty)[)\]]"
    r"|(?!select$|choose$)-* ?(please )?(select|choose)( one)?[ .-]*"
    r"|(can ?not|can't|won't|does ?n[o']t) (open|load|play)"
)
_DITTO = ('"', "''", "〃", "”", "ditto", "same as above")
_MANY_TIMES = 3  # as far from 0 as the rest
_DATES = 40_000, 55_000  # a spreadsheet's day numbers
_FEWEST = 10  # answers, to show that a code is scattered
_COSTLY = 0.03  # of alpha
_PAST_A_SCALE = (6, 8, 11)


def no_answers(study: Study) -> Iterator[tuple[list[str], str, bool]]:
    """Some labels, with what they may be, and whether that is likely."""
    counts, value = study.label_counts, number if study.level == "nominal" else grade
    values = {n: own for n in filter(counts.get, counts) if (own := value(n)) is not None}
    skips = [n for n in study.labels if study.n_labels > 2 and re.fullmatch(_SKIPPED, fold(n))]
    apart = "stands apart from the other labels, and may be"
    yield _far_codes(counts, values) or skips, f"{apart} a code for no answer", True
    dittos = [label for label in counts if fold(label) in _DITTO]
    yield dittos, "may stand for the answer above. If so, fill it in", True
    if len(values) == study.n_labels > 2:
        given = np.array([*values.values()])[study.label]
        slips, ends = (
            [label for label, own in values.items() if own in found]
            for found in (_far_slips(study, given), _scattered_ends(study, given))
        )
        yield slips, f"{apart} a slip of the hand", True
        rest = study.item[given != 0], given[given != 0]
        # Among codes that are names, 0 more often stands for "other".
        is_likely = ends != ["0"] or agreement(*rest, numeric=True) > agreement(*rest)
        yield ends, "falls on items of every kind, and may mean no answer", is_likely


def unshared(study: Study, are_names: bool) -> Iterator[tuple[list[str], str, bool]]:
    """As `no_answers`: a sign or a lone word that the others hardly back, and that costs alpha."""
    if is_ordered(study) or not 2 < study.n_labels <= MOST:
        return
    times = np.bincount(study.label, minlength=study.n_labels)
    is_word = np.array([number(label) is None for label in study.labels])
    is_sign = np.array([fold(n) in GAP_SIGNS and not n[0].isalpha() for n in study.labels])
    is_stray = is_word & (times[is_word].sum() < study.n_judgments / 5 and not are_names)
    kinds = {"is unlike the other labels, and may mean no answer": is_sign | is_stray}
    if 2 < study.n_annotators <= TEAM:
        users = (usage(study) > 0).sum(axis=0)
        own = (
            "was given by one annotator alone, and may be their mark for no answer, or for a ditto"
        )
        kinds[own] = (users == 1) & (times >= _FEWEST) & is_word & (not are_names)
    for what, is_odd in kinds.items():
        if 0 < is_odd.sum() < study.n_labels - 1:
            given = study.label.astype(np.float64)
            rest = agreement(study.item, np.where(is_odd[study.label], np.nan, given))
            is_backed = agreement(study.item, is_odd[study.label] * 1.0) > AGREEMENT
            if rest - agreement(study.item, given) > _COSTLY and not is_backed:
                yield list(compress(study.labels, is_odd)), what, True


def _far_slips(study: Study, given: Floats) -> set[float]:
    """As 44 for 4: a few values far past the rest, on items to which nobody else gave one."""
    if (is_date := (given > _DATES[0]) & (given < _DATES[1])).any() and np.median(given) < 11:
        return {*given[is_date].tolist()}  # as a spreadsheet makes of 3-4
    usual = np.quantile(given, 0.95)
    rising = np.unique(given[given >= usual])
    leaps = np.flatnonzero(rising[1:] >= _MANY_TIMES * rising[:-1])
    if usual <= 1 or not len(leaps):
        return set()
    items = study.item[is_far := given > rising[leaps[0]]]
    are_alone = len(np.unique(items)) == len(items) and (study.per_item[items] > 1).any()
    return {*given[is_far].tolist()} if are_alone else set()


def _scattered_ends(study: Study, given: Floats) -> set[float]:
    """As 0 below a scale from 1, if it says nothing of what the others answered."""
    found, low, high = set(), given.min(), given.max()
    for end in [low] * (low in (0, -1)) + [high] * (high in _PAST_A_SCALE):
        is_end = given == end
        # Someone who gives it to everything is a careless annotator, and it is no code.
        who = study.annotator.clip(0)
        is_habit = (np.bincount(who, is_end) > 0.7 * np.bincount(who))[who] & (not study.anonymous)
        marks = np.bincount(study.item, is_end & ~is_habit)
        beside = np.where(is_end, 0, marks[study.item])
        if beside.sum() < _FEWEST or given[~is_end].min() < 0:
            continue
        rest, weight = given[~is_end], beside[~is_end]
        again = np.sum(marks * (marks - 1)) / np.sum(marks * (study.per_item - 1))
        toward = (np.average(rest, weights=weight) - rest.mean()) * np.sign(end - rest.mean())
        is_scattered = (
            (share := is_end.mean()) < 0.25
            and again < share + 0.1 * (1 - share)
            and toward < 0.5 * rest.std()
        )
        if (
            is_scattered
            and max(agreement(study.item[~is_end], rest, own) for own in (False, True)) > 0.5
        ):
            found.add(end)
    return found


def _far_codes(counts: Mapping[str, int], values: Mapping[str, float]) -> list[str]:
    """Usual codes that lie far off, or beyond a gap in a scale that has no other."""
    scale = {value for value in values.values() if value not in GAP_CODES}
    while max(scale, default=0) + 1 in values.values():  # as 8 and 9 after 7
        scale.add(max(scale, default=0) + 1)
    points, reach = {value for value in scale if value >= 0}, reach_of(scale)
    if len(scale) < 2 or not points:
        return []
    low, high = min(points), max(points)
    # A scale that runs from -2 to 2, or from -1 to 1, has its negative points by right.
    is_whole = len(points) == high - low + 1 > 1 and low in (0, 1) and not {-1, -high} <= scale
    is_whole &= len(scale - points) < 3 and not {-2, -1, 0} <= scale

    def is_apart(value: float, times: int) -> bool:
        unused = value - high - 1 if value > 0 else (low - value) * (value < 0)
        is_lone_sign = value == -1 and scale - points == {-1} and len(points) > 7
        is_next = value == 8 and unused == 1  # as often a count as a code
        return (is_whole and unused * times >= 3 and not is_next) or is_lone_sign

    ends = min(values.values()), max(values.values())
    far = [n for n, own in values.items() if abs(own) > reach or is_apart(own, counts[n])]
    return far or [n for n, own in values.items() if own in ends and is_no_opinion(n)]
