"""Two groupings of the judgments that keep a model's cost free of the number of labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.stats.arrays import Floats, Ints, LongSums, Sums, total


@dataclass(frozen=True, eq=False)
class Habits:
    """The (annotator, label) pairs that occur. Parameters are kept, and logs taken, per habit."""

    of_judgment: Ints  # (judgments,)
    annotator: Ints  # (habits,)
    label: Ints
    count: Ints
    first: Ints  # (annotators,) where each annotator's habits begin
    study: Study

    @classmethod
    def of(cls, study: Study) -> "Habits":
        cell = study.annotator * study.n_labels + study.label
        count = np.bincount(cell)
        used = np.flatnonzero(count)
        annotator, label = np.divmod(used, study.n_labels)
        position = np.cumsum(count > 0, dtype=np.intp) - 1
        return cls(position[cell], annotator, label, count[used], _firsts(annotator), study)

    @cached_property
    def by_item(self) -> Sums:
        """Of values for each habit."""
        return Sums(self.of_judgment, self.study.per_item)

    def of_items(self) -> LongSums:
        """For each habit, of values for each item. Only a fit needs it, so it is not kept."""
        return LongSums(self.study.item, self.of_judgment)

    def total(self, values: Floats) -> Floats:
        """(habits,): the sum of values given per judgment."""
        return total(self.of_judgment, values, len(self.count))


@dataclass(frozen=True, eq=False)
class Candidates:
    """For each item in turn: the labels that it was given, then one candidate for all the rest.

    Where a vote supports only the label it names, the rest keep the proportions of their shares.
    """

    study: Study
    of_judgment: Ints  # (judgments,)
    item: Ints  # (candidates,)
    label: Ints  # (candidates,) study.n_labels for the rest
    first: Ints  # (items,) where each item's candidates begin
    rest: Ints  # the candidates that stand for the rest
    ruled_out: Ints  # the candidates that gold contradicts

    @cached_property
    def sizes(self) -> Ints:
        """(items,)"""
        return np.bincount(self.item)

    @classmethod
    def of(cls, study: Study) -> "Candidates":
        votes, width = study.tally, study.n_labels + 1
        known = np.flatnonzero(study.gold_label != NO_GOLD)
        unvoted = known[votes.count_of(known, study.gold_label[known]) == 0]
        sizes = votes.cells_per_group + np.bincount(unvoted, minlength=study.n_items)
        has_rest = np.flatnonzero(sizes < study.n_labels)
        item = np.concatenate([votes.group, unvoted, has_rest])
        label = np.concatenate(
            [votes.label, study.gold_label[unvoted], np.full_like(has_rest, width - 1)]
        )
        order = np.argsort(item.astype(np.int64) * width + label, kind="stable")
        item, label = item[order], label[order]
        voted = np.flatnonzero(order < len(votes.group))
        gold = study.gold_label[item]
        return cls(
            study,
            votes.of_each(voted, study.item, study.label),
            item,
            label,
            first=_firsts(item),
            rest=np.flatnonzero(label == study.n_labels),
            ruled_out=np.flatnonzero((gold != NO_GOLD) & (gold != label)),
        )

    def prior(self, shares: Floats) -> Floats:
        """(candidates,): the share of all items that have each candidate's label or labels."""
        prior: Floats = np.append(shares, 0.0)[self.label]
        prior[self.rest] = (1 - self.per_item(prior)[self.item[self.rest]]).clip(1e-12)
        return prior

    def support(self, weight: Floats) -> Floats:
        """(candidates,): the total weight, given per judgment, of the votes for each."""
        return total(self.of_judgment, weight, len(self.item))

    def race(self, support: Floats, use_gold: bool) -> tuple[Floats, Floats]:
        """Each item's greatest support (items,), and each candidate's lag behind it."""
        if use_gold and len(self.ruled_out):
            support = support.copy()
            support[self.ruled_out] = -np.inf
        lead = support[self.first]
        np.maximum.at(lead, self.item, support)
        return lead, lead[self.item] - support

    def belief(self, weight: Floats, shares: Floats, use_gold: bool = False) -> Floats:
        """(candidates,): the probability of each, where a vote adds its weight to the log odds."""
        _, lag = self.race(self.support(weight), use_gold)
        return self.normalised(self.prior(shares) * np.exp(-lag))

    def per_item(self, values: Floats) -> Floats:
        """(items,): the sum of values given per candidate."""
        return total(self.item, values, self.study.n_items)

    def normalised(self, values: Floats) -> Floats:
        """(candidates,): scaled to sum to 1 for each item."""
        return values / self.per_item(values)[self.item]

    def spread(self, p: Floats, shares: Floats) -> Floats:
        """(labels, items): the probabilities of candidates, as probabilities of labels."""
        full = np.outer(np.append(shares, 0.0), self._rest_scale(p, shares))
        full[self.label, self.item] = p
        return full[:-1]

    def per_label(self, p: Floats, shares: Floats) -> Floats:
        """(labels,): the row sums of `spread(p, shares)`, without building it."""
        scale = self._rest_scale(p, shares)
        surplus = p - np.append(shares, 0.0)[self.label] * scale[self.item]
        return total(self.label, surplus, len(shares) + 1)[:-1] + shares * float(scale.sum())

    def _rest_scale(self, p: Floats, shares: Floats) -> Floats:
        scale = np.zeros(self.study.n_items)
        scale[self.item[self.rest]] = p[self.rest] / self.prior(shares)[self.rest]
        return scale


def _firsts(group: Ints) -> Ints:
    return np.flatnonzero(np.diff(group, prepend=-1))
