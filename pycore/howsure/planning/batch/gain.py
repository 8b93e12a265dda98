"""What one more judgment is expected to tell, in bits."""

import numpy as np

from howsure.data.study import Study
from howsure.stats.arrays import Floats, Ints

# The chance that two votes on an item are one and the same, about as the planner finds it in
# public crowd studies.
DEPENDENCE = 0.08


def information_gain(p: Floats, confusion: Floats) -> Floats:
    """(items,): the mutual information of the true label and a vote (Lindley 1956).

    `p` is (labels, items) and `confusion` is one annotator's P(vote | truth), (truth, vote). With
    a first axis of choices on both, their gains add up.
    """
    given = np.swapaxes(confusion, -1, -2)
    gain = entropy(given @ p) - (entropy(given)[..., None, :] @ p)[..., 0, :]
    gain = gain.reshape(-1, gain.shape[-1]).sum(axis=0)
    # Rounded, so that the last bit of a logarithm cannot order equal items differently by machine.
    rounded: Floats = np.maximum(gain, 0).round(10)
    return rounded


def freshness(judgments: Ints) -> Floats:
    """The chance that a further vote is no echo of an item's earlier `judgments`.

    Without this, an item on which people truly differ would lead every batch for ever.
    """
    return (1 - DEPENDENCE) / (1 + (judgments.astype(np.float64) - 1) * DEPENDENCE)


def entropy(p: Floats) -> Floats:
    """Of each column."""
    bits: Floats = -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-2)
    return bits


def pooled_confusion(study: Study, p: Floats) -> Floats:
    """(truth, vote) for a judgment by anyone, with a vote's worth of guesswork in each row."""
    k = study.n_labels
    counts = np.array([np.bincount(study.label, row[study.item], k) for row in p]) + 1 / k
    confusion: Floats = counts / counts.sum(axis=1, keepdims=True)
    return confusion
