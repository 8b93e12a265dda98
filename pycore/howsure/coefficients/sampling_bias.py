"""Collecting more judgments where people differ biases alpha.

Hard items then weigh more, which lowers it. But chance disagreements are diluted while chance
agreements stand, which raises it. Checking only the items with a certain answer biases it too,
and so do a few easy checks that everyone answers, since alpha weighs an item by its judgments.
"""

import numpy as np

from howsure.annotators.assignments import screeners
from howsure.coefficients.kappas import percent_agreement
from howsure.coefficients.krippendorff import alpha
from howsure.data.column import occurrence
from howsure.data.scales import is_ordered, positions
from howsure.data.study import NO_GOLD, Study
from howsure.stats.arrays import Bools, Floats, Ints
from howsure.wording import count, figure, precise_percent

SAMPLING_BIAS = (
    "The disputed items have more judgments than the others, as when more are collected where "
    "people differ. That biases alpha, often upward, and raw agreement and the kappas more, so "
    "report them from the first round."
)
SCREENED = (
    "The items with a second judgment were labelled quite unlike the rest, as when only one answer "
    "is checked. Alpha describes those items alone, so have a random sample judged twice."
)
CHECKS = (
    "A few items with many times the usual judgments are easier than the rest, as check questions "
    "are. They weigh more and raise alpha, so report it without them."
)
_NOTICEABLE = 0.01  # in alpha
_STANDARD_ERRORS = 3
_NEARLY_ALL = 0.9
_HARDLY_ANY = 0.03
_TIMES_THE_USUAL = 3  # judgments on a check


def sampling_notes(study: Study) -> list[str]:
    rest = without_checks(study)
    notes = [SAMPLING_BIAS, *first_round(rest)] if _follows_disputes(rest) else []
    notes += [CHECKS, *beside_checks(study, rest)] if rest is not study else []
    return notes + [SCREENED] * bool(screeners(study).any())


def without_checks(study: Study) -> Study:
    """Without a few easy items that have many times the usual judgments, if they raise alpha."""
    votes = study.tally
    if votes.compared.sum() < 20:
        return study
    many = study.per_item > _TIMES_THE_USUAL * np.median(study.per_item[votes.compared])
    if not 0 < many.sum() <= votes.compared.sum() / 4:
        return study
    if all(study.items[i] in study.fair_sample for i in np.flatnonzero(many)):
        return study
    weight = study.per_item[many].sum() / votes.pairable.sum()
    is_gold = (study.gold_label[many] != NO_GOLD).mean() > 0.5
    for disagreement, by_chance in _disagreements(study):
        theirs, rest = (disagreement[own[votes.compared]] for own in (many, ~many))
        easier = rest.mean() - theirs.mean()
        se = np.sqrt(theirs.var() / max(len(theirs) - 1, 1) + rest.var() / len(rest))
        is_obvious = theirs.mean() < rest.mean() / 3
        is_clear = is_gold or is_obvious or (len(theirs) > 4 and easier > _STANDARD_ERRORS * se)
        if is_clear and weight * easier > 2 * _NOTICEABLE * by_chance:
            return study.keep(~many[study.item])
    return study


def beside_checks(study: Study, rest: Study) -> list[str]:
    """The figures of the rest, in words."""
    those = f"those {n:,}" if (n := study.n_items - rest.n_items) > 1 else "that item"
    is_rated = "Intraclass correlations are given without them."
    return _figures(f"Without {those}", rest) + [is_rated] * is_ordered(study)


def first_round(study: Study) -> list[str]:
    """Its figures in words, if it came in files of its own or from people of its own."""
    if (first := _from_first_files(study)) is not None:
        how, part = "By each item's first file alone", study.keep(first)
    elif _follows_disputes(part := _without_latecomers(study)):
        return []
    else:  # they are not named, since this goes into papers
        who = count(study.n_annotators - part.n_annotators, "annotator")
        how = f"Without the {who} who gave the further judgments"
    return _figures(how, part)


def _figures(how: str, part: Study) -> list[str]:
    own, raw = alpha(part), percent_agreement(part.tally).value
    if own.value is None or own.low is None or own.high is None or raw is None:
        return []
    value, low, high = (figure(x, 3) for x in (own.value, own.low, own.high))
    return [
        f"{how}, alpha is {value} (95% interval {low} to {high}), and raw agreement "
        f"{precise_percent(raw)}, on {count(int(part.tally.compared.sum()), 'item')}."
    ]


def _without_latecomers(study: Study) -> Study:
    late = _by_latecomers(study)
    return study.keep(~late) if late.any() else study


