"""The selection steps of the SQuARe loop (Lee et al. 2023). Of equals, the first always wins."""

import numpy as np

from howsure.stats.arrays import Bools, Floats, Ints


def variability(p: Floats) -> Floats:
    """(labels, items): the population standard deviation of `p` (checkpoints, labels, items).

    An item's estimated max variability is the largest over its labels.
    """
    spread: Floats = p.std(axis=0).round(12)  # so that rounding noise cannot break a tie
    return spread


def ranking(merit: Floats) -> Ints:
    """The positions of `merit` (items,), from the highest down."""
    return np.argsort(-merit, kind="stable")


def best_of_each(group: Ints, merit: Floats) -> Bools:
    """(items,): whether the item has the highest merit in its group."""
    return _place_within(group, merit) < 1


def top_share_of_each(group: Ints, merit: Floats, share: float) -> Bools:
    """(items,): whether the item is in its group's top share, rounded up so that none is empty."""
    quota = np.maximum(np.ceil((share * np.bincount(group)).round(9)), 1)
    kept: Bools = _place_within(group, merit) < quota[group]
    return kept


def extras(taken: Bools, merit: Floats, n: int) -> Bools:
    """(items,): the `n` of highest merit among those not taken."""
    order = ranking(merit)
    kept = np.zeros(len(merit), dtype=np.bool_)
    kept[order[~taken[order]][: min(n, len(merit))]] = True
    return kept


def _place_within(group: Ints, merit: Floats) -> Ints:
    order = np.lexsort((-merit, group))
    place = np.empty(len(order), dtype=np.intp)
    place[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order])
    return place
