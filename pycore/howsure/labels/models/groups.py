"""Two groupings of the judgments that keep a model's cost free of the number of labels."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, Sums, is_moderate, total


@record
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
        first = np.flatnonzero(np.diff(annotator, prepend=-1))
        return cls(position[cell], annotator, label, count[used], first, study)

    @cached_property
    def by_item(self) -> Sums:
        """Of values for each habit."""
        return Sums(self.of_judgment, self.study.per_item)

    def total(self, values: Floats) -> Floats:
        """(habits,): the sum of values given per judgment."""
        return total(self.of_judgment, values, len(self.count))


class Candidates(ABC):
    """The labels that each item may have. Values for each candidate are (..., candidates), where
    "candidates" stands for two axes, and positions count along both.

    Where a vote supports only the label it names, the rest keep the proportions of their shares.
    """

    study: Study
    shape: tuple[int, int]
    of_judgment: Ints  # (judgments,) positions
    ruled_out: Ints  # the positions that gold contradicts

    @staticmethod
    def of(study: Study) -> "Candidates":
        is_few = study.n_labels * study.n_items <= 2 * (len(study.tally.group) + study.n_items)
        return _EveryLabel(study) if is_few else _VotedLabels(study)

    @abstractmethod
    def prior(self, shares: Floats) -> Floats:
        """(candidates,): the share of all items that have each candidate's label or labels."""

    @abstractmethod
    def of_items(self, values: Floats) -> Floats:
        """(..., candidates), from (..., items)."""

    @abstractmethod
    def per_item(self, values: Floats) -> Floats:
        """(..., items): the sum of values given per candidate."""

    @abstractmethod
    def most(self, values: Floats) -> Floats:
        """(items,): the greatest of the values given per candidate."""

    @abstractmethod
    def spread(self, p: Floats, shares: Floats) -> Floats:
        """(labels, items): the probabilities of candidates, as probabilities of labels."""

    @abstractmethod
    def per_label(self, p: Floats, shares: Floats) -> Floats:
        """(labels,): the row sums of `spread(p, shares)`."""

    def support(self, weight: Floats) -> Floats:
        """(candidates,): the total weight, given per judgment, of the votes for each."""
        return total(self.of_judgment, weight, self.shape[0] * self.shape[1]).reshape(self.shape)

    def of_votes(self, values: Floats) -> Floats:
        """(judgments,): the value of the candidate that each chose."""
        return values.take(self.of_judgment, mode="wrap")

    def race(self, support: Floats, use_gold: bool) -> tuple[Floats, Floats]:
        """Each item's greatest support (items,), and each candidate's lag behind it."""
        if use_gold and len(self.ruled_out):
            support = support.copy()
            support.put(self.ruled_out, -np.inf)
        lead = self.most(support)
        return lead, self.of_items(lead) - support

    def belief(self, weight: Floats, shares: Floats, use_gold: bool = False) -> Floats:
        """(candidates,): the probability of each, where a vote adds its weight to the log odds."""
        support = self.support(weight)
        if use_gold:
            support.put(self.ruled_out, -np.inf)
        if not is_moderate(support):
            support -= self.of_items(self.most(support))
        odds = np.exp(support, out=support)
        odds *= self.prior(shares)
        return self.normalised(odds)

    def normalised(self, values: Floats) -> Floats:
        """(candidates,): scaled to sum to 1 for each item, in place."""
        values /= self.of_items(self.per_item(values))
        return values

    def holding(self, right: Floats) -> Floats:
        """(candidates,): probabilities from those of the votes (judgments,), and from the gold."""
        held, unvoted = np.zeros(self.shape), np.ones(self.shape)
        held.put(self.of_judgment, right)
        unvoted.put(self.of_judgment, 0)
        left = (1 - self.per_item(held)).clip(1e-12) / self.per_item(unvoted).clip(1)
        held += unvoted * self.of_items(left)
        if len(self.ruled_out):
            held = np.where(self.of_items(1.0 * (self.study.gold_label != NO_GOLD)), 1.0, held)
            held.put(self.ruled_out, 0)
        return held


class _EveryLabel(Candidates):
    """(labels, items), where labels are few: whole rows are far quicker than scattered cells."""

    def __init__(self, study: Study) -> None:
        self.study, self.shape, gold = study, (study.n_labels, study.n_items), study.gold_label
        self.of_judgment = study.label * study.n_items + study.item
        labels = np.arange(study.n_labels)[:, None]
        self.ruled_out = np.flatnonzero((gold != NO_GOLD) & (gold != labels))

    def prior(self, shares: Floats) -> Floats:
        return shares[:, None]

    def of_items(self, values: Floats) -> Floats:
        return values[..., None, :]

    def per_item(self, values: Floats) -> Floats:
        sums: Floats = values.sum(axis=-2)
        return sums

    def most(self, values: Floats) -> Floats:
        most: Floats = values.max(axis=0)
        return most

    def spread(self, p: Floats, shares: Floats) -> Floats:
        return p

    def per_label(self, p: Floats, shares: Floats) -> Floats:
        sums: Floats = p.sum(axis=1)
        return sums


class _VotedLabels(Candidates):
    """One row. For each item in turn: the labels that it was given, then one for all the rest."""

    def __init__(self, study: Study) -> None:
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
        self._item, self._label = item[order], label[order]  # study.n_labels for the rest
        self._rest, self._has_rest = np.flatnonzero(self._label == study.n_labels), has_rest
        self._sizes, gold = np.bincount(item), study.gold_label[self._item]
        self.study, self.shape = study, (1, len(item))
        voted = np.flatnonzero(order < len(votes.group))
        self.of_judgment = votes.of_each(voted, study.item, study.label)
        self.ruled_out = np.flatnonzero((gold != NO_GOLD) & (gold != self._label))

    def prior(self, shares: Floats) -> Floats:
        prior: Floats = np.append(shares, 0.0)[self._label][None]
        prior[0, self._rest] = (1 - self.per_item(prior)[self._has_rest]).clip(1e-12)
        return prior

    def of_items(self, values: Floats) -> Floats:
        return np.repeat(values, self._sizes, axis=-1)[..., None, :]

    def per_item(self, values: Floats) -> Floats:
        rows = values.reshape(-1, len(self._item))
        sums = np.array([total(self._item, row, self.study.n_items) for row in rows])
        return sums.reshape(*values.shape[:-2], -1)

    def most(self, values: Floats) -> Floats:
        most = np.full(self.study.n_items, -np.inf)
        np.maximum.at(most, self._item, values[0])
        return most

    def spread(self, p: Floats, shares: Floats) -> Floats:
        full = np.outer(np.append(shares, 0.0), self._rest_scale(p, shares))
        full[self._label, self._item] = p[0]
        return full[:-1]

    def per_label(self, p: Floats, shares: Floats) -> Floats:
        scale = self._rest_scale(p, shares)
        surplus = p[0] - np.append(shares, 0.0)[self._label] * scale[self._item]
        return total(self._label, surplus, len(shares) + 1)[:-1] + shares * float(scale.sum())

    def _rest_scale(self, p: Floats, shares: Floats) -> Floats:
        scale = np.zeros(self.study.n_items)
        scale[self._has_rest] = p[0, self._rest] / self.prior(shares)[0, self._rest]
        return scale