def _by_latecomers(study: Study) -> Bools:
    """(judgments,): those of the people who only joined items that two others had judged."""
    n = study.per_item
    if study.anonymous or not (n > 1).any():
        return np.zeros(study.n_judgments, np.bool_)
    is_extra = (n > n[n > 1].min())[study.item]
    late = np.bincount(study.annotator, is_extra) >= _NEARLY_ALL * study.per_annotator
    theirs: Bools = late[study.annotator]
    are_spare = late.any() and (np.bincount(study.item, ~theirs) >= n.clip(max=2)).all()
    return theirs & are_spare


def before_disputes(study: Study, rng: "np.random.Generator") -> Bools | None:
    """(judgments,): a first round, if more were collected where people differed.

    Without a file of its own, it is each item's first judgments, as many as most stopped at.
    """
    if not _follows_disputes(study):
        return None
    if (first := _from_first_files(study)) is not None and study.keep(first).per_item.mean() > 1.5:
        return first
    size = np.quantile(study.per_item[study.per_item > 1], 0.05, method="lower")
    # Where just the disputes went on, or all of them, each began in the first round.
    is_disputed = study.tally.agreement < 1
    exceptions = is_disputed[study.per_item == size], ~is_disputed[study.per_item > size]
    began_so = min(own.mean() for own in exceptions if len(own)) < _HARDLY_ANY
    clock = study.clock()
    order = _disputes_first(study, rng) if began_so else _as_collected(study, rng)
    if clock is not None:
        order = order[np.argsort(clock.moment[order], kind="stable")]
    kept: Bools = (occurrence(study.item[order]) < size)[np.argsort(order)]
    return kept


def _as_collected(study: Study, rng: "np.random.Generator") -> Ints:
    """The judgments, with latecomers' last. A study keeps them by name, which says nothing."""
    place = np.arange(study.n_judgments) if study.anonymous else rng.permutation(study.n_judgments)
    return np.lexsort((place, _by_latecomers(study)))


def _disputes_first(study: Study, rng: "np.random.Generator") -> Ints:
    """The judgments in a random order, but for two on each item that differ, if any do."""
    order = rng.permutation(study.n_judgments)
    repeats = occurrence(study.item[order].astype(np.int64) * study.n_labels + study.label[order])
    opens = np.zeros(study.n_judgments, np.bool_)
    opens[repeats == 0] = occurrence(study.item[order][repeats == 0]) < 2
    return order[np.argsort(~opens, kind="stable")]


def _from_first_files(study: Study) -> Bools | None:
    """(judgments,): those in the file that brought their item, if these follow up no disputes.

    The very first file must have nearly all items, or disputes of its own that were followed up.
    Otherwise it may be the follow-up itself.
    """
    if study.file is None:
        return None
    file, starts = study.file.codes, np.flatnonzero(np.diff(study.item, prepend=-1))
    brought_by = np.minimum.reduceat(file, starts)[study.item]
    earliest = study.keep(brought_by == file.min())
    came_first = earliest.n_items >= _NEARLY_ALL * study.n_items or _follows_disputes(earliest)
    first: Bools = file == brought_by
    return first if came_first and not _follows_disputes(study.keep(first)) else None


def _follows_disputes(study: Study) -> bool:
    """Whether items with more judgments are more disputed, noticeably and beyond chance."""
    sizes = study.per_item[study.per_item > 1]
    if not len(sizes) or not np.ptp(sizes):
        return False
    # A harsh third rater makes disputes, and was not called in for them.
    ways = _disagreements(_without_latecomers(study))

    def is_pulled(disagreement: Floats, by_chance: float) -> bool:
        pull = (sizes / sizes.mean() - 1) * (disagreement - disagreement.mean())
        se = pull.std() / np.sqrt(len(sizes))
        return bool(pull.mean() > max(_NOTICEABLE * by_chance, _STANDARD_ERRORS * se))

    return any(is_pulled(*own) for own in ways)


def _disagreements(study: Study) -> list[tuple[Floats, float]]:
    """For the compared items, with what chance gives: by name and, on a scale, by distance."""
    votes = study.tally
    n = votes.size[votes.compared]
    ways = [(1 - votes.agreement[votes.compared], 1 - np.square(votes.pairable / n.sum()).sum())]
    if is_ordered(study):  # on a fine scale nearly all differ, and only a wide gap is followed up
        place = positions(study)[study.label]
        sums, squares = (np.bincount(study.item, place**k)[votes.compared] for k in (1, 2))
        ways.append(((squares - sums**2 / n) / (n - 1), place.var()))
    return ways
