"""How far apart two labels are.

A metric takes a tally and gives, for each cell, the summed distance from its label to all the
judgments of its group. That is all a coefficient needs, and it takes no labels x labels table.
"""

from collections.abc import Callable, Sequence

import numpy as np

from howsure.data.tally import Tally
from howsure.stats.arrays import Bools, Floats, Ints, pairs_within

Metric = Callable[[Tally], Floats]

_QUADRATURE_STEP = 0.3  # good to nine digits
_QUADRATURE_COST = 50  # about as slow as this many pairs for each cell
_SUBSET_COST = 20  # about as slow as this many pairs


def nominal(tally: Tally) -> Floats:
    """0 for the same label, otherwise 1."""
    return tally.size[tally.group] - tally.count


def squared(position: Floats) -> Metric:
    """(a - b)², for `position` (labels,)."""

    def metric(tally: Tally) -> Floats:
        x = position[tally.label]
        mean = tally.per_group(x) / np.where(tally.size > 0, tally.size, 1)
        deviation = (x - mean[tally.group]) ** 2
        return tally.size[tally.group] * deviation + tally.per_group(deviation)[tally.group]

    return metric


def absolute(position: Floats) -> Metric:
    """|a - b|, for `position` (labels,) in rising order."""

    def metric(tally: Tally) -> Floats:
        x = position[tally.label]

        def above_less_below(value: Floats | float) -> Floats:
            totals = tally.per_group(value)
            up_to_here = np.cumsum(tally.count * value) - (np.cumsum(totals) - totals)[tally.group]
            return totals[tally.group] - 2 * up_to_here

        summed = above_less_below(x) - x * above_less_below(1.0)
        return np.where(tally.cells_per_group[tally.group] > 1, summed, 0)  # no rounding residue

    return metric


def ratio(value: Floats) -> Metric:
    """((a - b) / (a + b))², for `value` (labels,), none of them negative."""

    def between(first: Ints, second: Ints) -> Floats:
        a, b = value[first], value[second]
        return ((a - b) / np.where(a + b > 0, a + b, 1)) ** 2

    def metric(tally: Tally) -> Floats:
        if tally.cells_per_group[tally.group].mean() <= 2 * _QUADRATURE_COST:
            return _pair_by_pair(tally, between)
        return _ratio_by_quadrature(tally, value)

    return metric


def masi(answers: Sequence[frozenset[str]]) -> Metric:
    """1 - Jaccard x monotonicity (Passonneau 2006), for the set of choices of each label."""
    column = {choice: k for k, choice in enumerate(frozenset().union(*answers))}
    chosen = np.zeros((len(answers), 64 * (len(column) // 64 + 1)), dtype=np.bool_)
    for row, answer in zip(chosen, answers, strict=True):
        row[[column[choice] for choice in answer]] = True
    words = np.packbits(chosen, axis=1).view(np.uint64).T.copy()  # (words, labels)
    length = chosen.sum(axis=1, dtype=np.float64)

    def between(first: Ints, second: Ints) -> Floats:
        shared = np.zeros(len(first))
        for word in words:
            shared += np.bitwise_count(word[first] & word[second])
        return _masi(length[first], length[second], shared)

    def metric(tally: Tally) -> Floats:
        pairs = np.square(tally.cells_per_group, dtype=np.float64).sum()
        if _SUBSET_COST * np.exp2(length[tally.label].clip(max=64)).sum() > pairs:
            return _pair_by_pair(tally, between)
        return _masi_by_subsets(tally, chosen[tally.label])

    return metric


def _masi(a: Floats | float, b: Floats | float, shared: Floats) -> Floats:
    """Between sets of these sizes."""
    monotonicity = (1.0 + (shared == a) + (shared == b)) / 3  # overlap, subset or the same
    union = a + b - shared
    return np.where(union > 0, 1 - monotonicity * shared / np.maximum(union, 1), 0)


def _masi_by_subsets(tally: Tally, chosen: Bools) -> Floats:
    """For very many different answers, `chosen` (cells, choices), in time that follows them.

    Any function of how many choices two answers share is a sum over their common subsets, of its
    forward differences. A subset is known by the sum of a random number for each of its choices.
    """
    codes = np.random.default_rng(0).integers(2**62, size=chosen.shape[1] + tally.n_groups)
    size, subsets = chosen.sum(axis=1), {}
    for a in np.unique(size).tolist():
        cells = np.flatnonzero(size == a)
        keys = codes[chosen.shape[1] + tally.group[cells], None]
        for choice in np.nonzero(chosen[cells])[1].reshape(len(cells), a).T:
            keys = np.hstack([keys, keys + codes[choice, None]])
        subsets[a] = cells, keys
    every = np.concatenate([keys.ravel() for _, keys in subsets.values()])
    distinct, place = np.unique(every, return_inverse=True)
    places = np.split(place, np.cumsum([keys.size for _, keys in subsets.values()]))
    summed = np.zeros(len(size))
    for (b, (theirs, _)), their_places in zip(subsets.items(), places, strict=False):
        holding = np.bincount(their_places, tally.count[theirs].repeat(2**b), len(distinct))
        for (a, (cells, keys)), own in zip(subsets.items(), places, strict=False):
            distance = _masi(a, b, np.arange(a + 1.0).clip(max=b))
            differences = np.array([np.diff(distance, t)[0] for t in range(a + 1)])
            by_subset = differences[np.bitwise_count(np.arange(2**a))]
            summed[cells] += holding[own].reshape(keys.shape) @ by_subset
    return summed


def _pair_by_pair(tally: Tally, between: Callable[[Ints, Ints], Floats]) -> Floats:
    summed = np.zeros(len(tally.count))
    for first, second in pairs_within(tally.group):
        distance = between(tally.label[first], tally.label[second])
        summed += np.bincount(first, distance * tally.count[second], len(summed))
        summed += np.bincount(second, distance * tally.count[first], len(summed))
    return summed


def _ratio_by_quadrature(tally: Tally, value: Floats) -> Floats:
    """For ratings with many distinct values, as a sum of squared differences.

    With f(x) = x exp(-x), the distance is 2 ∫ (f(at) - f(bt))² d log t, plus 1/2 if just one of a
    and b is 0.
    """
    log_value = np.log(value, out=np.full(len(value), -np.inf), where=value > 0)
    summed = squared((value == 0).astype(np.float64))(tally) / 2
    for log_t in np.arange(-11 - log_value.max(), 3 - log_value[value > 0].min(), _QUADRATURE_STEP):
        x = np.exp(np.minimum(log_value + log_t, 6))  # f is nil long before, and exp would overflow
        summed += 2 * _QUADRATURE_STEP * squared(x * np.exp(-x))(tally)
    return summed
