"""Logistic regression, fitted several times at once, each time without another part of the items.

A linear model's probabilities move most over its epochs on the items that it finds easy. Over
fits to resampled items they move most on the hard ones. The parts left out measure accuracy.
"""

from collections.abc import Callable

import numpy as np

from howsure import progress
from howsure.curation.features import Features, Singles
from howsure.records import record
from howsure.stats.arrays import Floats, Ints

FITS = 5

_STRENGTH = 4.0  # of the data against the prior, as C in other libraries
_BIAS = 0.05  # as a feature, weak enough to leave the steps well scaled
_MOST_STEPS, _TOLERANCE = 60, 0.02


@record
class Fitted:
    p: Floats  # (fits, labels, items), with the items that are only scored last
    part: Ints  # (learnt,) the fit that did not see each

    def held_out(self) -> Floats:
        """(labels, learnt)"""
        return self.p[self.part, :, np.arange(len(self.part))].T


def parts(group: Ints, learnt: Ints, seed: int) -> Ints:
    """(items,): a group's items share a part, and the parts have about as many of `learnt`."""
    size = np.bincount(group[learnt], minlength=group.max() + 1)
    order = np.random.default_rng(seed).permutation(len(size))
    order = order[np.argsort(-size[order], kind="stable")]
    return (np.argsort(order) % FITS)[group]


def fit(features: Features, target: Floats, part: Ints) -> Fitted:
    """`target` is (items, labels): probabilities, or zeros where there is nothing to learn.

    By conjugate gradients, with each step's length found in the space of the logits.
    """
    n, k = target.shape
    # Adding a constant to all logits changes nothing, so one dimension fewer will do.
    basis = np.linalg.svd(np.ones((1, k)))[2][1:].astype(np.float32)
    weight = (
        _STRENGTH * (part[:, None] != np.arange(FITS)) * (target.sum(axis=1, keepdims=True) > 0)
    ).astype(np.float32)
    goal, weight = target.astype(np.float32).T[:, :, None], weight[None]
    usual = np.log((goal * weight).sum(axis=1, keepdims=True) + 1)
    logits = np.repeat(usual, n, axis=1)  # (labels, items, fits)
    weights = direction = before = np.zeros((features.width + 1, k - 1, FITS), dtype=np.float32)
    first: Singles = np.zeros(FITS, dtype=np.float32)

    # What all items have in common would make the steps zigzag, so it is taken out.
    mean = features.transposed_times(np.full((n, 1), 1 / n, dtype=np.float32))

    def in_logits(times: Callable[[Singles], Singles], these: Singles) -> Singles:
        flat = these.reshape(len(these), -1)
        scores = (times(flat[:-1]) + _BIAS * flat[-1] - mean.T @ flat[:-1]).reshape(-1, k - 1, FITS)
        turned: Singles = np.einsum("ak,iaf->kif", basis, scores)
        return turned

    for step in range(_MOST_STEPS):
        p = _softmax(logits)
        residual = np.einsum("ak,kif->iaf", basis, (goal - p) * weight).reshape(n, -1)
        whole = residual.sum(axis=0, keepdims=True)
        pull = np.vstack([features.transposed_times(residual) - mean * whole, _BIAS * whole])
        slope = pull.reshape(weights.shape) - weights
        size = _dot(slope, slope)
        first = first if step else size + 1e-12
        progress.report(
            "Training the filter",
            float(np.log((size / first).max() + 1e-12) / np.log(_TOLERANCE**2)),
        )
        if (size <= _TOLERANCE**2 * first).all():
            break
        turn = ((size - _dot(slope, before)) / (_dot(before, before) + 1e-12)).clip(0) * bool(step)
        direction, before = slope + turn * direction, slope
        moved = in_logits(features.times, direction)
        length = _length(
            logits, moved, goal, weight, _dot(weights, direction), _dot(direction, direction)
        )
        weights, logits = weights + length * direction, logits + length * moved
    logits = np.concatenate([logits, usual + in_logits(features.unseen_times, weights)], axis=1)
    return Fitted(_softmax(logits).transpose(2, 0, 1).astype(np.float64), part)


def _length(
    logits: Singles,
    moved: Singles,
    goal: Singles,
    weight: Singles,
    along: Singles,
    squared: Singles,
) -> Singles:
    """(fits,): two steps of Newton's method."""
    length = np.zeros(FITS, dtype=np.float32)
    for _ in range(2):
        p = _softmax(logits + length * moved)
        slope = ((goal - p) * moved * weight).sum(axis=(0, 1)) - along - length * squared
        spread = (p * (moved - (p * moved).sum(axis=0)) ** 2 * weight).sum(axis=(0, 1))
        length = length + slope / (spread + squared + 1e-12)
    return length


def _softmax(logits: Singles) -> Singles:
    odds = np.exp(logits - logits.max(axis=0))
    p: Singles = odds / odds.sum(axis=0)
    return p


def _dot(one: Singles, other: Singles) -> Singles:
    each: Singles = np.einsum("daf,daf->f", one, other)
    return each
