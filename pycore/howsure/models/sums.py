"""Moving values between items, annotators and judgments, where a fit spends most of its time."""

import numpy as np
from numpy.typing import ArrayLike

from howsure.arrays import Floats, Ints

_ROWS_AT_ONCE = 5


def total(group: Ints, values: ArrayLike, n_groups: int) -> Floats:
    """(groups,): the sum of the values in each group."""
    sums = np.bincount(group, np.asarray(values, np.float64), n_groups)
    return sums.astype(np.float64, copy=False)  # with no values at all, they come as integers


def gather(rows: Floats, source: Ints) -> Floats:
    """`rows[:, source]`. WebAssembly pays by the fetch, so each fetch takes a whole column."""
    return np.ascontiguousarray(rows.T).take(source, axis=0).T


def regroup(values: Floats, source: Ints, target: Ints, n_targets: int) -> Floats:
    """(..., targets): hand values (..., sources) to the judgments, and total them by target."""
    rows = values.reshape(-1, values.shape[-1])
    totals = np.empty((len(rows), n_targets))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        for i, row in enumerate(gather(rows[start : start + _ROWS_AT_ONCE], source), start):
            totals[i] = total(target, row, n_targets)
    return totals.reshape(*values.shape[:-1], n_targets)
