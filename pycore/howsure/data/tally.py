"""Sparse counts of labels within groups, so that cost follows the number of judgments."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, coded, total


@record
class Tally:
    """`group`, `label` and `count` are (cells,), sorted by group, then label.

    A group is usually an item, and sometimes an annotator or the whole study.
    """

    group: Ints
    label: Ints
    count: Floats
    n_groups: int
    n_labels: int

    @classmethod
    def of(cls, group: Ints, label: Ints, n_groups: int, n_labels: int) -> "Tally":
        cells, cell = coded(_keys(group, label, n_labels))
        group, label = (part.astype(np.intp) for part in np.divmod(cells, n_labels))
        return cls(group, label, np.bincount(cell).astype(np.float64), n_groups, n_labels)

    @classmethod
    def pooled(cls, totals: Floats) -> "Tally":
        """One group that has a cell for every label."""
        n = len(totals)
        return cls(np.zeros(n, dtype=np.intp), np.arange(n, dtype=np.intp), totals, 1, n)

    @cached_property
    def size(self) -> Floats:
        """(groups,): the number of judgments."""
        return self.per_group(1.0)

    @cached_property
    def compared(self) -> Bools:
        """(groups,): two judgments or more."""
        return self.size > 1

    @cached_property
    def agreement(self) -> Floats:
        """(groups,): the share of its pairs of judgments that agree, or 0 where there is none."""
        pairs: Floats = (self.size * (self.size - 1)).clip(1)
        return self.per_group(self.count - 1) / pairs

    @cached_property
    def pairable(self) -> Floats:
        """(labels,): the judgments that have another in their group to be compared with."""
        return total(self.label, self.count * self.compared[self.group], self.n_labels)

    def merged(self, n: int) -> "Tally":
        """With each run of n groups as one."""
        keys, groups = _keys(self.group // n, self.label, self.n_labels), self.n_groups // n
        cells, cell = coded(keys)
        group, label = (part.astype(np.intp) for part in np.divmod(cells, self.n_labels))
        return Tally(group, label, total(cell, self.count, len(cells)), groups, self.n_labels)

    def among(self, members: Bools) -> Floats:
        """(groups,): the judgments that have one of the labels in `members` (labels,)."""
        cells = np.flatnonzero(members[self.label])
        return total(self.group[cells], self.count[cells], self.n_groups)

    def per_group(self, value: Floats | float) -> Floats:
        """(groups,): the sum over a group's judgments of a value given for each cell."""
        return total(self.group, self.count * value, self.n_groups)

    def per_label(self, value: Floats | float) -> Floats:
        """(labels,): the sum over a label's judgments of a value given for each cell."""
        return total(self.label, self.count * value, self.n_labels)

    def cell_of(self, group: Ints, label: Ints) -> Ints:
        return self.of_each(np.arange(len(self.count)), group, label)

    def of_each(self, value: NDArray[Any], group: Ints, label: Ints) -> NDArray[Any]:
        """A value given for each cell, for each of these pairs; 0 for a pair that has no cell."""
        if self.n_groups * self.n_labels > 4 * len(group):
            cells = _keys(self.group, self.label, self.n_labels)
            wanted = _keys(group, label, self.n_labels)
            cell = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
            return np.where(cells[cell] == wanted, value[cell], 0)
        table = np.zeros(self.n_groups * self.n_labels, value.dtype)  # looking up beats searching
        table[self.group * self.n_labels + self.label] = value
        return table.take(group * self.n_labels + label, mode="wrap")

    def count_of(self, group: Ints, label: Ints) -> Floats:
        """How many judgments each group has with each label, which may be none."""
        return self.of_each(self.count, group, label)

    @cached_property
    def cells_per_group(self) -> Ints:
        return np.bincount(self.group, minlength=self.n_groups)

    @cached_property
    def unanimous(self) -> Bools:
        """(groups,): two judgments or more, all the same."""
        same: Bools = self.cells_per_group == 1
        return same & self.compared


def _keys(group: Ints, label: Ints, n_labels: int) -> NDArray[np.int64]:
    return group.astype(np.int64) * n_labels + label
