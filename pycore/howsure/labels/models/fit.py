"""What every model returns. Confusion matrices are built on request, as few need them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from howsure.data.study import Study
from howsure.labels.models.readiness import WarmUp
from howsure.labels.models.votes import likeliest
from howsure.stats.arrays import Floats, Ints, regroup

_PRIOR_VOTES = 4.0  # in each row, so that a label seldom seen borrows from the rest

ModelName = Literal["auto", "glad", "dawid-skene", "mace", "majority"]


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


@dataclass(frozen=True, eq=False)
class Skills:
    """What a model knows of the annotators, each array (annotators,), and of the items."""

    ability: Floats  # GLAD's: 0 is chance, 1 the prior for a newcomer
    ability_se: Floats
    accuracy: Floats  # expected share right over all the study's items
    accuracy_low: Floats
    accuracy_high: Floats
    difficulty: Floats  # (items,) minus the log easiness
    confusions: Confusions


@dataclass(frozen=True, eq=False)
class Fit:
    model: ModelName  # the model that gave the labels: "majority" where the study supports no other
    p: Floats  # (labels, items), each column summing to 1
    p_low: Floats  # (items,) interval for the probability of the item's likeliest label
    p_high: Floats
    weight: Floats  # (judgments,) how far each vote moved the log odds of the label it chose
    skills: Skills | None  # None where the study cannot support a model
    warm_up: WarmUp  # and why not
    converged: bool
    iterations: int  # EM steps, over all the models fitted on the way
    labels_by_model: Mapping[ModelName, Ints]  # (items,) each: every model fitted on the way

    @cached_property
    def label(self) -> Ints:
        """(items,): the likeliest label."""
        return likeliest(self.p)

    @cached_property
    def confidence(self) -> Floats:
        """(items,): the probability of the likeliest label."""
        confidence: Floats = self.p.max(axis=0)
        return confidence

    @cached_property
    def shares(self) -> Floats:
        """(labels,): the share of items that truly have each label."""
        shares: Floats = self.p.mean(axis=1)
        return shares
