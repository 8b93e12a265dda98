"""Annotators' confusion matrices, built on request so that nobody pays for them all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from howsure.arrays import Floats
from howsure.models.sums import regroup
from howsure.study import Study

_PRIOR_VOTES = 4.0  # in each row, so that a label seldom seen borrows from the rest


@dataclass(frozen=True, eq=False)
class Confusions:
    study: Study
    p: Floats  # (labels, items)
    accuracy: Floats  # (annotators,)

    def counts(self, annotators: ArrayLike) -> Floats:
        """(annotators, truth, vote): how many judgments each is expected to have in each cell."""
        study, k = self.study, self.study.n_labels
        distinct, position = np.unique(annotators, return_inverse=True)
        row = np.full(study.n_annotators, -1, dtype=np.intp)
        row[distinct] = np.arange(len(distinct))
        theirs = np.flatnonzero(row[study.annotator] >= 0)
        cell, item = row[study.annotator[theirs]] * k + study.label[theirs], study.item[theirs]
        counts = regroup(self.p, item, cell, len(distinct) * k)
        return counts.reshape(k, -1, k).transpose(1, 0, 2)[position.ravel()]

    def of(self, annotators: ArrayLike) -> Floats:
        """(annotators, truth, vote): P(vote | truth), shrunk toward each one's overall accuracy."""
        k = self.study.n_labels
        right = self.accuracy[np.ravel(annotators), None, None]
        even = np.where(np.eye(k, dtype=bool), right, (1 - right) / (k - 1))
        counts = self.counts(annotators) + _PRIOR_VOTES * even
        matrices: Floats = counts / counts.sum(axis=2, keepdims=True)
        return matrices
