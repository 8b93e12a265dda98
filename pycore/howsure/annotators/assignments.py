"""Annotators whose items were not like everyone's, so a poor figure may be the items' doing."""

import numpy as np

from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Bools, Floats, Ints, total

_FEWEST = 10  # judgments, for any comparison here
_UNLIKE = 0.6  # the share of answers that would have to change; topics alone seldom reach it
_HARDER = 0.08  # by which the others' agreement must clearly fall short of the study's
_STANDARD_ERRORS = 2


def screeners(study: Study) -> Bools:
    """(annotators,): those whose own answer seems to have decided which items others judged too."""
    n, is_compared = study.n_annotators, (study.per_item > 1)[study.item]
    if study.anonymous or is_compared.all():
        return np.zeros(n, np.bool_)
    use = Tally.of(2 * study.annotator + is_compared, study.label, 2 * n, study.n_labels)
    other_side = use.count_of(use.group ^ 1, use.label) / use.size[use.group ^ 1].clip(1)
    alike = total(use.group, np.minimum(use.count / use.size[use.group], other_side), 2 * n)[::2]
    # Few answers among many labels are unlike by luck.
    fewest, labels = use.size.reshape(n, 2).min(axis=1), use.cells_per_group.reshape(n, 2).max(1)
    found: Bools = (fewest >= _FEWEST * labels.clip(2)) & (alike <= 1 - _UNLIKE)
    return found


def given_harder_items(study: Study, is_poor: Bools, is_reliable: Bools) -> Bools:
    """(annotators,): the poor ones on whose items the others differ too, and who keep up with the
    reliable on the items that they share."""
    n, rows = study.n_annotators, np.flatnonzero(is_poor[study.annotator])
    votes, who = study.tally, study.annotator[rows]
    usual = votes.agreement[votes.compared].mean() if votes.compared.any() else 0
    item, label = study.item[rows], study.label[rows]
    peers = votes.size[item] - 1
    agreeing = votes.agreement[item] * (peers + 1) * peers  # ordered pairs
    among = (agreeing - 2 * (votes.count_of(item, label) - 1)) / (peers**2 - peers).clip(1)
    mean, se = _mean(who[peers > 1], among[peers > 1], n)
    is_harder = mean + _STANDARD_ERRORS * se < usual - _HARDER
    if not is_harder.any():
        return is_harder
    theirs = is_reliable[study.annotator]
    good = Tally.of(study.item[theirs], study.label[theirs], study.n_items, study.n_labels)
    met = good.compared[item]
    item, label = item[met], label[met]
    behind = good.agreement[item] - good.count_of(item, label) / good.size[item]
    mean, se = _mean(who[met], behind, n)
    return is_harder & (mean <= _STANDARD_ERRORS * se)


def _mean(who: Ints, values: Floats, n: int) -> tuple[Floats, Floats]:
    """(annotators,): with its standard error, and NaN where there are too few."""
    size = np.bincount(who, minlength=n)
    mean, square = (
        total(who, own, n) / np.where(size >= _FEWEST, size, np.nan) for own in (values, values**2)
    )
    return mean, np.sqrt((square - mean**2).clip(0) / size.clip(1))
