"""The interval on the probability of each item's top label."""

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models.accuracy import wilson
from howsure.labels.models.calibration import Calibrated
from howsure.labels.models.posterior import Leaders, Posterior, anchored, vote_shares
from howsure.labels.models.votes import likeliest
from howsure.stats.arrays import Floats, total
from howsure.stats.special import Z95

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
    spread = np.exp(np.minimum(Z95 * np.sqrt(variance), _WIDEST))
    factors = [_through(posterior.members, factor) for factor in (spread, 1 / spread)]
    ends = [_scale_odds(top.p, factor**calibrated.sharpness) for factor in factors]
    ends += [top.p, posterior.p[top.label, top.item]]
    if posterior.members:
        same_label = top.label == likeliest(posterior.p)
        ends += [np.where(same_label, member, top.p) for member in posterior.members]
    if study.n_labels == 1:  # p is 1 only for want of a rival
        ends.append(wilson(top.p, study.per_item.astype(np.float64))[0])
    low, high = np.where(study.gold_label == NO_GOLD, [np.min(ends, 0), np.max(ends, 0)], 1.0)
    return low, high


def _scale_odds(p: Floats, factor: Floats) -> Floats:
    return p * factor / (p * factor + (1 - p))


def _through(members: tuple[Floats, ...], factor: Floats) -> Floats:
    """What scaling the odds of an average's models, but not of its vote, does to its own odds."""
    if not members:
        return factor
    *models, vote = members
    before = np.mean(members, axis=0)
    after = np.mean([*(_scale_odds(p, factor) for p in models), vote], axis=0)
    ratio: Floats = after / (1 - after) * (1 - before) / before
    return ratio


def _from_shares(study: Study, p: Floats, inflation: float) -> Floats:
    """(items,): the squared error in the top label's log odds that comes from the label shares.

    Part is chance, and part the pull of their anchor. Unknown labels magnify both.
    """
    top, counts = Leaders(p), p.sum(axis=1)
    pull = np.log(anchored(counts, vote_shares(study)) * (counts + 1).sum() / (counts + 1))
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
