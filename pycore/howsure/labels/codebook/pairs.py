"""Pairs of labels between which ability decides, pooled over items.

Three votes say little about one item, but many items that lean the same way say much. Under the
null, an item's votes could as well have come with its two leading labels swapped, at odds that
follow from how common the labels are. A pair is flagged when the ablest lean to one of them too
often, judged twice: with items as the independent units, and with annotators, so that one person's
quirk is not blamed on the codebook.
"""

from typing import Any

import numpy as np

from howsure.labels.codebook.split_model import Ballots
from howsure.labels.codebook.splits import NO_SIDE, Splits
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, coded, total
from howsure.stats.special import expit, logit, normal_quantile, t_quantile

_FALSE_ALARMS = 0.05  # the share of sound studies in which any pair may be flagged
_FEWEST_ITEMS = 5
_STANDARD_ERRORS = 3
_EASINESS = np.array([[-1], [1]])  # what a hard and an easy item add to the log odds of knowing

FINDINGS = (
    "That is more than chance explains.",
    "That is too few items to tell.",
    "Too few annotators are behind it to tell a gap in the guideline from one person's habit.",
    "Ordinary slips explain it: on these items the ablest side with the likelier label.",
    "That may be chance.",
)


@record
class Pairs:
    """(pairs,) each: the flagged first, then by strength of evidence."""

    ablest: Ints
    others: Ints
    items: Ints  # on which the two groups say these labels
    reverse: Ints  # and the other way round
    flagged: Bools
    finding: Ints  # of FINDINGS


def pool_pairs(splits: Splits, searches: int = 1) -> Pairs:
    ballots = splits.ballots
    codes = ballots.leaders.min(axis=0) * ballots.n_labels + ballots.leaders.max(axis=0)
    codes, pair = coded(codes)
    low, high = np.divmod(codes, ballots.n_labels)
    z, rank, lean, swap = _leanings(splits, pair, _swap_if_slipping(splits))

    ablest, others = np.where(z > 0, [low, high], [high, low])
    items = np.bincount(pair[splits.sides[0] == ablest[pair]], minlength=len(codes))
    divided = np.bincount(pair[splits.sides[0] != NO_SIDE], minlength=len(codes))

    level = _FALSE_ALARMS / (
        2 * searches * max(int((divided >= _FEWEST_ITEMS).sum()), 1)
    )  # Bonferroni's
    plain_to_see = (items >= _FEWEST_ITEMS) & (2 * items - divided > np.sqrt(divided))
    by_items = plain_to_see & (abs(z) > normal_quantile(1 - level))
    if by_items.any():
        if_guessing = _leanings(splits, pair, _swap_if_guessing(splits))[0]
        by_items &= if_guessing * np.sign(z) > normal_quantile(1 - level)
    flagged = by_items.copy()
    for k in np.flatnonzero(flagged):
        mine = ((pair == k) & (swap > 0))[ballots.item]
        leaning = np.sign(z[k]) * lean[mine] * swap[ballots.item[mine]]
        flagged[k] = _holds_across_annotators(ballots.who[mine], rank[mine], leaning, level)

    one_way = 2 * items - divided > _STANDARD_ERRORS * np.sqrt(divided)
    finding = np.argmax([flagged, items < _FEWEST_ITEMS, by_items, one_way, ~one_way], axis=0)
    order = np.lexsort((-abs(z).round(9), ~flagged))
    columns: list[Any] = [ablest, others, items, divided - items, flagged, finding]
    return Pairs(*(own[order] for own in columns))


def _swap_if_slipping(splits: Splits) -> Floats:
    """(items,): the chance of the swapped votes, if mistakes go either way alike."""
    shares = splits.ballots.shares
    swap: Floats = (1 - (shares[0] - shares[1]) / shares.sum(axis=0) * splits.lead) / 2
    return swap


def _swap_if_guessing(splits: Splits) -> Floats:
    """The same, if those who do not know fall back on each label as often as it occurs."""
    ballots = splits.ballots
    # Only where both leaders have votes does a swap matter.
    voted = np.all([ballots.by_item(own) for own in ballots.chose], axis=0)
    rows = np.flatnonzero(voted[ballots.item])
    item, shares = ballots.item[rows], ballots.shares[:, ballots.item[rows]]
    knowing = expit(logit(splits.knows.clip(0.01, 0.99)) + _EASINESS)[:, ballots.who[rows]]

    def log_likelihood(chose: Bools) -> Floats:
        guess = (chose * shares).sum(axis=0) + ~chose.any(axis=0)
        by_kind = [
            np.log(prior) + total(item, np.log(knows * own + (1 - knows) * guess), len(voted))
            for knows in knowing
            for own, prior in zip(chose, ballots.shares, strict=True)
        ]
        log: Floats = np.logaddexp.reduce(by_kind)
        return log

    chose = ballots.chose[:, rows]
    return expit(log_likelihood(chose[::-1]) - log_likelihood(chose))


def _leanings(splits: Splits, pair: Ints, swap: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Each pair's z; each judgment's rank in ability and lean to its pair's lower label, both
    within its item; and `swap`, with 0 where the item says nothing.
    """
    ballots, item = splits.ballots, splits.ballots.item
    toward_low = np.sign(ballots.leaders[1] - ballots.leaders[0])
    rank = _within_items(ballots, splits.ablest[ballots.who])
    lean = _within_items(ballots, ballots.side) * toward_low[item]
    by_item = ballots.by_item(rank * lean)
    swap = swap * (abs(by_item) > 1e-12)

    # The ablest side with the likelier label anyway. Regressing that out leaves what no error in
    # the labels' shares, and no confusion that everyone has, can explain.
    lead, spread = splits.lead * toward_low, swap * (1 - swap)
    slope = np.bincount(pair, spread * lead * by_item) / (
        np.bincount(pair, spread * lead**2) + 1e-9
    )
    lean -= rank * (slope[pair] * lead / (ballots.by_item(rank**2) + 1e-12))[item]
    by_item = ballots.by_item(rank * lean)
    z = np.bincount(pair, by_item * swap) / np.sqrt(np.bincount(pair, by_item**2 * spread) + 1e-9)
    return z, rank, lean, swap


def _within_items(ballots: Ballots, values: Floats) -> Floats:
    """(judgments,): less their mean over the item's votes for its leaders; 0 for other votes."""
    counted = ballots.chose[0] | ballots.chose[1]
    mean = ballots.by_item(values * counted) / ballots.by_item(counted).clip(1)
    return np.asarray((values - mean[ballots.item]) * counted)


def _holds_across_annotators(who: Ints, rank: Floats, leaning: Floats, level: float) -> bool:
    """A t test of the slope of leaning on rank, with errors clustered by annotator."""
    score, information = np.bincount(who, rank * leaning), np.bincount(who, rank * rank)
    n = information.sum() ** 2 / (information**2).sum()  # Kish's effective number of annotators
    if n <= 2.5:
        return False
    residual = score - score.sum() * information / information.sum()
    se = np.sqrt((residual**2).sum() * n / (n - 2))
    return bool(score.sum() > t_quantile(1 - level, n - 2) * se)
