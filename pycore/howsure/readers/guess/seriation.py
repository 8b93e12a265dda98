"""An order that only the disagreements show, as on a worded scale in any language.

Categories are confused at random, in clusters, or with one catch-all. The points of a scale form
a chain, in which each is taken for its two neighbours and seldom for the others.
"""

from collections.abc import Sequence
from math import lgamma, log

import numpy as np

from howsure.data.cells import natural
from howsure.data.column import Column
from howsure.stats.arrays import Floats, Ints, coded

_FEWEST, _MOST = 4, 15  # labels; any three can pass for a chain
_COMMON = 10  # answers
_SAMPLE, _MOST_QUESTIONS = 20_000, 30  # answers to each
_EVIDENCE = 5.0  # log likelihood ratio, beyond the price of choosing the order
_NEARER = 2  # times as often as the others, each two neighbours must be confused
_ENDS = 0.2  # times as often as by chance, the two ends may be
_WEAKEST = 0.5  # times as often as the neighbours are on average


def chain_of(asked: Sequence[tuple[Column, Column]], labels: Sequence[str]) -> tuple[str, ...]:
    """The labels from one end of the chain to the other, or nothing if they form none.

    `asked` has the answers and the items of each question that uses them.
    """
    if not _FEWEST <= (k := len(labels)) <= _MOST:
        return ()
    votes = np.vstack([_votes(*own, labels) for own in asked[:_MOST_QUESTIONS]])
    met = votes.T @ (votes / (votes.sum(axis=1, keepdims=True) - 1).clip(1)) / 2
    totals = votes.sum(axis=0) * 1.0
    # A common label that is never agreed on is rather one person's word for another.
    is_own = (votes.max(axis=0, initial=0) == 1) & (totals >= _COMMON)
    if is_own.any() or not totals.all() or not np.triu(met, 1).any():
        return ()
    by_name = np.argsort(list(map(natural, labels)))
    orders = (by_name, 0.0), (_first_axis(met), lgamma(k + 1) - log(2))
    found = (own for own, price in orders if _is_chain(met[own][:, own], totals[own], price))
    return tuple(labels[own] for own in next(found, by_name[:0]))


def _votes(answers: Column, items: Column, labels: Sequence[str]) -> Ints:
    """(items, labels), of a sample."""
    place = {label: n for n, label in enumerate(labels)}
    label = np.array([place.get(own, -1) for own in answers.values])[answers.codes]
    kept = (label >= 0) & (items.codes % (len(items) // _SAMPLE + 1) == 0)
    used, item = coded(items.codes[kept])
    cells = item * len(labels) + label[kept]
    return np.bincount(cells, minlength=len(used) * len(labels)).reshape(-1, len(labels))


def _first_axis(met: Floats) -> Ints:
    """The labels' order by correspondence analysis (Hill 1974)."""
    root = np.sqrt(met.sum(axis=0))
    axis = np.linalg.eigh(met / np.outer(root, root) - np.outer(root, root) / met.sum())[1][:, -1]
    return np.argsort(axis / root * np.sign(axis[0]), kind="stable")


def _is_chain(met: Floats, totals: Floats, price: float) -> bool:
    """Off its diagonal, `met` is half of the coincidence matrix. `totals` are the labels' votes."""
    observed, due = 2 * np.triu(met, 1), np.triu(np.outer(totals, totals), 1)
    n = observed.sum()
    due *= n / due.sum()
    links, links_due = observed.diagonal(1), due.diagonal(1)
    near, far = links.sum(), n - links.sum()
    far_rate = (far + 0.5) / (n - links_due.sum())
    evidence = near * log(max(near, 1e-9) / links_due.sum()) + far * log(far_rate)
    least = max(_NEARER * far_rate, _WEAKEST * near / links_due.sum()) * links_due
    is_linked = links >= least - np.sqrt(least) * (len(met) > _FEWEST)  # less a standard error
    is_ring = observed[0, -1] > 1 + _ENDS * due[0, -1]
    # Rare labels fit in anywhere, so they make no chain.
    is_long = np.count_nonzero(links > max(1, links.mean() / 5)) >= max(3, 2 * len(links) / 3)
    return bool(
        far_rate < 1
        and not is_ring
        and evidence > _EVIDENCE + price
        and is_linked.all()
        and is_long
    )
