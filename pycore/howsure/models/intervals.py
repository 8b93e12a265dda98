"""The interval on the probability of each item's top label."""

import numpy as np

from howsure.arrays import Floats
from howsure.models.accuracy import wilson
from howsure.models.calibration import Calibrated
from howsure.models.posterior import Leaders, Posterior, anchored, vote_shares
from howsure.models.sums import total
from howsure.models.votes import likeliest
from howsure.special import Z95
from howsure.study import NO_GOLD, Study

_WIDEST = 20  # in log odds: past this, rounding in 1 - p would show


def label_intervals(
    study: Study, posterior: Posterior, calibrated: Calibrated, inflation: Floats | None
) -> tuple[Floats, Floats]:
    """(items,) each: the delta method on the log odds, stretched to hold every model's answer.

    `inflation` (annotators,) is given where annotators and label shares were estimated.
    """
    top = Leaders(calibrated.p)
    if inflation is None:
        variance = total(study.item, posterior.doubt, study.n_items)
    else:
        variance = total(study.item, posterior.doubt * inflation[study.annotator], study.n_items)
        typical = float(study.n_judgments / (study.per_annotator / inflation).sum())
        variance += _from_shares(study, posterior.p, typical)
    spread = np.exp(np.minimum(Z95 * calibrated.sharpness * np.sqrt(variance), _WIDEST))
    ends = [top.p / (top.p + (1 - top.p) * factor) for factor in (spread, 1 / spread)]
    ends += [top.p, posterior.p[top.label, top.item]]
    if posterior.members:
        same_label = top.label == likeliest(posterior.p)
        ends += [np.where(same_label, member, top.p) for member in posterior.members]
    if study.n_labels == 1:  # p is 1 only for want of a rival
        ends.append(wilson(top.p, study.per_item.astype(np.float64))[0])
    low, high = np.where(study.gold_label == NO_GOLD, [np.min(ends, 0), np.max(ends, 0)], 1.0)
    return low, high


def _from_shares(study: Study, p: Floats, inflation: float) -> Floats:
    """(items,): the squared error in the top label's log odds that comes from the label shares.

    Part is chance, and part the pull of their anchor. Unknown labels magnify both.
    """
    top, counts = Leaders(p), p.sum(axis=1)
    pull = np.log(anchored(counts, vote_shares(study)) * (counts + 1).sum() / (counts + 1))
    variance, bias = np.zeros((2, study.n_items))
    for label, row in enumerate(p):
        leverage = top.leverage(label, top.item)
        variance += leverage**2 / (row @ row + 1)
        bias += leverage * pull[label]
    error: Floats = inflation * variance + (inflation * bias) ** 2
    return error
