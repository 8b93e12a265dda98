"""Agreement between groups, and how far it falls short of that within them.

A careless group agrees less with everyone, itself included, and that is no difference of view.
Groups that see alike agree with each other as the geometric mean of their own agreements
(Spearman 1904) or, where items vary in difficulty, somewhere down towards the lower of the two.
"""

import numpy as np

from howsure.coefficients.krippendorff import metric_of
from howsure.data.results import Estimate
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Bools, Floats, total

GAP_Z = 3  # standard errors
_FOLDS = 20
_UNSEEN_DISPUTES = 3  # items: the rule of three
_FEWEST_SHARED = 20  # judgments compared within a group, on items that another group judged too


def meet_only_in_checks(size: Floats, work: Floats) -> bool:
    """Whether groups share only chosen items, on which nobody meets a colleague of their own.

    Where items are dealt at random, those that happen to go to two groups are like any others.
    `size` is (items, groups) and `work` (annotators,), in judgments of items that have two.
    """
    within = (size * (size - 1)).sum(axis=1)
    across = size.sum(axis=1) ** 2 - (size**2).sum(axis=1)
    size, everything = size[size.sum(axis=1) > 1], max(work.sum() ** 2, 1)
    by_chance = (everything - (size.sum(axis=0) ** 2).sum()) / (everything - (work**2).sum())
    luck = GAP_Z * np.sqrt(by_chance * abs(1 - by_chance) / max(len(size), 1))
    is_by_design = abs(across.sum() / max((across + within).sum(), 1) - by_chance) > max(luck, 0.1)
    return bool(is_by_design and within[across > 0].sum() < _FEWEST_SHARED)


def _pooled(votes: Tally, items: Bools, g: int) -> Tally:
    """Each group's use of the labels on these items."""
    own = items[votes.group // g]
    times = votes.count[own].astype(np.intp)
    group, label = (np.repeat(cells[own], times) for cells in (votes.group % g, votes.label))
    return Tally.of(group, label, g, votes.n_labels)


def between_groups(
    study: Study, votes: Tally, pooled: Tally
) -> tuple[Estimate, float, float, bool]:
    """Agreement across groups, its shortfall from that within them, the shortfall's error, and
    whether chance is about the same on the items that they share as on all."""
    g, metric = pooled.n_groups, metric_of(study, study.tally)

    def distances(tally: Tally) -> tuple[Floats, Floats]:
        """(rows, groups + 1): sums and numbers of pairs within each group, then across."""
        whole = tally.merged(g)
        within, size = tally.per_group(metric(tally)).reshape(-1, g), tally.size.reshape(-1, g)
        across = whole.per_group(metric(whole)) - within.sum(axis=1)
        pairs = size * (size - 1), whole.size**2 - (size**2).sum(axis=1)
        return np.column_stack([within, across]), np.column_stack(pairs)

    def by_chance(used: Tally) -> Floats:
        """(groups + 1,): the mean distance of two answers, by each group's use of the labels."""
        sums, pairs = distances(used)
        mean: Floats = (sums / pairs.clip(1))[0].clip(1e-12)
        return mean

    apart, pairs = distances(votes)
    if not pairs[:, -1].any():
        return Estimate(None, reason="No item was judged by two groups."), 0, 0, True
    weight = 1 / (votes.size.reshape(-1, g).sum(axis=1, keepdims=True) - 1).clip(1)
    apart, pairs = apart * weight, pairs * weight
    # Items that one group had alone may be easier, or on another topic. So only those that they
    # share count, unless a group has too few pairs there.
    met = pairs[:, -1] > 0
    takes_all = np.append(pairs[met, :-1].sum(axis=0) < _FEWEST_SHARED, False)
    overall, shared = by_chance(pooled), by_chance(_pooled(votes, met, g))
    chance = np.where(takes_all, overall, shared)
    counted = met[:, None] | takes_all
    apart, pairs = apart * counted, pairs * counted
    fold_of = np.arange(len(apart)) % _FOLDS
    sums, numbers = (
        np.array([total(fold_of, x, _FOLDS) for x in own.T]).T for own in (apart, pairs)
    )
    # The whole study, and then without each fold of its items.
    sums, numbers = (own.sum(axis=0) - np.vstack([0 * chance, own]) for own in (sums, numbers))
    agreement = 1 - sums / np.where(numbers > 0, numbers, np.nan) / chance
    root = np.sqrt(np.nan_to_num(agreement[:, :-1]).clip(0))
    meetings = np.outer(pooled.size, pooled.size) * (1 - np.eye(g))
    # Hard items cost the careless more than in proportion, which can take half of what they gain.
    alike = root[:, :, None] * root[:, None], np.minimum(root[:, :, None], root[:, None]) ** 2
    gap = (np.mean(alike, axis=0) * meetings).sum(axis=(1, 2)) / meetings.sum() - agreement[:, -1]
    gap_se, se = (np.sqrt((_FOLDS - 1) * np.var(own[1:])) for own in (gap, agreement[:, -1]))
    value, margin = float(agreement[0, -1]), float(2.09 * se)  # Student's t for the folds
    # A jackknife knows only the disputes that it has seen, and a few more may be luck away.
    unseen = float(_UNSEEN_DISPUTES / met.sum() * (value > 0))
    low = value - np.hypot(margin, unseen)
    ends = (None, None) if np.isnan(margin) else (float(low), min(value + margin, 1))
    is_like_the_rest = bool(np.allclose(shared[:-1], overall[:-1], rtol=0.2 + 2 / met.sum() ** 0.5))
    return Estimate(value, *ends), float(gap[0]), float(gap_se), is_like_the_rest
