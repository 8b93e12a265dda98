"""The kinds of array that the core uses, and moving values between items and judgments."""

import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]  # 32 bits in the browser: take products and large sums in float64 or int64
Bools = NDArray[np.bool_]
Counts = NDArray[np.signedinteger[Any]]  # as narrow as they fit: convert before multiplying

_CELLS_AT_ONCE = 200_000
_PAIRS_AT_ONCE = 50_000

_MODERATE = 300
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


def mean_by(group: Ints, values: Floats, n_groups: int = 0) -> Floats:
    """(groups,): the mean of each group's finite values, or NaN where it has none."""
    known = np.isfinite(values)
    n = total(group, known, n_groups)
    return total(group, np.where(known, values, 0), n_groups) / np.where(n > 0, n, np.nan)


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


def regroup(values: Floats, source: Ints, target: Ints, n_targets: int) -> Floats:
    """(..., targets): hand values (..., sources) to the judgments, and total them by target."""
    rows = values.reshape(-1, values.shape[-1])
    totals = np.array([total(target, row[source], n_targets) for row in rows])
    return totals.reshape(*values.shape[:-1], n_targets)


class Sums:
    """Sums of rows over fixed lists of row numbers, for where the same sums are taken many times.

    Lists of like length are padded into one block, which numpy adds up several times faster than it
    counts by group.
    """

    def __init__(self, members: Counts, lengths: Ints) -> None:
        """The lists stand end to end in `members`."""
        order, starts = np.argsort(-lengths, kind="stable"), lengths.cumsum() - lengths
        self._n_lists, self._n_rows = len(lengths), int(members.max(initial=-1)) + 1
        self._order = order if (np.diff(order) != 1).any() else None
        self._place = None if self._order is None else np.argsort(order, kind="stable")
        self._given = members, lengths
        self._parts, padded = [], [members[:0]]
        done, cells, falling = 0, 0, -lengths[order]
        while done < len(order):
            step = np.arange(-falling[done])[:, None]
            alike = np.searchsorted(falling, falling[done] * 2 // 3, "right")
            part = slice(done, min(done + _BLOCK // max(len(step), 1) + 1, int(alike)))
            block = members.take(starts[order[part]] + step, mode="clip")
            block[step >= lengths[order[part]]] = self._n_rows
            self._parts.append((part, slice(cells, cells + block.size), block.shape))
            padded.append(block.ravel())
            done, cells = part.stop, cells + block.size
        self._members = np.concatenate(padded)

    def __call__(self, rows: NDArray[Number], join: np.ufunc = np.add) -> NDArray[Number]:
        """(lists, columns), from (rows, columns)."""
        columns, size = rows.shape[1], rows.shape[1] * rows.itemsize
        width = _FETCH // rows.itemsize if _FETCH / 2 < size < _FETCH else columns
        padded = np.full((self._n_rows + 1, width), join.identity, rows.dtype)
        padded[:-1, :columns] = rows[: self._n_rows]
        sums = np.empty((self._n_lists, width), rows.dtype)
        for part, cells, shape in self._parts:
            block = self._members[cells].reshape(shape)
            join.reduce(padded.take(block, axis=0, mode="wrap"), out=sums[part])
        if self._place is not None:
            sums = sums.take(self._place, axis=0, mode="wrap")
        return sums[:, :columns]

    def across(self, values: Floats, join: np.ufunc = np.add) -> Floats:
        """(..., lists), from (..., rows)."""
        rows, step = values.reshape(-1, values.shape[-1]), _FETCH // values.itemsize
        totals = np.empty((len(rows), self._n_lists))
        for start in range(0, len(rows), step):
            totals[start : start + step] = self(rows[start : start + step].T, join).T
        return totals.reshape(*values.shape[:-1], -1)

    def back(self, values: Floats) -> Floats:
        """(..., rows), from (..., lists): each row's sum over the lists that it is in.

        Every row must be in one. Each way takes half the time of the other, in its own place.
        """
        way = self._scattered if _IN_BROWSER else self._gathered
        return way(values.reshape(-1, self._n_lists)).reshape(*values.shape[:-1], -1)

    def _scattered(self, rows: Floats) -> Floats:
        totals, handed = np.empty((len(rows), self._n_rows)), np.empty(len(self._members))
        for sums, row in zip(totals, rows, strict=True):
            row = row if self._order is None else row[self._order]
            for part, cells, shape in self._parts:
                handed[cells].reshape(shape)[:] = row[part]
            sums[:] = np.bincount(self._members, handed)[: self._n_rows]
        return totals

    def _gathered(self, rows: Floats) -> Floats:
        """Two rows at a time, as the parts of a complex number: a fetch costs more than a sum."""
        totals, pair = np.empty((len(rows) + 1, self._n_rows)), np.empty(self._n_lists, complex)
        sums = np.empty(self._n_rows, complex)
        for i in range(0, len(rows), 2):
            pair.real, pair.imag = rows[i], rows[(i + 1) % len(rows)]
            for part, lists, starts in self._lists_by_row:
                np.add.reduceat(pair.take(lists, mode="wrap"), starts, out=sums[part])
            totals[i], totals[i + 1] = sums.real, sums.imag
        return totals[:-1]

    @cached_property
    def _lists_by_row(self) -> list[tuple[slice, Ints, Ints]]:
        """For some rows at a time: the lists that hold them, and where each row's begin."""
        members, lengths = self._given
        narrow = members.astype(np.min_scalar_type(self._n_rows))  # 16 bits sort in linear time
        lists = np.repeat(np.arange(self._n_lists), lengths)[np.argsort(narrow, kind="stable")]
        edges = np.append(0, np.bincount(members).cumsum())
        cuts = np.flatnonzero(np.diff(edges[:-1] // _BLOCK, prepend=-1)).tolist()
        spans = pairwise([*cuts, self._n_rows])
        return [(slice(a, b), lists[edges[a] : edges[b]], edges[a:b] - edges[a]) for a, b in spans]


def pairs_within(group: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The positions of every two entries of one group, once, in batches. `group` is sorted."""
    later = np.bincount(group).cumsum()[group] - np.arange(len(group)) - 1
    batch = np.cumsum(later, dtype=np.int64) // _PAIRS_AT_ONCE
    for first in np.split(np.arange(len(group)), np.flatnonzero(np.diff(batch)) + 1):
        partners = later[first]
        offset = first + 1 - (np.cumsum(partners) - partners)
        yield np.repeat(first, partners), np.repeat(offset, partners) + np.arange(partners.sum())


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


def is_moderate(logs: Floats) -> bool:
    """Whether `exp` can take them as they are, with room left for sums and products."""
    return bool(logs.min(initial=0) > -_MODERATE and logs.max(initial=0) < _MODERATE)


def softmax(log_p: Floats, summing_to: Floats | float = 1.0) -> Floats:
    """Along the first axis, in place."""
    if not is_moderate(log_p):
        log_p -= log_p.max(axis=0)
    p = np.exp(log_p, out=log_p)
    p *= summing_to / p.sum(axis=0)
    return p
