"""Each annotator's confusion matrix, built on request, as few need them all."""

import numpy as np
from numpy.typing import ArrayLike

from howsure.annotators.overlap import judgments_of
from howsure.data.study import Study
from howsure.stats.arrays import Floats, regroup

_PRIOR_VOTES = 4.0  # in each row, so that a label seldom seen borrows from the rest


def confusion_counts(study: Study, p: Floats, annotators: ArrayLike) -> Floats:
    """(annotators, truth, vote): how many judgments each is expected to have in each cell."""
    k, (distinct, position) = study.n_labels, np.unique(annotators, return_inverse=True)
    theirs, row = judgments_of(study, distinct)
    counts = regroup(p, study.item[theirs], row * k + study.label[theirs], len(distinct) * k)
    return counts.reshape(k, -1, k).transpose(1, 0, 2)[position.ravel()]


def confusions(study: Study, p: Floats, annotators: ArrayLike) -> Floats:
    """(annotators, truth, vote): P(vote | truth), shrunk toward each one's overall accuracy."""
    k, counts = study.n_labels, confusion_counts(study, p, annotators)
    crowd = p[study.label, study.item].mean()
    right = (np.einsum("jkk->j", counts) + 2 * crowd) / (counts.sum(axis=(1, 2)) + 2)
    right = right[:, None, None]
    counts += _PRIOR_VOTES * np.where(np.eye(k, dtype=bool), right, (1 - right) / (k - 1))
    matrices: Floats = counts / counts.sum(axis=2, keepdims=True)
    return matrices
