"""The kinds of array that the core uses, and moving values between items and judgments."""

import sys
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
# In WebAssembly every fetch is a slow call, and so is every move of numpy's usual sort.
_IN_BROWSER = sys.platform == "emscripten"
_FETCH = 64 if _IN_BROWSER else 32  # bytes that are best fetched at once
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


def dot(one: Floats, other: Floats) -> float:
    """For long vectors, where `@` is slow in the browser and elsewhere sets threads spinning."""
    return float(np.einsum("i,i", one, other))


def ordered(values: NDArray[Any]) -> NDArray[Any]:
    return np.sort(values, kind="stable" if _IN_BROWSER else None)


def n_distinct(keys: NDArray[Any]) -> int:
    rising = ordered(keys)
    return int(np.count_nonzero(rising[1:] != rising[:-1])) + bool(len(keys))


def coded(keys: Counts) -> tuple[Counts, Ints]:
    """The distinct keys in order, and each key's place among them. No key is negative."""
    if keys.max(initial=0) > 4 * len(keys):
        distinct, _, place = np.unique(keys, return_index=True, return_inverse=True)
        return distinct, place
    is_used = np.bincount(keys.astype(np.intp, copy=False)) > 0  # counting beats sorting
    return np.flatnonzero(is_used), (is_used.cumsum(dtype=np.intp) - 1)[keys]


def gather(rows: Floats, source: Ints) -> Floats:
    """`rows[:, source]`. WebAssembly pays by the fetch, so each fetch takes a whole column."""
    return np.ascontiguousarray(rows.T).take(source, axis=0, mode="wrap").T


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
        order, starts = np.argsort(-lengths, kind="stable"), lengths.cumsum() - lengths
        self._place, self._blocks = np.argsort(order, kind="stable"), []
        done, falling = 0, -lengths[order]
        while done < len(order):
            step = np.arange(-falling[done])[:, None]
            alike = np.searchsorted(falling, falling[done] * 2 // 3, "right")
            part = slice(done, min(done + _BLOCK // max(len(step), 1) + 1, int(alike)))
            block = members.take(starts[order[part]] + step, mode="clip")
            block[step >= lengths[order[part]]] = -1
            self._blocks.append((part, block))
            done = part.stop

    def __call__(self, rows: NDArray[Number], join: np.ufunc = np.add) -> NDArray[Number]:
        """(lists, columns), from (rows, columns)."""
        columns, size = rows.shape[1], rows.shape[1] * rows.itemsize
        width = _FETCH // rows.itemsize if _FETCH / 2 < size < _FETCH else columns
        padded = np.full((len(rows) + 1, width), join.identity, rows.dtype)
        padded[:-1, :columns] = rows
        sums = np.empty((len(self._place), width), rows.dtype)
        for part, block in self._blocks:
            join.reduce(padded.take(block, axis=0, mode="wrap"), out=sums[part])
        return sums.take(self._place, axis=0, mode="wrap")[:, :columns]

    def across(self, values: Floats, join: np.ufunc = np.add) -> Floats:
        """(..., lists), from (..., rows)."""
        rows, step = values.reshape(-1, values.shape[-1]), _FETCH // values.itemsize
        totals = np.empty((len(rows), len(self._place)))
        for start in range(0, len(rows), step):
            totals[start : start + step] = self(rows[start : start + step].T, join).T
        return totals.reshape(*values.shape[:-1], -1)


class LongSums:
    """`regroup`, made ready for many uses, where every target has a source and most have many."""

    def __init__(self, source: Ints, target: Ints) -> None:
        lengths = np.bincount(target)
        narrow = target.astype(np.min_scalar_type(len(lengths)))  # 16 bits sort in linear time
        self._members = source[np.argsort(narrow, kind="stable")]
        self._starts = lengths.cumsum() - lengths

    def across(self, values: Floats) -> Floats:
        """Two rows at a time, as the parts of a complex number: a fetch costs more than a sum."""
        rows = values.reshape(-1, values.shape[-1])
        totals = np.empty((len(rows) + 1, len(self._starts)))
        pair = np.empty(rows.shape[1], np.complex128)
        for i in range(0, len(rows), 2):
            pair.real, pair.imag = rows[i], rows[(i + 1) % len(rows)]
            sums = np.add.reduceat(pair.take(self._members, mode="wrap"), self._starts)
            totals[i], totals[i + 1] = sums.real, sums.imag
        return totals[:-1].reshape(*values.shape[:-1], -1)


def pairs_within(group: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The positions of every two entries of one group, once, in batches. `group` is sorted."""
    padded, one = np.append(group, -1), np.arange(len(group))
    for gap in range(1, len(group)):
        one = one[padded[one + gap] == padded[one]]
        if not len(one):
            return
        yield one, one + gap


def components(one: Ints, other: Ints, n: int) -> Ints:
    """(n,): the first of all those to which each is linked, where `one` is linked to `other`."""
    first = np.arange(n)
    while len(one):
        np.minimum.at(first, np.maximum(one, other), np.minimum(one, other))
        while (first != first[first]).any():
            first = first[first]
        one, other = first[one], first[other]
        apart = one != other
        one, other = one[apart], other[apart]
    return first


def softmax(log_p: Floats) -> Floats:
    """Along the first axis, in place."""
    log_p -= log_p.max(axis=0)
    p = np.exp(log_p, out=log_p)
    p /= p.sum(axis=0)
    return p
