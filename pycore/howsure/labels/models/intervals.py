"""The interval on the probability of each item's top label."""

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models.base import Leaders, Model, anchored
from howsure.labels.models.calibration import Calibrated
from howsure.labels.models.votes import ROUNDING
from howsure.stats.arrays import Bools, Floats, total
from howsure.stats.intervals import wilson
from howsure.stats.special import Z95

_WIDEST = 20  # in log odds: past this, rounding in 1 - p would show


def label_intervals(
    study: Study, model: Model, calibrated: Calibrated, inflation: Floats | None
) -> tuple[Floats, Floats, Bools]:
    """(items,) each: the delta method on the log odds, stretched to hold every rival's answer.

    Third comes whether a rival prefers another label.
    `inflation`, for each vote that counts, is given where annotators and shares were estimated.
    """
    top, item = Leaders(calibrated.p), model.study.item
    if inflation is None:
        variance = total(item, model.variance(top), study.n_items)
    else:
        variance = total(item, model.variance(top) * inflation, study.n_items)
        variance += _from_shares(study, calibrated.p, top, float(1 / np.mean(1 / inflation)))
    spread = np.exp(np.minimum(Z95 * np.sqrt(variance) * calibrated.sharpness, _WIDEST))
    ends = [top.p * factor / (top.p * factor + (1 - top.p)) for factor in (spread, 1 / spread)]
    ends, contested = [*ends, top.p], np.zeros(study.n_items, dtype=bool)
    for rival in model.rivals() or (model,) * calibrated.learned:
        p = rival.infer()
        ends.append(p[top.label, top.item])
        contested |= ends[-1] < p.max(axis=0) - ROUNDING
        del p  # with many labels, it is the size of the study
    if study.n_labels == 1:  # p is 1 only for want of a rival
        ends.append(wilson(top.p, study.per_item.astype(np.float64))[0])
    low, high = np.where(study.gold_label == NO_GOLD, [np.min(ends, 0), np.max(ends, 0)], 1.0)
    return low, high, contested & (study.gold_label == NO_GOLD)


def _from_shares(study: Study, p: Floats, top: Leaders, inflation: float) -> Floats:
    """(items,): the squared error in the top label's log odds that comes from the label shares.

    Part is chance, and part the pull of their anchor. Unknown labels magnify both.
    """
    counts = p.sum(axis=1)
    pull = np.log(anchored(counts, study.vote_shares) * (counts + 1).sum() / (counts + 1))
    variance, bias = np.zeros((2, study.n_items))
    for label, row in enumerate(p):
        leverage = top.leverage(label, top.item)
        # The variance that the label would have over items if it were known, against what it has.
        known = counts[label] * (1 - row.mean())
        magnified = inflation * (known + 1) / (study.n_items * row.var() + 1)
        variance += leverage**2 * magnified / (counts[label] + 1)
        bias += leverage * magnified * pull[label]
    error: Floats = variance + bias**2
    return error
