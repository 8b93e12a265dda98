"""Pairs of labels between which ability decides, pooled over items.

Three votes say little about one item, but many items that split the same way say much. Of the
items on which the ablest and the others divide between two labels, the null says how many should
run each way. A pair is flagged when one way is too common, judged twice: with items as the
independent units, and with annotators, so that one person's quirk is not blamed on the codebook.
"""

from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.diagnostics.splits import Splits
from howsure.special import normal_quantile, t_quantile
from howsure.study import Study

FALSE_ALARMS = 0.05  # the share of sound studies in which any pair may be flagged
_FEWEST_ITEMS = 5


@dataclass(frozen=True)
class Pairs:
    """(pairs,) each, the strongest evidence first."""

    ablest: Ints
    others: Ints
    items: Ints
    reverse: Ints
    expected: Floats
    flagged: Bools


def pool_pairs(study: Study, splits: Splits) -> Pairs:
    divided = np.flatnonzero(splits.direction)
    first, second = splits.first[divided], splits.second[divided]
    codes, pair = np.unique(
        np.minimum(first, second) * study.n_labels + np.maximum(first, second), return_inverse=True
    )
    low, high = np.divmod(codes, study.n_labels)
    # An item runs forward when the ablest say the pair's lower label.
    orientation = np.where(first < second, 1, -1)
    forward = splits.direction[divided] * orientation > 0
    as_seen = (1 + np.tanh(splits.swap_odds[divided] / 2)) / 2
    chance = np.where(forward, as_seen, 1 - as_seen)

    total = np.bincount(pair)
    observed, expected = np.bincount(pair[forward], minlength=len(codes)), np.bincount(pair, chance)
    excess = abs(observed - expected) - 0.5  # with Yates's correction
    z = excess / np.sqrt(np.bincount(pair, chance * (1 - chance)) + 0.25)
    ahead = observed > expected
    items = np.where(ahead, observed, total - observed)

    level = FALSE_ALARMS / (2 * max(np.count_nonzero(total >= _FEWEST_ITEMS), 1))  # Bonferroni's
    flagged = (items >= _FEWEST_ITEMS) & (z > normal_quantile(1 - level))
    for k in np.flatnonzero(flagged):
        surprise = np.zeros(study.n_items)
        mine = pair == k
        surprise[divided[mine]] = ((1 - as_seen) * orientation)[mine] * (1 if ahead[k] else -1)
        flagged[k] = _holds_across_annotators(study, splits, surprise)

    order = np.lexsort((-z, ~flagged))
    return Pairs(
        ablest=np.where(ahead, low, high)[order],
        others=np.where(ahead, high, low)[order],
        items=items[order],
        reverse=(total - items)[order],
        expected=np.where(ahead, expected, total - expected)[order],
        flagged=flagged[order],
    )


def _holds_across_annotators(study: Study, splits: Splits, surprise: Floats) -> bool:
    """A t test of the slope of each annotator's leaning on their being among the ablest.

    `surprise` (items,) is how unexpected each item's direction is, signed so that a vote for the
    first label counts toward the ablest's label, and 0 outside the pair.
    """
    counted = (surprise[study.item] != 0) & (splits.side != 0)
    item, who = study.item[counted], study.annotator[counted]
    voters = np.bincount(item)[item]

    def within_items(values: Floats) -> Floats:
        return np.asarray(values - np.bincount(item, values)[item] / voters)

    def total(values: Floats) -> Floats:
        return np.bincount(who, values, study.n_annotators).astype(np.float64)

    rank = within_items(splits.ablest[who])
    leaning = within_items(splits.side[counted]) * surprise[item]
    score, information = total(rank * leaning), total(rank * rank)
    n = information.sum() ** 2 / (information**2).sum()  # Kish's effective number of annotators
    if n <= 2.5:
        return False
    residual = score - score.sum() * information / information.sum()
    se = np.sqrt((residual**2).sum() * n / (n - 2))
    return bool(score.sum() > t_quantile(1 - FALSE_ALARMS / 2, n - 2) * se)
