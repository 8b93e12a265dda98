"""A pilot's items as they would look with any number of votes. This needs no model of the truth."""

from dataclasses import dataclass

import numpy as np

from howsure.arrays import Counts, Floats, Ints
from howsure.study import Study

_COPIES = 10_000
_DRAWS = 30


@dataclass(frozen=True, eq=False)
class Resampled:
    vote: Ints  # (votes, copies)
    chances: Floats  # (draws, copies): each copy's weight in a Bayesian bootstrap of the items


def resample(study: Study, alpha: float, depth: int, rng: np.random.Generator) -> Resampled:
    """Copies of the items that were judged twice, each with its real votes in a new order."""
    items = rng.permutation(np.flatnonzero(study.per_item > 1))[:_COPIES]
    source = np.arange(_COPIES // len(items) * len(items)) % len(items)
    vote = _real_votes(study.votes[:, items[source]], depth, rng)
    _continue(vote, study.per_item[items[source]], max(alpha, 0), rng)
    weights = rng.exponential(size=(_DRAWS, len(items)))[:, source]
    return Resampled(vote, weights / weights.sum(axis=1, keepdims=True))


def _real_votes(counts: Counts, depth: int, rng: np.random.Generator) -> Ints:
    """(depth, copies), drawn without replacement from `counts` (labels, copies) while they last."""
    bounds, labels = counts.cumsum(axis=0, dtype=np.intp), np.arange(len(counts))[:, None]
    vote = np.empty((depth, counts.shape[1]), dtype=np.intp)
    for seat in range(depth):
        vote[seat] = (bounds <= rng.random(counts.shape[1]) * bounds[-1]).sum(axis=0)
        bounds -= labels >= vote[seat]
    return vote


def _continue(vote: Ints, real: Ints, alpha: float, rng: np.random.Generator) -> None:
    """Past an item's `real` votes, repeat one of them or draw what was seen beside its label.

    Repeating with chance (n - 1) alpha / (1 + (n - 1) alpha) keeps alpha as it is. Of nominal
    labels this makes Pólya's urn, and on a scale it keeps near misses near.
    """
    order = np.argsort(vote[0], kind="stable")
    firsts, beside = vote[0, order], vote[1, order]
    for n in range(2, len(vote)):
        copy = np.flatnonzero(real <= n)
        earlier = vote[rng.integers(n, size=len(copy)), copy]
        start, stop = np.searchsorted(firsts, earlier), np.searchsorted(firsts, earlier + 1)
        drawn = beside.take(rng.integers(start, np.maximum(stop, start + 1)), mode="clip")
        repeat = rng.random(len(copy)) < (n - 1) * alpha / (1 + (n - 1) * alpha)
        vote[n, copy] = np.where(repeat | (start == stop), earlier, drawn)
