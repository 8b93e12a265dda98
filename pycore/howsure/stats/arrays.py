"""The kinds of array that the core uses, and moving values between items and judgments."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]  # 32 bits in the browser: take products and large sums in float64 or int64
Bools = NDArray[np.bool_]
Counts = NDArray[np.signedinteger[Any]]  # as narrow as they fit: convert before multiplying

_CELLS_AT_ONCE = 200_000

_ROWS_AT_ONCE = 5


def blocks(length: int, width: int) -> Iterator[slice]:
    """Cut `length` into parts, so that a table of one part by `width` takes little memory."""
    step = _CELLS_AT_ONCE // max(width, 1) + 1
    return (slice(start, start + step) for start in range(0, length, step))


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


def pairs_within(group: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The positions of every two entries of one group, once, in batches. `group` is sorted."""
    padded, one = np.append(group, -1), np.arange(len(group))
    for gap in range(1, len(group)):
        one = one[padded[one + gap] == padded[one]]
        if not len(one):
            return
        yield one, one + gap


def softmax(log_p: Floats) -> Floats:
    """Along the first axis, in place."""
    log_p -= log_p.max(axis=0)
    p = np.exp(log_p, out=log_p)
    p /= p.sum(axis=0)
    return p
