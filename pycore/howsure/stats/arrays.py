"""The kinds of array that the core uses, and moving values between items and judgments."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]  # 32 bits in the browser: take products and large sums in float64 or int64
Bools = NDArray[np.bool_]
Counts = NDArray[np.signedinteger[Any]]  # as narrow as they fit: convert before multiplying

_CELLS_AT_ONCE = 200_000

_ROWS_AT_ONCE = 5
_BLOCK = 12_000  # row numbers; their rows then stay in the cache

Number = TypeVar("Number", np.float32, np.float64)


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


class Sums:
    """Sums of rows over fixed lists of row numbers, for where the same sums are taken many times.

    Lists of like length are padded into one block, which numpy adds up several times faster than it
    counts by group.
    """

    def __init__(self, members: Counts, lengths: Ints) -> None:
        """The lists stand end to end in `members`."""
        self._n, self._blocks = len(lengths), []
        order, starts = np.argsort(-lengths, kind="stable"), lengths.cumsum() - lengths
        done, falling = 0, -lengths[order]
        while done < len(order) and falling[done]:
            step = np.arange(-falling[done])[:, None]
            alike = np.searchsorted(falling, falling[done] * 2 // 3, "right")
            lists = order[done : min(done + _BLOCK // len(step) + 1, int(alike))]
            block = members.take(starts[lists] + step, mode="clip").astype(np.int32, copy=False)
            block[step >= lengths[lists]] = -1
            self._blocks.append((lists, block))
            done += len(lists)

    @classmethod
    def of(cls, source: Ints, target: Ints, n_targets: int) -> "Sums":
        """Then `across` is `regroup`."""
        narrow = target.astype(np.min_scalar_type(n_targets))  # 16 bits sort in linear time
        return cls(
            source[np.argsort(narrow, kind="stable")], np.bincount(target, minlength=n_targets)
        )

    def __call__(self, rows: NDArray[Number]) -> NDArray[Number]:
        """(lists, columns), from (rows, columns)."""
        columns, size = rows.shape[1], rows.shape[1] * rows.itemsize
        width = 32 // rows.itemsize if 16 < size < 32 else columns  # numpy fetches 32 bytes faster
        padded, sums = (np.zeros((n, width), rows.dtype) for n in (len(rows) + 1, self._n))
        padded[:-1, :columns] = rows
        for lists, block in self._blocks:
            sums[lists] = padded.take(block, axis=0).sum(axis=0)
        return sums[:, :columns]

    def across(self, values: Floats) -> Floats:
        """(..., lists), from (..., rows)."""
        rows = values.reshape(-1, values.shape[-1])
        totals = np.empty((len(rows), self._n))
        for start in range(0, len(rows), 8):
            totals[start : start + 8] = self(rows[start : start + 8].T).T
        return totals.reshape(*values.shape[:-1], self._n)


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
